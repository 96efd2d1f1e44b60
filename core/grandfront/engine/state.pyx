# cython: binding=False, nonecheck=True, allow_none_for_extension_args=False
"""A position under its ruleset, with the questions that rules ask of it thousands of times a round."""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from types import GeneratorType

from grandfront.errors import RulesError

from grandfront.engine.events cimport new_event, plain
from grandfront.kernels.graph.space_set cimport Directory, Item, SpaceSet, index_in, shortcut_for
from grandfront.kernels.position.buffer cimport Position, Slot
from grandfront.kernels.position.unit_rows cimport item_of, spaces_holding, spaces_whose, units_among

RELATIONS = ("allied", "neutral", "war", "skirmish")


cdef inline uint64_t bit_for(tuple powers, power) noexcept:
    cdef int index = (<Item> power).index if isinstance(power, Item) else -1
    return <uint64_t> 1 << index if 0 <= index < min(64, len(powers)) and powers[index] is power else 0


cdef uint64_t bits_for(tuple powers, chosen) noexcept:
    """0 unless they are all among the first 64."""
    cdef uint64_t bits = 0, bit
    if type(chosen) is not tuple:
        return bit_for(powers, chosen)
    for power in <tuple> chosen:
        if not (bit := bit_for(powers, power)):
            return 0
        bits |= bit
    return bits


cdef tuple several(Situation state, powers):
    """From a power or its name, or any collection of those. None stands for nobody."""
    if bits_for(state.layout.powers, powers):
        return <tuple> powers if type(powers) is tuple else (powers,)
    given = powers if hasattr(powers, "__iter__") and not isinstance(powers, str) else (powers,)
    return tuple([None if each is None else state._power(each) for each in given])


cdef misuse(entry, event, problem):
    return RulesError(f"{entry.author.name}: its handler {entry.name} of the event {event} {problem}")


@cython.final
cdef class Fixtures:
    def __cinit__(self, rules):
        world = rules.world
        self.listeners, self.secrets, self.graph = Directory(rules.handlers), rules.shape.secrets, world.graph
        self.spaces, self.unit_types = world.space.exact, world.unit_type.exact
        self.nowhere, self.passable, self.sea = world.nowhere, world.passable, world.sea


@cython.final
cdef class KnownKinds:
    def __cinit__(self, tables):
        self.tables, self.answers, self.recent = tables, {}, [None] * (3 * RECENT_KINDS)


