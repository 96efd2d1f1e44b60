# Growable storage for code that runs without the GIL. Every call returns -1 or NULL once the memory allowance is spent.
from libc.stdint cimport int64_t
from libc.string cimport memcpy


cdef struct Allowance:
    int64_t bytes_left

# A zero-filled array that grows on demand. Growing moves it.
cdef struct Vector:
    void *items
    Py_ssize_t room

# Numbers distinct keys of `width` integers from 0. Each key is followed by zeroed integers for the caller's use.
cdef struct Interner:
    int width, stride, count
    Vector entries
    int *buckets
    int mask


cdef void *reserve(Allowance *allowance, Vector *vector, Py_ssize_t count, Py_ssize_t size) noexcept nogil
cdef int intern(Allowance *allowance, Interner *interner, const int *key) noexcept nogil
# Add to the weight of a key, in an interner from `new_histogram`.
cdef int add_weight(Allowance *allowance, Interner *histogram, const int *key, double weight) noexcept nogil
# The same without looking for an equal key, which may then come twice.
cdef int append_weight(Allowance *allowance, Interner *histogram, const int *key, double weight) noexcept nogil
cdef void release(Interner *interner) noexcept nogil


cdef inline void *allocate(list blocks, Py_ssize_t count, Py_ssize_t size) except NULL:
    """Zeroed memory that lives as long as `blocks`. This one needs the GIL, and has no allowance."""
    cdef bytearray block = bytearray((count + 1) * size)
    blocks.append(block)
    return <char *> block


cdef inline int *key_of(const Interner *interner, int number) noexcept nogil:
    return <int *> interner.entries.items + <Py_ssize_t> number * interner.stride


cdef inline int *notes_of(const Interner *interner, int number) noexcept nogil:
    return key_of(interner, number) + interner.width


cdef inline Interner new_interner(int width, int notes) noexcept nogil:
    return Interner(width, width + notes, 0, Vector(NULL, 0), NULL, 0)


cdef inline Interner new_histogram(int width) noexcept nogil:
    return new_interner(width, sizeof(double) // sizeof(int))


cdef inline double weight_of(const Interner *histogram, int number) noexcept nogil:
    cdef double weight
    memcpy(&weight, notes_of(histogram, number), sizeof(double))
    return weight
