from grandfront.lab.plans import ONLY_ARM
from grandfront.lab.reports.charts import Mark, row_chart
from grandfront.lab.reports.parts import Figures, Parts, Result, Rows, Table, short_names


def title(result: Result) -> str:
    return f"Time costs in {result['rulesets'][ONLY_ARM]}"


def summary(result: Result) -> Parts:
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


def figures(result: Result, caption: str) -> Figures:
    for work, prefix in (("play", ""), ("odds", "odds_")):
        timed = [(name, e[f"{prefix}ratio"], e[f"{prefix}noise"]) for name, e in short_names(result["rules"]).items()]
        if marks := [Mark(name, r, (r / (1 + noise), r * (1 + noise))) for name, r, noise in timed if r]:
            axis, said = "Time with the rule, over time without it", f"{caption} Lines show the noise."
            yield work, row_chart(f"What each rule costs in {work}", axis, said, marks, ".2f", origin=1)


def rows(result: Result) -> Rows:
    yield (keys := ("id", "ratio", "noise", "seconds", "odds_ratio", "odds_noise", "odds_seconds", "orders", "uses"))
    yield from ([each[key] for key in keys] for each in result["rules"])
