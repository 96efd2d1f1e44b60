"""Odds as the terminal shows them. It does without rich, whose import would double the time of `odds`."""

from collections.abc import Mapping
from typing import TextIO

from grandfront import Odds
from grandfront.rules.names import army_text

BAR_WIDTH = 40
MOST_BARS = 14
LIKELIEST_ARMIES = 3
FAINT = 0.0005  # tails that hold less than this are folded into the bars beside them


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
    return f"Sampled from {odds.trials:,} battles: the 95% interval of the first chance is {low:.2%} to {high:.2%}."


def _means(odds: Odds) -> list[str]:
    lines = []
    for side, left in (("Attacker", odds.attacker_left), ("Defender", odds.defender_left)):
        army = ", ".join(f"{count:.2f} {unit}" for unit, count in left.items())
        lines.append(f"{side} has left, on average: {army or 'nothing'}")
    losses = f"attacker {odds.attacker_loss:z.2f}, defender {odds.defender_loss:z.2f}"
    lines.append(f"Losses in money, on average: {losses}, swing {odds.swing:+z.2f}")
    if odds.damage:
        return [*lines, f"Damage, on average: {sum(amount * chance for amount, chance in odds.damage.items()):.2f}"]
    return [*lines, f"Rounds, on average: {odds.rounds:.2f}"]


def describe(odds: Odds) -> str:
    table = [f"{name:<18}{chance:>8.2%}" for name, chance in outcomes(odds).items()]
    return "\n".join([*table, *_means(odds), method(odds)])


def _bars(chances: Mapping[int, float]) -> dict[str, float]:
    """At most MOST_BARS ranges. 0 keeps a bar of its own, since it is a lost battle and mostly far from the rest."""
    values = [value for value in chances if value]
    bars = {"0": chances[0]} if chances.get(0, 0) >= FAINT / 10 or not values else {}
    if sum(chances[value] for value in values) < FAINT / 10:
        return bars
    core = values
    for _ in range(2):
        tail = 0.0
        while len(core) > 1 and (tail := tail + chances[core[0]]) < FAINT:
            core = core[1:]
        core = core[::-1]
    width = -(-(core[-1] - core[0] + 1) // (MOST_BARS - 1))
    for start in range(core[0], core[-1] + 1, width):
        low, high = (
            values[0] if start == core[0] else start,
            values[-1] if start + width > core[-1] else start + width - 1,
        )
        bars[str(low) if low == high else f"{low}-{high}"] = sum(chances[v] for v in values if low <= v <= high)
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
        parts.append(["After wave  Attacker wins  Captures     Swing"])
        for number, stage in enumerate(odds.waves, 1):
            parts[-1].append(f"{number:>10}{stage.attacker_wins:>15.2%}{stage.captures:>10.2%}{stage.swing:>+z10.2f}")
    for (title, chances), armies in zip(
        distributions(odds).items(), (odds.attacker_armies, [] if odds.damage else odds.defender_armies), strict=True
    ):
        parts.append(_histogram(title, chances, block))
        likeliest = sorted((each for each in armies if each["units"]), key=lambda each: -each["chance"])
        shown = [each for each in likeliest[:LIKELIEST_ARMIES] if each["chance"] >= FAINT]
        parts[-1] += ["  Likeliest armies"] * bool(shown)
        parts[-1] += [f"  {each['chance']:>9.2%} {army_text(each['units'])}" for each in shown]
    print("\n\n".join("\n".join(part) for part in parts), file=out)
