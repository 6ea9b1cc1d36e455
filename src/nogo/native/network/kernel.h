/* Inference, written once over the operations that each path defines on a vector V of BYTES bytes.
 *
 *   ADD_BYTES, ADD_STATES   sums that saturate, of unsigned bytes and of signed 16-bit numbers
 *   TO_BYTES(low, high)     two vectors of states, rounded to bytes in the same order
 *   SUMS, NO_SUMS           the products so far for BYTES / 4 outputs, which may wrap
 *   FOUR(inputs)            four input bytes, ready for MULTIPLY
 *   MULTIPLY(sums, four, w) adds their products with each four bytes of weights
 *   TOTALS(even, odd, m)    the low 16 bits of each output in order; `m` is the matrix's `middle`
 *   BLOCK                   how many nodes share each load of the weights, up to 5
 *   SPAN                    how many vectors of a node's state share each load of its inputs
 */
#include <math.h>

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 8")
#define IN_FOURS _Pragma("GCC unroll 4")
#else
#define INLINE static inline
#define UNROLLED
#define IN_FOURS
#endif

#define EACH_BYTES for (int part = 0; part < NOGO_CHANNELS; part += BYTES)
#define EACH_STATES for (int part = 0; part < NOGO_CHANNELS; part += BYTES / 2)
#define EACH_NODE UNROLLED for (int i = 0; i < count; i++)
#define EACH_SPANNED UNROLLED for (int j = 0; j < SPAN; j++)
#define SHOWN(node) LOAD(work->input[node].own + part)
#define SUM_OF_FOUR(nodes) \
    ADD_BYTES(ADD_BYTES(SHOWN(nodes[0]), SHOWN(nodes[1])), \
              ADD_BYTES(SHOWN(nodes[2]), SHOWN(nodes[3])))

static const uint8_t CORNER_MASK[NOGO_CHANNELS] = {
    255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};

INLINE void show(const nogo_row *state, nogo_input *input) {
    EACH_BYTES STORE(input->own + part,
                     TO_BYTES(LOAD(state->at + part), LOAD(state->at + part + BYTES / 2)));
}

/* `count` is a constant, so that the sums stay in registers. Most kinds have few nodes, and a wide
 * SPAN gives even those enough sums to hide the multiplier's delay. */
INLINE void update_block(const nogo_matrix *matrix, nogo_row *state, nogo_input *input, int count) {
    for (int start = 0; start < NOGO_CHANNELS; start += SPAN * BYTES / 2) {
        SUMS even[BLOCK][SPAN], odd[BLOCK][SPAN];
        EACH_NODE EACH_SPANNED even[i][j] = odd[i][j] = NO_SUMS;
        IN_FOURS for (int quad = 0; quad < 2 * NOGO_CHANNELS / 4; quad++) {
            V for_even[SPAN], for_odd[SPAN];
            EACH_SPANNED {
                for_even[j] = LOAD(matrix->at[quad][0] + start / 2 + j * BYTES / 4);
                for_odd[j] = LOAD(matrix->at[quad][1] + start / 2 + j * BYTES / 4);
            }
            EACH_NODE {
                V four = FOUR((const uint8_t *)(input + i) + 4 * quad);
                EACH_SPANNED {
                    even[i][j] = MULTIPLY(even[i][j], four, for_even[j]);
                    odd[i][j] = MULTIPLY(odd[i][j], four, for_odd[j]);
                }
            }
        }
        EACH_NODE EACH_SPANNED {
            int part = start + j * BYTES / 2;
            V change = TOTALS(even[i][j], odd[i][j], matrix->middle.at + part);
            STORE(state[i].at + part, ADD_STATES(LOAD(state[i].at + part), change));
        }
    }
    EACH_NODE show(state + i, input + i);
}

static TARGET void update(const nogo_matrix *matrix, nogo_work *work, int node, int end) {
#define BLOCK_OF(count) update_block(matrix, work->state + node, work->input + node, count)
#define LAST_BLOCK(count) if (count < BLOCK && end - node == count) BLOCK_OF(count % BLOCK)
    for (; end - node >= BLOCK; node += BLOCK) BLOCK_OF(BLOCK);
    LAST_BLOCK(1);
    LAST_BLOCK(2);
    LAST_BLOCK(3);
    LAST_BLOCK(4);
}

