"""Turns the armies and keywords of a question into a battle that a solver can take."""

from collections.abc import Collection, Mapping
from functools import lru_cache, partial
from itertools import chain, product
from typing import Any, NamedTuple

from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.odds.armies import Circumstances, Combatant, Force
from grandfront.odds.circumstances import circumstances_on
from grandfront.odds.idle_options import Idle, check_techs, idle_choices, idle_techs, refuse
from grandfront.odds.options import KEYWORDS, check_keywords, read_policy, switch
from grandfront.odds.prepared_battle import Battle, PreparedBattle, prepare_battle
from grandfront.rules.battle.steps import Cell
from grandfront.rules.battle.unit_states import marked
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Power, Space, UnitType
from grandfront.support.names import MOST_UNITS

MOST_LINE_UPS = 2048  # for a ruleset
_HASHED = (str, int, float, tuple, type(None))  # the values of keywords by which a scenario is looked up


class NobodyAttacks(GrandfrontError):
    """No unit that could make the attack is there."""


class LineUp(NamedTuple):
    """For one mix of units: the prepared battle, and each given cell's number in it, or None if it stays behind."""

    prepared: PreparedBattle
    places: tuple[int | None, ...]


class Review(NamedTuple):
    """For one mix of units: the pairs of opposed powers, and the keywords that change nothing."""

    opposed: tuple[tuple[Power, ...], ...]
    idle: Idle


def terrain_of(kinds: Collection[UnitType], space: Space | None, how: str = "with `bombard`") -> str:
    terrain = space.kind if space else "sea" if any(kind.domain == "sea" for kind in kinds) else "land"
    for kind in kinds:
        if kind.domain != "air" and (kind.domain == "sea") != (terrain == "sea"):
            place = f"in {space}" if space else "at sea"
            raise GrandfrontError(f"{kind} cannot fight {place}; ships support a landing {how}")
    return terrain


