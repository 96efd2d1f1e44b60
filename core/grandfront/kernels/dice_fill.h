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
#define GF_LOW UINT64_C(0xffffffff)
#define GF_BLOCKS 64
#define GF_SIX_FLOOR 189184u /* 2^32 mod 6^8 */

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define GF_CLONES __attribute__((target_clones("arch=x86-64-v4", "avx2", "default")))
#else
#define GF_CLONES
#endif

static inline uint64_t gf_mix(uint64_t z) {
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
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

/* Eight six-sided dice from a word, first die in the low byte, without the rejection test. */
static inline uint64_t gf_eight(uint64_t x) {
    uint64_t dice = UINT64_C(0x0101010101010101);
    for (int k = 0; k < 8; k++) {
        x = (x & GF_LOW) * 6;
        dice += (x >> 32) << 8 * k;
    }
    return dice;
}

/* The same dice as gf_word for GF_BLOCKS blocks, written so that the compiler can vectorize it. */
GF_CLONES static void gf_sixes(uint64_t key, uint64_t block, uint8_t *out) {
    uint64_t dice[2 * GF_BLOCKS];
    uint32_t rejected = 0;
    uint64_t counter = key + block * GF_GOLDEN;
    for (int i = 0; i < GF_BLOCKS; i++) {
        counter += GF_GOLDEN;
        const uint64_t z = gf_mix(counter);
        dice[2 * i] = gf_eight(z);
        dice[2 * i + 1] = gf_eight(z >> 32);
        rejected |= ((uint32_t)z * 1679616u < GF_SIX_FLOOR) | ((uint32_t)(z >> 32) * 1679616u < GF_SIX_FLOOR);
    }
    memcpy(out, dice, sizeof dice);
    if (rejected)
        for (int w = 0; w < 2 * GF_BLOCKS; w++) gf_word(key, 2 * block + w, 6, 8, GF_SIX_FLOOR, out + 8 * w);
}

/* Dice first .. first + count - 1 of a key. `sides` is 2 to 255. */
static inline void gf_fill(uint64_t key, uint64_t first, uint64_t count, unsigned sides, uint8_t *out) {
    const uint16_t probe = 1;
    const int vectors = sides == 6 && *(const uint8_t *)&probe;
    uint32_t span = sides;
    int digits = 1;
    while (digits < 8 && (uint64_t)span * sides <= 1u << 24) span *= sides, digits++;
    const uint32_t floor = (0u - span) % span;
    while (count) {
        uint64_t taken = 16 * GF_BLOCKS;
        if (vectors && first % 16 == 0 && count >= taken) {
            gf_sixes(key, first / 16, out);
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
#endif
