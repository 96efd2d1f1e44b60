/* gf_sixes of dice/fill.h for AVX2, which has no 64-bit multiply. What the compiler makes of the plain C is slower. */
#include <immintrin.h>

#define GF_FOR_AVX2 __attribute__((target("avx2")))

GF_FOR_AVX2 static inline __m256i gf_mix_step_avx2(__m256i z, int shift, uint64_t factor) {
    const __m256i low = _mm256_set1_epi64x(factor & GF_LOW), high = _mm256_set1_epi64x(factor >> 32);
    z = _mm256_xor_si256(z, _mm256_srli_epi64(z, shift));
    const __m256i across = _mm256_add_epi64(_mm256_mul_epu32(z, high), _mm256_mul_epu32(_mm256_srli_epi64(z, 32), low));
    return _mm256_add_epi64(_mm256_mul_epu32(z, low), _mm256_slli_epi64(across, 32));
}

/* gf_fours of the low word of each lane, in its high word. */
GF_FOR_AVX2 static inline __m256i gf_fours_avx2(__m256i x) {
    const __m256i span = _mm256_set1_epi64x(1296), first = _mm256_mul_epu32(x, span);
    return _mm256_blend_epi16(first, _mm256_slli_epi64(_mm256_mul_epu32(first, span), 16), 0x88);
}

GF_FOR_AVX2 static inline __m256i gf_two_dice_avx2(__m256i both) {
    const __m256i first = _mm256_mulhi_epu16(both, _mm256_set1_epi16(10923));
    const __m256i shifted = _mm256_add_epi16(_mm256_slli_epi16(both, 8), _mm256_set1_epi16(0x0101));
    return _mm256_sub_epi16(shifted, _mm256_mullo_epi16(first, _mm256_set1_epi16(6 * 256 - 1)));
}

GF_FOR_AVX2 static inline int gf_sixes_avx2(uint64_t key, uint64_t block, uint8_t *out) {
    __m256i drawn[GF_BLOCKS / 4], least = _mm256_set1_epi32(-1);
    /* The lanes hold blocks 0, 2, 1 and 3, which unpacking puts in order. */
    __m256i counter = _mm256_add_epi64(_mm256_set1_epi64x(key + block * GF_GOLDEN),
                                       _mm256_setr_epi64x(GF_GOLDEN, 3 * GF_GOLDEN, 2 * GF_GOLDEN, 4 * GF_GOLDEN));
    for (int i = 0; i < GF_BLOCKS / 4; i++) {
        const __m256i z = gf_mix_step_avx2(gf_mix_step_avx2(counter, 30, GF_MIX_FIRST), 27, GF_MIX_SECOND);
        drawn[i] = _mm256_xor_si256(z, _mm256_srli_epi64(z, 31));
        counter = _mm256_add_epi64(counter, _mm256_set1_epi64x(4 * GF_GOLDEN));
    }
    for (int i = 0; i < GF_BLOCKS / 4; i++) {
        const __m256i z = drawn[i], even = gf_fours_avx2(z), odd = gf_fours_avx2(_mm256_srli_epi64(z, 32));
        const __m256i fours = _mm256_blend_epi32(_mm256_srli_epi64(even, 32), odd, 0xaa);
        const __m256i leading = _mm256_mulhi_epu16(fours, _mm256_set1_epi16(1821));
        const __m256i trailing = _mm256_sub_epi16(fours, _mm256_mullo_epi16(leading, _mm256_set1_epi16(36)));
        const __m256i first = gf_two_dice_avx2(leading), second = gf_two_dice_avx2(trailing);
        _mm256_storeu_si256((__m256i *)(out + 64 * i), _mm256_unpacklo_epi16(first, second));
        _mm256_storeu_si256((__m256i *)(out + 64 * i + 32), _mm256_unpackhi_epi16(first, second));
        least = _mm256_min_epu32(least, _mm256_mullo_epi32(z, _mm256_set1_epi32(GF_SIX_SPAN)));
    }
    const __m256i lifted = _mm256_max_epu32(least, _mm256_set1_epi32(GF_SIX_FLOOR));
    return _mm256_movemask_epi8(_mm256_cmpeq_epi32(least, lifted)) != -1;
}
