"""Attacks that start no war: on neutrals, and on partisans. Each is a skirmish that lasts for the turn."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from grandfront.basegame import Ban, attackers_in, defenders_in
from grandfront.plugin import (
    Power,
    Proposal,
    Remark,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    hand_over,
    set_relation,
)
from grandfront_waw import war
from grandfront_waw.common import (
    Objection,
    appraisal,
    at_turn_end,
    axis,
    choice_verb,
    in_play,
    nation,
    number,
    only,
    place,
    rule_of,
    side_of,
    transfer,
    western,
)
from grandfront_waw.economy import income

RULE = "neutrals"


class Terms(NamedTuple):
    """What it costs to invade `target`, and who is paid: the bank, if nobody is named."""

    target: Power
    fee: int = 0
    rule: str = RULE
    payee: Power | None = None


def open_skirmish(state: State, power: Power, other: Power) -> None:
    if state["relations", power, other] == "neutral":
        set_relation(state, power, other, "skirmish")


def _open_standing(state: State) -> None:
    """Some land may be attacked with no declaration."""
    for power in state.movers:
        for other, spaces in state.gather("open-to-attack", power):
            open_skirmish(state, power, other)
            for space in spaces:
                state["opened", space] = state["opened", space] or "open"


def _end_skirmishes(state: State) -> None:
    for one, other in product(state.team(state.power), state.world.powers):
        relation = state["relations", one, other]
        if relation == "skirmish" or (relation == "war" and other.side.neutral):
            set_relation(state, one, other, "neutral")


def _intern_stragglers(state: State) -> None:
    for unit in state.units_of(state.movers, domain="land"):
        host = state["owner", unit.space]
        at_peace = host and state["relations", unit.owner, host] in ("neutral", "skirmish")
        if at_peace and host is state["owner_at_start", unit.space] and not unit.stats.guerrilla:
            state.remove_units([unit], "interned")


def _target_in(state: State, space: Space) -> Power | None:
    fleets = (unit.owner for unit in state.units(space) if unit.owner.side.neutral)
    return state["owner", space] if space.kind == "land" else next(fleets, None)


def _note_attack(state: State, space: Space, attacker: Power) -> None:
    """An invasion has lasting effects only once a unit goes in, or flies over."""
    if state["opened", space] and state["invader", space] is None:
        state["invader", space] = attacker
        if not state["attacked_in_round", space]:
            state["attacked_in_round", space], state["attacked_by", space] = state["round"], attacker
        state.notify("attacked", attacker, space, _target_in(state, space))


def _note_trespass(state: State, units: list[Unit], route: list[Space]) -> None:
    for space in (space for space in route[1:] if space.kind == "land"):
        _note_attack(state, space, units[0].owner)


def _note_battle(state: State, space: Space) -> None:
    if state["opened", space] and (attackers := attackers_in(state, space)):
        _note_attack(state, space, attackers[0].owner)


def protector(state: State, attacker: Power) -> Power | None:
    """Whom a neutral joins when it is attacked."""
    if attacker is nation(state, "China") or (attacker is nation(state, "USSR") and not war.at_war(state, attacker)):
        return None
    return in_play(state, "Britain" if attacker in axis(state) else "Germany")


def _survivors_join(state: State) -> None:
    neutral = state.territories(side_of(state, "Neutral"))
    for space in state.spaces_where("invader", state.world.powers) & neutral:
        heir = protector(state, state["invader", space])
        finns = space is place(state, "Finland") and heir in axis(state)
        if heir and (not finns or state.refine("finland-joins", True)):
            hand_over(state, [space], heir, "after the attack on it")


def _neutral_terms(state: State, power: Power, space: Space) -> Terms | None:
    target = _target_in(state, space)
    if target and (target.side.neutral or (power, target) == (nation(state, "USSR"), nation(state, "China"))):
        if space is place(state, "Switzerland"):
            return Terms(target, number(state, "swiss_fee"), rule_of(state, "swiss_fee", RULE))
        free = power not in western(state) or target is nation(state, "Vichy") or space is place(state, "Poland")
        free |= power is nation(state, "China")
        return Terms(target, 0 if free else number(state, "neutral_fee"))
    return None


def _not_at_war(state: State, power: Power, _space: Space) -> Objection | None:
    if power in western(state) and not war.at_war(state, power):
        return Objection("not-at-war", RULE, f"{power} may invade neutrals only when it is at war")
    return None


def _objection(state: State, power: Power, space: Space) -> Objection | None:
    terms = state.first("invasion-terms", power, space)
    if terms is None:
        return Objection("no-target", RULE, f"{space} is not neutral ground for {power}")
    if state["opened", space] == "declared" and terms.target in state.enemies(power):
        return Objection("nothing-to-do", RULE, f"{space} is already open to attack this turn")
    if objection := state.first("may-invade", power, space):
        return objection
    if terms.fee > state.cash(power):
        return Objection(
            "cannot-afford", terms.rule, f"invading {space} costs {terms.fee}, and {power} has {state.cash(power)}"
        )
    return None


def _invade(state: State, power: Power, space: Space) -> None:
    terms: Terms = state.first("invasion-terms", power, space)
    state.emit("invasion", f"{power} declares an invasion of {space}.", power=power, space=space)
    if terms.payee:
        transfer(state, power, terms.payee, terms.fee, f"for attacking {space}")
    else:
        state.pay(power, terms.fee, f"to invade {space}")
    joining = [each for each in state.movers if each is power or _may_join(state, each, space)]
    for each in joining:
        if space.kind == "sea":
            set_relation(state, each, terms.target, "war")
        else:
            open_skirmish(state, each, terms.target)
    state["opened", space] = "declared"
    _spare_other_fleets(state)
    state.notify("invaded", power, space)


def _stakes(state: State, power: Power, space: Space) -> Iterator[str]:
    yield appraisal(state, space)
    after, germany = state.copy(), nation(state, "Germany")
    _invade(after, power, space)
    after.events.clear()
    _note_attack(after, space, power)
    if told := [event.text for event in after.events if event.text and event.kind != "units"]:
        yield f"Once it is attacked: {' '.join(told)}"
    if (lost := income(state, germany) - income(after, germany)) > 0:
        yield f"Once it is attacked, it no longer pays Germany {lost} a turn."
    yield from _if_it_holds(after, space)


def _if_it_holds(attacked: State, space: Space) -> Iterator[str]:
    after = attacked.copy()
    _survivors_join(after)
    if (heir := after["owner", space]) is not attacked["owner", space]:
        yield f"If it is attacked and not taken this turn, {space} joins {heir}."


def _first_attack(state: State, proposal: Proposal) -> Iterator[str]:
    """Some neutrals are open to attack with no invasion declared."""
    for space in proposal.after.spaces_where("invader", (proposal.power,)):
        if state["invader", space] is None and state["opened", space] != "declared":
            yield from _if_it_holds(proposal.after, space)


def _spare_other_fleets(state: State) -> None:
    """A neutral is at war for the turn once a fleet of its is invaded, but battles and moves pass its others by."""
    for unit in (unit for unit in state.units_of(side_of(state, "Neutral")) if unit.space.kind == "sea"):
        if state["opened", unit.space]:
            unit.unmark("submerged")
        elif any(unit.owner in state.enemies(power, at_sea=True) for power in state.movers):
            unit.mark("submerged")


def _may_join(state: State, partner: Power, space: Space) -> bool:
    return bool(state.first("invasion-terms", partner, space)) and not state.first("may-invade", partner, space)


def _candidates(state: State, power: Power) -> SpaceSet:
    foreign = state.world.land - state.territories((*state.friends(power), *state.enemies(power, at_sea=True)))
    return (foreign | state.spaces_with(side_of(state, "Neutral"))) - war.opened(state)


def _obstacle(state: State, power: Power) -> Iterator[Remark]:
    """Where no invasion at all is open, the commonest reason."""
    found = [_objection(state, power, space) for space in _candidates(state, power)]
    if all(found) and (telling := [each for each in found if each and each.code != "no-target"]):
        yield max(telling, key=telling.count).note


def _suppose_hostilities(state: State, space: Space, sent: list[Unit], _raid: bool | None) -> None:
    """A player may ask for the odds of an attack before declaring it."""
    if not all(defenders_in(state, space, power) for power in {state.power, *(unit.owner for unit in sent)}):
        holders = {state["owner", space]} if space.kind == "land" else {unit.owner for unit in state.units(space)}
        for power, other in product(state.movers, holders - {None, *state.friends(state.power)}):
            set_relation(state, power, other, "war")
        state["opened", space] = state["opened", space] or "declared"
        _spare_other_fleets(state)


def configure(rules: RulesBuilder) -> None:
    for event in ("set-up", "turn-begins", "impulse-begins"):
        rules.on(event).add("standing-targets", _open_standing)
    rules.on("units-travelled").add("neutrality", _note_trespass)
    rules.on("before-battle").add("neutrality", _note_battle)
    rules.on("odds-line-up").add("neutrality", _suppose_hostilities, first=True)
    rules.on("turn-ends").add("stragglers", _intern_stragglers, first=True)
    rules.on("turn-ends").add("skirmishes", _end_skirmishes)


def neutrals(rules: RulesBuilder) -> None:
    summary = "Open a neutral territory, or a neutral fleet, to attack for this turn."
    verb = choice_verb("invade", summary, "space", _candidates, _objection, _invade, preview=_stakes)
    rules.verbs("combat-move").add("invade", replace(verb, notes=_obstacle))
    rules.on("preview").add("neutrals", _first_attack)
    rules.on("invasion-terms").add("neutrals", _neutral_terms)
    rules.on("may-invade").add("at-war", _not_at_war)
    rules.on("impulse-begins").add("neutral-fleets", _spare_other_fleets)
    at_turn_end(rules, "neutrals", _survivors_join)


def poland(state: State, power: Power) -> Iterator[tuple[Power, SpaceSet]]:
    space = place(state, "Poland")
    if state.team(power)[0] is nation(state, "Germany") and state["owner", space] is nation(state, "Neutral"):
        yield nation(state, "Neutral"), only(state, space)


def swiss_passes(state: State, _power: Power) -> Iterator[Ban]:
    space = place(state, "Switzerland")
    if state["opened", space]:
        reason = "only infantry may attack {space}"
        yield Ban(
            only(state, space), "swiss-passes", reason, combat=True, crossing=True, units=lambda stats: not stats.foot
        )


def _rumanian_terms(state: State, power: Power, space: Space) -> Terms | None:
    germany, early = nation(state, "Germany"), state["round"] < number(state, "rumania_fee_before_round")
    concerned = power is nation(state, "USSR") and space is place(state, "Rumania") and state["owner", space] is germany
    if concerned and early and not war.at_war(state, power):
        return Terms(germany, number(state, "rumania_fee"), "rumanian-attack", germany)
    return None


def _rumanian_frontier(state: State, power: Power) -> Iterator[Ban]:
    space = place(state, "Rumania")
    if not state["opened", space] and (terms := _rumanian_terms(state, power, space)):
        reason = f"{space} is closed until {power} pays {terms.payee} {terms.fee} to invade it; write: invade {space}"
        yield Ban(only(state, space), terms.rule, reason, crossing=True)


def rumanian_attack(rules: RulesBuilder) -> None:
    rules.on("invasion-terms").add("rumania", _rumanian_terms)
    rules.on("move-bans").add("rumania", _rumanian_frontier, first=True)
