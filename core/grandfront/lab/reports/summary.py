"""A result in words and tables, for the terminal and the page alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grandfront.lab.pairs import A, B
from grandfront.lab.plans import BASELINE, CHANGED, ONLY_ARM
from grandfront.lab.scores import MARGIN

Result = Mapping[str, Any]
MOST_FAILURES_SHOWN = 10


class Table(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


Parts = Iterator[str | Table]


def arms_of(result: Result) -> Mapping[str, Result]:
    return result.get("arms", {"": result})


def short_names(entries: Sequence[Result]) -> dict[str, Result]:
    """By id, without the source if all have the same one."""
    shared = len({entry["id"].partition(":")[0] for entry in entries}) == 1
    return {entry["id"].split(":", 1)[-1] if shared else entry["id"]: entry for entry in entries}


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"


def basis(result: Result) -> str:
    size = f"{_games(result['games'])}{' an arm' * ('arms' in result)}, " if "games" in result else ""
    return f"Bot play ({', '.join(sorted(set(result['bots'].values())))}): {size}seed {result['seed']}."


def title_of(result: Result) -> str:
    rules = result["rulesets"]
    if result["command"] == "compare":
        return f"{rules[CHANGED]}, against {rules[BASELINE]}"
    if result["command"] == "match":
        return f"{result['bots'][A]} against {result['bots'][B]}, in {next(iter(rules.values()))}"
    opening = {"simulate": "Games of", "rank": f"A ranking of the {result.get('by')} of", "bench": "Time costs in"}
    return f"{opening[result['command']]} {rules[ONLY_ARM]}"


def _span(interval: Sequence[float] | None, form: str = "+z.1f", scale: float = 100) -> str:
    return " to ".join(f"{scale * end:{form}}" for end in interval) if interval else "unknown"


def _endings(result: Result) -> Parts:
    rows: list[list[object]] = []
    for arm, each in arms_of(result).items():
        ends = [(f"{side} win", count, each["win_rates"][side]) for side, count in each["wins"].items()]
        ends.append((f"unfinished after round {result['max_rounds']}", each["unfinished"], each["unfinished_rate"]))
        own = [[name, count, f"{s['rate']:.1%}", _span(s["interval"], ".1%", 1)] for name, count, s in ends]
        if failed := result["games"] - sum(count for _, count, _ in ends):
            own.append(["failed", failed, f"{failed / result['games']:.1%}", ""])
        rows += [[arm, *row] if arm else row for row in own]
    headings = ["arm"] * ("arms" in result) + ["result", "games", "share", "95% interval"]
    yield Table(f"{_games(result['games'])} between bots{' in each arm' * ('arms' in result)}", headings, rows)


def _simulation(result: Result) -> Parts:
    yield from _endings(result)
    if result["unfinished"]:
        leads = ", ".join(f"{side} {count}" for side, count in result["unfinished_leaders"].items())
        yield f"Ahead in the unfinished games: {leads}."
    if (length := result["length"])["mean"] is not None:
        yield f"Mean length {length['mean']:.1f} rounds (95% interval {_span(length['interval'], '.1f', 1)})."
    rounds = [n for n in (1, 2, 3, 5, 10, 15, 20, 30, 50, 100) if n <= len(length["games_reaching"])]
    rows = [[power, *(f"{curve[n - 1]:.1f}" for n in rounds)] for power, curve in result["income"].items()]
    yield Table("Mean income by round", ["power", *map(str, rounds)], rows)
    bought = [[power, ", ".join(f"{n:.1f} {u}" for u, n in own.items())] for power, own in result["purchases"].items()]
    yield Table("Mean purchases in a game", ["power", "units"], bought)


def _bid(bid: Result) -> str:
    (low, high), taker = bid["interval"], f"{bid['power']} ({bid['side']})"
    played = f"{sum(trial['games'] for trial in bid['tried']):,} further games"
    if bid["status"] in ("no bids", "not measured"):
        return "These rules have no bids, so none is given." if bid["status"] == "no bids" else "No bid was measured."
    if bid["status"] == "cannot tell" and high is not None:
        return f"The bid that would offset the change is less than {high} for {taker}; {played} set no lower bound."
    if bid["status"] == "cannot tell":
        cause = (
            f"{played} set no upper bound" if bid["tried"] else "the side won no game in either arm, or won them all"
        )
        return f"Cannot tell what bid would offset the change: {cause}."
    if not bid["tried"]:
        return "No bid is needed to offset the change."
    if bid["status"] == "more than":
        return f"The bid that would offset the change is more than {low} for {taker}; {played} set no upper bound."
    text = (
        f"A bid of {bid['amount']} for {taker} would offset the change (95% interval {low} to {high}, from {played})."
    )
    return text + " Below 0, the bid is due to the other side." * (low < 0)


def _unused(entries: Mapping[str, Result]) -> Parts:
    if names := [name for name, entry in entries.items() if not entry["uses"]]:
        yield f"Never came into play, so these games do not show them to be harmless: {', '.join(names)}."


def _undecided(result: Result) -> Parts:
    if not any(count for each in arms_of(result).values() for count in each["wins"].values()):
        yield f"Nobody won a game by round {result['max_rounds']}, so win rates show nothing. Raise the round limit."


def _comparison(result: Result) -> Parts:
    (low, high), pairs = result["interval"], result["pairs"]
    if not pairs["counted"]:
        yield "Every pair had a game that failed, so there is nothing to compare."
        yield from _endings(result)
        return
    verdict = (
        "The games show no clear change." if low <= 0 <= high else f"That is a clear {'gain' if low > 0 else 'loss'}."
    )
    yield (
        f"The win rate of the {result['side']} changes by {100 * result['difference']:+z.1f} points "
        f"(95% interval {_span(result['interval'])}). {verdict if result['rules'] else 'No rule differs.'}"
    )
    if left_out := result["games"] - pairs["counted"]:
        yield f"Pairs left out for a failed game: {left_out:,}. If the change makes games fail, that skews the figure."
    yield from _undecided(result)
    yield _bid(result["offsetting_bid"])
    yield from _unused({rule["id"]: rule for rule in result["rules"]})
    yield from _endings(result)
    yield (
        f"Of {pairs['counted']:,} pairs, {pairs['diverged']:,} ended in different positions. "
        f"The {result['side']} gained a win in {pairs['gained']:,} and lost one in {pairs['lost']:,}."
    )
    if (length := result["length_change"])["mean"] is not None:
        unfinished = result["unfinished_change"]
        yield (
            f"The share unfinished changes by {100 * unfinished['mean']:+z.1f} points "
            f"({_span(unfinished['interval'])}), "
            f"and the length by {length['mean']:+z.1f} rounds ({_span(length['interval'], scale=1)})."
        )
    rows = [[rule["id"], rule["arm"], f"{rule['uses']:,}", f"{rule['games']:,}"] for rule in result["rules"]]
    yield Table("The rules that differ", ["rule", "counted in", "uses", "games with a use"], rows)


def _worth(entry: Result, form: str) -> tuple[str, str]:
    """The worth and its interval. A figure that the games cannot part from the others' is an artefact of the fit."""
    known = entry["interval"] != [-1, 1]
    return (f"{100 * entry['worth']:+z.1f}", _span(entry["interval"], form)) if known else ("unknown", "")


