from grandfront.lab.plans import ONLY_ARM
from grandfront.lab.reports.games import COLUMNS, charts, endings, measures
from grandfront.lab.reports.parts import Figures, Parts, Result, Rows, Table, fine_print, span


def title(result: Result) -> str:
    return f"Games of {result['rulesets'][ONLY_ARM]}"


def summary(result: Result) -> Parts:
    yield from endings(result)
    if result["unfinished"]:
        leads = ", ".join(f"{side} {count}" for side, count in result["unfinished_leaders"].items())
        yield f"Ahead in the unfinished games: {leads}."
    if (length := result["length"])["mean"] is not None:
        yield f"Mean length {length['mean']:.1f} rounds (95% interval {span(length['interval'], '.1f', 1)})."
    rounds = [n for n in (1, 2, 3, 5, 10, 15, 20, 30, 50, 100) if n <= len(length["games_reaching"])]
    rows = [[power, *(f"{curve[n - 1]:.1f}" for n in rounds)] for power, curve in result["income"].items()]
    yield Table("Mean income by round", ["power", *map(str, rounds)], rows)
    bought = [[power, ", ".join(f"{n:.1f} {u}" for u, n in own.items())] for power, own in result["purchases"].items()]
    yield Table("Mean purchases in a game", ["power", "units"], bought)
    yield from fine_print(result)


def figures(result: Result, caption: str) -> Figures:
    return charts(result, caption)


def rows(result: Result) -> Rows:
    yield COLUMNS
    yield from measures(result)
