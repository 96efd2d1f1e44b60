"""Attacks that only Japan or the US makes: the sneak attack, banzai charges, kamikaze and marines."""

from collections.abc import Iterator
from functools import partial, reduce
from operator import or_

from grandfront.basegame import Terrain, attackers_in, defenders_in, fly_units, steps_left
from grandfront.plugin import (
    Answer,
    Army,
    BattleResult,
    Destroy,
    Modifier,
    Number,
    OneOf,
    Order,
    Power,
    Question,
    Remark,
    RulesBuilder,
    Snipe,
    Space,
    State,
    Unit,
    Units,
    Verb,
    army_of,
    enemy,
    rounds,
    select,
)
from grandfront_waw.battles import FOOT, GUNS, gunfire
from grandfront_waw.common import (
    TRIP,
    Objection,
    nation,
    number,
    only,
    plain_verb,
    refuse,
    rule_of,
    strike_aircraft,
    units_named,
)

FIRST_ROUND = rounds(1, 1)


def _is_defended(state: State, space: Space) -> bool:
    return space.kind == "land" and any(unit.stats.casualty for unit in defenders_in(state, space))


def _drop_stance(name: str, state: State, _result: BattleResult | None = None) -> None:
    """A stance is held as a tech, so that the odds calculator can be told of it."""
    japan = nation(state, "Japan")
    if state.has_tech(japan, name):
        state.revoke_tech(japan, state.world.tech(name))


def _no_sneak(state: State, power: Power) -> Objection | None:
    if power is not nation(state, "Japan") or state["sneak_attack_made"]:
        return Objection("not-allowed", "sneak-attack", "only Japan has a sneak attack, and only once")
    return state.first("may-sneak", power)


def _sneak(state: State, power: Power) -> None:
    state["sneak_attack_made"] = 1
    state.grant_tech(power, state.world.tech("sneak_attack"))
    state.emit("sneak-attack", f"{power} launches its sneak attack.", power=power)


def sneak_attack(rules: RulesBuilder) -> None:
    rules.declare_slot("sneak_attack_made")
    summary = "This turn, Western defenders fire at 1 in the first round."
    rules.verbs("combat-move").add("sneak-attack", plain_verb("sneak-attack", summary, _no_sneak, _sneak, "Japan"))
    rules.announce("sneak-attack", "Sneak attack")
    rules.on("turn-ends").add("sneak-attack", partial(_drop_stance, "sneak_attack"))
    surprised = reduce(or_, (Units(power=name) for name in ("US", "Britain", "France", "Belgian-Dutch")))
    when = FIRST_ROUND & enemy(Units(tech="sneak_attack"))
    for kind in ("land", "sea"):
        rules.battle(kind).add(
            "sneak-attack", Modifier(surprised, side="defender", cap="sneak_attack_defence", when=when)
        )


def _ask_for_banzai(state: State, space: Space) -> Question | None:
    japan = nation(state, "Japan")
    left = number(state, "banzai_a_turn") - state["banzai_charges"]
    if state.power is not japan or left <= 0 or state["banzai_asked", space] or not _is_defended(state, space):
        return None
    if not any(unit.stats.foot for unit in attackers_in(state, space)):
        return None

    def decide(charge: bool, state: State, power: Power, _order: Order) -> None:
        state["banzai_asked", space] = 1
        if charge:
            state["banzai_charges"] += 1
            state.grant_tech(power, state.world.tech("banzai"))
            state.emit("banzai", f"{power} orders a banzai charge in {space}.", power=power, space=space)

    verbs = [
        Verb(
            "banzai",
            f"In the first round the infantry attacks at {number(state, 'banzai_attack')}. It cannot retreat.",
            partial(decide, True),
        ),
        Verb("hold", "Attack as usual.", partial(decide, False)),
    ]
    return Question(japan, "banzai", f"Order a banzai charge in {space}? {left} left this turn.", verbs, "hold", space)


def banzai(rules: RulesBuilder) -> None:
    rules.declare_slot("banzai_charges", lasts="turn")
    rules.declare_slot("banzai_asked", per=["space"], lasts="phase")
    rules.on("before-battle").add("banzai", _ask_for_banzai)
    rules.on("battle-ends").add("banzai", partial(_drop_stance, "banzai"))
    charge = Modifier(FOOT & Units(tech="banzai"), side="attacker", to="banzai_attack", when=FIRST_ROUND)
    rules.battle("land").add("banzai", charge)


def pilots(state: State, power: Power, space: Space | None = None) -> list[Unit]:
    return strike_aircraft(state, power, space) if power is nation(state, "Japan") else []


def _dives_left(state: State) -> int:
    return number(state, "kamikaze_a_turn") - state["kamikaze_sent"]


