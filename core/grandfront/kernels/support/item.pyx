"""Named, numbered things."""


cdef class Item:
    """A space, power, unit type or other named member of a ruleset. It equals only itself."""

    def __init__(self, int index, str name not None):
        self.index = index
        self.name = name

    def __str__(self):
        return self.name

    def __format__(self, spec):
        return format(self.name, spec) if spec else self.name

    def __repr__(self):
        return f"<{type(self).__name__} {self.name}>"


cdef int index_of_label(tuple items, object item) except -1:
    if type(item) is str and item in items:
        return items.index(item)
    if items and isinstance(items[0], Item):
        wanted = f"a {type(items[0]).__name__} of this game, from `state.world`"
    else:
        wanted = f"one of {items[:20]!r}"
    raise ValueError(f"{item!r} does not belong here: expected {wanted}")
