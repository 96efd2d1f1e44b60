/* The inner loops of the exact solvers. Each runs over whole blocks of GF_BLOCK doubles, in the widest vectors that
 * the CPU has. No sum is reordered and no multiplication fused, so every CPU gives the same bits. */
#ifndef GRANDFRONT_VECTORS_H
#define GRANDFRONT_VECTORS_H
#include "dice/fill.h"

#if defined(__GNUC__)
#define gf_prefetch(address) __builtin_prefetch(address)
#define gf_lowest_bit(word) __builtin_ctzll(word)
#else
#define gf_prefetch(address) ((void)(address))
static inline int gf_lowest_bit(uint64_t word) {
    int bit = 0;
    while (!(word >> bit & 1)) bit++;
    return bit;
}
#endif

#define GF_BLOCK 8
#define GF_EACH(i, first, end) \
    for (Py_ssize_t block_ = (first); block_ < (end); block_ += GF_BLOCK) \
        for (Py_ssize_t lane_ = 0, i = block_; lane_ < GF_BLOCK; lane_++, i++)

static inline void gf_scaled(double *__restrict to, const double *__restrict from, double weight, int first, int end) {
    Py_ssize_t at = first;
    do {
        double sums[GF_BLOCK]; /* all loaded before any is stored, so that the compiler may take them as one vector */
        for (int lane = 0; lane < GF_BLOCK; lane++) sums[lane] = to[at + lane] + weight * from[at + lane];
        for (int lane = 0; lane < GF_BLOCK; lane++) to[at + lane] = sums[lane];
    } while ((at += GF_BLOCK) < end);
}

/* rows[r][i] += weights[r] * from[i], and then from[i] = 0. Block by block, so that the rows' cache misses overlap. */
GF_CLONES static inline void gf_add_outer(double *const *rows, const double *weights, int count, double *from,
                                          int first, int end) {
    for (Py_ssize_t at = first; at < end; at += GF_BLOCK) {
        double block[GF_BLOCK];
        for (int lane = 0; lane < GF_BLOCK; lane++) block[lane] = from[at + lane];
        for (int lane = 0; lane < GF_BLOCK; lane++) from[at + lane] = 0;
        for (int r = 0; r < count; r++) gf_scaled(rows[r] + at, block, weights[r], 0, GF_BLOCK);
    }
}

/* to[k + i] += weights[k] * from[i]. Offsets a block apart are taken together, so that loads meet earlier stores. */
GF_CLONES static inline void gf_add_convolved(double *to, const double *weights, int count, const double *from,
                                              int first, int end) {
    for (int lane = 0; lane < GF_BLOCK; lane++)
        for (int k = lane; k < count; k += GF_BLOCK) gf_scaled(to + k, from, weights[k], first, end);
}

/* The hits of `from` and of one more die. */
GF_CLONES static inline void gf_add_die(double *__restrict to, const double *__restrict from, double hit, int first,
                                        int end) {
    const double miss = 1 - hit;
    GF_EACH(i, first, end) to[i] = from[i] * miss + from[i - 1] * hit;
}

GF_CLONES static inline void gf_add_product(double *__restrict to, const double *__restrict one,
                                            const double *__restrict other, int first, int end) {
    GF_EACH(i, first, end) to[i] += one[i] * other[i];
}
#endif
