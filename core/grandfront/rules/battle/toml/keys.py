"""The sorts of battle step that a TOML file can name, the keys of each, and how their values are read."""

import re
from collections.abc import Collection, Mapping
from dataclasses import MISSING, fields
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.battle import steps
from grandfront.rules.battle.compiled import MOST_STRENGTH
from grandfront.rules.battle.toml.selectors import MOST_ROUNDS, Words, named
from grandfront.rules.data import schema
from grandfront.rules.data.game_data import MOST_STAT
from grandfront.support.names import MOST_UNITS, Names, brief, fold, listed

SORTS: dict[str, type[steps.Step]] = {
    "volley": steps.Volley,
    "barrage": steps.Barrage,
    "snipe": steps.Snipe,
    "choose": steps.Choose,
    "forget": steps.Forget,
    "remove": steps.Remove,
    "destroy": steps.Destroy,
    "leave": steps.Leave,
    "retreat": steps.Retreat,
    "aim": steps.Aim,
    "modifier": steps.Modifier,
    "weaken": steps.Weaken,
    "round-limit": steps.RoundLimit,
    "convert": steps.Convert,
}
STANDING = steps.STANDING
_MASSED = ("salvo", "each_type", "pooled", "one_per_target", "confirm", "confirm_die", "hits_per")
# What a sort inherits, and the compiler refuses or never reads.
_UNREAD: dict[str, tuple[str, ...]] = {
    "barrage": _MASSED,
    "snipe": (*_MASSED, "chosen_by", "verb"),
    "weaken": ("when",),
    "convert": ("when",),
    "round-limit": ("units", "side", "when"),
}
_SWITCHES = ("one_per_target", "each_type", "spends", "pooled", "usual", "whole", "forced", "apart")
_SELECTORS = ("units", "except", "at", "cover", "screened_by", "never", "first", "last", "per")


def sort_of(step: steps.Step) -> str:
    return next((name for kind in type(step).__mro__ for name, sort in SORTS.items() if kind is sort), "step")


def keys_of(sort: str) -> list[str]:
    keys = [each.name for each in fields(SORTS[sort]) if each.name not in _UNREAD.get(sort, ())]
    return keys + ["except"] * ("units" in keys) + ["unless"] * ("when" in keys)


def required_keys(sort: str) -> list[str]:
    return [each.name for each in fields(SORTS[sort]) if each.default is MISSING]


def _figure(low: int, high: int, what: str = "", names: Collection[str] = ()) -> schema.Reader:
    """A number, or the name of one."""

    def read(value: Any) -> int | str:
        if names and isinstance(value, str) and any(map(str.isalpha, value)):
            return named(what, names)(value) if what != "stat" else _stat_names(names)(value)
        return schema.number(low, high)(value)

    return read


def _stat_names(names: Collection[str]) -> Names[str]:
    return Names("stat", {name: name for name in names}, [pair for pair in schema.Fields.ALIASES if pair[1] in names])


def _word(taken: Collection[str] = ()) -> schema.Reader:
    def read(value: Any) -> str:
        word = schema.text(value).lower()
        if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", word):
            raise RulesError(f'expected one word, such as "dig-in", got {brief(value)}')
        if fold(word) in map(fold, taken):
            raise RulesError(f"the game already uses the word {word!r}; choose another")
        return word

    return read


def _names(value: Any) -> tuple[str, ...]:
    return schema.texts(listed(value, "volleys") if isinstance(value, str) else value)


def _attacker(value: Any) -> str:
    if fold(schema.text(value)) not in ("attacker", "attackers"):
        raise RulesError('only the attacker retreats; a "leave" step takes either side\'s units out of a battle')
    return "attacker"


def readers(sort: str, words: Words, decisions: Collection[str], exits: Collection[str]) -> dict[str, schema.Reader]:
    """`decisions` are the words that a new choice may not use, and `exits` the flags that units may leave with."""
    data = words.data
    stats = [
        stat
        for stat in data.names("stats").exact
        if not isinstance(data.leaves["stats", stat, "default"], bool)
        and data.leaves.get(("stats", stat, "max"), MOST_STAT) <= MOST_STRENGTH
    ]

    def figure(low: int, high: int) -> schema.Reader:
        return _figure(low, high, "number", words.numbers)

    known: dict[str, schema.Reader] = {
        **dict.fromkeys(_SELECTORS, words.units),
        **dict.fromkeys(_SWITCHES, schema.boolean),
        **dict.fromkeys(("when", "unless"), words.condition),
        **dict.fromkeys(("cap", "to", "confirm"), figure(0, MOST_STAT)),
        **dict.fromkeys(("hits_per", "damage"), figure(1, MOST_STAT)),
        **dict.fromkeys(("why", "summary"), schema.label_key),
        "side": _attacker if sort == "retreat" else schema.one_of("attacker", "defender", "both"),
        "strength": _figure(0, MOST_STAT, "stat", stats),
        "dice": _figure(0, MOST_STAT, "stat", [*stats, *words.numbers]),
        "die": schema.number(2, 100),
        "confirm_die": figure(2, 100),
        "salvo": lambda value: schema.text(value) and _word()(value),
        "hit": _word(),
        "on_hit": lambda value: "hit" if value is True else None if value is False else _word()(value),
        "verb": _word(decisions if sort in ("choose", "leave") else ()),
        "chosen_by": schema.one_of("owner", "firer"),
        "by": schema.one_of("owner", "enemy"),
        "marks_targets": lambda value: value if isinstance(value, bool) else words.units(value),
        "most": lambda value: words.count(value) if isinstance(value, Mapping) else schema.number(1, MOST_UNITS)(value),
        "one_per": words.count,
        "flag": named("flag", exits),
        "volleys": _names,
        "add": schema.number(-MOST_STAT, MOST_STAT),
        "serves": schema.number(1, MOST_STAT),
        "percent": figure(0, 100),
        "into": data.names("units"),
    }
    if sort == "round-limit":
        known["last"] = figure(1, MOST_ROUNDS)
    return {key: known[key] for key in keys_of(sort)}
