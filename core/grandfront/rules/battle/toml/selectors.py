"""Reads the units and conditions of a battle step, as a TOML file gives them."""

import operator
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from typing import Any, TypeVar

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.battle import steps
from grandfront.rules.battle.steps import ALL, ALWAYS, Condition, Units
from grandfront.rules.builder import RulesBuilder
from grandfront.rules.data import schema
from grandfront.rules.data.game_data import MOST_STAT
from grandfront.rules.unit_stats import DOMAINS
from grandfront.support.names import MOST_UNITS, Names, brief, listed

T = TypeVar("T", Units, Condition)

MOST_ROUNDS = 100
MOST_PARTS = 100  # of one step; the kernels bound the size of a condition
_GROUPS = Names(
    "group",
    {"all": ALL, "land units": Units(domain="land"), "aircraft": Units(domain="air"), "ships": Units(domain="sea")},
    [("any", "all"), ("land", "land units"), ("air", "aircraft"), ("planes", "aircraft"), ("sea", "ships")],
)
# The battle's own bookkeeping, which play has and the odds have not.
PRIVATE_FLAGS = ("engaged", "defending", "withdrawn", "hit", "spent")
_ABOUT_UNITS: dict[str, Callable[[Units], Condition]] = {
    "began_with": steps.began_with,
    "enemy_began_with": steps.enemy_began_with,
    "can_hit": steps.can_hit,
    "can_be_hit": steps.can_be_hit,
}
_DAMAGE = schema.number(1, MOST_STAT)
WHEN_KEYS = (
    *("round", "from_round", "until_round", "own", "enemy", "at_least", "screened_by"),
    *(*_ABOUT_UNITS, "board", "unless"),
)


class Fault(RulesError):
    """A problem below the key that is being read."""

    def __init__(self, path: schema.Path, problem: object) -> None:
        super().__init__(str(problem))
        self.path = path


def read_table(table: Mapping[str, Any], readers: Mapping[str, schema.Reader]) -> dict[str, Any]:
    """As `schema.checked`, but for readers that call it in turn: the key's whole path comes out in a Fault."""
    keys, found = schema.Fields(**readers).names, {}
    for typed, value in table.items():
        try:
            if (key := keys(typed)) in found:
                raise RulesError(f"this is {key} again")
            found[key] = readers[key](value)
        except GrandfrontError as failure:
            raise Fault((str(typed), *getattr(failure, "path", ())), failure) from None
    return found


def named(kind: str, names: Collection[str]) -> Names[str]:
    return Names(kind, {name: name for name in names})


