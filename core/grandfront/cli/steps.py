"""Tells effects and the steps of each battle, in the words that a variant file uses."""

import json
from dataclasses import fields
from typing import Any

from grandfront.cli.tables import print_table
from grandfront.rules.battle.steps import Condition, Step, Units
from grandfront.rules.battle.toml.keys import sort_of
from grandfront.rules.ruleset import Ruleset


def _combined(whole: Units | Condition, inside: str) -> str:
    operator = whole._operator
    if operator == "not":
        return f"not {_text(whole._parts[0], operator)}"
    text = f" {operator} ".join(_text(part, operator) for part in whole._parts)
    return text if inside in ("", operator) else f"({text})"


def _units(units: Units, inside: str) -> str:
    traits = {key: getattr(units, f"_{key}") for key in ("domain", "having", "flag", "tech", "power")}
    words = [" or ".join(units._types), *(f"{key} {value}" for key, value in traits.items() if value)]
    damage = {None: "", 1: "damaged", 0: "undamaged"}.get(units._damaged, f"damaged {units._damaged} or more")
    words += [damage, "in some spaces" * bool(units._where), f"under {units._change}" * bool(units._change)]
    words = list(filter(None, words)) or ["all"]
    return f"({', '.join(words)})" if inside and (words[1:] or units._types[1:]) else ", ".join(words)


def _condition(when: Condition) -> str:
    parts = when._parts
    if when._operator == "rounds":
        first, last = parts
        return f"round {first}" if first == last else f"from round {first}" + f" until round {last}" * bool(last)
    if when._operator == "count":
        (_, units, of_enemy), *screens = parts[0]
        screened = "".join(f" screened by {_text(screen, 'count')}" for _, screen, _ in screens)
        least = f"at least {parts[1]} " * (parts[1] != 1)
        return f"{'enemy' if of_enemy else 'own'} {least}{_text(units, 'count')}{screened}"
    names = {"roster": ("began with", "enemy began with"), "threat": ("can hit", "can be hit")}.get(when._operator)
    return f"{names[parts[1]]} {_text(parts[0], 'count')}" if names else "always"


def _text(value: Any, inside: str = "") -> str:
    """`inside` is the operator that the value is a part of."""
    if isinstance(value, Units | Condition):
        if value._operator in ("and", "or", "not"):
            return _combined(value, inside)
        return _units(value, inside) if isinstance(value, Units) else _condition(value)
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _summary(step: Step) -> str:
    unusual = [each.name for each in fields(step) if getattr(step, each.name) != each.default]
    return "; ".join(f"{key}: {_text(getattr(step, key))}" for key in unusual)


def steps_json(rules: Ruleset) -> dict[str, list[dict[str, str]]]:
    return {
        kind: [
            {"name": name, "sort": sort_of(step), "rule": author.name, "summary": _summary(step)}
            for name, step, author in entries
        ]
        for kind, entries in rules.battles._battles.items()
    }


def effects_json(rules: Ruleset) -> list[dict[str, Any]]:
    """Each as its file gives it."""
    return [
        {"name": effect.name, "rule": effect.rule, "summary": effect.summary, "settings": effect.clause.value}
        for effect in rules.effects
        if not effect.of_step
    ]


def print_effects(effects: list[dict[str, Any]]) -> None:
    def settings(table: dict[str, Any]) -> str:
        return "; ".join(f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in table.items() if k != "summary")

    if rows := [[each["name"], each["rule"], settings(each["settings"])] for each in effects]:
        print_table("Effects", ["effect", "rule", "settings"], rows)


def print_steps(battles: dict[str, list[dict[str, str]]]) -> None:
    for kind, steps in battles.items():
        if steps:
            rows = [list(step.values()) for step in steps]
            print_table(f"Steps of battles.{kind}, in order", ["step", "sort", "rule", "settings"], rows)