class Scenario:
    """All that the keywords say of a battle, apart from its sampling and its waves."""

    def __init__(self, rules: Ruleset, circumstances: Circumstances = (), /, **keywords: Any) -> None:
        check_keywords(keywords, KEYWORDS)
        self.rules, get = rules, keywords.get
        self.attacker = Combatant(rules, 0, get("attacker"), get("attack_tech"), circumstances)
        self.defender = Combatant(rules, 1, get("defender"), get("defend_tech"), circumstances)
        self.space = None if get("where") is None else rules.world.space(get("where"))
        self.policy = read_policy(rules.world, keywords)
        self.raid = switch(keywords, "raid")
        ships = self.attacker.read_any(get("bombard") or {})
        for ship in ships:
            if not ship.stats.bombard:
                raise GrandfrontError(f"{ship.type} cannot bombard under these rules")
        self.ships = {
            marked(ship, "offshore"): ships[ship] for ship in sorted(ships, key=lambda ship: -ship.stats.bombard)
        }
        self.landing = switch(keywords, "amphibious") or bool(ships)
        self._idle: dict[str, Idle] = {}  # by kind of battle
        self._line_ups: dict[tuple[Any, ...], LineUp] = rules.memo.setdefault("line-ups", {})
        self._reviews: dict[tuple[Any, ...], Review] = rules.memo.setdefault("reviews", {})

    def review(self, kind: str, attackers: Collection[Cell], defenders: Collection[Cell]) -> Review:
        """It refuses a tech that the odds would wrongly leave out."""
        key = (self, kind, *attackers, *defenders)
        found = self._reviews.get(key)
        if found is None:
            powers = []
            for side, cells in ((self.attacker, [*attackers, *self.ships]), (self.defender, defenders)):
                if side.asked_for:
                    check_techs(self.rules, side, kind, cells, self.space is not None)
                powers.append(filter(None, dict.fromkeys([side.power, *[cell.table.power for cell in cells]])))
            if len(self._reviews) >= MOST_LINE_UPS:
                self._reviews.clear()
            self._check_flags(kind, [*attackers, *defenders])
            found = self._reviews[key] = Review(tuple(product(*powers)), self._idle_in(kind))
        return found

    def _check_flags(self, kind: str, cells: Collection[Cell]) -> None:
        for flag in sorted({flag for cell in cells for flag in cell.flags} - self.rules.battles.flags[kind]):
            refuse({repr(flag): f"no {kind} battle of these rules reads it; leave it out"})

    def _idle_in(self, kind: str) -> Idle:
        if kind not in self._idle:
            techs = (idle_techs(self.rules, side, kind) for side in (self.attacker, self.defender))
            self._idle[kind] = dict(chain(idle_choices(self.rules, kind, self.policy), *techs))
        return self._idle[kind]

    def _bombarding(self, attackers: Force) -> Force:
        """The ships that fire: the strongest, up to the edition's limit."""
        per_unit = self.rules.world.numbers.get("bombard_per_landed", 0)
        landed = sum(n for cell, n in attackers.items() if cell.type.domain == "land" and cell.stats.combat_move)
        room, firing = per_unit * landed if per_unit else MOST_UNITS, {}
        for ship, count in self.ships.items():
            firing[ship] = min(count, room)
            room -= firing[ship]
        return firing

    def check_units(self, cells: Collection[Cell], terrain: str | None = None) -> tuple[str, dict[Cell, Cell]]:
        """Check that these can fight. Return the terrain, and each cell that takes part as it goes into battle."""
        attackers = [cell for cell in cells if cell.side == 0 and cell not in self.ships and cell.stats.combat_move]
        defenders = [cell for cell in cells if cell.side == 1]
        if not any(cell.stats.casualty for cell in attackers):
            raise GrandfrontError("the attacker has no unit that can fight")
        terrain = terrain or terrain_of([cell.type for cell in attackers + defenders], self.space)
        if self.landing and not any(cell.type.domain == "land" for cell in attackers):
            raise GrandfrontError("a landing or a bombardment needs attacking land units")
        flags = self.rules.battles.flags.get(terrain, frozenset()) & {"invading", "landed"} if self.landing else ()
        fighting = {cell: marked(cell, *flags) if flags and cell.type.domain == "land" else cell for cell in attackers}
        return terrain, fighting | {cell: cell for cell in (*defenders, *self.ships)}

    def _line_up(self, cells: Collection[Cell], terrain: str | None) -> LineUp:
        terrain, fighting = self.check_units(cells, terrain)
        prepared = prepare_battle(self.rules, terrain, fighting.values(), self.space, self.policy)
        return LineUp(prepared, tuple(prepared.number[fighting[cell]] if cell in fighting else None for cell in cells))

    def battle(self, attackers: Force, defenders: Force, terrain: str | None = None) -> Battle:
        """`terrain` is given where the caller has checked it against more units than these."""
        if self.ships:
            attackers = attackers | self._bombarding(attackers)
        key = (self, terrain, *attackers, *defenders)
        line_up = self._line_ups.get(key)
        if line_up is None:
            if len(self._line_ups) >= MOST_LINE_UPS:
                self._line_ups.clear()
            line_up = self._line_ups[key] = self._line_up([*attackers, *defenders], terrain)
        prepared, places = line_up
        counts = prepared.empty.copy()
        for place, count in zip(places, (*attackers.values(), *defenders.values()), strict=False):
            if place is not None:
                counts[place] = count
        return Battle(prepared, counts)


def scenario_for(board: State, keywords: Mapping[str, Any]) -> Scenario:
    """Reading the keywords takes longer than solving most battles, so the latest scenarios are kept."""
    rules = board.rules
    circumstances, kept = circumstances_on(board) if rules.changes.by_name else (), rules.memo.get("scenarios")
    if kept is None:
        kept = rules.memo["scenarios"] = lru_cache(maxsize=256, typed=True)(partial(Scenario, rules))
    plain = {}
    for key, value in keywords.items():
        if value.__class__ is list and all(each.__class__ is str for each in value):
            value = tuple(value)
        elif not isinstance(value, _HASHED):
            return Scenario(rules, circumstances, **keywords)
        plain[key] = value
    try:
        hash(tuple(plain.values()))
    except TypeError:
        return Scenario(rules, circumstances, **keywords)
    return kept(circumstances, **plain)
