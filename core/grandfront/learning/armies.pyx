# cython: nonecheck=True, allow_none_for_extension_args=False
"""The armies that a listed answer allows, and how a part of one can be filled up. Units are counted by their pick."""

cimport cython


cdef long size_of(dict army) except -1:
    cdef long size = 0
    for count in army.values():
        size += <long> count
    return size


cdef dict larger(dict army, pick, long more):
    army = army.copy()
    army[pick] = army.get(pick, 0) + more
    return army


@cython.final
cdef class Armies:
    cdef bint is_affordable(self, dict army) except -1:
        if self.source is None:
            return True
        return self.source.affords({self.kinds[pick]: count for pick, count in army.items()})

    cdef bint holds(self, dict army) except -1:
        """Whether it has these units at all."""
        for pick, count in army.items():
            if count > self.most.get(pick, 0):
                return False
        return size_of(army) <= self.largest

    cdef bint can_add(self, dict army, pick) except -1:
        """Whether one of the armies has these units and one more."""
        cdef long size = size_of(army) + 1
        if max(size, self.least) > self.largest or army.get(pick, 0) >= self.most[pick]:
            return False
        if self.source is None:
            return True
        army = larger(army, pick, 1)
        if not self.is_affordable(army):
            return False
        return size >= self.least or any(self.fillings(army, self.least - size, list(self.most)))

    cdef bint is_open(self) except -1:
        for pick in self.most:
            if self.can_add({}, pick):
                return True
        return self.least <= 0 <= self.largest

    cdef list following(self, dict army):
        """The units that can be added. None stands for stopping here."""
        if not self.holds(army):
            return []
        return [None] * (self.least <= size_of(army)) + [pick for pick in self.most if self.can_add(army, pick)]

    def fillings(self, dict army, long more, list picks):
        """Each way to add so many units of these types, those with most of the first types first."""
        if not more:
            yield army
            return
        room = [self.most[pick] - army.get(pick, 0) for pick in picks]
        for at, pick in enumerate(picks):
            for count in range(min(more, room[at]), max(0, more - sum(room[at + 1:]) - 1), -1):
                if self.is_affordable(grown := larger(army, pick, count)):
                    yield from self.fillings(grown, more - count, picks[at + 1:])

    def candidates(self, dict army):
        """Armies that contain this one, the likeliest to meet a caveat first."""
        cdef long size = size_of(army)
        if self.least <= size <= self.largest:
            yield army
        sizes, picks = range(max(self.least - size, 1), self.largest - size + 1), list(self.most)
        if self.source is not None:  # buying more does not mend a purchase
            sizes = sizes[:size < self.least]
        # A limit on which units may be taken is most often met by taking one type first, or last.
        for more in dict.fromkeys([*sizes[:1], *sizes[-1:]]) if len(picks) > 1 else ():
            for first in range(len(picks)):
                if filled := next(self.fillings(army, more, picks[first:] + picks[:first]), None):
                    yield filled
        for more in sizes:
            yield from self.fillings(army, more, picks)


cdef Armies exactly(dict army):
    cdef Armies found = Armies.__new__(Armies)
    found.most = army
    found.least = found.largest = size_of(army)
    return found


cdef Armies armies_of(values, picks):
    cdef Armies found = Armies.__new__(Armies)
    found.most, found.kinds = {}, {}
    cdef dict numbers = picks._numbers
    for kind, count in values.most.items():
        if count > 0:
            pick = numbers.get(kind) or picks._of("unit_type", kind)
            found.most[pick], found.kinds[pick] = count, kind
    total, found.least, found.largest = values.total, 1, size_of(found.most)
    if total is not None:
        found.least, found.largest = total.least, min(total.most, found.largest)
    if values.budget:
        found.source = values
    return found
