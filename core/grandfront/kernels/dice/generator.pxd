from libc.stdint cimport uint8_t, uint64_t


cdef extern from "dice/fill.h" nogil:
    # 64 random bits: number `counter` of the stream `key`.
    uint64_t draw "gf_draw"(uint64_t key, uint64_t counter) noexcept
    # The key of a sub-stream.
    uint64_t derive "gf_derive"(uint64_t key, uint64_t part) noexcept
    # Unbiased dice number first .. first + count - 1. `sides` is 2 to 255.
    void fill "gf_fill"(uint64_t key, uint64_t first, uint64_t count, unsigned sides, uint8_t *out) noexcept
