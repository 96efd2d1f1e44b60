"""Describes what sets units of one type apart, for a player who must pick among them."""

from collections.abc import Sequence

from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.core_slots import BATTLE_FLAGS
from grandfront.engine.units import alike, army_of
from grandfront.kernels.position.buffer import Unit
from grandfront.support.names import army_text


def _condition(unit: Unit) -> str:
    if unit.stats.hit_points > 2 and unit.damage:
        return f"{unit.type} with {unit.stats.hit_points - unit.damage} of {unit.stats.hit_points} hit points"
    return f"{'damaged ' * bool(unit.damage)}{unit.type}"


def _details(battle: BoardBattle, unit: Unit) -> str:
    """What sets a unit apart from others of its cell."""
    cargo = battle.cargo(unit)
    if not (cargo or unit.target) and unit.space is battle.space:
        return ""
    parts = [
        f"with {owner}'s {army_text(army_of(each for each in cargo if each.owner is owner))}"
        for owner in battle.state.world.powers
        if any(each.owner is owner for each in cargo)
    ]
    parts += [f"for {unit.target}"] * bool(unit.target) + [f"in {unit.space}"] * (unit.space is not battle.space)
    return " ".join(parts)


def differ(battle: BoardBattle, cells: Sequence[int]) -> bool:
    """Whether it could matter which of the units in these cells is picked."""
    if len(cells) > 1:
        return True
    groups = alike(battle.members[cells[0]], 0)
    return len(groups) > 1 and len({_details(battle, group[0]) for group in groups}) > 1


def label_units(battle: BoardBattle, units: Sequence[Unit]) -> str:
    """The ids by which a player can tell apart units of one type, where they differ."""
    groups = alike(units, battle.visible)
    if len(groups) == len(army_of(units)):
        return ""
    told, flag_sets = dict[Unit, str](), battle.state.rules.shape.flag_sets
    for group in groups:
        unit = group[0]
        flags = (flag_sets[unit.flags] & flag_sets[battle.visible]) - set(BATTLE_FLAGS)
        text = f"{unit.owner}'s {_condition(unit)} {_details(battle, unit)}".strip()
        told |= dict.fromkeys(group, text + f" ({', '.join(sorted(flags))})" * bool(flags))
    mixed = {kind for kind in army_of(units) if len({told[unit] for unit in units if unit.type is kind}) > 1}
    ids: dict[str, list[str]] = {}
    for unit in units:
        if unit.type in mixed:
            ids.setdefault(told[unit], []).append(f"#{unit.id}")
    return "".join(f" {', '.join(numbers)}: {what}." for what, numbers in ids.items())
