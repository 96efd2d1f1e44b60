# cython: nonecheck=True, allow_none_for_extension_args=False
"""Writes a battle's steps, for one mix of units, as the program that `kernels/battle` runs.

It lists every cell that the units can reach, and then writes each step as ops over those cells. It is compiled, and
remembers what each step does to each cell, because a game meets a new mix of units in most rounds.
"""

from itertools import combinations, groupby
from math import gcd

cimport cython

from grandfront.kernels.battle cimport program
from grandfront.kernels.support.item cimport Item

from grandfront.kernels.battle.program import Program
from grandfront.rules.battle.compiled import MOST_STRENGTH, CompiledBattle, Op, Pool
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS, firers_order, loss_order
from grandfront.rules.battle.steps import (
    ALWAYS,
    STANDING,
    Aim,
    Barrage,
    Choose,
    Condition,
    Destroy,
    Forget,
    Leave,
    Modifier,
    Ram,
    Remove,
    Retreat,
    Snipe,
    Volley,
    Weaken,
    enemy,
    rounds,
)
from grandfront.rules.battle.unit_states import is_present, is_target, sides_of, stat_of

cdef enum:
    NO_LIMIT = -1
    LAST_ROUND = 1 << 30

cdef object FALSE = ~ALWAYS
cdef object NO_ROUND = rounds(0, 0)
cdef tuple NO_PICKS = (0, NO_LIMIT, NO_LIMIT)


cdef inline bint is_always(when) except -1:
    return when._operator == "always"


cdef inline bint is_false(when) except -1:
    return when._operator == "not" and is_always(when._parts[0])


cdef inline row_in(dict rows, tuple row):
    return rows.setdefault(row, len(rows))


# What may be asked of a step, about one cell.
cdef enum Question:
    CHANGE      # the cell that it becomes, None if it is gone, or False if the step passes it by
    SHOT        # its dice, their strength and the cell that it is after firing; None if it does not fire
    HIT         # the cell that a hit makes of it
    LOSS_ORDER  # in the usual orders
    SELECTED
    QUESTIONS


@cython.final
cdef class CellInfo:
    """A cell, with what has been worked out about it. There is one for each cell, so it hashes by identity."""

    cdef object cell
    cdef Item type
    cdef int side, soak, rank
    cdef bint is_fielded, is_present, is_target, is_grounded, is_captor, in_reserve
    cdef dict matching  # by selector
    cdef dict onward    # by the steps that are idle
    cdef list answers   # by the place of a step, and then by question


@cython.final
cdef class PlacedStep:
    """A step with its place in the list. With no entry, it is the end of a round."""

    cdef object entry, step
    cdef tuple sides, ops  # `ops` is by side
    cdef Py_ssize_t place

    def __cinit__(self, entry, Py_ssize_t place):
        self.entry, self.step, self.place = entry, entry and entry.item, place
        self.sides, self.ops = sides_of(self.step) if entry else (), (Op(entry, 0), Op(entry, 1))


