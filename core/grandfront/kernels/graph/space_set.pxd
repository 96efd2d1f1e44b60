cimport cython
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM
from libc.stdint cimport uint64_t


cdef class Item:
    cdef readonly int index
    cdef readonly str name


@cython.final
@cython.no_gc
cdef class SpaceSet:
    cdef tuple spaces      # the whole board; spaces[i].index == i
    cdef Py_ssize_t words
    cdef uint64_t *bits
    cdef uint64_t[4] few   # where `bits` points on most boards, which spares an allocation

    cdef int cover(self, tuple spaces) except -1
    cdef int require(self, tuple spaces) except -1  # raises unless the set is over this board


cdef enum:
    SHORTCUTS = 512

cdef struct Shortcut:
    PyObject *name
    PyObject *value


@cython.final
cdef class Directory:
    cdef dict entries
    cdef list names  # those that have a shortcut, kept so that no other can get their address
    cdef Shortcut[SHORTCUTS] shortcuts

    cdef look_up(self, name)

    cdef inline object find(self, name):
        cdef size_t at = shortcut_for(name)
        while self.shortcuts[at].name != <PyObject *> name:
            if self.shortcuts[at].name == NULL:
                return self.look_up(name)
            at = (at + 1) % SHORTCUTS
        return <object> self.shortcuts[at].value

    cdef inline bint has(self, name) except -1:
        return self.shortcuts[shortcut_for(name)].name == <PyObject *> name or name in self.entries


cdef inline size_t shortcut_for(name) noexcept:
    return (<uint64_t> <size_t> <PyObject *> name * 0x9E3779B97F4A7C15ULL >> 40) % SHORTCUTS


cdef SpaceSet empty_set(tuple spaces)
cdef int index_of_label(tuple items, object item) except -1


cdef inline int index_in(tuple items, object item) except -1:
    """The index of an Item, or of a plain label, in `items`; raises if it is not one of them."""
    cdef int index = (<Item> item).index if isinstance(item, Item) else -1
    if 0 <= index < len(items) and PyTuple_GET_ITEM(items, index) == <PyObject *> item:
        return index
    return index_of_label(items, item)


cdef inline bint has_bit(const uint64_t *bits, int index) noexcept nogil:
    return bits[index >> 6] >> (index & 63) & 1


cdef inline void set_bit(uint64_t *bits, int index) noexcept nogil:
    bits[index >> 6] |= (<uint64_t> 1) << (index & 63)
