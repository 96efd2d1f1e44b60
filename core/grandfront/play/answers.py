"""Descriptions of legal answers, from which a frontend draws a form and a bot draws a move."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from grandfront.play.events import plain
from grandfront.rules.world import Resource, UnitType


class OneOf:
    """One of the choices. They may be a function, which is called only if someone asks."""

    def __init__(self, choices: Iterable[Any] | Callable[[], Iterable[Any]]) -> None:
        self._choices = choices

    @cached_property
    def choices(self) -> list[Any]:
        return list(self._choices() if callable(self._choices) else self._choices)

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
    """Up to `most` of each type, with a total in the range `total` and a price within `budget`."""

    most: Mapping[UnitType, int]
    _: KW_ONLY
    total: Number | None = None
    prices: Mapping[UnitType, Mapping[Resource, int]] = field(default_factory=dict)
    budget: Mapping[Resource, int] = field(default_factory=dict)

    @property
    def _total(self) -> Number:
        available = sum(self.most.values())
        return Number(self.total.least, min(self.total.most, available)) if self.total else Number(1, available)

    def __bool__(self) -> bool:
        return (self.total is None or bool(self.total)) and bool(self._total)

    def to_json(self) -> dict[str, Any]:
        most = {kind: count for kind, count in self.most.items() if count}
        priced = {"prices": {kind: self.prices[kind] for kind in most}, "budget": self.budget} if self.prices else {}
        total = {"least": self._total.least, "most": self._total.most}
        return plain({"type": "army", "most": most, "total": total, **priced})

    def sample(self, rng: Random) -> dict[UnitType, int]:
        army: dict[UnitType, int] = {}
        left = dict(self.budget)
        for _ in range(self._total.sample(rng)):
            open_kinds = [
                kind
                for kind, most in self.most.items()
                if army.get(kind, 0) < most and all(left[key] >= n for key, n in self.prices.get(kind, {}).items())
            ]
            if not open_kinds:
                break
            kind = rng.choice(open_kinds)
            army[kind] = army.get(kind, 0) + 1
            for resource, amount in self.prices.get(kind, {}).items():
                left[resource] -= amount
        return army


class Answer:
    """A family of actions: each field is a fixed value, an Army, a Number or a OneOf.

    Every action of the family is legal, unless `caveat` names a further limit on some of them.
    """

    def __init__(self, fields: Mapping[str, Any] | None = None, *, caveat: str = "") -> None:
        self.fields = {
            key: value if isinstance(value, Army | Number | OneOf) else OneOf([value])
            for key, value in (fields or {}).items()
        }
        self.caveat = caveat

    def __bool__(self) -> bool:
        return all(self.fields.values())
