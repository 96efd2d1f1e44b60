"""Odds as the terminal shows them. It does without rich, whose import would double the time of `odds`."""

from collections.abc import Mapping
from itertools import groupby
from typing import TextIO

from grandfront import Odds
from grandfront.odds.result import mean
from grandfront.support.names import army_text

BAR_WIDTH = 40
MOST_BARS = 14
LIKELIEST_ARMIES = 3
FAINT = 0.0005  # tails that hold less than this are folded into the bars beside them
UNSEEN = 0.00005  # a chance that prints as 0.00%


def outcomes(odds: Odds) -> dict[str, float]:
    """By their headings, without those that cannot happen."""
    if odds.damage:
        return {"Bombs fall": odds.attacker_wins, "Raid is stopped": odds.defender_wins}
    chances = {
        "Attacker wins": odds.attacker_wins,
        "  and captures": odds.captures or None,
        "Defender wins": odds.defender_wins,
        "Both destroyed": odds.draw,
        "Stalemate": odds.stalemate or None,
        "Attacker retreats": odds.retreat or None,
    }
    return {name: chance for name, chance in chances.items() if chance is not None}


def distributions(odds: Odds) -> dict[str, Mapping[int, float]]:
    second = "Damage" if odds.damage else "Defenders left"
    return {"Attackers left": odds.attacker_survivors, second: odds.damage or odds.defender_survivors}


def method(odds: Odds) -> str:
    if odds.interval is None:
        return "Exact."
    low, high = odds.interval
    trial, event = ("raid", "bombs fall") if odds.damage else ("battle", "the attacker wins")
    sample = f"{odds.trials:,} {trial}{'s' * (odds.trials != 1)}"
    return f"Sampled from {sample}. With 95% confidence, {event} {low:.2%} to {high:.2%} of the time."


def losses(odds: Odds) -> str:
    lost = f"attacker {odds.attacker_loss:z.2f}, defender {odds.defender_loss:z.2f}"
    return f"Losses in money, on average: {lost}, swing {odds.swing:+z.2f}"


def _means(odds: Odds) -> list[str]:
    lines = []
    for side, left in (("Attacker", odds.attacker_left), ("Defender", odds.defender_left)):
        army = ", ".join(f"{count:.2f} {unit}" for unit, count in left.items() if round(count, 2))
        if left or not odds.damage:
            lines.append(f"{side} has left, on average: {army or 'next to ' * any(left.values()) + 'nothing'}")
    last = f"Damage, on average: {mean(odds.damage):.2f}" if odds.damage else f"Rounds, on average: {odds.rounds:.2f}"
    return [*lines, losses(odds), last]


def describe(odds: Odds) -> str:
    table = [f"{name:<18}{chance:>8.2%}" for name, chance in outcomes(odds).items()]
    return "\n".join([*table, *_means(odds), method(odds)])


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
