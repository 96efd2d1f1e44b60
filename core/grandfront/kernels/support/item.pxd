cdef class Item:
    cdef readonly int index
    cdef readonly str name


cdef int index_of_label(tuple items, object item) except -1


cdef inline int index_in(tuple items, object item) except -1:
    """The index of an Item, or of a plain label, in `items`; raises if it is not one of them."""
    cdef int index = (<Item> item).index if isinstance(item, Item) else -1
    if 0 <= index < len(items) and items[index] is item:
        return index
    return index_of_label(items, item)
