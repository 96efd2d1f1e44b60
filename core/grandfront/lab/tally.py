"""Sums up games as they come."""

from collections import Counter, defaultdict
from typing import Any

from grandfront import Rules
from grandfront.lab.precision import in_points
from grandfront.lab.runner import Record
from grandfront.lab.stats import Mean, share


class Tally:
    def __init__(self, rules: Rules) -> None:
        self._world = rules._ruleset.world
        self._games, self._length = 0, Mean()
        self._wins, self._leads = ({side.name: 0 for side in self._world.contenders} for _ in range(2))
        self._lengths: Counter[int] = Counter()
        self._income: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._purchases: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, record: Record) -> None:
        self._games += 1
        if "failure" in record:
            return
        if side := record["winner"] or record["leader"]:
            counts = self._wins if record["winner"] else self._leads
            counts[side] = counts.get(side, 0) + 1
        self._length.add(record["rounds"])
        self._lengths[record["rounds"]] += 1
        for power, curve in record["income"].items():
            self._income[power].update(dict(enumerate(curve, 1)))
        for power, units in record["purchases"].items():
            self._purchases[power].update(units)

    def widest(self) -> float:
        """How far the least precise of the win rates' intervals reaches each way, in percentage points."""
        return max(in_points(share(count, self._games)["interval"]) for count in self._wins.values())

    def result(self) -> dict[str, Any]:
        played, powers = self._length.count, [power.name for power in self._world.turn_order]
        unfinished = played - sum(self._wins.values())
        reached, going = [], played
        for round_ in range(1, max(self._lengths, default=0) + 1):
            reached.append(going)
            going -= self._lengths[round_]
        return {
            "wins": self._wins,
            "win_rates": {side: share(count, self._games) for side, count in self._wins.items()},
            "unfinished": unfinished,
            "unfinished_rate": share(unfinished, self._games),
            "unfinished_leaders": self._leads,
            "rounds_total": self._length.total,
            "length": self._length.result() | {"games_reaching": reached},
            "income": {
                power: [self._income[power][round_] / games for round_, games in enumerate(reached, 1)]
                for power in powers
                if any(self._income[power].values())
            },
            "purchases": {
                power: {kind.name: bought[kind.name] / played for kind in self._world.unit_types if bought[kind.name]}
                for power in powers
                if (bought := self._purchases[power])
            },
        }
