"""Sums up the games of a match against another program."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from grandfront.cli.tables import print_table
from grandfront.lab.pairs import Outcome, Outcomes, outcome_of

from .timing import duration

EDITIONS, SIDES = ("revised", "1942"), ("Allies", "Axis")
Record = dict[str, Any]


def _outcome(game: Record) -> Outcome:
    return outcome_of(game, [game["side"]])


def game_text(game: Record) -> str:
    start = f"{game['edition']}, seed {game['seed']}, as the {game['side']}:"
    if "failure" in game:
        return f"{start} failed: {game['failure']}"
    score, production, units = _outcome(game)
    result = {1: "won", 0: "lost"}.get(score, "unfinished")
    return (
        f"{start} {result} after round {game['rounds']}, with {production:.0%} of production and {units:.0%} of units"
    )


def _row(name: str, groups: Iterable[Sequence[Record]]) -> list[object]:
    """Each group of games is one observation: a pair, or a single game."""
    outcomes, scores = Outcomes(), Counter[float]()
    for group in groups:
        own = list(map(_outcome, group))
        outcomes.add(Outcome(*map(fmean, zip(*own, strict=True))))
        scores.update(each.score for each in own)
    if not scores:
        return []
    found = outcomes.result(sequential=False)
    figures = [(found["score"], found["interval"]), *(found[key].values() for key in ("production", "unit_value"))]
    shown = [f"{mean:.1%} ({100 * low:.1f} to {100 * high:.1f})" for mean, (low, high) in figures]
    return [name, scores.total(), f"{scores[1]}-{scores[0]}-{scores[0.5]}", *shown]


def rows_of(games: Sequence[Record]) -> list[list[object]]:
    """A row for both sides has only whole pairs, so that the stronger side of the board does not tilt it."""
    by_seed = defaultdict(list)
    for game in games:
        by_seed[game["edition"], game["seed"]].append(game)
    pairs = [pair for pair in by_seed.values() if len(pair) == len(SIDES)]
    rows = [_row("all", pairs)]
    rows += [_row(edition, (pair for pair in pairs if pair[0]["edition"] == edition)) for edition in EDITIONS]
    rows += [_row(side, ([game] for game in games if game["side"] == side)) for side in SIDES]
    rows += [
        _row(f"{edition}, {side}", ([game] for game in games if (game["edition"], game["side"]) == (edition, side)))
        for edition in EDITIONS
        for side in SIDES
    ]
    return [row for row in rows if row]


def print_summary(records: Sequence[Record], note: str) -> None:
    games = [record for record in records if "failure" not in record]
    if failed := len(records) - len(games):
        print(f"Games that failed, and are left out: {failed}. The results file gives each cause.")
    if not games:
        print("There is no game to sum up.")
        return
    headings = ["", "games", "won-lost-unfinished", "score", "production", "unit value"]
    print_table("Our bot's results and its shares at the end, with 95% intervals", headings, rows_of(games))
    print(note)
    print("A row for both sides counts only the seeds that have been played from both.")
    for whose in ("ours", "theirs"):
        if turns := sum(game["turns"][whose] for game in games):
            seconds = sum(game["seconds"][whose] for game in games)
            print(f"CPU time for a power's turn, {whose}: {duration(seconds / turns)}, over {turns:,} turns")
    for remark, times in sum((Counter(game.get("remarks")) for game in games), Counter[str]()).items():
        print(f"{remark}: {times:,}")
