"""Reads the units and conditions of a battle step, as a TOML file gives them."""

import operator
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from typing import Any, TypeVar

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.battle import steps
from grandfront.rules.battle.steps import ALL, ALWAYS, Condition, Units
from grandfront.rules.data import schema
from grandfront.rules.data.game_data import GameData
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
_PRIVATE_FLAGS = ("engaged", "defending", "withdrawn", "hit", "spent")
_ABOUT_UNITS: dict[str, Callable[[Units], Condition]] = {
    "began_with": steps.began_with,
    "enemy_began_with": steps.enemy_began_with,
    "can_hit": steps.can_hit,
    "can_be_hit": steps.can_be_hit,
}
UNITS_KEYS = ("type", "domain", "having", "flag", "damaged", "tech", "power", "where", "except")
WHEN_KEYS = ("round", "from_round", "until_round", "own", "enemy", "at_least", "screened_by", *_ABOUT_UNITS, "unless")


class Fault(RulesError):
    """A problem below the key that is being read."""

    def __init__(self, path: schema.Path, problem: object) -> None:
        super().__init__(str(problem))
        self.path = path


def read_table(table: Mapping[str, Any], readers: Mapping[str, schema.Reader]) -> dict[str, Any]:
    """As `schema.checked`, but for readers that call it in turn: the key's whole path comes out in a Fault."""
    keys, found = Names("key", {key: key for key in readers}), {}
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
    """For one step, with the names that the game has so far."""

    def __init__(self, data: GameData, flags: Collection[str]) -> None:
        self._data, self._parts = data, 0
        self._flag = named("flag", [flag for flag in flags if flag not in _PRIVATE_FLAGS])
        self.numbers = [path[1] for path in data.leaves if path[0] == "numbers"]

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
        kinds = self._data.names("units")
        if kinds.get(name) is None and (group := _GROUPS.get(name)):
            return group
        if kinds.get(name) is None and not kinds.suggest(name):
            hint = _GROUPS.hint(name) if _GROUPS.suggest(name) else ""
            raise RulesError(f"unknown unit {brief(name)}.{hint or ' Name a unit, or: ' + ', '.join(_GROUPS.exact)}")
        return Units(kinds(name))

    def _place(self, value: Any) -> Callable[..., bool]:
        regions = {path[1]: spaces for path, spaces in self._data.leaves.items() if path[0] == "regions"}
        spaces, region = self._data.names("spaces"), Names("region", regions)
        names = [value] if isinstance(value, str) else schema.texts(value)
        if not names:
            raise RulesError("it is empty")
        inside = {each for name in names for each in (not spaces.get(name) and region.get(name)) or [spaces(name)]}
        return lambda space, _power: space.name in inside

    def units(self, value: Any) -> Units:
        if isinstance(value, str):
            return self._any_of(listed(value, "units"), self._kind_or_group)
        self._count_part()
        if isinstance(value, list):
            return self._any_of(value, self.units)
        if not isinstance(value, Mapping) or not value:
            raise RulesError(f'expected units, such as "infantry, tank" or {{ power = "UK" }}, got {brief(value)}')
        stat, tech, power = map(self._data.names, ("stats", "techs", "powers"))
        readers = self.units, schema.one_of(*DOMAINS), stat, self._flag, schema.boolean, tech, power, self._place
        given = read_table(value, dict(zip(UNITS_KEYS, (*readers, self.units), strict=True)))
        parts = [given.pop("type")] if "type" in given else []
        parts += [~given.pop("except")] if "except" in given else []
        return reduce(operator.and_, [*parts, *[Units(**given)] * bool(given)])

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
        given = read_table(value, readers | {"at_least": schema.number(1, MOST_UNITS), "unless": self.condition})
        parts = [*_rounds(given), *_counts(given)]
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
