"""Descriptions of legal answers, from which a frontend draws a form and a bot draws a move."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from random import Random
from typing import Any

from grandfront.engine.events import plain
from grandfront.rules.world import Resource, UnitType


class OneOf:
    """One of the choices. They may be a function, which is called only if someone asks."""

    def __init__(self, choices: Iterable[Any] | Callable[[], Iterable[Any]]) -> None:
        self._choices = choices
        self._listed: list[Any] | None = None

    @property
    def choices(self) -> list[Any]:
        if self._listed is None:  # `cached_property` takes a lock, which is slow beside this
            self._listed = list(self._choices() if callable(self._choices) else self._choices)
        return self._listed

    def __bool__(self) -> bool:
        return bool(self.choices)

    def to_json(self) -> dict[str, Any]:
        return {"type": "one_of", "choices": plain(self.choices)}

    def sample(self, rng: Random) -> Any:
        return rng.choice(self.choices)


@dataclass(frozen=True)
class Number:
    least: int
    most: int

    def __bool__(self) -> bool:
        return self.least <= self.most

    def to_json(self) -> dict[str, Any]:
        return {"type": "number", "least": self.least, "most": self.most}

    def sample(self, rng: Random) -> int:
        return rng.randint(self.least, self.most)


@dataclass(frozen=True)
class Army:
    """Up to `most` of each type, with a total in the range `total` and a price within `budget`.

    Where a discount or a surcharge sets `prices` aside, `bills` lists what 1, 2 and so on of that type cost in all.
    `ids` are the units that `using` may name. Where the counts are of hits and not of units, `hits_to_kill` lists the
    hits that destroy one unit of a type.
    """

    most: Mapping[UnitType, int]
    _: KW_ONLY
    total: Number | None = None
    prices: Mapping[UnitType, Mapping[Resource, int]] = field(default_factory=dict)
    budget: Mapping[Resource, int] = field(default_factory=dict)
    bills: Mapping[UnitType, Sequence[Mapping[Resource, int]]] = field(default_factory=dict)
    ids: Sequence[int] = ()
    hits_to_kill: Mapping[UnitType, Sequence[int]] = field(default_factory=dict)

    def affords(self, army: Mapping[UnitType, int]) -> bool:
        for resource, left in self.budget.items():
            for kind, count in army.items():
                if kind in self.bills:
                    left -= self.bills[kind][count - 1].get(resource, 0)
                elif kind in self.prices:
                    left -= self.prices[kind].get(resource, 0) * count
            if left < 0:
                return False
        return True

    def _range(self) -> tuple[int, int]:
        available = sum(self.most.values())
        return (self.total.least, min(self.total.most, available)) if self.total else (1, available)

    def __bool__(self) -> bool:
        least, most = self._range()
        return least <= most and (self.total is None or bool(self.total))

    def to_json(self) -> dict[str, Any]:
        most, (least, total) = {kind: count for kind, count in self.most.items() if count}, self._range()
        found: dict[str, Any] = {"type": "army", "most": most, "total": {"least": least, "most": total}}
        if self.prices:
            found |= {"prices": {kind: self.prices[kind] for kind in most}, "budget": self.budget}
        if self.bills and (bills := {kind: self.bills[kind] for kind in most if kind in self.bills}):
            found["bills"] = bills
        if self.ids:
            found["ids"] = sorted(self.ids)
        if self.hits_to_kill:
            found["hits_to_kill"] = self.hits_to_kill
        return plain(found)

    def sample(self, rng: Random) -> dict[UnitType, int]:
        army: dict[UnitType, int] = {}
        for _ in range(Number(*self._range()).sample(rng)):
            larger = (army | {kind: army.get(kind, 0) + 1} for kind in self.most if army.get(kind, 0) < self.most[kind])
            within = [each for each in larger if self.affords(each)]
            if not within:
                break
            army = rng.choice(within)
        return army


_VALUES = Army, Number, OneOf


class Answer:
    """A family of actions: each field is a fixed value, an Army, a Number or a OneOf.

    Every action of the family is legal, unless `caveat` names a further limit on some of them.
    """

    def __init__(self, fields: Mapping[str, Any] | None = None, *, caveat: str = "") -> None:
        self.fields = {
            key: value if isinstance(value, _VALUES) else OneOf([value]) for key, value in (fields or {}).items()
        }
        self.caveat = caveat

    def __bool__(self) -> bool:
        return all(self.fields.values())


def largest_army(field: Mapping[str, Any]) -> dict[str, int]:
    """As many units as a listed `Army` allows, given as its JSON."""
    units = [kind for kind, count in field["most"].items() for _ in range(count)]
    return dict(Counter(units[: field["total"]["most"]]))
