"""What the odds calculator answers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from struct import iter_unpack, pack
from typing import TYPE_CHECKING, Any, NamedTuple

OUTCOMES = ("attacker_wins", "defender_wins", "draw", "stalemate", "retreat")
ROLES = ("attacker", "defender")
Remains = tuple[dict[str, float], float, bytes]  # expected units by name, their price, and packed armies with weights
_Z = 1.959963984540054  # of the normal distribution, for 95%


@dataclass(frozen=True, kw_only=True)
class Odds:
    """The first five chances are exclusive and sum to 1. See docs/odds.md for the rest."""

    attacker_wins: float
    defender_wins: float
    draw: float
    stalemate: float
    retreat: float
    captures: float
    attacker_left: dict[str, float]
    defender_left: dict[str, float]
    method: str
    trials: int | None
    interval: tuple[float, float] | None = None
    rounds: float = 0.0
    attacker_loss: float = 0.0
    defender_loss: float = 0.0
    swing: float = 0.0
    attacker_survivors: dict[int, float] = field(default_factory=dict, repr=False)
    defender_survivors: dict[int, float] = field(default_factory=dict, repr=False)
    attacker_armies: list[dict[str, Any]] = field(default_factory=list, repr=False)
    defender_armies: list[dict[str, Any]] = field(default_factory=list, repr=False)
    damage: dict[int, float] = field(default_factory=dict, repr=False)
    waves: list["Odds"] = field(default_factory=list, repr=False)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            # The distributions take longer to spell out than to compute, so they stay packed until they are read.
            if name in ("damage", "waves"):
                return self.__dict__.setdefault(name, {} if name == "damage" else [])
            role, _, what = name.partition("_")
            if role not in ROLES or what not in ("survivors", "armies"):
                raise AttributeError(f"'Odds' object has no attribute {name!r}", name=name, obj=self)
            names, packed = self.__dict__.get("_packed", (((), b""),) * 2)[ROLES.index(role)]
            armies = {row[:-1]: row[-1] for row in iter_unpack(f"={len(names)}id", packed)}
            found = _survivors(armies) if what == "survivors" else _armies(names, armies)
            return self.__dict__.setdefault(name, found)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


class Ending(NamedTuple):
    """One way for a whole attack to end. Each army is its counts by name, and then its price."""

    outcome: int
    captured: bool
    attackers: tuple[int, ...]
    defenders: tuple[int, ...]


def _survivors(armies: Mapping[tuple[int, ...], float]) -> dict[int, float]:
    weights: dict[int, float] = defaultdict(float)
    for counts, weight in armies.items():
        weights[sum(counts)] += weight
    return distribution(weights)


def _armies(names: Sequence[str], armies: Mapping[tuple[int, ...], float]) -> list[dict[str, Any]]:
    total = sum(armies.values())
    return [
        {"units": {name: n for name, n in zip(names, counts, strict=True) if n}, "chance": armies[counts] / total}
        for counts in sorted(armies, key=lambda counts: (sum(counts), counts), reverse=True)
    ]


def distribution(weights: Mapping[int, float]) -> dict[int, float]:
    total = sum(weights.values())
    return {value: weights[value] / total for value in sorted(weights)}


def wilson_interval(share: float, trials: int) -> tuple[float, float]:
    centre, scale = share + _Z * _Z / (2 * trials), 1 + _Z * _Z / trials
    margin = _Z * (share * (1 - share) / trials + _Z * _Z / (4 * trials * trials)) ** 0.5
    return max(0.0, min(share, (centre - margin) / scale)), min(1.0, max(share, (centre + margin) / scale))


def make_odds(
    chances: Sequence[float],
    attackers: Remains,
    defenders: Remains,
    worths: Sequence[float],
    trials: int | None,
) -> Odds:
    """`chances` are those of the outcomes and of capture, then the rounds. `worths` are the sides' prices before."""
    attacker_loss, defender_loss = worths[0] - attackers[1], worths[1] - defenders[1]
    odds = object.__new__(Odds)  # a frozen dataclass's __init__ would take longer than a small battle
    odds.__dict__.update(
        attacker_wins=chances[0],
        defender_wins=chances[1],
        draw=chances[2],
        stalemate=chances[3],
        retreat=chances[4],
        captures=chances[5],
        attacker_left=attackers[0],
        defender_left=defenders[0],
        method="sampled" if trials else "exact",
        trials=trials,
        interval=wilson_interval(chances[0], trials) if trials else None,
        rounds=chances[6],
        attacker_loss=attacker_loss,
        defender_loss=defender_loss,
        swing=defender_loss - attacker_loss,
        _packed=((tuple(attackers[0]), attackers[2]), (tuple(defenders[0]), defenders[2])),
    )
    return odds


def summarise(
    endings: Iterable[tuple[Ending, float]],
    names: Sequence[Sequence[str]],
    worths: Sequence[float],
    rounds: float,
    trials: int | None,
) -> Odds:
    """The odds from endings with weights. `rounds` is summed over the weights."""
    sums = [0.0] * (len(OUTCOMES) + 1)
    armies: tuple[dict[tuple[int, ...], float], ...] = defaultdict(float), defaultdict(float)
    prices = [0.0, 0.0]
    for ending, weight in endings:
        sums[ending.outcome] += weight
        sums[-1] += weight * ending.captured
        for side, army in enumerate((ending.attackers, ending.defenders)):
            armies[side][army[:-1]] += weight
            prices[side] += weight * army[-1]
    total = sum(sums[:-1])
    attackers, defenders = (
        (
            {name: sum(counts[at] * w for counts, w in armies[side].items()) / total for at, name in enumerate(kinds)},
            prices[side] / total,
            b"".join(pack(f"={len(kinds)}id", *counts, weight) for counts, weight in armies[side].items()),
        )
        for side, kinds in enumerate(names)
    )
    return make_odds([each / total for each in (*sums, rounds)], attackers, defenders, worths, trials)
