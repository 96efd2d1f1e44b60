/* Counter-based dice. Die i of a key never depends on the CPU or on how the rolls are batched.
 *
 * SplitMix64 turns (key, block) into two 32-bit words. A word read as a fraction gives several dice as its
 * leading digits in base `sides`. Lemire's test rejects the few words that would bias them, and a rejected
 * word is drawn again from (key, word, attempt). */
#ifndef GRANDFRONT_DICE_FILL_H
#define GRANDFRONT_DICE_FILL_H
#include <stdint.h>
#include <string.h>

#define GF_GOLDEN UINT64_C(0x9e3779b97f4a7c15)
#define GF_MIX_FIRST UINT64_C(0xbf58476d1ce4e5b9)
#define GF_MIX_SECOND UINT64_C(0x94d049bb133111eb)
#define GF_LOW UINT64_C(0xffffffff)
#define GF_BLOCKS 64
#define GF_SIX_SPAN 1679616u /* 6^8 */
#define GF_SIX_FLOOR 189184u /* 2^32 mod 6^8 */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define GF_CLONES __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#define GF_X86_PATHS 1
#define GF_INLINED __attribute__((always_inline))
#else
#define GF_CLONES
#define GF_X86_PATHS 0
#define GF_INLINED
#endif

static inline uint64_t gf_mix(uint64_t z) {
    z = (z ^ z >> 30) * GF_MIX_FIRST;
    z = (z ^ z >> 27) * GF_MIX_SECOND;
    return z ^ z >> 31;
}

static inline uint64_t gf_draw(uint64_t key, uint64_t counter) { return gf_mix(key + (counter + 1) * GF_GOLDEN); }

/* A key for one purpose. Mixing the part first keeps nearby purposes off each other's counters. */
static inline uint64_t gf_derive(uint64_t key, uint64_t part) { return gf_mix(key ^ gf_draw(~key, part)); }

static inline void gf_word(uint64_t key, uint64_t word, unsigned sides, int digits, uint32_t floor, uint8_t *out) {
    uint64_t x = gf_draw(key, word >> 1) >> (word & 1) * 32, attempt = 0;
    for (;;) {
        for (int k = 0; k < digits; k++) {
            x = (x & GF_LOW) * sides;
            out[k] = (uint8_t)(1 + (x >> 32));
        }
        if ((uint32_t)x >= floor) return;
        x = gf_draw(gf_derive(key, word), attempt++);
    }
}

/* The eight six-sided dice of a word as two numbers under 6^4, the first in the low 16 bits. No rejection test. */
static inline uint64_t gf_fours(uint64_t x) {
    const uint64_t first = (x & GF_LOW) * 1296, second = (first & GF_LOW) * 1296;
    return first >> 32 | second >> 32 << 16;
}

/* The two dice of a number under 36, the first in the low byte. Multiplying by 10923 / 2^16 divides by 6. */
static inline uint16_t gf_two_dice(uint16_t both) {
    const uint16_t first = (uint16_t)((uint32_t)both * 10923 >> 16);
    return (uint16_t)(0x0101 + first + (both - 6 * first) * 256);
}

/* The same dice as gf_word for GF_BLOCKS blocks on a little-endian CPU, written so that the compiler can vectorize it.
 * It returns whether any word must be drawn again. */
GF_INLINED static inline int gf_sixes(uint64_t key, uint64_t block, uint8_t *out) {
    union { uint64_t blocks[GF_BLOCKS]; uint32_t words[2 * GF_BLOCKS]; uint16_t fours[4 * GF_BLOCKS]; } drawn, split;
    uint32_t least = UINT32_MAX;
    uint64_t counter = key + block * GF_GOLDEN;
    for (int i = 0; i < GF_BLOCKS; i++) {
        counter += GF_GOLDEN;
        const uint64_t z = drawn.blocks[i] = gf_mix(counter);
        split.blocks[i] = gf_fours(z) | gf_fours(z >> 32) << 32;
    }
    for (int i = 0; i < 2 * GF_BLOCKS; i++) {
        const uint32_t rest = drawn.words[i] * GF_SIX_SPAN;
        least = rest < least ? rest : least;
    }
    for (int i = 0; i < 4 * GF_BLOCKS; i++) {
        const uint16_t leading = (uint16_t)((uint32_t)split.fours[i] * 1821 >> 16); /* divided by 36 */
        const uint16_t first = gf_two_dice(leading), second = gf_two_dice((uint16_t)(split.fours[i] - 36 * leading));
        memcpy(out + 4 * i, &first, 2);
        memcpy(out + 4 * i + 2, &second, 2);
    }
    return least < GF_SIX_FLOOR;
}

/* One build of gf_sixes for each vector width. They are not GF_CLONES, since a test must be able to pick each. */
enum { GF_PORTABLE, GF_AVX2, GF_AVX512 };

#if GF_X86_PATHS
#include "dice/avx2.h"

__attribute__((target("avx512f,avx512dq,avx512bw,avx512vl")))
static inline int gf_sixes_avx512(uint64_t key, uint64_t block, uint8_t *out) {
    return gf_sixes(key, block, out);
}
#endif

/* The widest path that this CPU has. It has the narrower ones too. */
static inline int gf_widest_path(void) {
#if GF_X86_PATHS
    if (!__builtin_cpu_supports("avx2")) return GF_PORTABLE;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") ? GF_AVX512 : GF_AVX2;
#else
    return GF_PORTABLE;
#endif
}

static inline int gf_sixes_on(int path, uint64_t key, uint64_t block, uint8_t *out) {
#if GF_X86_PATHS
    if (path == GF_AVX512) return gf_sixes_avx512(key, block, out);
    if (path == GF_AVX2) return gf_sixes_avx2(key, block, out);
#endif
    return gf_sixes(key, block, out);
}

static inline void gf_fill_on(int path, uint64_t key, uint64_t first, uint64_t count, unsigned sides, uint8_t *out) {
    const uint16_t probe = 1;
    const int vectors = sides == 6 && *(const uint8_t *)&probe;
    uint32_t span = sides;
    int digits = 1;
    while (digits < 8 && (uint64_t)span * sides <= 1u << 24) span *= sides, digits++;
    const uint32_t floor = (0u - span) % span;
    while (count) {
        uint64_t taken = 16 * GF_BLOCKS;
        if (vectors && first % 16 == 0 && count >= taken) {
            if (gf_sixes_on(path, key, first / 16, out))
                for (int w = 0; w < 2 * GF_BLOCKS; w++) gf_word(key, first / 8 + w, 6, 8, GF_SIX_FLOOR, out + 8 * w);
        } else {
            uint8_t dice[8];
            const uint64_t skipped = first % digits;
            gf_word(key, first / digits, sides, digits, floor, dice);
            taken = digits - skipped < count ? digits - skipped : count;
            memcpy(out, dice + skipped, taken);
        }
        first += taken, count -= taken, out += taken;
    }
}

/* Dice first .. first + count - 1 of a key. `sides` is 2 to 255. */
static inline void gf_fill(uint64_t key, uint64_t first, uint64_t count, unsigned sides, uint8_t *out) {
    gf_fill_on(gf_widest_path(), key, first, count, sides, out);
}
#endif
