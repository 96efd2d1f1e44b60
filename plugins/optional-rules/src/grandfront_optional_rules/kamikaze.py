"""Aircraft that dive on ships."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from grandfront.basegame import attackers_in, defenders_in, doomed_aircraft
from grandfront.plugin import (
    Answer,
    Army,
    BattleResult,
    Choose,
    Destroy,
    Forget,
    Order,
    Power,
    Question,
    Ram,
    Remove,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    Units,
    Verb,
    army_of,
    army_text,
    began_with,
    enemy,
    enemy_began_with,
    rounds,
    select,
)

RULE = TECH = "kamikaze"
_DIVERS = Units(flag="diving") | Units(domain="air", having="always_dives")
_SURFACE = Units(domain="sea") & ~Units(having="sub_class")
_MARKED = _SURFACE & Units(flag="chosen")


def _no_return(state: State, zones: SpaceSet, power: Power) -> SpaceSet:
    if not state.has_tech(power, TECH):
        return zones
    return zones | state.spaces_with(state.enemies(power, at_sea=True), domain="sea")


def _is_target(unit: Unit) -> bool:
    return unit.type.domain == "sea" and not unit.stats.sub_class


def pilots(state: State, zone: Space) -> list[Unit]:
    """The aircraft that could dive in a zone's battle, with those that could not land afterwards first."""
    sides = attackers_in(state, zone), defenders_in(state, zone)
    for own, enemies in (sides, sides[::-1]):
        planes = [unit for unit in own if unit.type.domain == "air" and state.has_tech(unit.owner, TECH)]
        if planes and any(map(_is_target, enemies)):
            doomed = doomed_aircraft(state)
            return sorted(planes, key=lambda unit: unit not in doomed)
    return []


def _ask(state: State, zone: Space) -> Question | None:
    planes = pilots(state, zone) if zone.kind == "sea" and not state["kamikazes_named", zone] else []
    if not planes:
        return None

    def hold(state: State, _power: Power, _order: Order) -> None:
        state["kamikazes_named", zone] = 1

    def designate(state: State, power: Power, order: Order) -> None:
        able = pilots(state, zone)
        units = select(able, order["units"], order["using"])
        if units is None:
            raise state.refusal("not-enough-units", RULE, f"only {army_text(army_of(able))} in {zone} may dive")
        for unit in units:
            unit.mark("diving")
        text = f"{power} names {army_text(order['units'])} as kamikazes."
        state.emit("choice", text, power=power, space=zone, units=order["units"], how="kamikaze")
        hold(state, power, order)

    def answers(state: State, _power: Power) -> Iterator[Answer]:
        yield Answer({"units": Army(army_of(pilots(state, zone)))})

    fields, doomed = {"units": "army", "using": "ids?"}, set(doomed_aircraft(state))
    verbs = [
        Verb("kamikaze", "These aircraft dive on ships, and are lost.", designate, fields=fields, answers=answers),
        Verb("hold", "None of them does so.", hold),
    ]
    usual = army_of(unit for unit in planes if unit in doomed)
    prompt = f"{army_text(army_of(planes))} in {zone} may be kamikazes."
    default = {"do": "kamikaze", "units": usual} if usual else "hold"
    return Question(planes[0].owner, "kamikaze", prompt, verbs, default, zone)


def _stand_down(_state: State, result: BattleResult) -> None:
    for unit in result.survivors:
        unit.unmark("diving")


def _add_steps(rules: RulesBuilder) -> None:
    sea, first = rules.battle("sea"), rounds(1, 1)
    gunnery, threatened = sea["capital-ships"], first & enemy_began_with(_DIVERS)
    summary = "Pick the ships that the kamikazes dive on. Each of those fires once, at its own."
    steps = {
        "kamikaze-targets": Choose(
            _SURFACE, when=threatened & enemy(_DIVERS), verb="target", summary=summary, most=enemy(_DIVERS), by="enemy"
        ),
        "kamikaze-flak": replace(gunnery, units=_MARKED, strength="air", at=_DIVERS, when=threatened),
        "kamikaze": Ram(
            _DIVERS & ~Units(flag="hit"),
            when=first & began_with(_DIVERS),
            at=_MARKED,
            return_fire="kamikaze-flak",
            damage="kamikaze_damage",
            spends=False,
            chosen_by="firer",
            verb="hit",
        ),
        "kamikaze-flak-losses": Remove(_DIVERS),
        "kamikaze-crash": Destroy(_DIVERS, when=first & enemy(_MARKED), why="crashed"),
        "kamikaze-losses": Remove(),
        "kamikaze-over": Forget(_SURFACE, when=threatened),
    }
    for name, step in reversed(steps.items()):
        sea.add(name, step, after="dogfight-losses")


def _enlist_all(tree: dict[str, Any]) -> None:
    """Outside a game nobody names the divers, so the odds take a tech that makes every aircraft one."""
    changes = tree["techs"]["all_kamikazes"].setdefault("units", {})
    for name in (name for name, unit in tree["units"].items() if unit["domain"] == "air"):
        changes.setdefault(name, {}).setdefault("always_dives", True)


def kamikaze(rules: RulesBuilder) -> None:
    rules.derivations.add("all-kamikazes", _enlist_all)
    rules.declare_flag("diving")
    rules.declare_slot("kamikazes_named", per=["space"], lasts="turn")
    rules.on("no-return").add(RULE, _no_return)
    rules.on("before-battle").add(RULE, _ask)
    rules.on("battle-ends").add(RULE, _stand_down)
    _add_steps(rules)
