/* What the two kernels for AVX-512 share. */
#include <string.h>

enum { BYTES = 64, BLOCK = 5, SPAN = 2 };
typedef __m512i V;

#define LOAD(p) _mm512_loadu_si512((const V *)(p))
#define STORE(p, a) _mm512_storeu_si512((V *)(p), a)
#define AND _mm512_and_si512
#define ADD_BYTES _mm512_adds_epu8
#define ADD_STATES _mm512_adds_epi16
#define ROUND(a) _mm512_mulhrs_epi16(a, _mm512_set1_epi16(32768 >> NOGO_WEIGHT_BITS))
#define TO_BYTES(low, high) \
    _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), \
                             _mm512_packus_epi16(ROUND(low), ROUND(high)))
#define NO_SUMS NOGO_AS(SUMS, _mm512_setzero_si512())

static inline TARGET V FOUR(const uint8_t *inputs) {
    int32_t four;
    memcpy(&four, inputs, 4);
    return _mm512_set1_epi32(four);
}
