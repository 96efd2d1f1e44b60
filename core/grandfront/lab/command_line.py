"""The command that gives a result, for whoever reads its report."""

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from grandfront import Rules
from grandfront.lab.plans import Flags, Plan, flags_of
from grandfront.lab.seats import DEFAULT_BOT
from grandfront.play.rules import DEFAULT_MAX_ROUNDS


def _words(flags: Flags, prefix: str = "--") -> Iterator[str]:
    options = [f"{name}={value}" for name, value in flags.options.items()]
    for flag, values in (("with", flags.variants), ("without", flags.without), ("set", options)):
        yield from (word for value in values for word in (prefix + flag, value))


def _game(rules: Rules) -> str:
    return Path(rules._ruleset.file.toml.label).name if rules._ruleset.file else rules.game


def _rules(rules: Rules, baseline: Rules | None) -> list[str] | None:
    own = flags_of(rules)
    if baseline is None:
        return [_game(rules), *_words(own)]
    both = flags_of(baseline)
    texts = [{source.toml for source in each._ruleset.sources} for each in (baseline, rules)]
    if (
        _game(rules) != _game(baseline)
        or texts[0] - texts[1]
        or any({*a} - {*b} for a, b in zip(both, own, strict=True))
    ):
        return None
    added = Flags(
        [name for name in own.variants if name not in both.variants],
        [name for name in own.without if name not in both.without],
        {name: value for name, value in own.options.items() if both.options.get(name) != value},
    )
    return [_game(rules), *_words(both, "--both-"), *_words(added)]


def _bots(rules: Rules, bots: Mapping[str, str]) -> Iterator[str]:
    for side in rules._ruleset.world.sides:
        seats = {
            power.name: bots.get(power.name, DEFAULT_BOT) for power in rules._ruleset.world.powers if power.side is side
        }
        for name, bot in ({side.name: min(seats.values())} if len({*seats.values()}) == 1 else seats).items():
            yield from ("--bot", f"{name}={bot}") if bot != DEFAULT_BOT else ()


def command_line(plan: Plan, rules: Rules, flags: Mapping[str, Any], baseline: Rules | None = None) -> str | None:
    """`flags` that are None or false are left out. It is None for a baseline that only Python can ask for."""
    if (words := _rules(rules, baseline)) is None:
        return None
    rounds = plan["max_rounds"] if plan["max_rounds"] != DEFAULT_MAX_ROUNDS else None
    for name, value in {**flags, "seed": plan["seed"], "max_rounds": rounds}.items():
        if value is not None and value is not False:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return shlex.join(["grandfront", plan["command"], *words, *_bots(rules, plan["bots"])])
