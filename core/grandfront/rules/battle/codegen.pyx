# cython: nonecheck=True, allow_none_for_extension_args=False
"""Writes one battle's steps as the tables that the kernels run. A game meets a new mix of units in most rounds."""

from itertools import combinations
from math import gcd

cimport cython

from grandfront.kernels.battle cimport program
from grandfront.rules.battle.script cimport CHANGE, HIT, LOSS_ORDER, SELECTED, SHOT, Line, Member, Script

from grandfront.kernels.battle.program import Program
from grandfront.rules.battle.compiled import MOST_STRENGTH, CompiledBattle, Pool
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS, firers_order, loss_order
from grandfront.rules.battle.steps import (
    ALWAYS,
    Barrage,
    Choose,
    Condition,
    Leave,
    Ram,
    Remove,
    Retreat,
    Snipe,
    Volley,
    enemy,
    rounds,
)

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


@cython.final
cdef class Draft:
    """A `Pool` that is yet to be written."""

    cdef Line line
    cdef int side, die, confirm_die
    cdef bint pooled, shares
    cdef bint keeps_spare  # no hit goes on an expendable unit once the units that fight have all been hit
    cdef object gate       # a further test, or None
    cdef object victim, when
    cdef list aims, firers, targets, tiers, orders


@cython.final
cdef class Writer:
    cdef Script script
    cdef object roster, orders
    cdef bint all_pooled, is_checked
    cdef int steady
    cdef list members, ops, pools, op_rows, pool_rows
    cdef tuple fielded  # by side
    cdef dict number, tallies, maps, tests, modifiers

    def __cinit__(self, Script script, roster, orders, bint pooled):
        cdef Member member
        self.script, self.roster, self.orders, self.all_pooled, self.steady = script, roster, orders, pooled, 1
        self.is_checked = script.last_round == 1  # a single round runs to its end whoever is left
        self.members = script.members_from(roster)
        self.number = {member: number for number, member in enumerate(self.members)}
        self.fielded = [], []
        for member in self.members:
            if member.is_fielded:
                (<list> self.fielded[member.side]).append(member)
        self.ops, self.pools, self.op_rows, self.pool_rows = [], [], [], []
        self.tallies, self.maps, self.tests, self.modifiers = {}, {}, {}, {}

    cdef write(self):
        cdef Member member
        cdef Line first, end = self.script.rest
        cdef list members = self.members
        cdef dict rested = self.changes(end, members)
        rest = self.shift(rested)
        for group in self.script.groups:
            first = group[0]
            if isinstance(first.step, Volley):
                self.salvo(group)
            elif isinstance(first.step, Choose):
                self.choice(first)
            else:
                self.step(first)
        self.emit(program.SHIFT, end, 0, ALWAYS, rest, 0, NO_PICKS)
        self.emit(program.CHECK, end, 0, ALWAYS, 0, 0, NO_PICKS)
        present = [self.tally([member for member in side if member.is_present]) for side in self.fielded]
        grounded = [self.tally([member for member in side if member.is_grounded]) for side in self.fielded]
        captors = self.tally([member for member in members if member.is_captor])
        reserve = self.tally([member for member in members if member.in_reserve])
        soak = tuple([member.soak for member in members])
        written = Program(
            attacker_cells=len([member for member in members if not member.side]),
            rank=[member.rank for member in members],
            soak=soak,
            tallies=list(self.tallies),
            maps=list(self.maps),
            tests=list(self.tests),
            modifiers=[row[1:] for row in self.modifiers],
            pools=self.pool_rows,
            ops=self.op_rows,
            present=present,
            grounded=grounded,
            reserve=reserve,
            captors=captors,
            rest=rest,
            steady=self.steady,
            last_round=self.script.last_round,
        )
        conversions = tuple([
            (self.number[member], self.number[new]) for member, new in rested.items()
            if new is not None and (<Member> new).type is not member.type
        ])
        cells, is_present = [member.cell for member in members], tuple([member.is_present for member in members])
        return CompiledBattle(
            self.script.moves, self.roster, cells, written, self.ops, self.pools, soak, is_present, conversions
        )

    # Rows

    cdef tally(self, list counted):
        return self.weighed({member: 1 for member in counted})

    cdef weighed(self, dict weights):
        return row_in(self.tallies, tuple([weights.get(member, 0) for member in self.members]))

    cdef shift(self, dict changes):
        cdef list after = [changes.get(member, member) for member in self.members]
        return row_in(self.maps, tuple([program.GONE if new is None else self.number[new] for new in after]))

    cdef dict changes(self, Line line, list members):
        return {member: new for member in members if (new := self.script.ask(CHANGE, line, member)) is not False}

    cdef list among(self, units, int side):
        return [member for member in <list> self.fielded[side] if self.script.matches(units, member)]

    cdef emit(self, int kind, Line line, int side, when, shift, first_pool, tuple picks):
        end = len(self.pools) if kind == program.SALVO else 0
        self.ops.append(line.ops[side])
        self.op_rows.append((kind, self.test(when, side), shift, first_pool, end) + picks)
        self.is_checked = self.script.last_round == 1 or kind == program.CHECK

    # Conditions

    cdef simplified(self, when, int side):
        """Settle the parts of a condition that ask for units which this battle does not have."""
        operator, parts = when._operator, when._parts
        if operator == "roster":
            return ALWAYS if self.script.moves.began_with(parts[0], side ^ parts[1], self.roster) else FALSE
        if operator == "count" and parts[1] > 0:
            for weight, units, other in parts[0]:
                if weight > 0 and self.among(units, side ^ other):
                    return when
            return FALSE
        if operator not in ("and", "or", "not"):
            return when
        cdef list simple = [self.simplified(part, side) for part in parts]
        if operator == "not":
            return ALWAYS if is_false(simple[0]) else ~simple[0]
        decisive, idle = (FALSE, ALWAYS) if operator == "and" else (ALWAYS, FALSE)
        if decisive in simple:
            return decisive
        simple = [part for part in simple if part != idle] or [idle]
        return simple[0] if len(simple) == 1 else Condition(operator, tuple(simple))

    cdef count(self, count, int side):
        """The tally of what an `own` or `enemy` condition counts."""
        cdef dict weights = {}
        for weight, units, other in count._parts[0]:
            for member in self.among(units, side ^ other):
                weights[member] = weights.get(member, 0) + weight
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

    cdef choice(self, Line line):
        cdef Member member
        step = line.step
        for side in line.sides:
            when, changes = self.simplified(step.when, side), self.changes(line, self.among(step.units, side))
            if is_false(when) or not changes:
                continue
            most = step.most if isinstance(step.most, int) else <int> program.MOST_UNITS
            counted = step.most if isinstance(step.most, Condition) else step.one_per
            order = {member: firers_order(self.script.moves, member.cell) for member in changes if step.by == "enemy"}
            weights = {each: max(0, 1000 - place) for place, each in enumerate(sorted(order, key=order.get))}
            picks = (
                most if step.usual else 0,
                self.count(counted, side) if counted else NO_LIMIT,
                self.weighed(weights) if weights else NO_LIMIT,
            )
            self.emit(program.PICK, line, side, when, self.shift(changes), 0, picks)

    cdef step(self, Line line):
        cdef int kind
        step = line.step
        if isinstance(step, Remove) and not self.pools:
            return
        # Both sides' unconditional losses are one op, so that they are announced together.
        together = isinstance(step, Remove) and is_always(step.when)
        for sides in [line.sides] if together else [(side,) for side in line.sides]:
            when = self.simplified(step.when, sides[0])
            if is_false(when):
                continue
            changes = self.changes(line, [member for side in sides for member in self.among(step.units, side)])
            if not changes:
                continue
            if isinstance(step, Retreat) and self.script.last_round > 1:  # after the last, nothing is left to flee
                when &= rounds(1, self.script.last_round - 1)
            kind = program.LEAVE if type(step) is Leave else program.RETREAT if type(step) is Retreat else program.SHIFT
            if kind != program.SHIFT and not self.is_checked:
                self.emit(program.CHECK, self.script.rest, 0, ALWAYS, 0, 0, NO_PICKS)
            if isinstance(step, Leave) and step.forced:
                kind = program.SHIFT
            self.emit(kind, line, sides[0], when, self.shift(changes), 0, NO_PICKS)

    # Volleys

    cdef salvo(self, list volleys):
        cdef Line line
        cdef list drafts
        cdef dict places = {}
        cdef Py_ssize_t at, first = len(self.pools)
        for side in range(2):
            drafts = [draft for line in volleys if side in line.sides for draft in self.drafts(line, side)]
            for at in range(len(drafts)):
                self.write_pool(drafts[at], drafts[at + 1:])
            if len(drafts) > 1:
                places.update(self.shared_order(drafts))
        if len(self.pools) > first:
            order = self.return_fire(volleys[0]), NO_LIMIT, self.weighed(places) if places else NO_LIMIT
            self.emit(program.SALVO, volleys[0], 0, ALWAYS, 0, first, order)

    cdef dict shared_order(self, list drafts):
        """Each target's place in the order of loss, if the owner has a choice that spans these pools."""
        cdef Draft draft
        cdef dict tiers = {}, fates = {}
        if len({frozenset(draft.targets) for draft in drafts if draft.targets}) < 2:
            return {}
        for draft in drafts:
            if draft.line.step.chosen_by != "owner":
                return {}
            for member, tier, order in zip(draft.targets, draft.tiers, draft.orders):
                fate = order, self.script.ask(HIT, draft.line, member)
                if fates.setdefault(member, fate) != fate:  # hits that do different harm cannot stand for one another
                    return {}
                tiers[member] = max(tier, tiers.get(member, tier))
        ranks = {member: (tiers[member], fates[member][0]) for member in tiers}
        return {member: min(place, 1000) for place, member in enumerate(sorted(ranks, key=ranks.get))}

    cdef int return_fire(self, Line line) except -1:
        """1 more than the op with which a ram's targets fire, or 0."""
        for at, op in enumerate(self.ops if isinstance(line.step, Ram) else ()):
            if op.entry and op.entry.name == line.step.return_fire:
                return at + 1
        return 0

    cdef bint is_return_fire(self, Line line) except -1:
        cdef Line other
        for group in self.script.groups:
            other = group[0]
            if isinstance(other.step, Ram) and other.step.return_fire == line.entry.name:
                return True
        return False

    cdef list drafts(self, Line line, int side):
        cdef Member member
        cdef Draft draft
        volley = line.step
        cdef list found = [], firers = [
            member for member in <list> self.fielded[side] if self.script.ask(SHOT, line, member) is not None
        ]
        if not firers or is_false(when := self.simplified(volley.when, side)):
            return found
        if volley.pooled and self.is_return_fire(line):
            when = NO_ROUND
        cdef bint massed = not isinstance(volley, (Barrage, Snipe))
        cdef bint pooled = massed and (volley.pooled or self.all_pooled)
        cdef list enemies = [
            member for member in self.among(volley.at, 1 - side) if member.is_target and (massed or member.is_present)
        ]
        if not (enemies or volley.spends):
            return found
        types = {member.type.index: member.type for member in enemies} if volley.each_type else {0: None}
        die = self.script.moves.world.die
        for aims, condition, group in self.split(line, side, when, firers, enemies, pooled, massed):
            for place, index in enumerate(sorted(types)):
                draft = Draft.__new__(Draft)
                draft.line, draft.side, draft.aims, draft.when, draft.firers = line, side, aims, condition, group
                draft.victim, draft.pooled, draft.shares = types[index], pooled, pooled and place > 0
                draft.die = volley.die or die
                draft.confirm_die = int(volley.confirm_die or die) if volley.confirm else 0
                if draft.confirm_die and self.all_pooled:  # Low Luck folds the second roll into the first
                    draft.die, draft.confirm_die = <object> draft.die * draft.confirm_die, 0
                self.aim(draft, [member for member in enemies if draft.victim in (None, member.type)])
                found += [draft] if volley.each_type else self.by_spare_hits(draft)
        return found

    cdef list by_spare_hits(self, Draft draft):
        """By default, spare hits go on expendable units only where troops would capture them.

        That hangs on both sides, so such a pool is written twice, and one of the two fires. Play resumes with the last.
        """
        cdef Member member
        cdef list owed = [member for member in draft.targets if member.is_present]
        if len(owed) == len(draft.targets):
            return [draft]
        cdef list captors = [member for member in self.members if member.is_captor]
        cdef Draft twin = Draft.__new__(Draft)
        twin.line, twin.side, twin.aims, twin.when = draft.line, draft.side, draft.aims, draft.when
        twin.die, twin.confirm_die, twin.pooled, twin.keeps_spare = draft.die, draft.confirm_die, draft.pooled, True
        twin.firers, twin.targets, twin.tiers, twin.orders = draft.firers, draft.targets, draft.tiers, draft.orders
        if not (captors and owed):
            return [twin]
        troops = row_in(self.tests, (<int> program.AT_LEAST, self.tally(captors), 1))
        fighting = row_in(self.tests, (<int> program.AT_LEAST, self.tally(owed), 1))
        draft.gate = row_in(self.tests, (<int> program.BOTH, troops, fighting))
        twin.gate = row_in(self.tests, (<int> program.NEGATE, draft.gate, draft.gate))
        return [twin, draft]

    cdef list split(self, Line line, int side, when, list firers, list enemies, bint pooled, bint massed):
        """The firers by the aims that bind them, the most tightly bound first, as (aims, condition, firers)."""
        cdef Line aim
        cdef list aims = self.script.aims
        cdef dict binding = {}, groups = {}
        for number, aim in enumerate(aims if massed else ()):
            if line.entry.name in (aim.step.volleys or [line.entry.name]):
                # An aim that changes nothing still sets its firers' dice apart, which matters only if they are pooled.
                if (pooled or self.narrows(aim.step, enemies)) and not is_false(test := self.binds(aim, side, pooled)):
                    binding[number] = test
        if not binding:
            return [([], when, firers)]
        for member in firers:
            selected = [number for number in binding if self.script.ask(SELECTED, aims[number], member)]
            unsure = [number for number in selected if not is_always(binding[number])]
            for unmet in [each for size in range(len(unsure) + 1) for each in combinations(unsure, size)]:
                condition = when
                for number in unsure:
                    if number not in unmet or not line.step.spends:
                        condition &= ~binding[number] if number in unmet else binding[number]
                met = tuple([number for number in selected if number not in unmet])
                groups.setdefault((met, condition), []).append(member)
        order = {key: key[0] + (len(aims),) for key in groups}
        return [([aims[number] for number in key[0]], key[1], groups[key]) for key in sorted(order, key=order.get)]

    cdef binds(self, Line line, int side, bint pooled):
        aim = line.step
        when = aim.when & enemy(aim.never) if pooled and aim.never and not aim.apart else aim.when
        return self.simplified(when, side)

    cdef bint narrows(self, aim, list enemies) except -1:
        for units in (aim.never, aim.first, aim.last):
            for member in enemies if units else ():
                if self.script.matches(units, member):
                    return True
        return False

    cdef tier(self, Draft draft, Member member):
        """None if the pool cannot hit it."""
        cdef Line line
        cdef int tier = 0
        volley = draft.line.step
        if isinstance(volley, Snipe):
            return 0 if volley.cover and self.script.matches(volley.cover, member) else 1
        for line in draft.aims:
            aim = line.step
            if aim.never and self.script.matches(aim.never, member):
                return None
            tier += aim.last is not None and self.script.matches(aim.last, member)
            tier -= aim.first is not None and self.script.matches(aim.first, member)
        return tier

    cdef aim(self, Draft draft, list enemies):
        cdef Member member
        cdef list rows = []
        cdef bint is_usual = self.orders == USUAL_ORDERS  # odds may be asked for any other, so only that is kept
        for member in enemies:
            if (tier := self.tier(draft, member)) is not None:
                if is_usual:
                    order = self.script.ask(LOSS_ORDER, draft.line, member)
                else:
                    order = loss_order(self.script.moves, self.orders, draft.line.step, member.cell)
                rows.append((tier, order, len(rows), member))
        rows.sort()
        draft.tiers, draft.targets = [row[0] for row in rows], [row[3] for row in rows]
        draft.orders = [row[1] for row in rows]

    cdef write_pool(self, Draft draft, list later):
        cdef Line aim
        cdef dict number = self.number
        cdef list firers = []
        volley = draft.line.step
        for member in draft.firers:
            dice, strength, after = self.script.ask(SHOT, draft.line, member)
            firers.append((number[member], dice, strength, number[after]))
        if volley.one_per_target:
            firers = [row[2] for row in sorted([(-firer[2], place, firer) for place, firer in enumerate(firers)])]
        manner, limit = self.manner_and_limit(draft)
        # The choice of victim matters to a later pool that can hit some of these targets but not all.
        contested = False
        for other in later:
            contested |= 0 < len(set(draft.targets).intersection((<Draft> other).targets)) < len(draft.targets)
        test = self.test(draft.when, draft.side)
        if draft.gate is not None:
            test = row_in(self.tests, (<int> program.BOTH, test, draft.gate))
        self.pool_rows.append((
            draft.side, test, draft.die, manner, limit,
            draft.pooled, draft.shares, volley.spends and not volley.each_type, contested,
            self.refinements(draft), firers, self.target_rows(draft), self.modifier_rows(draft),
        ))
        aims, cells = tuple([aim.entry for aim in draft.aims]), tuple([number[member] for member in draft.firers])
        targets = tuple(zip([number[member] for member in draft.targets], draft.tiers))
        self.pools.append(
            Pool(draft.line.entry, draft.side, aims, draft.victim, cells, targets, draft.pooled, draft.confirm_die)
        )

    cdef tuple manner_and_limit(self, Draft draft):
        volley = draft.line.step
        if isinstance(volley, Snipe):
            unscreened = enemy(volley.at, screened_by=volley.screened_by)
            return <int> program.NAMED, self.count(unscreened, draft.side) if volley.screened_by else NO_LIMIT
        if isinstance(volley, Barrage):
            return <int> program.IN_TURN, self.tally(draft.targets)
        return <int> program.MASSED, self.tally(draft.targets) if volley.one_per_target else NO_LIMIT

    cdef tuple refinements(self, Draft draft):
        """The weights and their scale, the second roll and its die, and the hits that count as one."""
        cdef Line line
        cdef dict weights = {member: 100 for member in draft.firers}
        volley, sure = draft.line.step, 1
        for line in self.script.weakenings if draft.pooled and not isinstance(volley.strength, int) else ():
            for member in draft.firers:
                if self.script.ask(SELECTED, line, member):
                    weights[member] = weights[member] * int(line.step.percent) // 100
        if volley.confirm and not draft.confirm_die:
            sure = min(int(volley.confirm), draft.die // (volley.die or self.script.moves.world.die))
        common, tally = gcd(100, *weights.values()), NO_LIMIT
        if common < 100 or sure > 1:
            tally = self.weighed({member: sure * weight // common for member, weight in weights.items()})
        confirm = int(volley.confirm) if draft.confirm_die else 0
        return tally, 100 // common, confirm, draft.confirm_die or 2, int(volley.hits_per)

    cdef list target_rows(self, Draft draft):
        """A land unit that is kept is passed over where it stands in the order, and comes again at its tier's end."""
        cdef Member member, after
        cdef list rows = [], kept = []
        cdef Py_ssize_t at
        volley = draft.line.step
        cdef bint keeps = self.orders.keep_land and volley.chosen_by == "owner" and not isinstance(volley, Snipe)
        for at in range(len(draft.targets)):
            member, tier = draft.targets[at], draft.tiers[at]
            if kept and tier != draft.tiers[at - 1]:
                rows, kept = rows + kept, []
            after = self.script.ask(HIT, draft.line, member)
            spared = keeps and member.in_reserve and not after.in_reserve
            is_spare = draft.keeps_spare and not member.is_present
            rows.append((self.number[member], self.number[after], tier, spared or is_spare))
            if spared:
                kept.append((self.number[member], self.number[after], tier, False))
        return rows + kept

    cdef list modifier_rows(self, Draft draft):
        cdef Line line
        cdef list rows = []
        for line in self.script.modifiers:
            modifier, entry = line.step, draft.line.entry
            applies = entry.name in modifier.volleys if modifier.volleys else entry.item.strength is None
            if not applies or draft.side not in line.sides:
                continue
            served, when = self.among(modifier.units, draft.side), self.simplified(modifier.when, draft.side)
            if is_false(when) or set(served).isdisjoint(draft.firers):
                continue
            per = self.tally(self.among(modifier.per, draft.side)) if modifier.per else NO_LIMIT
            add, cap = (modifier.add, modifier.cap) if modifier.to is None else (MOST_STRENGTH, modifier.to)
            if cap is None or isinstance(cap, str):
                cap = MOST_STRENGTH if cap is None else self.script.moves.world.numbers[cap]
            test = self.test(when, draft.side)
            rows.append(row_in(self.modifiers, (line.place, test, self.tally(served), add, cap, per)))
        return rows


def write(Script script, roster, orders, bint pooled):
    return Writer(script, roster, orders, pooled).write()