def _worth_to_side(entry: Result | None) -> str:
    worth, span = _worth(entry, "+z.0f") if entry else ("", "")
    return f"{worth} ({span})" if span else worth


def _ranking(result: Result) -> Parts:
    if result["failed"] == result["games"]:
        yield "Every game failed, so there is nothing to rank."
        yield from _endings(result)
        return
    yield from _undecided(result)
    entries, chance = short_names(result["ranking"]), result["homogeneity"]["p_value"]
    if chance is not None:
        p = "p < 0.0001" if chance < 0.0001 else f"p = {chance:.2g}"
        answer = "No: they differ by more than luck" if result["homogeneity"]["differ"] else "No difference is shown"
        doubt = " That does not prove them equal; the intervals say how far apart they could be."
        yield f"Are they equal in value? {answer} ({p})." + doubt * (not result["homogeneity"]["differ"])
    if unknown := [name for name, entry in entries.items() if entry["interval"] == [-1, 1]]:
        yield f"These games are too few, or too much alike, to give a worth for: {', '.join(unknown)}."
    yield from _unused(entries)
    sides = list(result["ranking"][0].get("by_side", ()))
    rows = [
        [
            name,
            *_worth(entry, "+z.1f"),
            *(_worth_to_side(entry["by_side"][side]) for side in sides),
            f"{entry['uses']:,}",
            f"{entry['games_used']:,} of {entry['games']:,}",
        ]
        for name, entry in entries.items()
    ]
    whose = "its holder" if result["by"] == "techs" else f"the {result['side']}"
    headings = [result["by"][:-1], "worth", "95% interval", *(f"to the {n}" for n in sides), "uses", "games with a use"]
    yield Table(f"Worth to {whose}, in percentage points of win rate", headings, rows)
    yield from _endings(result)


