"""Growable arrays and a hash table, on a memory allowance and without the GIL."""

from libc.stdint cimport uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy, memset

cdef uint64_t GOLDEN = 0x9e3779b97f4a7c15ULL


cdef void *reserve(Allowance *allowance, Vector *vector, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    if count <= vector.room and vector.items:
        return vector.items
    cdef Py_ssize_t room = max(count, vector.room + vector.room // 2, 16)
    allowance.bytes_left -= (room - vector.room) * size
    cdef char *grown = <char *> realloc(vector.items, room * size) if allowance.bytes_left >= 0 else NULL
    if grown:
        memset(grown + vector.room * size, 0, (room - vector.room) * size)
        vector.items, vector.room = grown, room
    return grown


cdef int *bucket_for(const Interner *interner, const int *key) noexcept nogil:
    """The bucket that holds the key's number + 1, or the empty one where it belongs."""
    cdef uint64_t code = key[interner.width - 1] if interner.width & 1 else 0, salt = GOLDEN, pair
    cdef int at
    for at in range(interner.width >> 1):
        memcpy(&pair, key + 2 * at, sizeof(pair))
        code += (pair ^ pair >> 23) * salt
        salt *= GOLDEN
    at = (code ^ code >> 32) * GOLDEN >> 33 & interner.mask
    while interner.buckets[at] and memcmp(key_of(interner, interner.buckets[at] - 1), key, interner.width * 4):
        at = (at + 1) & interner.mask
    return interner.buckets + at


cdef int intern(Allowance *allowance, Interner *interner, const int *key) noexcept nogil:
    cdef int number, size
    cdef int *bucket
    if 2 * interner.count >= interner.mask:
        size = 128
        while size < 4 * interner.count:
            size *= 2
        allowance.bytes_left -= <Py_ssize_t> size * sizeof(int)
        bucket = <int *> calloc(size, sizeof(int)) if allowance.bytes_left >= 0 else NULL
        if bucket == NULL:
            return -1
        free(interner.buckets)
        interner.buckets, interner.mask = bucket, size - 1
        for number in range(interner.count):
            bucket_for(interner, key_of(interner, number))[0] = number + 1
    bucket = bucket_for(interner, key)
    if not bucket[0]:
        if not reserve(allowance, &interner.entries, max(32, interner.count + 1), interner.stride * sizeof(int)):
            return -1
        memcpy(key_of(interner, interner.count), key, interner.width * sizeof(int))
        interner.count += 1
        bucket[0] = interner.count
    return bucket[0] - 1


cdef int add_weight(Allowance *allowance, Interner *histogram, const int *key, double weight) noexcept nogil:
    cdef int number = intern(allowance, histogram, key)
    if number >= 0:
        weight += weight_of(histogram, number)
        memcpy(notes_of(histogram, number), &weight, sizeof(double))
    return -(number < 0)


cdef int append_weight(Allowance *allowance, Interner *histogram, const int *key, double weight) noexcept nogil:
    if not reserve(allowance, &histogram.entries, max(48, histogram.count + 1), histogram.stride * sizeof(int)):
        return -1
    memcpy(key_of(histogram, histogram.count), key, histogram.width * sizeof(int))
    memcpy(notes_of(histogram, histogram.count), &weight, sizeof(double))
    histogram.count += 1
    return 0


cdef void release(Interner *interner) noexcept nogil:
    free(interner.entries.items)
    free(interner.buckets)