def _dive(state: State, power: Power, order: Order) -> None:
    start, goal, terrain = order["from"], order["to"], Terrain(state, power)
    units = select(pilots(state, power, start), order["units"])
    if units is None:
        raise state.refusal(
            "not-enough-units", "kamikaze", f"only Japanese fighters and bombers dive, and {start} has too few"
        )
    terrain.check(units[0].stats, True, start, goal)
    refuse(state, state.first("may-dive", goal))
    if goal not in terrain.defended:
        raise state.refusal("no-attack", "kamikaze", f"there is nothing in {goal} for aircraft to attack")
    fly_units(state, units, goal, combat=True, deed="sends as kamikaze")
    if len(units) > _dives_left(state):  # last, so that it is the reason only where nothing else is in the way
        reason = f"only {_dives_left(state)} more kamikaze may be sent this turn"
        raise state.refusal("over-limit", rule_of(state, "kamikaze_a_turn", "kamikaze"), reason)
    state["kamikaze_sent"] += len(units)
    state.transform(units, into=state.world.unit_type("kamikaze"))


def dive_targets(state: State, power: Power, unit: Unit) -> list[Space]:
    terrain = Terrain(state, power)
    near = terrain.flights(unit.space, steps_left(unit, True)).reached & terrain.defended
    allowed = terrain.allowed(near, unit.stats, True, unit.space) - only(state, unit.space)
    return [space for space in allowed if not state.first("may-dive", space)]


def _dives(state: State, power: Power) -> Iterator[Answer]:
    ready = pilots(state, power) if _dives_left(state) > 0 else []
    for (start, kind), unit in {(unit.space, unit.type): unit for unit in ready}.items():
        army = Army({kind: army_of(pilots(state, power, start))[kind]}, total=Number(1, _dives_left(state)))
        yield Answer({"units": army, "from": start, "to": OneOf(partial(dive_targets, state, power, unit))})


def _dive_allowance(state: State, power: Power) -> Iterator[Remark]:
    if pilots(state, power) and (most := number(state, "kamikaze_a_turn")):
        yield Remark(f"{_dives_left(state)} of {most} left this turn.", closed=not _dives_left(state))


def kamikaze(rules: RulesBuilder) -> None:
    rules.declare_slot("kamikaze_sent", lasts="turn")
    summary = "Send aircraft on a one-way attack."
    rules.verbs("combat-move").add(
        "kamikaze", Verb("kamikaze", summary, _dive, fields=TRIP, answers=_dives, notes=_dive_allowance)
    )
    divers = Units("kamikaze")
    if rules.uses("aa-fire"):
        flak = gunfire(GUNS, divers, when=FIRST_ROUND, spends=False)
        rules.battle("land").add("kamikaze-aa-fire", flak, before="opening-losses")
    for kind in ("land", "sea"):
        rules.battle(kind).add("kamikaze", Snipe(divers, side="attacker", when=FIRST_ROUND), after="opening-losses")
        rules.battle(kind).add("kamikaze-lost", Destroy(divers, side="attacker"), after="kamikaze")


def _landed(state: State, space: Space) -> list[Unit]:
    left = number(state, "marines_a_turn") - state["marines_named"]
    return [unit for unit in units_named(state, "infantry", space, nation(state, "US")) if unit.has("landed")][
        : max(0, left)
    ]


def _ask_for_marines(state: State, space: Space) -> Question | None:
    most = len(_landed(state, space))
    if not most or state["marines_asked", space] or not _is_defended(state, space):
        return None

    def name(state: State, _power: Power, order: Order) -> None:
        if order["count"] > most:
            raise state.refusal("over-limit", "named-marines", f"up to {most} of the infantry can be marines")
        state.transform(_landed(state, space)[: order["count"]], into=state.world.unit_type("marine"))
        state["marines_asked", space] = 1
        state["marines_named"] += order["count"]

    verb = Verb(
        "marines",
        "So many of the infantry land as marines.",
        name,
        fields={"count": "number"},
        answers=lambda _state, _power: [Answer({"count": Number(0, most)})],
    )
    return Question(
        nation(state, "US"), "marines", f"Name up to {most} marines in {space}.", [verb], f"marines {most}", space
    )


def _stand_down(state: State, result: BattleResult) -> None:
    marines = [unit for unit in result.survivors if unit.type is state.world.unit_type("marine")]
    state.transform(marines, into=state.world.unit_type("infantry"))


def marines(rules: RulesBuilder) -> None:
    landing = Modifier(Units("marine", flag="landed"), side="attacker", to="landing_attack", when=FIRST_ROUND)
    rules.battle("land").add("marines", landing)


def named_marines(rules: RulesBuilder) -> None:
    rules.declare_slot("marines_named", lasts="turn")
    rules.declare_slot("marines_asked", per=["space"], lasts="phase")
    rules.on("before-battle").add("marines", _ask_for_marines)
    rules.on("battle-ends").add("marines", _stand_down)