def parts_of_match(result: Result) -> dict[str, Result]:
    """The whole match, and then each side that the first bot played."""
    return {"both sides": result, **result["by_side"]}


def _match(result: Result) -> Parts:
    def shown(mean: float, interval: Sequence[float]) -> str:
        return f"{mean:.1%} ({_span(interval, '.1f')})"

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
        f"{first} scores {result['score']:.1%} in {_games(2 * pairs['counted'])} "
        f"(95% interval {_span(result['interval'], '.1%', 1)}). {verdict}"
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
        for name, part in parts_of_match(result).items()
    ]
    headings = ["playing", "won", "lost", "unfinished", "score", "production", "unit value"]
    yield Table(f"Results of {first}, and its shares at the end, with 95% intervals", headings, rows)


def _costs(result: Result) -> Parts:
    def ratio(entry: Result, prefix: str) -> str:
        return f"{entry[f'{prefix}ratio']:.2f} ±{entry[f'{prefix}noise']:.0%}" if entry[f"{prefix}ratio"] else ""

    rows = [
        [e["id"], ratio(e, ""), ratio(e, "odds_"), e["orders"], e["uses"], ", ".join(e["also_off"])]
        for e in result["rules"]
    ]
    headings = ["rule", "play", "odds", "orders", "uses", "also off without it"]
    yield Table("CPU time with each rule, over the time without it", headings, rows)
    yield "A ratio within its noise of 1 shows no cost. With no uses, it is only the cost of having the rule on."
    for entry in result["skipped"]:
        yield f"{entry['id']} was not timed: {entry['why']}"


def failure_text(seed: int, arm: str, failure: Result) -> str:
    saved = f" Saved to {failure['save']}" if failure.get("save") else ""
    return (
        f"The game with seed {seed}{f' ({arm})' * (arm != ONLY_ARM)} failed: {failure['message'].rstrip('.')}.{saved}"
    )


def summary_of(result: Result) -> list[str | Table]:
    tell = {"simulate": _simulation, "compare": _comparison, "rank": _ranking, "match": _match, "bench": _costs}
    parts = [part for part in tell[result["command"]](result) if isinstance(part, str) or part.rows]
    if failed := result.get("failed"):
        parts.append(f"Games that failed, and are counted apart: {failed:,}.")
        parts += [failure_text(each["seed"], each["arm"], each) for each in result["failures"][:MOST_FAILURES_SHOWN]]
    parts.append(f"{result['note']} {basis(result)}")
    return parts + ([f"Signature {result['signature']}"] if "signature" in result else [])
