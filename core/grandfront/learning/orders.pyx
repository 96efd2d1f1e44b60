# cython: nonecheck=True, allow_none_for_extension_args=False
"""Builds an order pick by pick from a decision's listed answers, and offers only picks that lead to a legal one.

An answer with no caveat is legal as listed. For any other, an order is tried on a copy of the position. One that passes
is kept as an answer with no caveat, so the picks that it vouched for cannot lead to a dead end.
"""

from contextlib import suppress
from itertools import groupby, islice

cimport cython

from grandfront.engine.state cimport State
from grandfront.learning.armies cimport Armies
from grandfront.learning.fields cimport Field, Units, fields_of

from grandfront.engine.action_reader import read_action
from grandfront.engine.actions import action
from grandfront.engine.questions import verbs_of
from grandfront.errors import IllegalAction
from grandfront.learning.picks import END, NEXT
from grandfront.support.names import brief


@cython.final
cdef class Family:
    """A listed answer. What it allows in a field is worked out when it is first needed, as that may take a search."""

    cdef object listed
    cdef bint is_sure
    cdef list known  # by field: what it allows, or None

    cdef allowed(self, tuple fields, Py_ssize_t at):
        if self.known[at] is None:
            self.known[at] = (<Field> fields[at]).allowed_by(self.listed.get((<Field> fields[at]).key))
        return self.known[at]

    cdef bint is_open(self, tuple fields, Py_ssize_t first) except -1:
        """Whether each field from this one on can be given some value."""
        cdef Py_ssize_t at
        for at in range(first, len(fields)):
            if not (<Field> fields[at]).is_open(self.allowed(fields, at)):
                return False
        return True


cdef Family family_of(answer, tuple fields):
    cdef Family family = Family.__new__(Family)
    family.listed, family.is_sure, family.known = answer.fields, not answer.caveat, [None] * len(fields)
    return family


cdef Family family_of_one(tuple spellings, tuple fields):
    cdef Family family = Family.__new__(Family)
    family.is_sure, family.known = True, [(<Field> field).only(spelt) for field, spelt in zip(fields, spellings)]
    return family


cdef bint moves_units(verb) except -1:
    return verb.answers is not None and "from" in verb.fields


def listed_moves(state, power, dict verbs):
    for pick, verb in verbs.items():
        if moves_units(verb):
            for answer in verb.answers(state, power):
                yield pick, answer


def stack_of(tuple entry):
    """Answers that differ only in where the units go belong together."""
    _, (pick, answer) = entry
    source = answer.fields.get("from")
    return pick, source and source.choices, answer.fields.get("units")