INLINE void gather_for_groups(const nogo_graph *graph, nogo_work *work) {
    int board = graph->first[NOGO_BOARD];
    for (int group = graph->first[NOGO_OWN_GROUP]; group < board; group++)
        EACH_BYTES STORE(work->input[group].others + part, SHOWN(board));
    for (int i = 0; i < graph->links; i++) {
        uint8_t *sum = work->input[graph->link[i][0]].others;
        int point = graph->link[i][1];
        EACH_BYTES STORE(sum + part, ADD_BYTES(LOAD(sum + part), SHOWN(point)));
    }
}

INLINE void gather_for_points(const nogo_graph *graph, nogo_work *work) {
    int board = graph->first[NOGO_BOARD], end = graph->first[NOGO_OWN_GROUP];
    for (int point = 1; point < end; point++) {
        const uint16_t *sides = graph->sides[point], *corners = graph->corners[point];
        UNROLLED EACH_BYTES {
            V sum = ADD_BYTES(SUM_OF_FOUR(sides), SHOWN(board));
            if (part < NOGO_CORNER_CHANNELS)
                sum = ADD_BYTES(sum, AND(SUM_OF_FOUR(corners), LOAD(CORNER_MASK + part)));
            STORE(work->input[point].others + part, sum);
        }
    }
}

/* `share` is in 65536ths. */
INLINE void gather_for_board(int board, uint32_t share, nogo_work *work) {
    uint16_t sums[NOGO_CHANNELS] = {0};
    for (int node = 1; node < board; node++)
        for (int i = 0; i < NOGO_CHANNELS; i++) sums[i] += work->input[node].own[i];
    for (int i = 0; i < NOGO_CHANNELS; i++) {
        uint32_t scaled = (sums[i] * share + 32768) >> 16;
        work->input[board].others[i] = (uint8_t)(scaled < 255 ? scaled : 255);
    }
}

INLINE int32_t logit(const nogo_row *state, const nogo_row *head) {
    uint32_t sum = 0;
    for (int i = 0; i < NOGO_CHANNELS; i++) {
        int16_t positive = state->at[i] > 0 ? state->at[i] : 0;
        sum += (uint32_t)(positive * head->at[i]);
    }
    return (int32_t)sum;
}

static TARGET void infer(
    const void *weights, int layers, const nogo_graph *graph, void *memory, int32_t *logits
) {
    const nogo_row *heads = (const nogo_row *)weights;
    const nogo_matrix *matrices = (const nogo_matrix *)(heads + 2);
    const nogo_row *rows = (const nogo_row *)(matrices + layers * NOGO_KINDS + NOGO_VALUE_LAYERS);
    const int *first = graph->first, board = first[NOGO_BOARD];
    nogo_work *work = (nogo_work *)memory;
    /* A lead counts for less the more there is to play. */
    uint32_t share = (uint32_t)(16384 / sqrt(board + 3.0));

    for (int node = 1; node <= board; node++) {
        EACH_STATES {
            V state = LOAD(rows[graph->patterns[node][0]].at + part);
            for (int i = 1; i < NOGO_PATTERNS; i++)
                state = ADD_STATES(state, LOAD(rows[graph->patterns[node][i]].at + part));
            STORE(work->state[node].at + part, state);
        }
        show(work->state + node, work->input + node);
    }
    /* Each step sees the last, so news crosses a group between one layer's points and the next's. */
    for (int layer = 0; layer < layers; layer++, matrices += NOGO_KINDS) {
        gather_for_points(graph, work);
        for (int kind = NOGO_OWN_POINT; kind < NOGO_OWN_GROUP; kind++)
            update(matrices + kind, work, first[kind], first[kind + 1]);
        gather_for_groups(graph, work);
        for (int kind = NOGO_OWN_GROUP; kind < NOGO_BOARD; kind++)
            update(matrices + kind, work, first[kind], first[kind + 1]);
        gather_for_board(board, share, work);
        update(matrices + NOGO_BOARD, work, board, board + 1);
    }
    if (layers == 0) gather_for_board(board, share, work);
    for (int layer = 0; layer < NOGO_VALUE_LAYERS; layer++)
        update(matrices + layer, work, board, board + 1);

    logits[0] = logit(work->state + board, heads + 1);
    for (int point = 1; point < first[NOGO_OWN_GROUP]; point++)
        logits[point] = logit(work->state + point, heads);
}
