from libc.stdint cimport uint64_t


cdef extern from "support/simd.h" nogil:
    enum:
        BLOCK "GF_BLOCK"
    void prefetch "gf_prefetch"(const void *address) noexcept
    int lowest_bit "gf_lowest_bit"(uint64_t word) noexcept
    void add_outer "gf_add_outer"(
        double **rows, const double *weights, int count, double *source, int first, int end
    ) noexcept
    void add_convolved "gf_add_convolved"(
        double *to, const double *weights, int count, const double *source, int first, int end
    ) noexcept
    void add_die "gf_add_die"(double *to, const double *source, double hit, int first, int end) noexcept
    void add_product "gf_add_product"(double *to, const double *one, const double *other, int first, int end) noexcept


cdef inline int block_start(int at) noexcept nogil:
    return at & -BLOCK


cdef inline int block_end(int at) noexcept nogil:
    return (at + BLOCK - 1) & -BLOCK
