/* Inference on AVX2. */
#include "../x86.h"
#include "layout.h"

#ifdef NOGO_X86
#include <string.h>

#define TARGET NOGO_TARGET("avx2")
enum { BYTES = 32, BLOCK = 5, SPAN = 1 };
typedef __m256i V;
typedef NOGO_LANES(uint16_t, V) SUMS;

#define LOAD(p) _mm256_loadu_si256((const V *)(p))
#define STORE(p, a) _mm256_storeu_si256((V *)(p), a)
#define AND _mm256_and_si256
#define ADD_BYTES _mm256_adds_epu8
#define ADD_STATES _mm256_adds_epi16
#define ROUND(a) _mm256_mulhrs_epi16(a, _mm256_set1_epi16(32768 >> NOGO_WEIGHT_BITS))
#define TO_BYTES(low, high) \
    _mm256_permute4x64_epi64(_mm256_packus_epi16(ROUND(low), ROUND(high)), 0xD8)
#define NO_SUMS NOGO_AS(SUMS, _mm256_setzero_si256())
#define MULTIPLY(sums, four, w) \
    NOGO_AS(SUMS, _mm256_add_epi16(NOGO_AS(V, sums), _mm256_maddubs_epi16(four, w)))

static inline TARGET V TOTALS(SUMS even, SUMS odd, const int16_t *middle) {
    V low = _mm256_add_epi16(NOGO_AS(V, even), _mm256_srli_epi32(NOGO_AS(V, even), 16));
    V high = _mm256_add_epi16(NOGO_AS(V, odd), _mm256_slli_epi32(NOGO_AS(V, odd), 16));
    (void)middle;
    return _mm256_blend_epi16(low, high, 0xAA);
}

static inline TARGET V FOUR(const uint8_t *inputs) {
    int32_t four;
    memcpy(&four, inputs, 4);
    return _mm256_set1_epi32(four);
}

#include "kernel.h"

nogo_inference nogo_avx2_inference(void) { return nogo_has_avx2() ? infer : 0; }
#else
nogo_inference nogo_avx2_inference(void) { return 0; }
#endif
