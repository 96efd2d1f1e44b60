"""Ties the units on the board to the cells of a battle program, and keeps a paused battle in the position."""

from collections.abc import Iterable, Sequence

from grandfront.errors import SaveError
from grandfront.kernels.played import Played
from grandfront.kernels.position import Unit
from grandfront.kernels.troops import alike, conditions, sort_into_cells
from grandfront.play.foundation import BATTLE_FLAGS
from grandfront.play.state import State, army_of
from grandfront.rules.cells import roster_of
from grandfront.rules.names import army_text
from grandfront.rules.steps import Cell, Volley
from grandfront.rules.tables import GONE, CompiledBattle, Op
from grandfront.rules.world import Power, Space, Stats


def cells_of(state: State, kind: str, units: Iterable[Unit]) -> list[Cell]:
    return list(map(Cell._make, conditions(units, state.rules.visible[kind], state.rules.shape.flag_sets)))


def store_roster(state: State, kind: str, units: Iterable[Unit]) -> None:
    """The program depends on who began the battle, so that is kept until it ends."""
    cells = roster_of(map(Cell._make, set(conditions(units, state.rules.visible[kind], state.rules.shape.flag_sets))))
    mask = state.layout.mask
    state.set_rows("battle_roster", [(c.side, c.table.power, c.type, c.damage, mask(*c.flags)) for c in cells])


def _condition(unit: Unit) -> str:
    if unit.stats.hit_points > 2 and unit.damage:
        return f"{unit.type} with {unit.stats.hit_points - unit.damage} of {unit.stats.hit_points} hit points"
    return f"{'damaged ' * bool(unit.damage)}{unit.type}"


def _counts_hits(stats: Stats) -> bool:
    """Whether its damage is told as a tally, once for each run of hits that it survives."""
    return stats.hit_points > 2 or getattr(stats, "keeps_damage", False)


