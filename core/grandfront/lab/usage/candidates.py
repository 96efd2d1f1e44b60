"""Finds the rules and techs whose stats could have mattered to an action, outside its battles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from grandfront.engine.state import State
from grandfront.kernels.position.buffer import Unit
from grandfront.lab.usage.ablation import Ablation
from grandfront.lab.usage.replay import PlayedAction
from grandfront.lab.usage.stat_diff import StatDiff
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Power, Space, UnitType
from grandfront.standard.movement.steps import allowance


class Move(NamedTuple):
    """Units of one domain on their way."""

    units: list[Unit]  # as they were before it
    route: list[Space]
    steps: int  # in the whole turn
    combat: bool
    met: list[Unit]  # enemies, after the start
    invades: bool  # it goes through enemy land, or takes some at once

    @property
    def domain(self) -> str:
        return self.units[0].type.domain

    def beside(self, enemy: Unit) -> list[Unit]:
        """The ships of other types that are with an enemy."""
        return [u for u in self.met if u.space is enemy.space and u.type is not enemy.type and u.type.domain == "sea"]

    def ships(self, state: State) -> list[Unit]:
        """The mover's units in the sea zones at either end."""
        zones = (space for space in (self.route[0], self.route[-1]) if space.kind == "sea")
        return [unit for zone in zones for unit in state.units(zone, self.units[0].owner)]


def moves_of(played: PlayedAction) -> Iterator[Move]:
    before, after = played.before, played.after
    captures, combat = "capture" in played.kinds, before["phase"] == "combat-move"
    for data in (event.data for event in played.events if event.kind == "move"):
        units = list(filter(None, map(before.unit, data.get("ids", ()))))
        if units and (route := list(map(before.world.space, data.get("route", ())))):
            enemies = before.enemies(units[0].owner)
            met = [unit for space in route[1:] for unit in before.units(space) if unit.owner in enemies]
            steps = max(len(route) - 1, *(unit.moved for unit in (*units, *filter(None, map(after.unit, data["ids"])))))
            crosses = any(before["owner_at_start", space] in enemies for space in route[:-1])
            yield Move(units, route, steps, combat, met, combat and (captures or crosses))


Trigger = Callable[[Move, Unit, Stats], Any]
# When each stat of the standard rules could bear on a move, given a unit and the stats that it would have had.
_OF_MOVERS: dict[str, Trigger] = {
    **dict.fromkeys(
        ("move", "combat_extra", "noncombat_extra"),
        # Aircraft that attack also need the range to get back.
        lambda move, _, old: allowance(old, move.combat) < move.steps * (1 + (move.combat and move.domain == "air")),
    ),
    "combat_move": lambda move, *_: move.combat,
    **dict.fromkeys(("blitz", "follows_blitz"), lambda move, *_: move.invades),
    **dict.fromkeys(("passes", "lurks"), lambda move, *_: move.met and (move.steps > 1 or not move.combat)),
    "evades_aa": lambda move, *_: any(unit.stats.flyover for unit in move.met),
    **dict.fromkeys(("bulk", "per_transport", "carrier_based"), lambda move, *_: move.route[-1].kind == "sea"),
}
_OF_ENEMIES: dict[str, Trigger] = {
    "blocks": lambda move, unit, _: move.domain == "sea" and not any(other.stats.blocks for other in move.beside(unit)),
    "detects": lambda move, *_: move.steps > 1 and move.units[0].stats.passes,
    "stops_blitz": lambda move, *_: move.invades,
    "flyover": lambda move, unit, _: move.domain == "air" and unit.space is not move.route[-1],
}
_OF_SHIPS: dict[str, Trigger] = {
    **dict.fromkeys(("holds", "loads_under_fire"), lambda move, *_: move.domain == "land"),
    "second_phase": lambda move, unit, _: move.domain == "land" and not move.combat and unit.has("fought"),
    "berths": lambda move, *_: move.domain == "air",
    "rides": lambda move, unit, _: move.domain == "sea" and unit.space is move.route[0],
}
_WHEN_NAMED = {"cost", "price", "produces", "escorts"}
_AT_EVENTS = {"capture": {"captured"}, "roll": {"raid_dice", "raid_bonus", "best_die"}}


def kinds_of(units: Iterable[Unit]) -> list[tuple[Power, UnitType]]:
    return [(unit.owner, unit.type) for unit in units]


class Candidates:
    """Picks the ablations that are worth a replay. Replaying every action without every rule would be too slow."""

    def __init__(self, stat_diff: StatDiff) -> None:
        self._stat_diff = stat_diff
        known = _WHEN_NAMED.union(_OF_MOVERS, _OF_ENEMIES, _OF_SHIPS, *_AT_EVENTS.values())
        # Nothing tells where a rule's own code reads these.
        self._unknown = stat_diff.declared - stat_diff.read_in_battle - known

    def on_a_move(self, state: State, move: Move) -> Iterator[Ablation]:
        for units, triggers in ((move.units, _OF_MOVERS), (move.met, _OF_ENEMIES), (move.ships(state), _OF_SHIPS)):
            for unit in units:
                table, index = state.tables[unit.owner.index], unit.type.index
                for ablation, stats in self._stat_diff.of(table, index).items():
                    for stat in stats & triggers.keys():
                        if triggers[stat](move, unit, ablation.table(table)[index]):
                            yield ablation

    def otherwise(self, played: PlayedAction) -> set[Ablation]:
        """Those whose standard stats could have mattered in some other way than to a move."""
        state, named = played.before, _named(played)
        found = self._stat_diff.among(state, named, _WHEN_NAMED) if named else set()
        for event in played.events:
            if event.kind in _AT_EVENTS and event.data.get("space"):
                there = state.units(state.world.space(event.data["space"]))
                found |= self._stat_diff.among(state, kinds_of(there), _AT_EVENTS[event.kind])
        return found

    def vague(self, played: PlayedAction, moves: Sequence[Move]) -> set[Ablation]:
        """Those that change some other stat of a unit that had a part. As a turn ends, every unit has."""
        if not self._unknown:
            return set()
        state, units = played.before, [unit for move in moves for unit in move.units]
        if "turn" in played.kinds:
            units = state.units()
        elif not moves and "from" in played.action and (start := state.world.space.get(str(played.action["from"]))):
            units = state.units(start)
        kinds = kinds_of(units) + _named(played)
        return self._stat_diff.among(state, kinds, self._unknown) if kinds else set()


def _named(played: PlayedAction) -> list[tuple[Power, UnitType]]:
    """The units that an action buys, places or sends on a mission."""
    army, state = played.action.get("units"), played.before
    if not isinstance(army, dict) or played.action["do"] == "move" or state["battle_kind"]:
        return []
    return [(played.power, state.world.unit_type(name)) for name in army]
