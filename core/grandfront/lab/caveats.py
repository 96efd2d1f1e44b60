"""The warnings that go with a result: each is a sentence on what its games cannot show."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from grandfront.lab.precision import Precision

Result = Mapping[str, Any]
FEW_BOUGHT = 1  # in a game
FEW_GAMES = 0.2  # the share in which a rule came into play
LOPSIDED, FEWEST_TO_JUDGE = 0.9, 20
POOR_ACCURACY = 0.7


def bought_in(arm: Result, unit: str) -> float:
    """By all powers, in a game."""
    return sum(own.get(unit, 0) for own in arm["purchases"].values())


def undecided(arms: Collection[Result], max_rounds: int, each_counts: bool = True) -> Iterator[str]:
    """`each_counts` unless the arms are only read together."""
    won, unfinished = sum(sum(arm["wins"].values()) for arm in arms), sum(arm["unfinished"] for arm in arms)
    if unfinished and not won:
        yield f"Nobody won a game by round {max_rounds}, so win rates show nothing. Raise the round limit."
    elif any(arm["unfinished"] and not any(arm["wins"].values()) for arm in arms if each_counts):
        yield f"An arm has no winner by round {max_rounds}, so its win rate shows nothing. Raise the round limit."
    elif unfinished > won:
        yield f"Most games were unfinished after round {max_rounds}, which favours a side that wins early or never."


def lopsided(arms: Collection[Result], flag: str) -> Iterator[str]:
    for side in next(iter(arms))["wins"]:
        shares = [(arm["wins"].get(side, 0), sum(arm["wins"].values())) for arm in arms]
        if all(decided >= FEWEST_TO_JUDGE and won >= LOPSIDED * decided for won, decided in shares):
            yield (
                f"The {side} won at least {LOPSIDED:.0%} of the decided games throughout, so the win rate has little "
                f"room to move. Find the even bid with balance, and give it with {flag}."
            )


def hardly_bought(units: Collection[str], arms: Collection[Result]) -> Iterator[str]:
    """`units` are the changed ones that can be bought."""
    most = {unit: max(bought_in(arm, unit) for arm in arms) for unit in units}
    if few := [f"{unit} ({count:.1f})" for unit, count in most.items() if count < FEW_BOUGHT]:
        yield (
            f"Hardly bought, in any arm: {', '.join(few)}, at most, in a game. "
            "So these games say little about its price, or about a player who would build it."
        )


def priced_out(units: Collection[str], baseline: Result, changed: Result) -> Iterator[str]:
    for unit in units:
        before, after = bought_in(baseline, unit), bought_in(changed, unit)
        if before >= FEW_BOUGHT and after < min(FEW_BOUGHT, before / 4):
            yield (
                f"The bots all but stop buying {unit}: from {before:.1f} in a game to {after:.1f}. "
                "So these games show what it costs to do without it."
            )


def never_used(names: Sequence[str]) -> Iterator[str]:
    if names:
        yield f"Never came into play, so these games do not show them to be harmless: {', '.join(names)}."


def hardly_used(rules: Sequence[Result], pairs: Result) -> Iterator[str]:
    never = [rule["id"] for rule in rules if not rule["uses"]]
    if never and len(never) == len(rules) and pairs["diverged"]:
        yield f"Never used, though games went otherwise, as when a rule forbids or deters: {', '.join(never)}."
    else:
        yield from never_used(never)
    most = FEW_GAMES * pairs["counted"]
    if seldom := [f"{rule['id']} ({rule['games']:,})" for rule in rules if rule["uses"] and rule["games"] < most]:
        yield f"Hardly used, so they may do more than these {pairs['counted']:,} games show: {', '.join(seldom)}."


def unmoved(pairs: int, diverged: int, values: Sequence[str]) -> Iterator[str]:
    if len(values) > 1 and diverged < FEW_GAMES * pairs:
        yield f"It hardly came into play: {diverged:,} of {pairs:,} games differ from {values[0]} to {values[-1]}."


def weak_lead(predicts: Result | None) -> Iterator[str]:
    if predicts and predicts["accuracy"] < POOR_ACCURACY:
        yield "The lead says little about the winner of these games. Measure it later, with --lead-round."
    elif predicts and not predicts["win_rate_change"]:
        yield "The same lead wins more often in one arm, so the change acts after it or apart from it. Go by the wins."


def left_out(failed: int, what: str) -> Iterator[str]:
    if failed:
        yield f"{what} left out for a failed game: {failed:,}. If the change makes games fail, that skews the figure."


def imprecise(precision: Precision) -> Iterator[str]:
    if precision.wanted and not precision.reached:
        yield f"{precision.games:,} games did not reach a precision of ±{precision.wanted}. Raise --games."


def disagreement(opinion: Result | None) -> Iterator[str]:
    if opinion and opinion["agreement"] == "disagree":
        yield f"The second bot, {opinion['bot']}, disagrees. So the finding depends on how the game is played."
