"""Dice with 12 sides."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from grandfront.plugin import Modifier, Plugin, Rule, RulesBuilder, Space, State, Tech, hookimpl

GRANDFRONT_API = 1
VALUES = ("attack", "defence", "bombard", "anti_air", "air_attack", "air_defence")


def double_values(data: dict[str, Any]) -> None:
    tables = [data["units"], *(power.get("units", {}) for power in data["powers"].values())]
    tables += [tech.get(key, {}) for tech in data["techs"].values() for key in ("units", "add")]
    for stats in (stats for table in tables for stats in table.values()):
        stats.update({stat: 2 * stats[stat] for stat in VALUES if stat in stats})


def halved(rolls: list[int]) -> list[int]:
    return [(roll + 1) // 2 for roll in rolls]


def damage_dice(_state: State, rolls: list[int], _space: Space, _kind: str) -> list[int]:
    return halved(rolls)


def research_roll(state: State, tech: Tech, dice: int) -> bool:
    return tech.roll in halved(state.roll(dice, "research"))


def d12(rules: RulesBuilder) -> None:
    rules.merge({"die": 12})
    rules.derivations.add("d12", double_values)
    rules.on("damage-dice").add("d12", damage_dice)
    land = rules.battle("land")
    for name, step, _ in list(land):
        if isinstance(step, Modifier) and step.add:
            land.replace(name, replace(step, add=2 * step.add))
    if rules.game == "revised" and rules.uses("revised:research"):
        rules.on("research-roll").replace("dice", research_roll)


def refine_values(data: dict[str, Any]) -> None:
    data["units"]["tank"]["defence"] -= 1
    data["units"]["bomber"]["defence"] += 1


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin("Dice with 12 sides.", games=["1942", "revised"])


@hookimpl
def declare_rules() -> Iterator[Rule]:
    yield Rule("d12", "Dice have 12 sides, and combat values double.", d12, conflicts=["revised:low-luck-research"])
    yield Rule(
        "finer-values",
        "Tanks defend at 5 in 12, and bombers at 3.",
        lambda rules: rules.derivations.add("finer-values", refine_values),
        needs=["d12"],
    )
