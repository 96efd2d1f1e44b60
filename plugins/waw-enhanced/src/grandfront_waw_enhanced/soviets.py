"""Chapter 10: Soviet pressure on its neighbours, its spending, and partisans in the Balkans and China."""

from collections.abc import Iterator

from grandfront.basegame import Limit, Terrain, attackers_in
from grandfront.plugin import BattleResult, Leave, Note, Power, RulesBuilder, Space, SpaceSet, State, Units
from grandfront_waw.building import kinds_with
from grandfront_waw.common import Objection, allies, axis, nation, number, once_held_by, only, place, units_named
from grandfront_waw.economy import soviet_limit
from grandfront_waw.influence import Courtship, why_not_neutral, wins_for
from grandfront_waw.invasions import Terms
from grandfront_waw.partisans import haunts
from grandfront_waw.war import are_at_war, at_war
from grandfront_waw.withdrawal import send, vacate

PRESSURE = "10.1-soviet-pressure"


def _neutralize_rumania(state: State) -> None:
    """Some of the infantry is its own, and stays. Every other Axis unit goes home."""
    space, germany = place(state, "Rumania"), nation(state, "Germany")
    staying = units_named(state, "infantry", space, germany)[: number(state, "rumanian_infantry")]
    leaving = [unit for unit in state.units(space) if unit not in staying and unit.type.domain != "fixed"]
    vacate(state, space, nation(state, "Neutral"), leaving, "under Soviet pressure")


def _courtships(state: State, power: Power) -> Iterator[Courtship]:
    if power is not nation(state, "USSR"):
        return
    rumania, mongolia = place(state, "Rumania"), place(state, "Mongolia")
    unmet = "" if state["owner", rumania] is nation(state, "Germany") else "Germany does not hold it"
    unmet = unmet or "the war with Germany has begun" * are_at_war(state, "USSR", "Germany")
    up_to, fee = number(state, "rumanian_pressure_up_to"), number(state, "rumanian_pressure_fee")
    yield Courtship(rumania, up_to, _neutralize_rumania, fee, unmet, PRESSURE)
    up_to = number(state, "mongolia_influence_up_to")
    yield Courtship(mongolia, up_to, wins_for(mongolia, power), 0, why_not_neutral(state, mongolia), PRESSURE)


def _count_aggression(state: State, power: Power, *_target: object) -> None:
    state["aggressions"] += power is nation(state, "USSR")


def _one_aggression(state: State, power: Power, _space: Space) -> Objection | None:
    most = number(state, "aggressions_a_turn")
    if power is nation(state, "USSR") and state["aggressions"] >= most and not at_war(state, power):
        return Objection(
            "over-limit", PRESSURE, f"while it is neutral, {power} makes only {most} aggressive move a turn"
        )
    return None


def _is_winter_war(state: State, power: Power, space: Space) -> bool:
    return (
        power is nation(state, "USSR") and space is place(state, "Finland") and not are_at_war(state, "USSR", "Germany")
    )


def _finnish_season(state: State, power: Power, space: Space) -> Objection | None:
    if _is_winter_war(state, power, space) and state["round"] != number(state, "finland_attack_round"):
        reason = (
            f"until the war with Germany, {space} may be attacked only in round {number(state, 'finland_attack_round')}"
        )
        return Objection("too-late", PRESSURE, reason)
    return None


def _mark_probe(state: State, space: Space) -> None:
    for unit in attackers_in(state, space) if _is_winter_war(state, state.power, space) else ():
        unit.mark("probing")


def _end_probe(state: State, result: BattleResult) -> None:
    friendly = Terrain(state, state.power).friendly
    for unit in result.survivors if result.kind == "land" and result.space not in friendly else ():
        if unit.has("probing") and unit.type.domain == "land" and unit.space is result.space:
            if unit.came_from and unit.came_from in friendly:
                send(state, [unit], unit.came_from)
            else:
                unit.mark("withdrawing")


def pressure(rules: RulesBuilder) -> None:
    rules.declare_slot("aggressions", lasts="turn")
    rules.declare_flag("probing")
    rules.on("courtships").add("soviet", _courtships)
    rules.on("may-invade").add("finland", _finnish_season)
    for asked, done in (("may-invade", "invaded"), ("may-court", "courted")):
        rules.on(asked).add("one-aggression", _one_aggression)
        rules.on(done).add("one-aggression", _count_aggression)
    rules.on("before-battle").add("winter-war", _mark_probe)
    rules.on("battle-ends").add("winter-war", _end_probe)
    rules.battle("land").add("winter-war", Leave(Units(flag="probing"), side="attacker", forced=True), after="losses")


def spending(state: State, power: Power) -> Iterator[Limit]:
    factories = kinds_with(state, power, "produces")
    return soviet_limit(state, power, number(state, "soviet_peace_spending"), "10.2-soviet-spending", factories)


def _greater_china(state: State) -> SpaceSet:
    return once_held_by(state, "China") | only(state, place(state, "Tibet"))


def _foreign_areas(state: State) -> Iterator[tuple[SpaceSet, SpaceSet]]:
    garrisoned = state.spaces_with(axis(state), having="casualty")
    balkans = only(state, place(state, "Balkans")) & state.territories(axis(state))
    for area in (balkans, _greater_china(state) & state.territories(nation(state, "Japan"))):
        yield area, area - garrisoned


def _to_china(state: State, owner: Power, space: Space) -> Power:
    return (
        nation(state, "China") if owner in allies(state) and space in haunts(state) & _greater_china(state) else owner
    )


def _note_communists(state: State, space: Space, _conqueror: Power, _loser: Power | None) -> None:
    soviet = state["owner", space] is nation(state, "USSR")
    state["communist", space] = soviet and state["phase"] == "link-up" and space in _greater_china(state)


def _civil_war(state: State, power: Power, space: Space) -> Terms | None:
    communist = state["communist", space] and state["owner", space] is nation(state, "USSR")
    return (
        Terms(nation(state, "USSR"), rule="10.7-partisans") if communist and power is nation(state, "China") else None
    )


def _japan_strikes_back(state: State, power: Power) -> Iterator[tuple[Power, SpaceSet]]:
    ussr = nation(state, "USSR")
    held = state.world.set_of(space for space in state.territories(ussr) if state["communist", space])
    if held and power is nation(state, "Japan"):
        yield ussr, held


def _communist_notes(state: State) -> Iterator[Note]:
    for space in (space for space in state.territories(nation(state, "USSR")) if state["communist", space]):
        yield Note("Communists hold it. China and Japan may attack it without war on the USSR.", space=space)


def partisans(rules: RulesBuilder) -> None:
    rules.on("describe-state").add("communists", _communist_notes)
    rules.declare_slot("communist", per=["space"])
    rules.on("partisan-areas").add("abroad", _foreign_areas)
    rules.on("captor").add("chinese-partisans", _to_china)
    rules.on("captured").add("communists", _note_communists)
    rules.on("invasion-terms").add("communists", _civil_war)
    rules.on("open-to-attack").add("communists", _japan_strikes_back)
