cimport cython
from libc.stdint cimport int32_t, uint64_t


# The columns of a unit's row. References are stored as index + 1, so 0 is "none" and a free row is all zeros.
cdef enum Column:
    TYPE, OWNER, SPACE, DAMAGE, MOVED, FLAGS, ABOARD, ORIGIN, CAME_FROM, TARGET, MORE_FLAGS, COLUMNS


@cython.final
cdef class Slot:
    cdef Py_ssize_t offset, size
    cdef tuple axes    # one tuple of items per key
    cdef tuple values  # the items that a cell may hold; None for a number


@cython.final
cdef class Layout:
    cdef tuple spaces, powers, types
    cdef dict slots, lists, flags
    cdef Py_ssize_t fixed  # words before the first unit row
    cdef list wide_bits    # these two are explained in flags.pxd
    cdef dict wide_masks
    cdef public bint stats_vary  # a table may have `stats_of(unit)` for the types that it marks in `varies`


# One buffer: [unit rows in use, each list's length, slots | unit rows | lists]. Equal positions have equal bytes.
cdef class Position:
    cdef readonly Layout layout
    cdef readonly bint frozen
    cdef public object tables  # tables[power][unit type] is what Unit.stats returns
    cdef int32_t *words
    cdef Py_ssize_t size, capacity
    # Something worked out from the slots and the units of `foes`. Copies share it, until one of those changes.
    cdef object facts
    cdef uint64_t foes  # a bit for each owner as rows store it, modulo 64
    cdef Position source  # the frozen position that this is a copy of, until it first changes

    cpdef assign(self, Position other)
    cdef int writable(self) except -1
    cdef int changing(self, int32_t owner) except -1
    cdef int splice(self, Py_ssize_t at, Py_ssize_t removed, Py_ssize_t added) except -1
    cdef Py_ssize_t locate(self, key, Slot slot) except -1
    cdef Py_ssize_t list_start(self, int number) noexcept nogil
    cdef int32_t *row(self, Py_ssize_t number) noexcept nogil
    cdef int32_t *resize_list(self, name, Py_ssize_t size) except NULL


@cython.final
cdef class Unit:
    cdef Position position
    cdef readonly int id  # row + 1

    cdef int32_t *refuse(self) except NULL
    cdef int store(self, int column, tuple items, item) except -1
    cdef int swap(self, int32_t off, int32_t on) except -1

    cdef inline int32_t *cells(self) except NULL:
        if self.position is None or self.id > self.position.words[0]:
            return self.refuse()
        cdef int32_t *row = self.position.words + self.position.layout.fixed + <Py_ssize_t> (self.id - 1) * COLUMNS
        return row if row[<int> TYPE] else self.refuse()


@cython.final
@cython.no_gc
cdef class Undo:
    cdef Layout layout
    cdef Py_ssize_t size_before, size_after
    cdef bytes changes  # triples of (word, its earlier value, its later value)


cpdef wipe(Position position, slots, lists)
cpdef bint is_blank(Position position, names) except -1
