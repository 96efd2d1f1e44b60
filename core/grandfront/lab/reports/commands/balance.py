from grandfront.lab.plans import ONLY_ARM
from grandfront.lab.reports.charts import Curve, curve_chart
from grandfront.lab.reports.games import COLUMNS, row
from grandfront.lab.reports.parts import (
    INTERVALS,
    Figures,
    Parts,
    Result,
    Rows,
    Table,
    agreement,
    fine_print,
    offer_of_second_bot,
)
from grandfront.lab.stats import share


def title(result: Result) -> str:
    return f"The even bid in {result['rulesets'][ONLY_ARM]}"


def _other(found: Result) -> str:
    return next(side for side in found["tried"][0]["wins"] if side != found["side"])


def _verdict(found: Result) -> str:
    (low, high), side = found["interval"], f"the {found['side']}"
    taker = side if found["bidder"] == found["side"] else f"{found['bidder']} ({found['side']})"
    if found["status"] == "measured":
        return f"A bid of {found['amount']} for {taker} makes the game even (95% interval {low} to {high})."
    if found["status"] == "no clear need":
        return (
            "These games do not show that either side needs a bid. "
            f"The even bid lies between {-low} for the {_other(found)} and {high} for {side} (95% interval)."
        )
    if found["status"] == "more than":
        return f"The even bid is more than {low} for {taker}. For an upper bound, raise --games or --max-bid."
    if not any(count for trial in found["tried"] for count in trial["wins"].values()):
        return "No bid is given, since no game was won."
    return "No bid is given: these games are too few, or a bid does too little in them."


def summary(result: Result) -> Parts:
    yield _verdict(result)
    if result["more_games"]:
        yield (
            f"They lean to {result['best_guess']} for the {result['side']}. "
            f"If that is so, about {result['more_games']:,} more games would show it."
        )
    if opinion := result["second_opinion"]:
        yield f"With {opinion['bot']}: {_verdict(opinion)} {agreement(opinion)}"
    elif result["status"] == "measured":
        yield offer_of_second_bot(result)
    yield from fine_print(result)
    sides = result["side"], _other(result)
    lines = []
    for each in result["tried"]:
        bid = f"{abs(each['bid'])} for the {sides[each['bid'] < 0]}" if each["bid"] else "none"
        lines.append([bid, each["games"], *(each["wins"][side] for side in sides), each["unfinished"]])
    yield Table("The bids that were tried", ["bid", "games", *(f"{side} win" for side in sides), "unfinished"], lines)


def figures(result: Result, caption: str) -> Figures:
    side = result["side"]
    rates = {each["bid"]: share(each["wins"][side], n) for each in result["tried"] if (n := sum(each["wins"].values()))}
    if rates:
        curve = Curve(
            [100 * each["rate"] for each in rates.values()],
            [[100 * end for end in each["interval"]] for each in rates.values()],
        )
        axis = f"Bid for the {side}; below 0, for the {_other(result)}"
        heading, said = f"Decided games that the {side} won (%)", f"{caption} {INTERVALS}"
        yield "bids", curve_chart(heading, axis, said, list(rates), {side: curve}, level=50, joined=False)


def rows(result: Result) -> Rows:
    yield COLUMNS
    yield row("bid", "", result["bidder"], result["amount"], result["interval"], result["status"])
    for each in result["tried"]:
        yield from (row("wins", "", side, count, detail=each["bid"]) for side, count in each["wins"].items())
        yield row("unfinished", "", "", each["unfinished"], detail=each["bid"])
