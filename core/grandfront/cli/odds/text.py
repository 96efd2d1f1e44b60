"""Odds as the terminal shows them. It does without rich, whose import would double the time of `odds`."""

from collections.abc import Mapping
from itertools import groupby
from typing import TextIO

from grandfront import Odds
from grandfront.odds.wording import means, method, outcomes
from grandfront.support.names import army_text

BAR_WIDTH = 40
MOST_BARS = 14
LIKELIEST_ARMIES = 3
FAINT = 0.0005  # tails that hold less than this are folded into the bars beside them
UNSEEN = 0.00005  # a chance that prints as 0.00%


def distributions(odds: Odds) -> dict[str, Mapping[int, float]]:
    second = "Damage" if odds.damage else "Defenders left"
    return {"Attackers left": odds.attacker_survivors, second: odds.damage or odds.defender_survivors}


def describe(odds: Odds) -> str:
    table = [f"{name:<18}{chance:>8.2%}" for name, chance in outcomes(odds).items()]
    return "\n".join([*table, *means(odds), method(odds)])


def without_tails(values: list[int], chances: Mapping[int, float], tail: float) -> list[int]:
    """The values, in order, less those at either end that together have a smaller chance than `tail`."""
    for _ in range(2):
        start, dropped = 0, 0.0
        while start < len(values) - 1 and (dropped := dropped + chances[values[start]]) < tail:
            start += 1
        values = values[start:][::-1]
    return values


def _bars(chances: Mapping[int, float]) -> dict[str, float]:
    """At most MOST_BARS ranges. 0 keeps a bar of its own, since it is a lost battle and mostly far from the rest."""
    values = [value for value in chances if value]
    bars = {"0": chances[0]} if chances.get(0, 0) >= UNSEEN else {}
    if sum(chances[value] for value in values) < UNSEEN:
        return bars
    values = without_tails(values, chances, UNSEEN)
    core = without_tails(values, chances, FAINT)
    width = -(-(core[-1] - core[0] + 1) // (MOST_BARS - 1))
    lows = [values[0], *range(core[0] + width, core[-1] + 1, width)]
    ranges = [
        (low, end - 1, sum(chances[value] for value in values if low <= value < end))
        for low, end in zip(lows, [*lows[1:], values[-1] + 1], strict=True)
    ]
    # A run of empty ranges makes one row.
    for _, group in groupby(ranges, lambda each: each[2] >= UNSEEN and each):
        run = list(group)
        low, high = run[0][0], run[-1][1]
        bars[str(low) if low == high else f"{low}-{high}"] = sum(chance for _, _, chance in run)
    return bars


def _histogram(title: str, chances: Mapping[int, float], block: str) -> list[str]:
    bars = _bars(chances)
    width, tallest = max(map(len, bars)), max(bars.values())
    return [title] + [
        f"  {label:>{width}} {chance:>7.2%} {block * round(BAR_WIDTH * chance / tallest)}".rstrip()
        for label, chance in bars.items()
    ]


def print_odds(odds: Odds, out: TextIO) -> None:
    block = "\u2588" if (out.encoding or "").lower().startswith("utf") else "#"
    parts = [[describe(odds)]]
    if odds.waves:
        parts.append([f"After wave  Attacker wins{'  Captures' * bool(odds.captures)}     Swing"])
        for number, stage in enumerate(odds.waves, 1):
            captures = f"{stage.captures:>10.2%}" * bool(odds.captures)
            parts[-1].append(f"{number:>10}{stage.attacker_wins:>15.2%}{captures}{stage.swing:>+z10.2f}")
    for (title, chances), armies in zip(
        distributions(odds).items(), (odds.attacker_armies, [] if odds.damage else odds.defender_armies), strict=True
    ):
        parts.append(_histogram(title, chances, block))
        likeliest = sorted((each for each in armies if each["units"]), key=lambda each: -each["chance"])
        shown = [each for each in likeliest[:LIKELIEST_ARMIES] if each["chance"] >= FAINT]
        parts[-1] += ["  Likeliest armies"] * bool(shown)
        parts[-1] += [f"  {each['chance']:>9.2%} {army_text(each['units'])}" for each in shown]
    print("\n\n".join("\n".join(part) for part in parts), file=out)
