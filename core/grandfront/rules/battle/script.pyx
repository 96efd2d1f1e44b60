# cython: nonecheck=True, allow_none_for_extension_args=False
"""One kind of battle in one place, with all that is known of its cells. `tables` reads it for each mix of units."""

from itertools import groupby

cimport cython

from grandfront.kernels.battle.program cimport MOST_UNITS

from grandfront.rules.battle.compiled import Op
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS, loss_order
from grandfront.rules.battle.steps import (
    Aim,
    Choose,
    Convert,
    Destroy,
    Forget,
    Leave,
    Modifier,
    Retreat,
    RoundLimit,
    Weaken,
)
from grandfront.rules.battle.unit_states import is_present, is_target, sides_of, stat_of


@cython.final
cdef class Member:
    """A cell. There is one for each, so it is quick to look up."""


@cython.final
cdef class Line:
    """A step, or with no entry the end of a round."""

    def __cinit__(self, entry, Py_ssize_t place):
        self.entry, self.step, self.place = entry, entry and entry.item, place
        self.sides, self.ops = sides_of(self.step) if entry else (), (Op(entry, 0), Op(entry, 1))


@cython.final
cdef class Script:
    def __cinit__(self, moves, entries, int last_round):
        cdef Line line
        cdef list lines = [Line(entry, place) for place, entry in enumerate([*entries, None])]
        self.moves, self.last_round, self.size, self.members = moves, last_round, len(lines), {}
        self.rest = lines.pop()
        self.aims = [line for line in lines if isinstance(line.step, Aim)]
        self.modifiers = [line for line in lines if isinstance(line.step, Modifier)]
        self.weakenings = [line for line in lines if isinstance(line.step, Weaken)]
        steps = [line for line in lines if not isinstance(line.step, (Aim, Modifier, Convert, Weaken, RoundLimit))]
        salvos = {line: getattr(line.step, "salvo", "") or line for line in steps}
        self.groups = [list(group) for _, group in groupby(steps, salvos.get)]

    cdef Member member(self, cell):
        cdef Member member = self.members.get(cell)
        if member is not None or cell is None:
            return member
        member = Member.__new__(Member)
        member.cell, member.side, member.type = self.moves.kept(*cell), cell.side, cell.type
        member.soak, member.rank = self.moves.soak[cell], self.moves.rank(cell)
        member.is_fielded, member.is_present = "withdrawn" not in cell.flags, is_present(cell)
        member.is_target, member.is_grounded = is_target(cell), member.is_present and cell.type.domain != "air"
        member.is_captor = member.side == 0 and member.is_present and cell.type.domain == "land"
        member.in_reserve = member.is_captor and "hit" not in cell.flags
        member.matching, member.onward, member.answers = {}, {}, [...] * (self.size * QUESTIONS)
        return self.members.setdefault(cell, member)  # another thread may have been first

    cdef list members_from(self, roster):
        """Every cell that these can get into, the attacker's first."""
        cdef dict seen = {self.member(cell): None for cell in roster}
        cdef list found = list(seen), onward
        cdef Member member
        idle = self.moves.idle_steps(roster)
        for member in found:
            onward = member.onward.get(idle)
            if onward is None:
                onward = member.onward[idle] = [self.member(cell) for cell in self.moves.successors(member.cell, idle)]
            for successor in onward:
                if successor not in seen:
                    seen[successor] = None
                    found.append(successor)
        return [member for member in found if not member.side] + [member for member in found if member.side]

    cdef bint matches(self, units, Member member) except -1:
        found = member.matching.get(units)
        if found is None:
            found = member.matching[units] = bool(self.moves.matching[units][member.cell])
        return found

    cdef ask(self, Question question, Line line, Member member):
        cdef Py_ssize_t at = line.place * QUESTIONS + question
        if member.answers[at] is ...:
            member.answers[at] = self.work_out(question, line.step, member.cell)
        return member.answers[at]

    cdef work_out(self, Question question, step, cell):
        moves = self.moves
        if question == SELECTED:
            return moves.selects(step, cell)
        if question == HIT:
            return self.member(moves.after_hit(step, cell))
        if question == LOSS_ORDER:
            return loss_order(moves, USUAL_ORDERS, step, cell)
        if question == CHANGE:
            return self.change(step, cell)
        if not moves.fires(step, cell):
            return None
        strength, dice = stat_of(step, cell)
        return min(dice, <int> MOST_UNITS), strength, self.member(moves.after_firing(step, cell))

    cdef change(self, step, cell):
        moves = self.moves
        if step is None:
            return self.member(moves.after_round(cell))
        if isinstance(step, Choose):
            return self.member(moves.after_choosing(step, cell))
        if isinstance(step, (Leave, Retreat)):
            return self.member(moves.after_leaving(step, cell)) if is_target(cell) else False
        if isinstance(step, Forget):
            after = moves.after_forgetting(step, cell)
            return False if after == cell else self.member(after)
        return None if isinstance(step, Destroy) or "hit" in cell.flags else False
