"""`odds`."""

from argparse import Namespace
from dataclasses import asdict
from inspect import signature
from typing import Any

from grandfront import Odds, Rules
from grandfront.cli.arguments import rules_of


def describe(result: Odds) -> str:
    chances = {
        "Attacker wins": result.attacker_wins,
        "  and captures": result.captures or None,
        "Defender wins": result.defender_wins,
        "Both destroyed": result.draw,
        "Stalemate": result.stalemate or None,
        "Attacker retreats": result.retreat or None,
    }
    lines = [f"{name:<18}{chance:>8.2%}" for name, chance in chances.items() if chance is not None]
    for side, left in (("Attacker", result.attacker_left), ("Defender", result.defender_left)):
        army = ", ".join(f"{count:.2f} {unit}" for unit, count in left.items())
        lines.append(f"{side} has left, on average: {army or 'nothing'}")
    if result.trials:
        margin = 0.98 / result.trials**0.5  # 1.96 standard errors at even odds, where they are widest
        return "\n".join([*lines, f"Sampled from {result.trials:,} battles: within {margin:.2%}, 19 times in 20."])
    return "\n".join([*lines, "Exact."])


def odds(args: Namespace) -> dict[str, Any]:
    keywords = {name: getattr(args, name) for name in signature(Rules.odds).parameters if name != "self"}
    result = rules_of(args).odds(**keywords)
    if not args.json:
        print(describe(result))
    return asdict(result)
