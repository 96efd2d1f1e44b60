"""Raids, rockets and fly-over fire."""

from dataclasses import replace

from grandfront.basegame import take_cash
from grandfront.plugin import Power, RulesBuilder, Space, SpaceSet, State, Unit, Units


def _is_guarded(state: State, space: Space, weapon: str, *types: str) -> bool:
    """Whether one defender with the weapon has a unit of each type there."""
    holders = (power for power in state.enemies(state.power) if state.has_tech(power, weapon))
    return any(set(types) <= {unit.type.name for unit in state.units(space, power)} for power in holders)


def _lowered(rolls: list[int], lower: bool) -> list[int]:
    return [max(0, roll - lower) for roll in rolls]


def _fighter_cover(state: State, rolls: list[int], space: Space, kind: str) -> list[int]:
    return _lowered(rolls, kind == "raid" and _is_guarded(state, space, "improved-fighters", "fighter"))


def _early_warning(state: State, rolls: list[int], space: Space, _kind: str) -> list[int]:
    return _lowered(rolls, _is_guarded(state, space, "radar", "fighter", "aa_gun"))


def fighter_cover(rules: RulesBuilder) -> None:
    rules.on("damage-dice").add("fighter-cover", _fighter_cover)


def early_warning(rules: RulesBuilder) -> None:
    rules.on("damage-dice").add("early-warning", _early_warning)


def _take_in_full(state: State, space: Space, rolls: list[int]) -> bool:
    return take_cash(state, space, rolls, "to the strike on")


def rockets(rules: RulesBuilder) -> None:
    rules.on("launch-sites").add("own-land", lambda state, sites, power: sites & state.territories(power))
    rules.on("rocket-damage").add("uncapped", _take_in_full, first=True)


def _is_atomic(state: State, power: Power, weapon: str) -> bool:
    return state.has_tech(power, "atomic-bomb") and state.has_tech(power, weapon)


def _doubled(state: State, dice: int, unit: Unit) -> int:
    return (
        dice * 2 if _is_atomic(state, unit.owner, "heavy-bombers" if unit.type.domain == "air" else "rockets") else dice
    )


def _atomic_raid(state: State, space: Space, rolls: list[int]) -> bool | None:
    return _take_in_full(state, space, rolls) if _is_atomic(state, state.power, "heavy-bombers") else None


def atomic_bomb(rules: RulesBuilder) -> None:
    rules.on("strike-dice").add("atomic-bomb", _doubled)
    if rules.option("atomic_ignores_cap"):
        rules.on("raid-damage").add("atomic-bomb", _atomic_raid, first=True)


def _watched(state: State, spaces: SpaceSet, power: Power) -> SpaceSet:
    """Aircraft go around any gun that might have radar, so that their routes give no secret away."""
    radar = state.world.tech("radar")
    suspects = tuple(each for each in state.enemies(power) if state["tech", each, radar] or state["secrets_held", each])
    return (
        spaces & state.spaces_with(suspects, having="flyover")
        if state["phase"] == "combat-move"
        else state.world.nowhere
    )


def radar_watch(rules: RulesBuilder) -> None:
    flyover = rules.battle("flyover")
    flyover.replace("aa-fire", replace(flyover["aa-fire"], units=flyover["aa-fire"].units & Units(tech="radar")))
    rules.on("watched").add("radar", _watched)