@cython.final
cdef class OrderBuilder:
    """`offered` has the picks that may come next, and `picked` those so far. `key` names the field that they are for.

    With a `stack`, the units that can move are offered one stack at a time, from that number on, and NEXT passes over
    one. The other verbs come after the last. Only one stack's moves are then worked out for each pick.
    """

    cdef readonly tuple picked
    cdef readonly str key
    cdef readonly object action, stack, first_stack
    cdef readonly dict shown  # the source and the units of the stack, as counts by pick
    cdef object picks, decision, power, verb, stacks
    cdef State state
    cdef bint may_return  # to the first stack after the last, since some were passed over in another position
    cdef dict verbs  # by pick
    cdef dict onward  # for each pick that is offered, the families that it leaves possible
    cdef dict unlisted  # for a verb's pick, those of its answers that have not been needed yet
    cdef dict tried
    cdef tuple fields, chosen, spelt  # the verb's fields, the spellings of the first ones, and the start of the next

    def __init__(self, picks, decision, stack=None):
        self.picks, self.decision, self.state, self.power = picks, decision, decision._state, decision._question.power
        self.picked, self.key, self.chosen, self.spelt = (), "do", (), ()
        self.onward, self.unlisted, self.tried, self.shown = {}, {}, {}, {}
        self.stack = self.first_stack = stack
        verbs = verbs_of(self.state, decision._question)
        self.verbs = dict(zip(picks._of_verbs(tuple(verbs)), verbs.values()))
        if stack is None:
            self.offer_verbs(list(self.verbs))
        else:
            self.sweep_from(stack)
            self.offer_stack()

    cdef sweep_from(self, stack):
        moves = enumerate(listed_moves(self.state, self.power, self.verbs))
        self.stacks, self.stack, self.may_return = groupby(islice(moves, stack, None), stack_of), stack, stack > 0

    cdef bint find_stack(self) except -1:
        """Offer the verb of the next stack that has a legal order, if there is one."""
        self.onward = {}
        for (pick, _, _), group in self.stacks:
            entries = list(group)
            self.take_up(pick)
            self.offer(pick, [family_of(answer, self.fields) for _, (_, answer) in entries], (), ())
            self.stack = entries[0][0] if self.onward else entries[-1][0] + 1
            if self.onward:
                return True
        return False

    cdef offer_stack(self):
        self.shown = {}
        if self.find_stack():
            self.show(next(iter(self.onward.values()))[-1])
            self.onward[NEXT] = None
            return
        end, returns = self.stack + 1, self.may_return
        if returns:
            self.sweep_from(0)
            returns = self.find_stack()
        self.onward, self.stacks, self.stack = {}, None, end
        self.offer_verbs([pick for pick, verb in self.verbs.items() if not moves_units(verb)])
        if returns:
            self.onward[NEXT] = None

    cdef show(self, Family family):
        for at, field in enumerate(self.fields):
            if (<Field> field).key == "from":
                self.shown.update(dict.fromkeys((<Field> field).following(family.allowed(self.fields, at), ()), 1))
            elif type(field) is Units:
                for armies in family.allowed(self.fields, at):
                    self.shown.update((<Armies> armies).most)

    cdef offer_verbs(self, list picks):
        for pick in picks:
            self.offer_verb(pick)
        if not self.onward:  # the rules list no answer, or none that the search finds legal, or all were passed over
            name, order = self.decision._default
            self.take_up(pick := self.pick_of(name))
            spellings = tuple([(<Field> field).spell(order[(<Field> field).key]) for field in self.fields])
            self.onward[pick] = [family_of_one(spellings, self.fields)]

    @property
    def offered(self):
        return list(self.onward)

    cdef pick_of(self, name):
        return [pick for pick, verb in self.verbs.items() if verb.name == name][0]

    cdef take_up(self, pick):
        self.verb = self.verbs[pick]
        self.fields = fields_of(self.picks, self.verb)

    cdef offer_verb(self, pick):
        """Its answers are listed only until one is open, since most verbs are not picked."""
        cdef Family family
        cdef list seen = []
        self.take_up(pick)
        if self.verb.answers is None:
            if self.decision.allows(action(self.verb.name)):  # `Game.push` takes over this work
                self.onward[pick] = []
            return
        answers = iter(self.verb.answers(self.state, self.power))
        for answer in answers:
            seen.append(family := family_of(answer, self.fields))
            if family.is_sure and family.is_open(self.fields, 0):
                self.onward[pick], self.unlisted[pick] = seen, answers
                return
        self.offer(pick, seen, (), ())

    cdef offer(self, pick, list families, tuple chosen, tuple spelt):
        """Offer a pick if one of the families has a legal order that goes on from it."""
        cdef Py_ssize_t untouched = len(chosen) + bool(spelt)
        cdef Family family
        for family in families:
            if family.is_sure and family.is_open(self.fields, untouched):
                self.onward[pick] = families
                return
        for family in families:
            if not family.is_sure and family.is_open(self.fields, untouched):
                if (found := self.search(family, chosen, spelt)) is not None:
                    self.onward[pick] = [family_of_one(found, self.fields), *families]
                    return

    cdef tuple search(self, Family family, tuple chosen, tuple spelt):
        """The spellings of a legal order of the family that begins so."""
        cdef Py_ssize_t at = len(chosen)
        if at == len(self.fields):
            return chosen if self.is_legal(chosen) else None
        for candidate in (<Field> self.fields[at]).candidates(family.allowed(self.fields, at), spelt):
            if (found := self.search(family, (*chosen, candidate), ())) is not None:
                return found
        return None

    cdef dict order_of(self, tuple chosen):
        cdef dict order = dict.fromkeys(self.verb.fields)
        for field, spelt in zip(self.fields, chosen):
            order[(<Field> field).key] = (<Field> field).read(spelt)
        return order

    cdef bint is_legal(self, tuple chosen) except -1:
        """As `Decision.allows`, for an order that need not be read."""
        cdef State after
        key = self.verb.name, chosen
        if key not in self.tried:
            after = self.state.copy()
            after.supply = self.decision._trial_dice
            try:
                self.verb.perform(after, self.power, self.order_of(chosen))
                self.tried[key] = True
            except IllegalAction:
                self.tried[key] = False
        return self.tried[key]

    cdef go_on(self, list families):
        """Offer the picks of the next field. One that every family leaves out is passed over."""
        cdef Field field
        cdef Family family
        cdef list left
        cdef dict possible
        self.onward = {}
        while families and len(self.chosen) < len(self.fields):
            field, possible = self.fields[len(self.chosen)], {}
            for family in families:
                for pick in field.following(family.allowed(self.fields, len(self.chosen)), self.spelt):
                    left = possible.setdefault(pick, [])
                    if not left or left[-1] is not family:
                        left.append(family)
            for pick, left in possible.items():
                spelt = (*self.spelt, pick)
                if field.is_complete(spelt):
                    self.offer(pick, left, (*self.chosen, spelt), ())
                else:
                    self.offer(pick, left, self.chosen, spelt)
            if self.spelt or len(self.onward) > 1 or END not in self.onward:
                self.key = field.key
                return
            families, self.chosen, self.onward = self.onward[END], (*self.chosen, (END,)), {}
        self.action = action(self.verb.name, self.order_of(self.chosen))

    def pick(self, pick):
        """Return the order if this completes it. A pick that is not offered is refused, and changes nothing."""
        if pick not in self.onward:
            name = self.picks.names[pick] if pick in range(len(self.picks)) else "no pick"
            raise self.state.refusal("masked", "actions", f"{brief(pick)} ({name}) is not offered now")
        families = self.onward[pick]
        self.picked += (pick,)
        if pick == NEXT:
            if self.stacks is None:
                self.sweep_from(0)
            self.offer_stack()
            return None
        if self.key == "do":
            self.take_up(pick)
            families = families + [family_of(answer, self.fields) for answer in self.unlisted.get(pick, ())]
        elif (<Field> self.fields[len(self.chosen)]).is_complete(spelt := (*self.spelt, pick)):
            self.chosen, self.spelt = (*self.chosen, spelt), ()
        else:
            self.spelt = spelt
        self.go_on(families)
        return self.action

    cdef OrderBuilder replayed(self, picked):
        cdef OrderBuilder twin = OrderBuilder(self.picks, self.decision, self.first_stack)
        for pick in picked:
            twin.pick(pick)
        return twin

    cdef make(self, verb, dict order):
        cdef Field field
        self.pick(self.pick_of(verb.name))
        while self.action is None:
            field = self.fields[len(self.chosen)]
            spelt = list(field.spell(order[field.key]))
            while spelt:
                # A caveat may ask for an army's units in another order.
                ready = [pick for pick in spelt[:-1] if pick in self.onward] if type(field) is Units else ()
                self.pick(pick := (ready or spelt)[0])
                spelt.remove(pick)
        return self.action

    def picks_for(self, given):
        """The picks that make an order, which must be among the listed answers that are still to be offered."""
        if self.key != "do" or self.action is not None:
            raise self.state.refusal("masked", "actions", "an order has been begun; finish it first")
        verb, order = read_action(self.state, self.decision._question, given)
        cdef OrderBuilder trial, ahead = self.replayed(self.picked)
        while True:
            if self.pick_of(verb.name) in ahead.onward and (not ahead.shown or self.is_shown(ahead, order)):
                trial = self.replayed(ahead.picked)
                with suppress(IllegalAction):
                    if trial.make(verb, order) == action(verb.name, order):
                        return list(trial.picked[len(self.picked):])
            if NEXT not in ahead.onward:
                raise self.state.refusal("masked", "actions", f"{brief(given)} is not among the answers on offer")
            ahead.pick(NEXT)

    cdef bint is_shown(self, OrderBuilder ahead, dict order) except -1:
        return order["from"] is None or self.picks._of("space", order["from"]) in ahead.shown