@cython.final
cdef class StepCache:
    """The steps of one kind of battle, and what each does to each cell met so far. All mixes of units share it."""

    cdef object transitions
    cdef int last_round
    cdef Py_ssize_t size
    cdef PlacedStep rest    # the end of a round
    cdef list groups  # in order: the volleys of one salvo, or any other step alone
    cdef list aims, modifiers, weakenings
    cdef dict infos

    def __cinit__(self, transitions, entries, int last_round):
        cdef PlacedStep placed
        cdef list all_steps = [PlacedStep(entry, place) for place, entry in enumerate([*entries, None])]
        self.transitions, self.last_round, self.size, self.infos = transitions, last_round, len(all_steps), {}
        self.rest = all_steps.pop()
        self.aims = [placed for placed in all_steps if isinstance(placed.step, Aim)]
        self.modifiers = [placed for placed in all_steps if isinstance(placed.step, Modifier)]
        self.weakenings = [placed for placed in all_steps if isinstance(placed.step, Weaken)]
        steps = [placed for placed in all_steps if not isinstance(placed.step, STANDING)]
        salvos = {placed: getattr(placed.step, "salvo", "") or placed for placed in steps}
        self.groups = [list(group) for _, group in groupby(steps, salvos.get)]

    def __len__(self):
        return len(self.infos)

    cdef CellInfo info(self, cell):
        cdef CellInfo info = self.infos.get(cell)
        if info is not None or cell is None:
            return info
        info = CellInfo.__new__(CellInfo)
        info.cell, info.side, info.type = cell, cell.side, cell.type
        info.soak, info.rank = self.transitions.soak[cell], self.transitions.rank(cell)
        info.is_fielded, info.is_present = "withdrawn" not in cell.flags, is_present(cell)
        info.is_target, info.is_grounded = is_target(cell), info.is_present and cell.type.domain != "air"
        info.is_captor = info.side == 0 and info.is_present and cell.type.domain == "land"
        info.in_reserve = info.is_captor and "hit" not in cell.flags
        info.matching, info.onward, info.answers = {}, {}, [...] * (self.size * QUESTIONS)
        return self.infos.setdefault(cell, info)  # another thread may have been first

    cdef list reachable(self, roster):
        """Every cell that these can get into, the attacker's first."""
        cdef dict seen = {self.info(cell): None for cell in roster}
        cdef list found = list(seen), onward
        cdef CellInfo info
        idle = self.transitions.idle_steps(roster)
        for info in found:
            onward = info.onward.get(idle)
            if onward is None:
                onward = info.onward[idle] = [self.info(cell) for cell in self.transitions.successors(info.cell, idle)]
            for successor in onward:
                if successor not in seen:
                    seen[successor] = None
                    found.append(successor)
        return [info for info in found if not info.side] + [info for info in found if info.side]

    cdef bint matches(self, units, CellInfo info) except -1:
        found = info.matching.get(units)
        if found is None:
            found = info.matching[units] = bool(self.transitions.matching[units][info.cell])
        return found

    cdef ask(self, Question question, PlacedStep placed, CellInfo info):
        cdef Py_ssize_t at = placed.place * QUESTIONS + question
        if info.answers[at] is ...:
            info.answers[at] = self.work_out(question, placed.step, info.cell)
        return info.answers[at]

    cdef work_out(self, Question question, step, cell):
        transitions = self.transitions
        if question == SELECTED:
            return transitions.selects(step, cell)
        if question == HIT:
            return self.info(transitions.after_hit(step, cell))
        if question == LOSS_ORDER:
            return loss_order(transitions, USUAL_ORDERS, step, cell)
        if question == CHANGE:
            return self.change(step, cell)
        if not transitions.fires(step, cell):
            return None
        strength, dice = stat_of(step, cell)
        return min(dice, <int> program.MOST_UNITS), strength, self.info(transitions.after_firing(step, cell))

    cdef change(self, step, cell):
        transitions = self.transitions
        if step is None:
            return self.info(transitions.after_round(cell))
        if isinstance(step, Choose):
            return self.info(transitions.after_choosing(step, cell))
        if isinstance(step, (Leave, Retreat)):
            return self.info(transitions.after_leaving(step, cell)) if is_target(cell) else False
        if isinstance(step, Forget):
            after = transitions.after_forgetting(step, cell)
            return False if after == cell else self.info(after)
        return None if isinstance(step, Destroy) or "hit" in cell.flags else False


@cython.final
cdef class PoolDraft:
    """A `Pool` that is yet to be written."""

    cdef PlacedStep placed
    cdef int side, die, confirm_die
    cdef bint pooled, shares
    cdef bint keeps_spare  # no hit goes on an expendable unit once the units that fight have all been hit
    cdef object gate       # a further test, or None
    cdef object victim, when
    cdef list aims, firers, targets, tiers, orders


