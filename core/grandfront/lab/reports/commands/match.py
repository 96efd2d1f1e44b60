from collections.abc import Sequence

from grandfront.lab.pairs import A, B
from grandfront.lab.reports.charts import row_chart
from grandfront.lab.reports.parts import INTERVALS, Figures, Parts, Result, Rows, Table, games_text, percent, span
from grandfront.lab.scores import MARGIN


def title(result: Result) -> str:
    return f"{result['bots'][A]} against {result['bots'][B]}, in {next(iter(result['rulesets'].values()))}"


def _parts(result: Result) -> dict[str, Result]:
    """The whole match, and then each side that the first bot played."""
    return {"both sides": result, **result["by_side"]}


def summary(result: Result) -> Parts:
    def shown(mean: float, interval: Sequence[float]) -> str:
        return f"{mean:.1%} ({span(interval, '.1f')})"

    first, second, pairs = result["bots"][A], result["bots"][B], result["pairs"]
    if not pairs["counted"]:
        yield "Every pair had a game that failed, so there is no score."
        return
    verdict = {
        "stronger": f"It is stronger than {second}.",
        "weaker": f"It is weaker than {second}.",
        "level": f"The two are level, to within {100 * MARGIN:g} points.",
        "cannot tell": "These games do not show which is stronger.",
    }[result["verdict"]]
    yield (
        f"{first} scores {result['score']:.1%} in {games_text(2 * pairs['counted'])} "
        f"(95% interval {span(result['interval'], '.1%', 1)}). {verdict}"
    )
    if result["stopped_early"]:
        yield "The match stopped as soon as that was clear. The intervals allow for that, but a lead may be overstated."
    if not pairs["diverged"]:
        yield "The two games of every pair ended in the same position, as when a bot plays itself."
    if left_out := result["games"] // 2 - pairs["counted"]:
        yield f"Pairs left out for a failed game: {left_out:,}. If a bot fails when it is losing, that skews the score."
    if not result["wins"] + result["losses"]:
        yield f"Nobody won a game by round {result['max_rounds']}, so the score shows nothing. The shares may."
    rows = [
        [
            name,
            *(part[key] for key in ("wins", "losses", "unfinished")),
            shown(part["score"], part["interval"]),
            *(shown(**part[key]) for key in ("production", "unit_value")),
        ]
        for name, part in _parts(result).items()
    ]
    headings = ["playing", "won", "lost", "unfinished", "score", "production", "unit value"]
    yield Table(f"Results of {first}, and its shares at the end, with 95% intervals", headings, rows)


def figures(result: Result, caption: str) -> Figures:
    if result["pairs"]["counted"]:
        parts = _parts(result).items()
        marks = [percent(f"Score, {name}", own["score"], own["interval"], own is not result) for name, own in parts]
        for key, label in (("production", "Production"), ("unit_value", "Unit value")):
            marks += [
                percent(f"{label}, {name}", own[key]["mean"], own[key]["interval"], own is not result)
                for name, own in parts
            ]
        heading = f"The shares of {result['bots'][A]}"
        yield "score", row_chart(heading, "Share (%)", f"{caption} {INTERVALS}", marks, ".1f", origin=50)


def rows(result: Result) -> Rows:
    yield "measure", "playing", "value", "low", "high"
    for name, part in _parts(result).items():
        yield "score", name, part["score"], *part["interval"]
        yield from ((key, name, part[key]["mean"], *part[key]["interval"]) for key in ("production", "unit_value"))
        yield from ((key, name, part[key], None, None) for key in ("wins", "losses", "unfinished"))
    yield from ((key, "", result[key], None, None) for key in ("games", "failed"))
