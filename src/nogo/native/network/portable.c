/* Inference in plain C. GCC and Clang multiply in the vectors that the target always has. */
#include <string.h>

#include "layout.h"

#define TARGET
enum { BYTES = 16, BLOCK = 3, SPAN = 1 };

#if defined(__GNUC__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define HAS_VECTORS
typedef uint16_t SUMS __attribute__((vector_size(BYTES)));
typedef int16_t Signed __attribute__((vector_size(BYTES)));
typedef uint32_t Fours __attribute__((vector_size(BYTES)));
#else
typedef struct {
    uint16_t at[BYTES / 2];
} SUMS;
#endif

typedef union {
    SUMS whole;
    uint8_t bytes[BYTES];
    int8_t weights[BYTES];
    int16_t states[BYTES / 2];
} V;

static const SUMS NO_SUMS;

static inline V LOAD(const void *place) {
    V a;
    memcpy(&a.whole, place, BYTES);
    return a;
}

static inline void STORE(void *place, V a) { memcpy(place, &a.whole, BYTES); }

#ifdef HAS_VECTORS
static inline V FOUR(const uint8_t *inputs) {
    uint32_t four;
    memcpy(&four, inputs, 4);
    V a = {(SUMS)(Fours){four, four, four, four}};
    return a;
}

static inline SUMS MULTIPLY(SUMS sums, V four, V w) {
    SUMS low = (SUMS)((Signed)(w.whole << 8) >> 8), high = (SUMS)((Signed)w.whole >> 8);
    return sums + (four.whole & 255) * low + (four.whole >> 8) * high;
}

static inline V TOTALS(SUMS even, SUMS odd, const int16_t *middle) {
    Fours low = (Fours)even + ((Fours)even >> 16), high = (Fours)odd + ((Fours)odd << 16);
    V a = {(SUMS)((low & 0xFFFF) | (high & 0xFFFF0000))};
    (void)middle;
    return a;
}
#else
static inline V FOUR(const uint8_t *inputs) {
    V a;
    for (int i = 0; i < BYTES; i++) a.bytes[i] = inputs[i % 4];
    return a;
}

static inline SUMS MULTIPLY(SUMS sums, V four, V w) {
    for (int i = 0; i < BYTES; i++) sums.at[i / 2] += (uint16_t)(four.bytes[i] * w.weights[i]);
    return sums;
}

static inline V TOTALS(SUMS even, SUMS odd, const int16_t *middle) {
    V a;
    (void)middle;
    for (int i = 0; i < BYTES / 2; i += 2) {
        a.states[i] = (int16_t)(even.at[i] + even.at[i + 1]);
        a.states[i + 1] = (int16_t)(odd.at[i] + odd.at[i + 1]);
    }
    return a;
}
#endif

static inline V AND(V a, V b) {
    for (int i = 0; i < BYTES; i++) a.bytes[i] &= b.bytes[i];
    return a;
}

static inline V ADD_BYTES(V a, V b) {
    for (int i = 0; i < BYTES; i++) {
        uint8_t room = (uint8_t)~a.bytes[i];
        a.bytes[i] += b.bytes[i] < room ? b.bytes[i] : room;
    }
    return a;
}

static inline int within(int n, int low, int high) { return n < low ? low : n > high ? high : n; }

static inline V ADD_STATES(V a, V b) {
    for (int i = 0; i < BYTES / 2; i++)
        a.states[i] = (int16_t)within(a.states[i] + b.states[i], -32768, 32767);
    return a;
}

static inline V TO_BYTES(V low, V high) {
    V a;
    int16_t states[BYTES];
    STORE(states, low);
    STORE(states + BYTES / 2, high);
    for (int i = 0; i < BYTES; i++)
        a.bytes[i] = (uint8_t)within(((states[i] >> (NOGO_WEIGHT_BITS - 1)) + 1) >> 1, 0, 255);
    return a;
}

#include "kernel.h"

nogo_inference nogo_portable_inference(void) { return infer; }
