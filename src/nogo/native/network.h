/* The learned evaluation's arithmetic: a network over a graph of points and groups, in integers.
 *
 * Each node has a row of NOGO_CHANNELS numbers, which starts as its pattern's. A layer adds to it a
 * linear function of its own positive part and of the sum of its neighbours'. Each overflow
 * either wraps or saturates, so any weights are safe, and every path gives the same bits.
 */
#ifndef NOGO_NETWORK_H
#define NOGO_NETWORK_H

#include <stdint.h>

enum {
    NOGO_CHANNELS = 32,
    NOGO_POINTS = 361,
    NOGO_ROWS = NOGO_POINTS + 7, /* row 0, which is no node, and room to round up */
    NOGO_SUMMARIES = 2,
    NOGO_ROW_BITS = 8,     /* after the binary point */
    NOGO_WEIGHT_BITS = 12
};

typedef struct {
    int16_t at[NOGO_CHANNELS];
} nogo_row;

/* Nodes 1 to `points` are the live points, and the rest up to `nodes` are groups. */
typedef struct {
    int points, nodes, links;
    uint16_t summary[NOGO_SUMMARIES];   /* patterns of the whole board */
    uint16_t pattern[NOGO_ROWS];
    uint16_t sides[NOGO_ROWS][4];       /* of a point: the nodes next to it, or 0 */
    uint16_t corners[NOGO_ROWS][4];     /* and the points diagonal to it */
    uint16_t link[2 * NOGO_POINTS][2];  /* each group, with each of its liberties */
} nogo_graph;

typedef struct {
    /* The weights for the vector paths: for each pair of inputs, the first four outputs of every
     * eight and then the other four, which is the order that packing undoes. */
    int16_t paired[NOGO_CHANNELS][2][NOGO_CHANNELS];
    int16_t weights[NOGO_CHANNELS][2 * NOGO_CHANNELS];
    nogo_row bias;
    nogo_row corner; /* what a diagonal point counts for, in 32768ths */
} nogo_layer;

typedef struct {
    int depth;
    const nogo_row *patterns;
    const nogo_layer *layers; /* `depth` for the graph, and two more for its sum */
    const nogo_row *heads;    /* the weights of the policy, and of the value */
} nogo_network;

typedef struct {
    nogo_row state[NOGO_ROWS];
    nogo_row input[NOGO_ROWS][2]; /* a layer's; must start as zeros */
    /* Out, with NOGO_ROW_BITS + NOGO_WEIGHT_BITS after the point: the policy's logit for each
     * point, and at 0 the logit of a win. */
    int32_t logits[NOGO_ROWS];
} nogo_work;

typedef void (*nogo_inference)(const nogo_network *, const nogo_graph *, nogo_work *);

/* Each is NULL where the build or the processor lacks it. */
nogo_inference nogo_portable_inference(void);
nogo_inference nogo_avx2_inference(void);
nogo_inference nogo_avx512_inference(void);

#endif