@cython.final
cdef class Writer:
    """Writes the program for one mix of units."""

    cdef StepCache cache
    cdef object world, roster, orders
    cdef bint all_pooled, is_checked
    cdef int steady
    cdef list infos, ops, pools, op_rows, pool_rows
    cdef tuple fielded  # by side
    cdef dict number, tallies, maps, tests, modifiers

    def __cinit__(self, StepCache cache, roster, orders, bint pooled):
        cdef CellInfo info
        self.cache, self.roster, self.orders, self.all_pooled, self.steady = cache, roster, orders, pooled, 1
        self.world = cache.transitions.world
        self.is_checked = cache.last_round == 1  # a single round runs to its end whoever is left
        self.infos = cache.reachable(roster)
        self.number = {info: number for number, info in enumerate(self.infos)}
        self.fielded = [], []
        for info in self.infos:
            if info.is_fielded:
                (<list> self.fielded[info.side]).append(info)
        self.ops, self.pools, self.op_rows, self.pool_rows = [], [], [], []
        self.tallies, self.maps, self.tests, self.modifiers = {}, {}, {}, {}

    cdef write(self):
        cdef CellInfo info
        cdef PlacedStep first, end = self.cache.rest
        cdef list infos = self.infos
        cdef dict rested = self.changes(end, infos)
        rest = self.shift(rested)
        for group in self.cache.groups:
            first = group[0]
            if isinstance(first.step, Volley):
                self.salvo(group)
            elif isinstance(first.step, Choose):
                self.choice(first)
            else:
                self.step(first)
        self.emit(program.SHIFT, end, 0, ALWAYS, rest, 0, NO_PICKS)
        self.emit(program.CHECK, end, 0, ALWAYS, 0, 0, NO_PICKS)
        present = [self.tally([info for info in side if info.is_present]) for side in self.fielded]
        grounded = [self.tally([info for info in side if info.is_grounded]) for side in self.fielded]
        captors = self.tally([info for info in infos if info.is_captor])
        reserve = self.tally([info for info in infos if info.in_reserve])
        soak = tuple([info.soak for info in infos])
        written = Program(
            attacker_cells=len([info for info in infos if not info.side]),
            rank=[info.rank for info in infos],
            soak=soak,
            tallies=list(self.tallies),
            maps=list(self.maps),
            tests=list(self.tests),
            modifiers=[row[1:] for row in self.modifiers],
            pools=self.pool_rows,
            ops=self.op_rows,
            present=present,
            watched=grounded,
            reserve=reserve,
            decisive=captors,
            rest=rest,
            steady=self.steady,
            last_round=self.cache.last_round,
        )
        conversions = tuple([
            (self.number[info], self.number[new]) for info, new in rested.items()
            if new is not None and (<CellInfo> new).type is not info.type
        ])
        cells, fights = [info.cell for info in infos], tuple([info.is_present for info in infos])
        return CompiledBattle(self.roster, cells, cells, written, self.ops, self.pools, soak, fights, conversions)

    # Rows

    cdef tally(self, list counted):
        return self.weighed({info: 1 for info in counted})

    cdef weighed(self, dict weights):
        return row_in(self.tallies, tuple([weights.get(info, 0) for info in self.infos]))

    cdef shift(self, dict changes):
        cdef list after = [changes.get(info, info) for info in self.infos]
        return row_in(self.maps, tuple([program.GONE if new is None else self.number[new] for new in after]))

    cdef dict changes(self, PlacedStep placed, list infos):
        return {info: new for info in infos if (new := self.cache.ask(CHANGE, placed, info)) is not False}

    cdef list among(self, units, int side):
        return [info for info in <list> self.fielded[side] if self.cache.matches(units, info)]

    cdef emit(self, int kind, PlacedStep placed, int side, when, shift, first_pool, tuple picks):
        end = len(self.pools) if kind == program.SALVO else 0
        self.ops.append(placed.ops[side])
        self.op_rows.append((kind, self.test(when, side), shift, first_pool, end) + picks)
        self.is_checked = self.cache.last_round == 1 or kind == program.CHECK

    # Conditions

    cdef simplified(self, when, int side):
        """Settle the parts of a condition that ask for units which this battle does not have."""
        operator, parts = when._operator, when._parts
        if operator == "roster":
            return ALWAYS if self.cache.transitions.began_with(parts[0], side ^ parts[1], self.roster) else FALSE
        if operator == "count" and parts[1] > 0:
            for weight, units, other in parts[0]:
                if weight > 0 and self.among(units, side ^ other):
                    return when
            return FALSE
        if operator not in ("and", "or", "not"):
            return when
        first = self.simplified(parts[0], side)
        if operator == "not":
            return ALWAYS if is_false(first) else FALSE if is_always(first) else when if first is parts[0] else ~first
        second = self.simplified(parts[1], side)
        for one, other in (first, second), (second, first):
            if is_always(one) or is_false(one):
                return other if is_always(one) == (operator == "and") else one
        return when if first is parts[0] and second is parts[1] else Condition(operator, (first, second))

    cdef count(self, count, int side):
        """The tally of what an `own` or `enemy` condition counts."""
        cdef dict weights = {}
        for weight, units, other in count._parts[0]:
            for info in self.among(units, side ^ other):
                weights[info] = weights.get(info, 0) + weight
        return self.weighed(weights)

    cdef test(self, when, int side):
        operator, parts = when._operator, when._parts
        cdef tuple row = (<int> program.ALWAYS, 0, 0)
        if operator == "count":
            row = <int> program.AT_LEAST, self.count(when, side), parts[1]
        elif operator == "rounds":
            first, last = parts
            self.steady = max(self.steady, first, (last or 0) + 1)
            row = <int> program.ROUNDS, first, LAST_ROUND if last is None else last
        elif operator == "threat":
            side ^= parts[1]
            row = <int> program.THREAT, side, self.tally(self.among(parts[0], 1 - side))
        elif operator != "always":
            kind = <int> (program.BOTH if operator == "and" else program.EITHER if operator == "or" else program.NEGATE)
            row = kind, self.test(parts[0], side), self.test(parts[-1], side)
        return row_in(self.tests, row)

    # Steps without dice

    cdef choice(self, PlacedStep placed):
        cdef CellInfo info
        step = placed.step
        for side in placed.sides:
            when, changes = self.simplified(step.when, side), self.changes(placed, self.among(step.units, side))
            if is_false(when) or not changes:
                continue
            most = step.most if isinstance(step.most, int) else <int> program.MOST_UNITS
            counted = step.most if isinstance(step.most, Condition) else step.one_per
            order = {info: firers_order(info.cell, info.soak) for info in changes if step.by == "enemy"}
            weights = {each: max(0, 1000 - place) for place, each in enumerate(sorted(order, key=order.get))}
            picks = (
                most if step.usual else 0,
                self.count(counted, side) if counted else NO_LIMIT,
                self.weighed(weights) if weights else NO_LIMIT,
            )
            self.emit(program.PICK, placed, side, when, self.shift(changes), 0, picks)

    cdef step(self, PlacedStep placed):
        cdef int kind
        step = placed.step
        if isinstance(step, Remove) and not self.pools:
            return
        # Both sides' unconditional losses are one op, so that they are announced together.
        together = isinstance(step, Remove) and is_always(step.when)
        for sides in [placed.sides] if together else [(side,) for side in placed.sides]:
            when = self.simplified(step.when, sides[0])
            if is_false(when):
                continue
            changes = self.changes(placed, [info for side in sides for info in self.among(step.units, side)])
            if not changes:
                continue
            if isinstance(step, Retreat) and self.cache.last_round > 1:  # after the last, nothing is left to flee
                when &= rounds(1, self.cache.last_round - 1)
            kind = program.LEAVE if type(step) is Leave else program.RETREAT if type(step) is Retreat else program.SHIFT
            if kind != program.SHIFT and not self.is_checked:
                self.emit(program.CHECK, self.cache.rest, 0, ALWAYS, 0, 0, NO_PICKS)
            if isinstance(step, Leave) and step.forced:
                kind = program.SHIFT
            self.emit(kind, placed, sides[0], when, self.shift(changes), 0, NO_PICKS)

    # Volleys

    cdef salvo(self, list volleys):
        cdef PlacedStep placed
        cdef list drafts
        cdef dict places = {}
        cdef Py_ssize_t at, first = len(self.pools)
        for side in range(2):
            drafts = [draft for placed in volleys if side in placed.sides for draft in self.drafts(placed, side)]
            for at in range(len(drafts)):
                self.write_pool(drafts[at], drafts[at + 1:])
            if len(drafts) > 1:
                places.update(self.shared_order(drafts))
        if len(self.pools) > first:
            order = self.return_fire(volleys[0]), NO_LIMIT, self.weighed(places) if places else NO_LIMIT
            self.emit(program.SALVO, volleys[0], 0, ALWAYS, 0, first, order)

    cdef dict shared_order(self, list drafts):
        """Each target's place in the order of loss, if the owner has a choice that spans these pools."""
        cdef PoolDraft draft
        cdef dict tiers = {}, fates = {}
        if len({frozenset(draft.targets) for draft in drafts if draft.targets}) < 2:
            return {}
        for draft in drafts:
            if draft.placed.step.chosen_by != "owner":
                return {}
            for info, tier, order in zip(draft.targets, draft.tiers, draft.orders):
                fate = order, self.cache.ask(HIT, draft.placed, info)
                if fates.setdefault(info, fate) != fate:  # hits that do different harm cannot stand for one another
                    return {}
                tiers[info] = max(tier, tiers.get(info, tier))
        ranks = {info: (tiers[info], fates[info][0]) for info in tiers}
        return {info: min(place, 1000) for place, info in enumerate(sorted(ranks, key=ranks.get))}

    cdef int return_fire(self, PlacedStep placed) except -1:
        """1 more than the op with which a ram's targets fire, or 0."""
        for at, op in enumerate(self.ops if isinstance(placed.step, Ram) else ()):
            if op.entry and op.entry.name == placed.step.return_fire:
                return at + 1
        return 0

    cdef bint is_return_fire(self, PlacedStep placed) except -1:
        cdef PlacedStep other
        for group in self.cache.groups:
            other = group[0]
            if isinstance(other.step, Ram) and other.step.return_fire == placed.entry.name:
                return True
        return False

    cdef list drafts(self, PlacedStep placed, int side):
        cdef CellInfo info
        cdef PoolDraft draft
        volley = placed.step
        cdef list found = [], firers = [
            info for info in <list> self.fielded[side] if self.cache.ask(SHOT, placed, info) is not None
        ]
        if not firers or is_false(when := self.simplified(volley.when, side)):
            return found
        if volley.pooled and self.is_return_fire(placed):
            when = NO_ROUND
        cdef bint massed = not isinstance(volley, (Barrage, Snipe))
        cdef bint pooled = massed and (volley.pooled or self.all_pooled)
        cdef list enemies = [
            info for info in self.among(volley.at, 1 - side) if info.is_target and (massed or info.is_present)
        ]
        if not (enemies or volley.spends):
            return found
        types = {info.type.index: info.type for info in enemies} if volley.each_type else {0: None}
        die = self.world.die
        for aims, condition, group in self.split(placed, side, when, firers, enemies, pooled, massed):
            for place, index in enumerate(sorted(types)):
                draft = PoolDraft.__new__(PoolDraft)
                draft.placed, draft.side, draft.aims, draft.when, draft.firers = placed, side, aims, condition, group
                draft.victim, draft.pooled, draft.shares = types[index], pooled, pooled and place > 0
                draft.die = volley.die or die
                draft.confirm_die = int(volley.confirm_die or die) if volley.confirm else 0
                if draft.confirm_die and self.all_pooled:  # Low Luck folds the second roll into the first
                    draft.die, draft.confirm_die = <object> draft.die * draft.confirm_die, 0
                self.aim(draft, [info for info in enemies if draft.victim in (None, info.type)])
                found += [draft] if volley.each_type else self.by_spare_hits(draft)
        return found

    cdef list by_spare_hits(self, PoolDraft draft):
        """By default, spare hits go on expendable units only where troops would capture them.

        That hangs on both sides, so such a pool is written twice, and one of the two fires. Play resumes with the last.
        """
        cdef CellInfo info
        cdef list owed = [info for info in draft.targets if info.is_present]
        if len(owed) == len(draft.targets):
            return [draft]
        cdef list captors = [info for info in self.infos if info.is_captor]
        cdef PoolDraft twin = PoolDraft.__new__(PoolDraft)
        twin.placed, twin.side, twin.aims, twin.when = draft.placed, draft.side, draft.aims, draft.when
        twin.die, twin.confirm_die, twin.pooled, twin.keeps_spare = draft.die, draft.confirm_die, draft.pooled, True
        twin.firers, twin.targets, twin.tiers, twin.orders = draft.firers, draft.targets, draft.tiers, draft.orders
        if not (captors and owed):
            return [twin]
        troops = row_in(self.tests, (<int> program.AT_LEAST, self.tally(captors), 1))
        fighting = row_in(self.tests, (<int> program.AT_LEAST, self.tally(owed), 1))
        draft.gate = row_in(self.tests, (<int> program.BOTH, troops, fighting))
        twin.gate = row_in(self.tests, (<int> program.NEGATE, draft.gate, draft.gate))
        return [twin, draft]

    cdef list split(self, PlacedStep placed, int side, when, list firers, list enemies, bint pooled, bint massed):
        """The firers by the aims that bind them, the most tightly bound first, as (aims, condition, firers)."""
        cdef PlacedStep aim
        cdef list aims = self.cache.aims
        cdef dict binding = {}, groups = {}
        for number, aim in enumerate(aims if massed else ()):
            if placed.entry.name in (aim.step.volleys or [placed.entry.name]):
                # An aim that changes nothing still sets its firers' dice apart, which matters only if they are pooled.
                if (pooled or self.narrows(aim.step, enemies)) and not is_false(test := self.binds(aim, side, pooled)):
                    binding[number] = test
        if not binding:
            return [([], when, firers)]
        for info in firers:
            selected = [number for number in binding if self.cache.ask(SELECTED, aims[number], info)]
            unsure = [number for number in selected if not is_always(binding[number])]
            for unmet in [each for size in range(len(unsure) + 1) for each in combinations(unsure, size)]:
                condition = when
                for number in unsure:
                    if number not in unmet or not placed.step.spends:
                        condition &= ~binding[number] if number in unmet else binding[number]
                met = tuple([number for number in selected if number not in unmet])
                groups.setdefault((met, condition), []).append(info)
        order = {key: key[0] + (len(aims),) for key in groups}
        return [([aims[number] for number in key[0]], key[1], groups[key]) for key in sorted(order, key=order.get)]

    cdef binds(self, PlacedStep placed, int side, bint pooled):
        aim = placed.step
        when = aim.when & enemy(aim.never) if pooled and aim.never and not aim.apart else aim.when
        return self.simplified(when, side)

    cdef bint narrows(self, aim, list enemies) except -1:
        for units in (aim.never, aim.first, aim.last):
            for info in enemies if units else ():
                if self.cache.matches(units, info):
                    return True
        return False

    cdef tier(self, PoolDraft draft, CellInfo info):
        """None if the pool cannot hit it."""
        cdef PlacedStep placed
        cdef int tier = 0
        volley = draft.placed.step
        if isinstance(volley, Snipe):
            return 0 if volley.cover and self.cache.matches(volley.cover, info) else 1
        for placed in draft.aims:
            aim = placed.step
            if aim.never and self.cache.matches(aim.never, info):
                return None
            tier += aim.last is not None and self.cache.matches(aim.last, info)
            tier -= aim.first is not None and self.cache.matches(aim.first, info)
        return tier

    cdef aim(self, PoolDraft draft, list enemies):
        cdef CellInfo info
        cdef list rows = []
        cdef bint is_usual = self.orders == USUAL_ORDERS  # odds may be asked for any other, so only that is kept
        for info in enemies:
            if (tier := self.tier(draft, info)) is not None:
                if is_usual:
                    order = self.cache.ask(LOSS_ORDER, draft.placed, info)
                else:
                    order = loss_order(self.cache.transitions, self.orders, draft.placed.step, info.cell)
                rows.append((tier, order, len(rows), info))
        rows.sort()
        draft.tiers, draft.targets = [row[0] for row in rows], [row[3] for row in rows]
        draft.orders = [row[1] for row in rows]

    cdef write_pool(self, PoolDraft draft, list later):
        cdef PlacedStep aim
        cdef dict number = self.number
        cdef list firers = []
        volley = draft.placed.step
        for info in draft.firers:
            dice, strength, after = self.cache.ask(SHOT, draft.placed, info)
            best_of = 1
            if dice > 1 and volley.dice is None and (<CellInfo> info).cell.stats.best_die:
                if draft.pooled:  # with no dice to choose from, each further one adds 1
                    dice, strength = 1, strength and max(strength, min(strength + dice - 1, draft.die))
                elif not isinstance(volley, (Barrage, Snipe)):
                    dice, best_of = 1, dice
            firers.append((number[info], dice, strength, number[after], best_of))
        if volley.one_per_target:
            firers = [row[2] for row in sorted([(-firer[2], place, firer) for place, firer in enumerate(firers)])]
        manner, limit = self.manner_and_limit(draft)
        # The choice of victim matters to a later pool that can hit some of these targets but not all.
        contested = False
        for other in later:
            contested |= 0 < len(set(draft.targets).intersection((<PoolDraft> other).targets)) < len(draft.targets)
        test = self.test(draft.when, draft.side)
        if draft.gate is not None:
            test = row_in(self.tests, (<int> program.BOTH, test, draft.gate))
        self.pool_rows.append((
            draft.side, test, draft.die, manner, limit,
            draft.pooled, draft.shares, volley.spends and not volley.each_type, contested,
            self.refinements(draft), firers, self.target_rows(draft), self.modifier_rows(draft),
        ))
        aims, cells = tuple([aim.entry for aim in draft.aims]), tuple([number[info] for info in draft.firers])
        targets = tuple(zip([number[info] for info in draft.targets], draft.tiers))
        self.pools.append(
            Pool(draft.placed.entry, draft.side, aims, draft.victim, cells, targets, draft.pooled, draft.confirm_die)
        )

    cdef tuple manner_and_limit(self, PoolDraft draft):
        volley = draft.placed.step
        if isinstance(volley, Snipe):
            unscreened = enemy(volley.at, screened_by=volley.screened_by)
            return <int> program.NAMED, self.count(unscreened, draft.side) if volley.screened_by else NO_LIMIT
        if isinstance(volley, Barrage):
            return <int> program.IN_TURN, self.tally(draft.targets)
        return <int> program.MASSED, self.tally(draft.targets) if volley.one_per_target else NO_LIMIT

    cdef tuple refinements(self, PoolDraft draft):
        """The weights and their scale, the second roll and its die, and the hits that count as one."""
        cdef PlacedStep placed
        cdef dict weights = {info: 100 for info in draft.firers}
        volley, sure = draft.placed.step, 1
        for placed in self.cache.weakenings if draft.pooled and not isinstance(volley.strength, int) else ():
            for info in draft.firers:
                if self.cache.ask(SELECTED, placed, info):
                    weights[info] = weights[info] * int(placed.step.percent) // 100
        if volley.confirm and not draft.confirm_die:
            sure = min(int(volley.confirm), draft.die // (volley.die or self.world.die))
        common, tally = gcd(100, *weights.values()), NO_LIMIT
        if common < 100 or sure > 1:
            tally = self.weighed({info: sure * weight // common for info, weight in weights.items()})
        confirm = int(volley.confirm) if draft.confirm_die else 0
        return tally, 100 // common, confirm, draft.confirm_die or 2, int(volley.hits_per)

    cdef list target_rows(self, PoolDraft draft):
        """A land unit that is kept is passed over where it stands in the order, and comes again at its tier's end."""
        cdef CellInfo info, after
        cdef list rows = [], kept = []
        cdef Py_ssize_t at
        volley = draft.placed.step
        cdef bint keeps = self.orders.keep_land and volley.chosen_by == "owner" and not isinstance(volley, Snipe)
        for at in range(len(draft.targets)):
            info, tier = draft.targets[at], draft.tiers[at]
            if kept and tier != draft.tiers[at - 1]:
                rows, kept = rows + kept, []
            after = self.cache.ask(HIT, draft.placed, info)
            spared = keeps and info.in_reserve and not after.in_reserve
            is_spare = draft.keeps_spare and not info.is_present
            rows.append((self.number[info], self.number[after], tier, spared or is_spare))
            if spared:
                kept.append((self.number[info], self.number[after], tier, False))
        return rows + kept

    cdef list modifier_rows(self, PoolDraft draft):
        cdef PlacedStep placed
        cdef list rows = []
        for placed in self.cache.modifiers:
            modifier, entry = placed.step, draft.placed.entry
            applies = entry.name in modifier.volleys if modifier.volleys else entry.item.strength is None
            if not applies or draft.side not in placed.sides:
                continue
            served, when = self.among(modifier.units, draft.side), self.simplified(modifier.when, draft.side)
            if is_false(when) or set(served).isdisjoint(draft.firers):
                continue
            per = NO_LIMIT
            if modifier.per:
                per = self.weighed(dict.fromkeys(self.among(modifier.per, draft.side), modifier.serves))
            add, cap = (modifier.add, modifier.cap) if modifier.to is None else (MOST_STRENGTH, modifier.to)
            if cap is None or isinstance(cap, str):
                cap = MOST_STRENGTH if cap is None else self.world.numbers[cap]
            test = self.test(when, draft.side)
            rows.append(row_in(self.modifiers, (placed.place, test, self.tally(served), add, cap, per)))
        return rows


def write(StepCache cache, roster, orders, bint pooled):
    return Writer(cache, roster, orders, pooled).write()