class Words:
    """For one step, with the names that the game has so far.

    `on_board(key, value)` selects the units for which an effect with that `in` or `when` would be in force.
    """

    def __init__(self, builder: RulesBuilder, on_board: Callable[[str, Any], Units]) -> None:
        self.data, self._builder, self._on_board, self._parts = builder._data, builder, on_board, 0
        self._flag = named("flag", [flag for flag in builder._flags if flag not in PRIVATE_FLAGS])
        self.numbers = [path[1] for path in self.data.leaves if path[0] == "numbers"]

    def _any_of(self, values: list[Any], read: Callable[[Any], T]) -> T:
        if not values:
            raise RulesError("it is empty")
        return reduce(operator.or_, map(read, values))

    def _count_part(self) -> None:
        self._parts += 1
        if self._parts > MOST_PARTS:
            raise RulesError(f"a step may have at most {MOST_PARTS} units and conditions")

    def _kind_or_group(self, name: str) -> Units:
        self._count_part()
        kinds = self.data.names("units")
        if kinds.get(name) is None and (group := _GROUPS.get(name)):
            return group
        if kinds.get(name) is None and not kinds.suggest(name):
            hint = _GROUPS.hint(name) if _GROUPS.suggest(name) else ""
            raise RulesError(f"unknown unit {brief(name)}.{hint or ' Name a unit, or: ' + ', '.join(_GROUPS.exact)}")
        return Units(kinds(name))

    def _place(self, value: Any) -> Units:
        regions = {path[1]: spaces for path, spaces in self.data.leaves.items() if path[0] == "regions"}
        spaces, region = self.data.names("spaces"), named("region", regions)
        names = [value] if isinstance(value, str) else value if isinstance(value, list) else []
        if not names or not all(isinstance(name, str) and (spaces.get(name) or region.get(name)) for name in names):
            return self._on_board("in", value)
        self._builder._named_regions.update(region(name) for name in names if not spaces.get(name))
        inside = {each for name in names for each in ([spaces(name)] if spaces.get(name) else regions[region(name)])}
        return Units(where=lambda space, _power: space.name in inside)

    def _powers(self, value: Any) -> Units:
        """A side stands for its powers."""
        powers, sides, found = self.data.names("powers"), self.data.names("sides"), []
        for name in listed(value, "powers") if isinstance(value, str) else schema.texts(value):
            side = None if powers.get(name) else sides.get(name)
            members = [each for each in powers.exact if side and self.data.leaves["powers", each, "side"] == side]
            found += members or [powers(name)]
        return self._any_of(found, lambda power: Units(power=power))

    def _named_flag(self, value: Any) -> str:
        self._builder._named_flags.add(flag := self._flag(value))
        return flag

    def unit_readers(self) -> dict[str, Callable[[Any], Units]]:
        stat, tech = map(self.data.names, ("stats", "techs"))
        return {
            "type": self.units,
            "domain": lambda value: Units(domain=schema.one_of(*DOMAINS)(value)),
            "having": lambda value: Units(having=stat(value)),
            "flag": lambda value: Units(flag=self._named_flag(value)),
            "damaged": lambda value: Units(damaged=value if isinstance(value, bool) else _DAMAGE(value)),
            "tech": lambda value: Units(tech=tech(value)),
            "power": self._powers,
            "where": self._place,
            "except": lambda value: ~self.units(value),
        }

    def units(self, value: Any) -> Units:
        if isinstance(value, str):
            return self._any_of(listed(value, "units"), self._kind_or_group)
        self._count_part()
        if isinstance(value, list):
            return self._any_of(value, self.units)
        if not isinstance(value, Mapping) or not value:
            raise RulesError(f'expected units, such as "infantry, tank" or {{ power = "UK" }}, got {brief(value)}')
        return reduce(operator.and_, read_table(value, self.unit_readers()).values())

    def condition(self, value: Any) -> Condition:
        self._count_part()
        if isinstance(value, list):
            return self._any_of(value, self.condition)
        if isinstance(value, str) and value.strip().lower() == "always":
            return ALWAYS
        if not isinstance(value, Mapping) or not value:
            examples = '{ round = 1 }, { enemy = "aircraft" } or "always"'
            raise RulesError(f"expected a condition, such as {examples}, got {brief(value)}")
        readers: dict[str, schema.Reader] = dict.fromkeys(WHEN_KEYS, self.units)
        readers |= dict.fromkeys(("round", "from_round", "until_round"), schema.number(1, MOST_ROUNDS))
        readers["board"] = lambda value: steps.began_with(self._on_board("when", value))
        given = read_table(value, readers | {"at_least": schema.number(1, MOST_UNITS), "unless": self.condition})
        parts = [*_rounds(given), *_counts(given), *([given["board"]] if "board" in given else [])]
        parts += [make(given[key]) for key, make in _ABOUT_UNITS.items() if key in given]
        return reduce(operator.and_, [*parts, *([~given["unless"]] if "unless" in given else [])])

    def count(self, value: Any) -> Condition:
        """A condition that stands for the number of units that it counts."""
        counted = self.condition(value) if isinstance(value, Mapping) else ALWAYS
        if counted._operator != "count" or counted._parts[1] != 1:
            raise RulesError(f'expected units to count, as {{ enemy = "tank" }} or {{ own = ... }}, got {brief(value)}')
        return counted


def _rounds(given: Mapping[str, Any]) -> list[Condition]:
    first, last = given.get("from_round", 1), given.get("until_round")
    spans = given.keys() & {"from_round", "until_round"}
    if "round" in given:
        if spans:
            raise Fault(("round",), f"give either this or {min(spans)}")
        return [steps.rounds(given["round"], given["round"])]
    if last is not None and last < first:
        raise Fault(("until_round",), f"it comes before from_round, which is {first}")
    return [steps.rounds(first, last)] if spans else []


def _counts(given: Mapping[str, Any]) -> list[Condition]:
    if "at_least" in given and not given.keys() & {"own", "enemy"}:
        raise Fault(("at_least",), "it needs `own` or `enemy`, to say what is counted")
    if "screened_by" in given and "enemy" not in given:
        raise Fault(("screened_by",), "it needs `enemy`, to say what is screened")
    least = given.get("at_least", 1)
    counts = [steps.own(given["own"], least)] if "own" in given else []
    if "enemy" in given:
        counts.append(steps.enemy(given["enemy"], least, screened_by=given.get("screened_by")))
    return counts
