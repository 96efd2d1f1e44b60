"""Says what a choice of casualties does to the units, since a hit need not destroy one."""

from collections import Counter

from grandfront.engine.state import State
from grandfront.engine.units import army_of
from grandfront.kernels.position.buffer import Unit
from grandfront.support.names import army_text


def _health(unit: Unit) -> str:
    return f"{unit.stats.hit_points - unit.damage} of {unit.stats.hit_points} hit points left"


def describe_hits(before: State, after: State) -> str:
    """`after` is the position as soon as the hits have been put on units."""
    destroyed, harmed = list[Unit](), Counter[tuple[str, str]]()
    for unit in before.units(flag="engaged"):
        now = after.unit(unit.id)
        if now is None or now.has("hit"):
            destroyed += [] if unit.has("hit") else [unit]
        elif now.type is not unit.type:
            harmed["Turns", f"{unit.type} into {now.type}" + f" ({_health(now)})" * bool(now.damage)] += 1
        elif now.damage > unit.damage:
            harmed["Damages", f"{unit.type} ({_health(now)})"] += 1
    ships = [unit for unit in destroyed if unit.type.domain == "sea"]
    cargo = [unit for unit in before.units(before["battle_space"]) if unit.aboard in ships and not unit.has("engaged")]
    aboard = f", with {army_text(army_of(cargo))} aboard" if cargo else ""
    kills = f"Destroys {army_text(army_of(destroyed))}{aboard}." if destroyed else "Destroys nothing."
    return " ".join([kills, *(f"{deed} {count} {what}." for (deed, what), count in harmed.items())])