cdef class Situation(Position):
    """The compiled half of `play.state.State`."""

    def __cinit__(self, layout, rules, Situation original=None):
        self.rules, self.events, self.memo = rules, [], {}
        if original is None:
            self.world, self.fixtures = rules.world, Fixtures(rules)
        else:
            self.world, self.fixtures, self.known_kinds = original.world, original.fixtures, original.known_kinds

    def copy(self):
        """A copy that can be changed, with no events and no access to the game's dice."""
        return self.twin()

    cdef Situation twin(self):
        return type(self)(self.layout, self.rules, self)

    cpdef Situation _as_it_is(self):
        """A position to look back on after changing this one. It may be frozen."""
        cdef Situation source = <Situation> self.source if type(self.source) is type(self) else None
        if source is not None and source.fixtures is self.fixtures and source.tables is self.tables:
            return source
        return self.twin()

    cdef const int32_t *cells(self, name) except NULL:
        return self.words + (<Slot> self.layout.slots.find(name)).offset

    @property
    def power(self):
        """Whose turn it is. In a shared turn, the power that is playing its part."""
        return item_of(self.layout.powers, self.cells("turn")[0])

    def team(self, power):
        """The powers that share a power's turn, with itself, the senior first."""
        return self.team_of(power)

    cdef tuple team_of(self, power):
        cdef const int32_t *seniors = self.cells("plays_with")
        cdef int own = index_in(self.layout.powers, power)
        cdef int32_t senior = seniors[own] or own + 1
        cdef tuple team = (self.layout.powers[senior - 1],)
        cdef Py_ssize_t at
        for at in range(len(self.layout.powers)):
            if seniors[at] == senior:  # few turns are shared
                return team + tuple([each for each in self.world.turn_order if seniors[(<Item?> each).index] == senior])
        return team

    @property
    def movers(self):
        """The powers in play that share this turn."""
        return self.moving()

    cdef tuple moving(self):
        cdef const int32_t *out = self.cells("out_of_play")
        cdef tuple team = self.team_of(item_of(self.layout.powers, self.cells("turn")[0]))
        for power in team:
            if out[(<Item> power).index]:
                return tuple([each for each in team if not out[(<Item> each).index]])
        return team

    cdef tuple related(self, power, int one, int other):
        cdef tuple powers = self.layout.powers
        cdef const int32_t *row = self.cells("relations") + index_in(powers, power) * len(powers)
        cdef list found = []
        cdef Py_ssize_t at
        for at in range(len(powers)):
            if row[at] == one or row[at] == other:
                found.append(powers[at])
        return tuple(found)

    def friends(self, power):
        """The power and its allies."""
        return self.related(power, ALLIED, ALLIED)

    def enemies(self, power, *, at_sea=False):
        return self.related(power, WAR, WAR if at_sea else SKIRMISH)

    def territories(self, powers, *, at_start=False):
        """What the powers control now, or controlled when this turn began."""
        cdef const int32_t *owners = self.cells("owner_at_start" if at_start else "owner")
        return spaces_whose(self.layout, owners, self.layout.powers, several(self, powers))

    def stats(self, power, unit_type):
        return self.tables[index_in(self.layout.powers, power)][index_in(self.layout.types, unit_type)]

    cdef bytes kinds(self, powers, having, domain):
        cdef KnownKinds known = self.known_kinds
        if known is None or known.tables is not self.tables:
            memo, key = self.rules.memo, ("kinds", self.tables)
            known = memo.get(key) or memo.setdefault(key, KnownKinds(self.tables))
            self.known_kinds = known
        cdef uint64_t bits = bits_for(self.layout.powers, powers)
        cdef Py_ssize_t at = (shortcut_for(having) + 7 * shortcut_for(domain) + bits % 251 * 37) % RECENT_KINDS
        if bits and known.powers[at] == bits and known.recent[3 * at] is having and known.recent[3 * at + 1] is domain:
            return known.recent[3 * at + 2]
        key = several(self, powers), having, domain
        found = known.answers.get(key)
        if found is None:
            found = known.answers[key] = self._kinds(*key)
        known.powers[at], known.recent[3 * at:3 * at + 3] = bits, [having, domain, found]
        return found

    def units_of(self, powers, *, having=None, domain=None):
        """The powers' units, or only those with a stat or of a domain."""
        return units_among(self, self.kinds(powers, having, domain))

    def spaces_with(self, powers, *, having=None, domain=None, without=()):
        """Where `units_of` stand, leaving out cargo and units with a flag in `without`."""
        cdef int32_t bits = 0
        for flag in (without,) if isinstance(without, str) else without:
            bits |= <int32_t> self.layout.flags.find(flag)
        return spaces_holding(self, self.kinds(powers, having, domain), bits)

    def rows(self, name):
        """The rows of a declared list."""
        cdef list words = self.get_list(name)
        cdef tuple columns = self.rules.shape.columns[name]
        cdef Py_ssize_t at, width = len(columns)
        for at in range(len(words)):
            if columns[at % width] is not None:
                words[at] = columns[at % width][words[at]]
        return [tuple(words[at:at + width]) for at in range(0, len(words), width)]

    def set_rows(self, name, rows):
        cdef tuple columns = self.rules.shape.columns[name]
        cdef list words = []
        for row in rows:
            cells = tuple(row)
            if len(cells) != len(columns):
                raise ValueError(f"a row of {name} has {len(columns)} cells, not {len(cells)}")
            for at in range(len(cells)):
                words.append(cells[at] if columns[at] is None else columns[at].index(cells[at]))
        self.set_list(name, words)

    @cython.binding(True)  # it is public, so it must show its signature
    def emit(self, kind, text, /, *, secret_of=None, **data):
        """Report an event. With `secret_of`, only that power and its allies learn of it."""
        audience = None if secret_of is None else tuple(plain(self.related(secret_of, ALLIED, ALLIED)))
        self.events.append(new_event(self, kind, text, plain(data), audience))

    cdef handlers(self, event):
        if not self.fixtures.listeners.has(event):
            raise RulesError(f"no rule declares the event {event!r}")
        return self.fixtures.listeners.find(event)

    cdef bint is_heard(self, event) except -1:
        """Whether raising an event could come to anything. A tool may watch one through a subclass of list."""
        entries = self.handlers(event)
        return type(entries) is not list or len(<list> entries) > 0

    def notify(self, event, *arguments):
        """Call every handler of an event."""
        for entry in self.handlers(event):
            if type(entry.item(self, *arguments)) is GeneratorType:
                raise misuse(entry, event, "must act, and would never run with a `yield` in it")

    def gather(self, event, *arguments):
        """Everything that the handlers yield."""
        return self.gathered(event, arguments)

    cdef list gathered(self, event, tuple arguments):
        cdef list found = []
        for entry in self.handlers(event):
            given = entry.item(self, *arguments)
            if type(given) is not list and type(given) is not GeneratorType and not hasattr(given, "__iter__"):
                if not hasattr(given, "__getitem__"):
                    raise misuse(entry, event, f"must yield its results, but returns {given!r}")
            found.extend(given)
        return found

    def first(self, event, *arguments):
        """The first answer other than None. Later handlers are not called."""
        return self.first_answer(event, arguments)

    cdef first_answer(self, event, tuple arguments):
        for entry in self.handlers(event):
            answer = entry.item(self, *arguments)
            if answer is not None:
                return answer
        return None

    def refine(self, event, value, *arguments):
        """Pass a value through each handler in turn."""
        return self.refined(event, value, arguments)

    cdef refined(self, event, value, tuple arguments):
        for entry in self.handlers(event):
            changed = entry.item(self, value, *arguments)
            if changed is None and (type(value) is SpaceSet or type(value) is int):
                raise misuse(entry, event, "must return the value that it is given, changed or not")
            value = changed
        return value


cpdef wipe(Position position, slots, lists):
    cdef Slot slot
    position.writable()
    for name in slots:
        slot = position.layout.slots.find(name)
        memset(position.words + slot.offset, 0, slot.size * 4)
    for name in lists:
        if position.words[1 + <int> position.layout.lists.find(name)]:
            position.resize_list(name, 0)


cpdef bint is_blank(Position position, names) except -1:
    """Whether every cell of these slots is empty."""
    cdef int32_t found = 0
    cdef Slot slot
    cdef Py_ssize_t word
    for name in names:
        slot = position.layout.slots.find(name)
        for word in range(slot.offset, slot.offset + slot.size):
            found |= position.words[word]
    return not found


def filled_keys(Position position not None, name):
    """The keys of each cell of a slot that is not empty."""
    cdef Slot slot = position.layout.slots.find(name)
    cdef Py_ssize_t cell, rest
    cdef list found = []
    for cell in range(slot.size):
        if position.words[slot.offset + cell]:
            keys, rest = (), cell
            for axis in reversed(slot.axes):
                keys, rest = (axis[rest % len(axis)],) + keys, rest // len(axis)
            found.append(keys)
    return found
