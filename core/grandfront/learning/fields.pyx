# cython: nonecheck=True, allow_none_for_extension_args=False
"""How each kind of field is spelt in picks, and which spellings the values of a listed answer allow."""

from itertools import chain, islice

from grandfront.learning.armies cimport Armies, armies_of, exactly

from grandfront.engine.answers import Army, Number
from grandfront.engine.events import plain
from grandfront.learning import picks as numbering

cdef int END = numbering.END, ZERO = numbering.FIRST_DIGIT
cdef int MOST_TRIED = 64  # armies or numbers, in the search for an order that meets a caveat
cdef list LEFT_OUT = [(END,)]
cdef tuple PLACES = ("from", "in")  # these fields come first, since they narrow the rest down most


cdef tuple digits_of(number):
    return tuple([ZERO + int(digit) for digit in str(number)])


cdef str text_of(tuple spelt):
    return "".join([" " if pick == END else str(pick - ZERO) for pick in spelt])


cdef class Field:
    """A space, a power, a tech or a unit type is one pick. END leaves a field out.

    `spelt` are the field's picks so far. What an answer allows is a list of spellings, unless a subclass differs.
    """

    cdef tuple spell(self, value):
        return (END if value is None else self.picks._of(self.kind, value),)

    cdef read(self, tuple spelt):
        return None if spelt[0] == END else self.by_pick[spelt[0]]

    cdef bint is_complete(self, tuple spelt) except -1:
        return True

    cdef allowed_by(self, values):
        """`values` is what an `Answer` holds for the field, or None if it leaves the field out."""
        if values is None:
            return LEFT_OUT
        cdef dict known = self.picks._spellings if type(self) is Field else None
        if known is None:
            return [self.spell(choice) for choice in values.choices]
        return [known.get(choice) or self.spell(choice) for choice in values.choices]

    cdef bint is_open(self, allowed) except -1:
        return bool(allowed)

    cdef only(self, tuple spelt):
        return [spelt]

    cdef list following(self, allowed, tuple spelt):
        """The picks that may come next, perhaps with repeats."""
        cdef Py_ssize_t length = len(spelt)
        return [(<tuple> each)[length] for each in Field.candidates(self, allowed, spelt)]

    cdef candidates(self, allowed, tuple spelt):
        """Whole spellings that begin so, the likeliest to be legal first."""
        return [each for each in allowed if each[:len(spelt)] == spelt] if spelt else allowed


cdef class Series(Field):
    """Several picks, and then END."""

    cdef bint is_complete(self, tuple spelt) except -1:
        return spelt[-1] == END

    cdef members(self, value):
        return self.picks._readers[self.kind](plain(value)) if value else {}


cdef class Route(Series):
    cdef tuple spell(self, value):
        return (*[self.picks._of("space", space) for space in self.members(value)], END)

    cdef read(self, tuple spelt):
        return [self.by_pick[pick] for pick in spelt[:-1]] or None


cdef class Ids(Series):
    """Each id is a number, with its own END."""

    cdef bint is_complete(self, tuple spelt) except -1:
        return spelt[-2:] in ((END,), (END, END))

    cdef tuple spell(self, value):
        return (*[pick for number in self.members(value) for pick in (*digits_of(number), END)], END)

    cdef read(self, tuple spelt):
        return list(map(int, text_of(spelt).split())) or None


cdef list spans(allowed, tuple spelt):
    """The numbers in a range that begin with these digits, by their length."""
    if not spelt:
        return [allowed]
    low = high = int(text_of(spelt))
    found = []
    while low < allowed.stop and (low or not found):
        found.append(range(max(low, allowed.start), min(high + 1, allowed.stop)))
        low, high = 10 * low, 10 * high + 9
    return found


def spelt_numbers(numbers):
    for number in numbers:
        yield (*digits_of(number), END)


cdef class Digits(Series):
    """A number, in decimal. An answer may allow a range."""

    cdef tuple spell(self, value):
        return (END,) if value is None else (*digits_of(value), END)

    cdef read(self, tuple spelt):
        return int(text_of(spelt)) if len(spelt) > 1 else None

    cdef allowed_by(self, values):
        return range(values.least, values.most + 1) if isinstance(values, Number) else Field.allowed_by(self, values)

    cdef list following(self, allowed, tuple spelt):
        if type(allowed) is not range:
            return Field.following(self, allowed, spelt)
        digits = range(ZERO, ZERO + 10) if spelt != (ZERO,) else ()
        ends = [END] if spelt and int(text_of(spelt)) in allowed else []
        return ends + [digit for digit in digits if any(spans(allowed, (*spelt, digit)))]

    cdef candidates(self, allowed, tuple spelt):
        if type(allowed) is not range:
            return Field.candidates(self, allowed, spelt)
        return spelt_numbers(islice(chain(*spans(allowed, spelt)), MOST_TRIED))


cdef dict army_in(tuple spelt):
    cdef dict army = {}
    for pick in spelt:
        if pick != END:
            army[pick] = army.get(pick, 0) + 1
    return army


def spelt_armies(list allowed, dict army):
    for each in allowed:
        if (<Armies> each).holds(army) and (not army or (<Armies> each).is_affordable(army)):
            for found in islice(each.candidates(army), MOST_TRIED):
                yield (*[pick for pick, count in found.items() for _ in range(count)], END)


cdef class Units(Series):
    """An army is a unit type for each unit, in any order. An answer allows a list of `Armies`."""

    cdef tuple spell(self, value):
        army = self.members(value)
        return (*[self.picks._of("unit_type", kind) for kind, count in army.items() for _ in range(count)], END)

    cdef read(self, tuple spelt):
        return {self.by_pick[pick]: count for pick, count in army_in(spelt).items()} or None

    cdef allowed_by(self, values):
        if not isinstance(values, Army):
            return [exactly(army_in(spelt)) for spelt in Field.allowed_by(self, values)]
        cdef Armies armies = armies_of(values, self.picks)
        armies.least = max(armies.least, not self.is_optional)
        return [armies]

    cdef bint is_open(self, allowed) except -1:
        for each in allowed:
            if (<Armies> each).is_open():
                return True
        return False

    cdef only(self, tuple spelt):
        return [exactly(army_in(spelt))]

    cdef list following(self, allowed, tuple spelt):
        army = army_in(spelt)
        return [END if pick is None else pick for each in allowed for pick in (<Armies> each).following(army)]

    cdef candidates(self, allowed, tuple spelt):
        return spelt_armies(allowed, army_in(spelt))


cdef tuple fields_of(picks, verb):
    """In the order in which they are picked."""
    cdef Field field
    declared = tuple(verb.fields.items())
    if declared not in picks._fields:
        fields = []
        for key, kind in sorted(declared, key=lambda entry: entry[0] not in PLACES):
            field = {"army": Units, "number": Digits, "spaces": Route, "ids": Ids}.get(kind.rstrip("?"), Field)()
            field.picks, field.key, field.kind, field.is_optional = picks, str(key), kind.rstrip("?"), kind[-1] == "?"
            field.by_pick = picks._members
            fields.append(field)
        picks._fields[declared] = tuple(fields)
    return picks._fields[declared]