class Field:
    """The battle that is being fought in a position."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.kind: str = state["battle_kind"]
        self.space: Space = state["battle_space"]
        self.roster, self.compiled = self._program()
        self.cells = self.compiled.cells
        self._visible = state.rules.visible[self.kind]
        self.members = sort_into_cells(
            state.units(flag="engaged"), self._visible, state.rules.shape.flag_sets, self.compiled.number
        )
        self.played = self._resume()

    def _program(self) -> tuple[tuple[Cell, ...], CompiledBattle]:
        """A battle is taken up again at each of its pauses, with secrets and without, so the last few are kept."""
        state, recent = self.state, self.state.rules.battles.recent
        key = self.kind, self.space, state.tables, *state.get_list("battle_roster")
        if found := recent.get(key):
            return found
        if len(recent) > 8:
            recent.clear()
        roster = tuple(
            Cell(side, state.tables[power.index], kind, damage, state.rules.shape.flag_sets[flags])
            for side, power, kind, damage, flags in state.rows("battle_roster")
        )
        found = recent[key] = roster, state.rules.battles.compile(self.kind, roster, self.space)
        return found

    def _resume(self) -> Played:
        state, compiled = self.state, self.compiled
        counts = list(map(len, self.members))
        if state["battle_step"] is None:
            return Played(compiled.program, counts)
        op = compiled.op_numbers.get((state["battle_step"], state["battle_side"]))
        if op is None:
            raise SaveError(f"the battle is at the step {state['battle_step']}, which these rules skip")
        hits = [(compiled.pool_numbers[key], count) for key, count in state.rows("battle_hits")]
        return Played(compiled.program, counts, state["battle_round"], op, hits)

    @property
    def op(self) -> Op:
        return self.compiled.ops[self.played.op]

    @property
    def has_fired(self) -> bool:
        """Whether the battle is paused in a salvo whose dice are rolled."""
        state, entry = self.state, self.op.entry
        in_salvo = state["battle_step"] is not None and entry is not None and isinstance(entry.item, Volley)
        return in_salvo and not (state["battle_answered"] or state["battle_aiming"])

    def pause(self, answered: bool = False) -> None:
        state, op = self.state, self.op
        state["battle_round"], state["battle_answered"] = self.played.round, answered
        state["battle_step"], state["battle_side"] = op.entry.name if op.entry else None, op.side
        state.set_rows("battle_hits", [(self.compiled.pools[pool].key, hits) for pool, hits in self.played.hits])

    def present(self, side: int) -> list[Unit]:
        return [unit for cell in self.compiled.present[side] for unit in self.members[cell]]

    def cargo(self, unit: Unit) -> list[Unit]:
        return self.state.units(aboard=unit) if unit.type.domain == "sea" else []

    def cargo_worth(self, unit: Unit) -> int:
        return sum(self.state.world.printed(each.owner, each.type).cost for each in self.cargo(unit))

    def _mission(self, unit: Unit) -> str:
        """What sets a unit apart from others of its cell."""
        cargo = self.cargo(unit)
        if not (cargo or unit.target) and unit.space is self.space:
            return ""
        parts = [
            f"with {owner}'s {army_text(army_of(each for each in cargo if each.owner is owner))}"
            for owner in self.state.world.powers
            if any(each.owner is owner for each in cargo)
        ]
        parts += [f"for {unit.target}"] * bool(unit.target) + [f"in {unit.space}"] * (unit.space is not self.space)
        return " ".join(parts)

    def differ(self, cells: Sequence[int]) -> bool:
        """Whether it could matter which of the units in these cells is picked."""
        return len(cells) > 1 or len({self._mission(group[0]) for group in alike(self.members[cells[0]], 0)}) > 1

    def roll_call(self, units: Sequence[Unit]) -> str:
        """The ids by which a player can tell apart units of one type, where they differ."""
        groups = alike(units, self._visible)
        if len(groups) == len(army_of(units)):
            return ""
        told: dict[Unit, str] = {}
        for group in groups:
            unit = group[0]
            flags = self.state.rules.shape.flag_sets[unit.flags & self._visible] - set(BATTLE_FLAGS)
            text = f"{unit.owner}'s {_condition(unit)} {self._mission(unit)}".strip()
            told |= dict.fromkeys(group, text + f" ({', '.join(sorted(flags))})" * bool(flags))
        mixed = {kind for kind in army_of(units) if len({told[unit] for unit in units if unit.type is kind}) > 1}
        ids: dict[str, list[str]] = {}
        for unit in units:
            if unit.type in mixed:
                ids.setdefault(told[unit], []).append(f"#{unit.id}")
        return "".join(f" {', '.join(numbers)}: {what}." for what, numbers in ids.items())

    def commander(self, units: Sequence[Unit]) -> Power:
        """Who decides for a mixed force: the holder of the territory, or else the power with the most units."""
        owners = [unit.owner for unit in units]
        holder = self.state["owner", self.space]
        return holder if holder in owners else max(dict.fromkeys(owners), key=owners.count)

    def change(self, unit: Unit, old: int, new: int) -> None:
        """Make a unit what the program has made it."""
        cell = self.cells[new]
        self.members[old].remove(unit)
        self.members[new].append(unit)
        if unit.damage:
            self._untell_damage(unit, cell)
        if cell.type is not unit.type:
            self.state.transform([unit], into=cell.type)
        if cell.damage > unit.damage and not ("hit" in cell.flags and _counts_hits(cell.stats)):
            text = f"A{'n' * (unit.type.name[0] in 'aeiou')} {unit.type} of {unit.owner} is damaged"
            text += f": {cell.damage} of {cell.stats.hit_points}." if _counts_hits(cell.stats) else "."
            self.state.emit("damage", text, power=unit.owner, space=self.space, unit=unit.type, id=unit.id)
        unit.damage = cell.damage
        unit.flags = unit.flags & ~self._visible | self.state.layout.mask(*cell.flags)

    def _untell_damage(self, unit: Unit, cell: Cell) -> None:
        """Take back the line for an earlier hit of the same run, in which other units may have been hit since."""
        events = self.state.events
        if _counts_hits(unit.stats) and (cell.damage != unit.damage or "hit" in cell.flags):
            for at in reversed(range(len(events))):
                if events[at].kind not in ("damage", "units"):
                    return
                if events[at].kind == "damage" and events[at].data.get("id") == unit.id:
                    del events[at]
                    return

    def change_all(self, moves: Sequence[tuple[int, int]], why: str = "") -> None:
        if not moves:
            return
        moving = [(unit, old, new) for old, new in moves for unit in self.members[old]]
        for unit, old, new in moving:
            if new == GONE:
                self.members[old].remove(unit)
            else:
                self.change(unit, old, new)
        self.state.remove_units([unit for unit, _, new in moving if new == GONE], why)
