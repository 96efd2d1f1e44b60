"""A unit's card: the stats that matter in this game, as they are for one power."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from grandfront.descriptions.words import capitalised, label_of, sentence, switch_text
from grandfront.engine.state import State
from grandfront.rules.battle.stat_changes import ChangedTable
from grandfront.rules.battle.steps import may_select, selectors
from grandfront.rules.data.schema import in_points
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Power, Space, Tech, UnitType, World

Card = dict[str, Any]


def combat_stats(world: World) -> list[str]:
    """Where a game derives attack and defence, what they follow from stands in their place."""
    stats = world.tree["stats"]
    return list(dict.fromkeys(each for stat in ("attack", "defence") for each in stats[stat].get("best_of") or [stat]))


def _value(world: World, stats: Stats, stat: str) -> Any:
    value = getattr(stats, stat)
    return in_points(value) if world.tree["stats"][stat].get("tenths") else value


@lru_cache(maxsize=16)
def _headline_stats(world: World) -> tuple[str, ...]:
    """A stat in tenths is one that dice are pooled by, so it is a combat value too."""
    combat, declared = combat_stats(world), world.tree["stats"].items()
    pooled = (stat for stat, entry in declared if stat in combat or (entry.get("tenths") and not entry.get("best_of")))
    return tuple(dict.fromkeys([*pooled, "hit_points", "move"]))


def _figures(world: World, stats: Stats, printed: Stats) -> Iterator[dict[str, Any]]:
    for stat in _headline_stats(world):
        value, usual = _value(world, stats, stat), _value(world, printed, stat)
        is_of_note = value > (stat == "hit_points") or value != usual
        if is_of_note or (stats.casualty and stat in ("attack", "defence", "hit_points")):
            yield {"stat": stat, "label": label_of(world, stat), "value": value, "printed": usual}


def _traits(world: World, stats: Stats, printed: Stats) -> Iterator[str]:
    told = ("cost", *_headline_stats(world))
    for stat, entry in world.tree["stats"].items():
        value = _value(world, stats, stat)
        if stat in told or entry.get("best_of") or value == entry["default"] == _value(world, printed, stat):
            continue
        if isinstance(entry["default"], bool):
            yield switch_text(world, stat, bool(value))
        else:
            meaning = sentence(entry.get("summary", ""))
            yield f"{capitalised(label_of(world, stat))} {value:g}{': ' if meaning else '.'}{meaning}"


@lru_cache(maxsize=1024)
def _traits_of(world: World, stats: Stats, printed: Stats) -> tuple[str, ...]:
    """A frontend asks after every action, and a game may have a hundred stats."""
    return tuple(_traits(world, stats, printed))


def card_of(world: World, stats: Stats, techs: Sequence[Tech] = (), notes: Sequence[str] = ()) -> Card:
    printed = world.printed(None, world.unit_type(stats.name))
    return {
        "figures": list(_figures(world, stats, printed)),
        "price": {resource.name: amount for resource, amount in stats.price.items() if amount},
        "traits": list(_traits_of(world, stats, printed)),
        "techs": [tech.name for tech in techs],
        "notes": list(dict.fromkeys(notes)),
    }


def printed_cards(world: World) -> dict[str, Card]:
    return {stats.name: card_of(world, stats) for stats in world.table(None)}


def _touched(rules: Ruleset, tech: Tech) -> set[UnitType]:
    """The types whose stats it changes, or that a battle step singles out by it."""
    if (key := (_touched, tech)) not in rules.memo:
        world, techs = rules.world, rules.world._in_force([tech])
        entries = [world.tree["techs"][each.name] for each in techs]
        named = {name for entry in entries for name in entry.get("units", ())}
        named |= {name for entry in entries for name, added in entry.get("add", {}).items() if any(added.values())}
        found = {kind for kind in world.unit_types if kind.name in named or (kind.like and kind.like.name in named)}
        for units in (entry.item.units for entries in rules.steps.values() for entry in entries):
            parts = list(selectors(units))
            if any(each._tech and world.tech.get(each._tech) in techs for each in parts):
                needed = [each._having for each in parts if each._having]
                able = (k for k in world.unit_types if all(getattr(world.printed(None, k), s) for s in needed))
                found |= {kind for kind in able if may_select(units, kind) is not False}
        rules.memo[key] = found
    return rules.memo[key]


def _techs_for(state: State, power: Power, kind: UnitType) -> list[Tech]:
    in_force = state.techs_in_force(power)
    return [tech for tech in state.techs(power) if tech in in_force and kind in _touched(state.rules, tech)]


def cards_for(state: State, power: Power, notes: Mapping[UnitType, Sequence[str]]) -> dict[str, Card]:
    """Only those that are not as printed."""
    world, cards = state.world, {}
    touched = {kind for tech in state.techs(power) for kind in _touched(state.rules, tech)}
    for kind, stats, printed in zip(world.unit_types, state.tables[power.index], world.table(None), strict=True):
        if kind in touched or kind in notes or (stats is not printed and vars(stats) != vars(printed)):
            cards[kind.name] = card_of(world, stats, _techs_for(state, power, kind), notes.get(kind, ()))
    return cards


def local_cards(state: State, notes: Mapping[Power, Mapping[UnitType, Sequence[str]]]) -> Iterator[tuple[Space, Card]]:
    """For units that differ from others of their power and type, by their place, damage or marks."""
    if not any(isinstance(table, ChangedTable) and any(table.varies) for table in state.tables):
        return
    groups = Counter((unit.space, unit.owner, unit.type, unit.stats) for unit in state.units())
    for (space, power, kind, stats), count in groups.items():
        if vars(stats) != vars(state.stats(power, kind)):
            card = card_of(state.world, stats, _techs_for(state, power, kind), notes[power].get(kind, ()))
            yield space, {"power": power.name, "unit": kind.name, "count": count, "card": card}
