"""Works out unit stats: the printed ones, then a power's own, then what its techs set, then what they add."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from grandfront.rules.unit_stats import Stats


class StatsMaker:
    """Most techs touch few types, so tables share the stats that they have in common."""

    def __init__(self, tree: Mapping[str, Any], purse: Callable[..., dict[Any, int]]) -> None:
        self._tree, self._purse, declared = tree, purse, tree["stats"]
        self._defaults = {stat: entry["default"] for stat, entry in declared.items()}
        self._derived = {stat: entry["best_of"] for stat, entry in declared.items() if entry.get("best_of")}
        self._in_tenths = [stat for stat, entry in declared.items() if entry.get("tenths")]
        self._names = {
            kind: [entry["like"], kind] if isinstance(entry.get("like"), str) else [kind]
            for kind, entry in tree["units"].items()
        }
        touched = {name: {*tech.get("units", ()), *tech.get("add", ())} for name, tech in tree["techs"].items()}
        self._techs = {
            kind: [tech for tech in touched if not touched[tech].isdisjoint(names)]
            for kind, names in self._names.items()
        }
        self._made: dict[tuple[Any, ...], Stats] = {}

    def __call__(self, kind: str, power: str | None, held: Collection[str]) -> Stats:
        national = self._tree["powers"][power].get("units", {}) if power else {}
        techs = [tech for tech in self._techs[kind] if tech in held]
        key = kind, power if national else None, *techs
        if key not in self._made:
            self._made[key] = self._make(kind, national, [self._tree["techs"][tech] for tech in techs])
        return self._made[key]

    def _make(self, kind: str, national: Mapping[str, Any], techs: list[Mapping[str, Any]]) -> Stats:
        tree, declared, names = self._tree, self._tree["stats"], self._names[kind]
        given: dict[str, Any] = {}
        for layer in (tree["units"], national):
            for name in names:
                given |= layer.get(name, {})
        values = self._defaults | {stat: value for stat, value in given.items() if stat in declared}
        if "premium_over" in given and "premium_over" not in declared and "cost" not in given:
            basis, amount = given["premium_over"]
            values["cost"] = max(0, (tree["units"][basis] | national.get(basis, {})).get("cost", 0) + amount)
        for tech in techs:
            for name in names:
                values |= tech.get("units", {}).get(name, {})
        for tech in techs:
            for name in names:
                self._add(values, tech.get("add", {}).get(name, {}))
        others = self._purse(given.get("also_costs", {}), "units", kind, "also_costs")
        return self._finished(values | {"domain": given["domain"], "name": kind}, others)

    def changed(
        self,
        stats: Stats,
        name: str,
        settings: Mapping[str, Any],
        additions: Mapping[str, float],
        least: int | None,
        most: int | None,
    ) -> Stats:
        """The stats under one more change. The bounds hold an addition back, and move nothing that is past them."""
        values = vars(stats) | {stat: getattr(stats, stat) / 10 for stat in self._in_tenths} | dict(settings)
        for stat, amount in additions.items():
            floor = 1 if least is None and stat == "cost" else least  # what has no price cannot be bought
            if (bound := most if amount > 0 else floor) is not None:
                room = bound - values[stat]
                amount = max(0, min(amount, room)) if amount > 0 else min(0, max(amount, room))
            self._add(values, {stat: amount})
        others = {resource: amount for resource, amount in stats.price.items() if resource.index}
        return self._finished(values, others, stats._changes | {name})

    def _add(self, values: dict[str, Any], additions: Mapping[str, float]) -> None:
        for stat, amount in additions.items():
            limits = self._tree["stats"][stat]
            values[stat] = max(limits.get("min", 0), min(values[stat] + amount, limits.get("max", 100)))

    def _finished(self, values: dict[str, Any], others: dict[Any, int], changes: frozenset[str] = frozenset()) -> Stats:
        """`others` is the price in other resources than the first."""
        values |= {stat: max(map(values.__getitem__, sources)) for stat, sources in self._derived.items()}
        values |= {stat: round(values[stat] * 10) for stat in self._in_tenths}
        return Stats(values | {"price": self._purse({self._tree["resources"][0]: values["cost"]}) | others}, changes)
