/* Inference on NEON, which every 64-bit Arm processor has. It multiplies bytes that both have a
 * sign, so the inputs are taken as 128 less, and the matrix's `middle` makes up for that. */
#include "layout.h"

#if NOGO_HAS_NEON
#include <arm_neon.h>
#include <string.h>

#define TARGET
enum { BYTES = 16, BLOCK = 5, SPAN = 1 };
typedef uint8x16_t V;
typedef int16x8x2_t SUMS;

#define LOAD(p) vld1q_u8((const uint8_t *)(p))
#define STORE(p, a) vst1q_u8((uint8_t *)(p), a)
#define AND vandq_u8
#define ADD_BYTES vqaddq_u8
#define AS_STATES vreinterpretq_s16_u8
#define ADD_STATES(a, b) vreinterpretq_u8_s16(vqaddq_s16(AS_STATES(a), AS_STATES(b)))
#define TO_BYTES(low, high) \
    vqrshrun_high_n_s16(vqrshrun_n_s16(AS_STATES(low), NOGO_WEIGHT_BITS), AS_STATES(high), \
                        NOGO_WEIGHT_BITS)
#define NO_SUMS no_sums()

static inline SUMS no_sums(void) {
    SUMS sums;
    sums.val[0] = sums.val[1] = vdupq_n_s16(0);
    return sums;
}

static inline V FOUR(const uint8_t *inputs) {
    uint32_t four;
    memcpy(&four, inputs, 4);
    return veorq_u8(vreinterpretq_u8_u32(vdupq_n_u32(four)), vdupq_n_u8(128));
}

static inline SUMS MULTIPLY(SUMS sums, V four, V weights) {
    int8x16_t a = vreinterpretq_s8_u8(four), b = vreinterpretq_s8_u8(weights);
    sums.val[0] = vmlal_s8(sums.val[0], vget_low_s8(a), vget_low_s8(b));
    sums.val[1] = vmlal_high_s8(sums.val[1], a, b);
    return sums;
}

static inline V TOTALS(SUMS even, SUMS odd, const int16_t *middle) {
    int16x8_t evens = vpaddq_s16(even.val[0], even.val[1]);
    int16x8_t odds = vpaddq_s16(odd.val[0], odd.val[1]);
    int16x8_t totals = vaddq_s16(vtrn1q_s16(evens, odds), vtrn2q_s16(evens, odds));
    return vreinterpretq_u8_s16(vaddq_s16(totals, vld1q_s16(middle)));
}

#include "kernel.h"

nogo_inference nogo_neon_inference(void) { return infer; }
#else
nogo_inference nogo_neon_inference(void) { return 0; }
#endif
