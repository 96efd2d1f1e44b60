# A set of unit flags is passed about as one 32-bit mask. With only the first 31 flags in it, a mask is their bits.
# Any other set has a negative mask, under which the layout keeps its bits. A row has the first 31 in FLAGS, and the
# mask of the rest in MORE_FLAGS, so the engine's own flags cost a single test however many there are.

from libc.stdint cimport INT32_MAX, int32_t

from grandfront.kernels.position.buffer cimport FLAGS, MORE_FLAGS, Layout


cdef inline object bits_of(Layout layout, int32_t mask):
    return mask if mask >= 0 else layout.wide_bits[~mask]


cdef inline int32_t mask_for(Layout layout, bits) except? -1:
    if bits <= INT32_MAX:
        return bits
    if bits not in layout.wide_masks:
        layout.wide_masks[bits] = ~len(layout.wide_bits)
        layout.wide_bits.append(bits)
    return layout.wide_masks[bits]


cdef inline int32_t mask_of(Layout layout, flags) except? -1:
    bits = 0
    for flag in flags:
        bits |= layout.flags[flag]
    return mask_for(layout, bits)


cdef inline object row_bits(Layout layout, const int32_t *cells):
    return bits_of(layout, cells[<int> MORE_FLAGS]) | cells[<int> FLAGS]


cdef inline int32_t flags_in(Layout layout, const int32_t *cells) except? -1:
    return mask_for(layout, row_bits(layout, cells)) if cells[<int> MORE_FLAGS] else cells[<int> FLAGS]


cdef inline int32_t flags_among(Layout layout, const int32_t *cells, int32_t mask) except? -1:
    if mask >= 0:
        return cells[<int> FLAGS] & mask
    return mask_for(layout, row_bits(layout, cells) & bits_of(layout, mask))


cdef inline int swap_flags(Layout layout, int32_t *cells, int32_t off, int32_t on) except -1:
    if off >= 0 and on >= 0:
        cells[<int> FLAGS] = cells[<int> FLAGS] & ~off | on
    else:
        bits = row_bits(layout, cells) & ~bits_of(layout, off) | bits_of(layout, on)
        cells[<int> FLAGS], cells[<int> MORE_FLAGS] = bits & INT32_MAX, mask_for(layout, bits >> 31 << 31)
    return 0
