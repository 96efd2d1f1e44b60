# For kernels that read and write slots by name, with no tuple for a key.

from libc.stdint cimport int32_t

from grandfront.kernels.position.buffer cimport Position, Slot
from grandfront.kernels.position.unit_rows cimport item_of, stored_as
from grandfront.kernels.support.item cimport index_in


cdef inline Py_ssize_t word_of(Slot slot, key) except -1:
    """`key` is None for a slot with one cell."""
    if len(slot.axes) != (key is not None):
        raise KeyError(f"the slot needs {len(slot.axes)} keys")
    return slot.offset if key is None else slot.offset + index_in(<tuple> slot.axes[0], key)


cdef inline int32_t number_in(Position position, str name, key) except? -1:
    """For a slot that holds items, 0 if it holds none."""
    cdef Py_ssize_t word = word_of(<Slot> position.layout.slots[name], key)
    return position.words[word]


cdef inline object item_in(Position position, str name, key):
    cdef Slot slot = <Slot> position.layout.slots[name]
    cdef Py_ssize_t word = word_of(slot, key)
    return item_of(slot.values, position.words[word])


cdef inline int set_number(Position position, str name, key, int32_t value) except -1:
    cdef Py_ssize_t word = word_of(<Slot> position.layout.slots[name], key)
    position.writable()
    position.words[word] = value
    return 0


cdef inline int set_item(Position position, str name, key, item) except -1:
    return set_number(position, name, key, stored_as((<Slot> position.layout.slots[name]).values, item))
