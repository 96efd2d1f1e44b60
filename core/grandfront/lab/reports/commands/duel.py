from collections.abc import Iterator
from statistics import fmean

from grandfront.lab.plans import ONLY_ARM
from grandfront.lab.reports.charts import heat_map
from grandfront.lab.reports.parts import Figures, Parts, Result, Rows, Table, fine_print

_PLACES = {"land": "On land", "sea": "At sea"}
_KEYS = (
    *("battle", "attack", "attackers", "attack_cost", "defend", "defenders", "defend_cost"),
    *("attacker_wins", "defender_wins", "stalemate", "swing", "trials"),
)

Grid = tuple[list[str], list[str], list[list[Result | None]]]


def title(result: Result) -> str:
    return f"Duels at a cost of {result['budget']}, in {result['rulesets'][ONLY_ARM]}"


def _fought(result: Result, battle: str) -> list[Result]:
    """Some types cannot hit each other."""
    return [each for each in result["duels"] if each["battle"] == battle and each["stalemate"] < 1]


def _grids(result: Result) -> Iterator[tuple[str, Grid]]:
    """For each kind of battle: the attacking armies, the defending ones, and a row of duels for each of the first."""
    for battle in _PLACES:
        duels = {
            (f"{each['attackers']} {each['attack']}", f"{each['defenders']} {each['defend']}"): each
            for each in _fought(result, battle)
        }
        if duels:
            attackers, defenders = (list(dict.fromkeys(armies)) for armies in zip(*duels, strict=True))
            yield (
                battle,
                (attackers, defenders, [[duels.get((one, other)) for other in defenders] for one in attackers]),
            )


def _best(duels: list[Result], role: str) -> str:
    types = dict.fromkeys(each[role] for each in duels)
    swings = {name: fmean(each["swing"] for each in duels if each[role] == name) for name in types}
    return (max if role == "attack" else min)(swings, key=swings.__getitem__)


def summary(result: Result) -> Parts:
    for battle, place in _PLACES.items():
        if duels := _fought(result, battle):
            attack, defend = _best(duels, "attack"), _best(duels, "defend")
            yield f"{place}, the best for the money is {attack} in attack, and {defend} in defence."
    if sampled := [each["trials"] for each in result["duels"] if each["trials"]]:
        yield f"Too large to solve, and sampled at least {min(sampled):,} times: {len(sampled)} of the duels."
    yield "Each cell has the attacker's chance to win and, in brackets, the money that it gains on average."
    yield from fine_print(result)
    for battle, (attackers, defenders, grid) in _grids(result):
        lines = [
            [army, *(f"{each['attacker_wins']:.0%} ({each['swing']:+z.0f})" if each else "" for each in duels)]
            for army, duels in zip(attackers, grid, strict=True)
        ]
        yield Table(_PLACES[battle], ["attacker", *defenders], lines)


def figures(result: Result, caption: str) -> Figures:
    for battle, (attackers, defenders, grid) in _grids(result):
        chances = [[100 * each["attacker_wins"] if each else None for each in duels] for duels in grid]
        heading = f"{_PLACES[battle]}: the chance that the army on the left wins its attack (%)"
        yield battle, heat_map(heading, "Defender", caption, attackers, defenders, chances)


def rows(result: Result) -> Rows:
    yield _KEYS
    yield from ([each[key] for key in _KEYS] for each in result["duels"])
