"""The research phase, and the buying of techs in it."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from grandfront.basegame import Terrain, report_move
from grandfront.plugin import (
    DONE,
    Answer,
    Number,
    OneOf,
    Order,
    Phase,
    Power,
    Question,
    RulesBuilder,
    State,
    Tech,
    Verb,
)
from grandfront_flames.common import facilities_of, listing, pay, shortfall
from grandfront_flames.opening import split_prices

RULE = "research"


class Obstacle(NamedTuple):
    code: str
    rule: str
    reason: str


class _Research(Phase):
    def decide(self, state: State) -> Question | None:
        power = state.power
        if state["closed"] or not state.added_verbs("research"):
            return None
        funds = ", ".join(f"{state.cash(power, resource)} {resource}" for resource in state.world.resources)
        return Question(power, "research", f"Research and industrialize, with {funds}.", [DONE], "done")


def _grant_starting_techs(state: State) -> None:
    """A position that lists a nation's techs adds to these."""
    for tech in state.world.techs:
        for power in state.world.field(tech, "held_by") or ():
            if tech not in state.techs_in_force(power):
                state.grant_tech(power, tech)


def configure(rules: RulesBuilder) -> None:
    rules.declare_list("researched", ["power", "tech"], lasts="turn")
    rules.phases.add("research", _Research(), first=True)
    rules.on("set-up").add("starting-techs", _grant_starting_techs, first=True)


def _rule(state: State, tech: Tech, key: str) -> str:
    return state.world.set_by("techs", tech.name, key) or RULE


def track_of(state: State, tech: Tech) -> list[Tech]:
    """Its levels, from the lowest."""
    track = state.world.field(tech, "track")
    return [each for each in state.world.techs if state.world.field(each, "track") == track] if track else []


def over_cap(state: State, power: Power, tech: Tech, *, unlisted: bool) -> Obstacle | None:
    """`unlisted` says whether a track for which the nation has no cap is open to it."""
    caps, levels = state.world.field(power, "caps"), track_of(state, tech)
    if caps is None or not levels:
        return None
    cap, rule = next((cap for cap in caps if cap in levels), None), state.world.set_by("powers", power.name, "caps")
    if cap is None:
        reason = f"{power} may not research {tech}; its caps are {listing(caps) if caps else 'all nil'}"
        return None if unlisted else Obstacle("not-available", rule or RULE, reason)
    reason = f"{tech} is above the cap of {power}, which is {cap}"
    return Obstacle("over-cap", rule or RULE, reason) if levels.index(tech) > levels.index(cap) else None


def unready(state: State, power: Power, tech: Tech) -> Obstacle | None:
    """What keeps a nation from a tech, however it comes by it."""
    held, levels = state.techs_in_force(power), track_of(state, tech)
    recent = [each for who, each in state.rows("researched") if who is power]
    if tech in held or tech in recent:
        onward = "".join([f"; the next level is {each}" for each in levels if each not in held][:1])
        return Obstacle("already-held", RULE, f"{power} already has {tech}{onward}")
    if any(tech.name in each.replaces for each in (*held, *recent)):
        return Obstacle("already-held", RULE, f"{power} has a tech that replaces {tech}")
    below = levels[: levels.index(tech)][-1:] if levels else []
    if missing := [each for each in (*below, *(state.world.field(tech, "needs") or ())) if each not in held]:
        return Obstacle("needs-tech", _rule(state, tech, "needs"), f"{tech} needs {listing(missing)} first")
    if any(each in levels for each in recent):
        return Obstacle("over-limit", RULE, f"{tech} must wait: a track rises by one level in a turn")
    return None


def price_of(state: State, power: Power, tech: Tech) -> dict[Any, int]:
    price, money = dict(state.world.field(tech, "price")), state.world.resources[0]
    rates = state.world.field(tech, "per_unit")
    owned = [unit for unit in state.units(owner=power) if unit.type.domain != "fixed"] if rates else []
    owned += facilities_of(state, power) if rates else []
    if surcharge := sum(rates.get(unit.type, rates.get(unit.type.like, 0)) for unit in owned):
        price[money] = price.get(money, 0) + surcharge
    return price


def earliest_round(state: State, power: Power, tech: Tech) -> tuple[int, str]:
    """And the rule that says so."""
    first = state.world.field(tech, "earliest_for").get(power, state.world.field(tech, "earliest") or 1)
    return state.refine("earliest-round", (first, _rule(state, tech, "earliest")), tech, power)


def _too_early(state: State, power: Power, tech: Tech) -> Obstacle | None:
    first, rule = earliest_round(state, power, tech)
    reason = f"{power} may not research {tech} before round {first}"
    return Obstacle("too-early", rule, reason) if state["round"] < first else None


def _lacks_unit(state: State, power: Power, tech: Tech) -> Obstacle | None:
    kind = state.world.field(tech, "needs_unit")
    if kind is None or power not in (state.world.field(tech, "needs_unit_for") or [power]):
        return None
    held = any(unit.type is kind for unit in facilities_of(state, power))
    return None if held else Obstacle("needs-unit", _rule(state, tech, "needs_unit"), f"{tech} needs the {kind}")


def obstacle(state: State, power: Power, tech: Tech) -> Obstacle | None:
    """Why a nation may not research a tech now, whatever it can pay."""
    if reason := tech.barred_for(power):
        return Obstacle("not-available", tech.rule if ":" in tech.rule else RULE, reason)
    if not state.world.field(tech, "price") and tech not in state.techs_in_force(power):
        return Obstacle("not-available", RULE, f"{tech} has no price, so it cannot be researched")
    return (
        over_cap(state, power, tech, unlisted=False)
        or _too_early(state, power, tech)
        or unready(state, power, tech)
        or _lacks_unit(state, power, tech)
    )


def next_levels(state: State, power: Power) -> list[Tech]:
    """The techs that are worth asking about: the lowest of each track that is not held, and all that have no track."""
    held, field = state.techs_in_force(power), state.world.field
    return list({field(t, "track") or t: t for t in reversed(state.world.techs) if t not in held}.values())[::-1]


def open_techs(state: State, power: Power) -> list[Tech]:
    affordable = (t for t in next_levels(state, power) if not shortfall(state, power, price_of(state, power, t), t))
    return [tech for tech in affordable if not obstacle(state, power, tech)]


def adopt(state: State, power: Power, tech: Tech) -> None:
    state.grant_tech(power, tech)
    for lower in track_of(state, tech):
        if lower is not tech and state["tech", power, lower]:  # the new level includes it
            state.revoke_tech(power, lower)
    state.notify("tech-adopted", power, tech)


def note(state: State, power: Power, tech: Tech, text: str) -> None:
    state.set_rows("researched", [*state.rows("researched"), (power, tech)])
    state.emit("research", text, power=power, tech=tech)


def _research(at_once: bool, state: State, power: Power, order: Order) -> None:
    tech = order["tech"]
    if found := obstacle(state, power, tech):
        raise state.refusal(*found)
    pay(state, power, price_of(state, power, tech), tech, _rule(state, tech, "summary"))
    note(state, power, tech, f"{power} researches {tech}.")
    if at_once:
        adopt(state, power, tech)
    elif prices := state.world.tech.get(f"{tech}_prices"):
        state.grant_tech(power, prices)


def _answers(state: State, power: Power) -> Iterator[Answer]:
    yield Answer({"tech": OneOf(partial(open_techs, state, power))})


def _add_verb(rules: RulesBuilder, at_once: bool) -> None:
    verb = Verb("research", "Buy a tech.", partial(_research, at_once), fields={"tech": "tech"}, answers=_answers)
    rules.verbs("research").add("research", verb)


def _come_ashore(state: State, power: Power) -> None:
    """Aircraft that can no longer use a carrier go to the nearest airfield, however far it is."""
    terrain = Terrain(state, power)
    for unit in state.units_of(power, domain="air"):
        if unit.space.kind == "sea" and not unit.stats.carrier_based:
            zone, distances = unit.space, terrain.flights(unit.space)
            if field := min(terrain.airfields & distances.reached, key=distances.__getitem__, default=None):
                unit.space = field
                report_move(state, power, [unit], [zone, field], f"{power} flies 1 {unit.type} from {zone} to {field}.")


def _take_effect(state: State) -> None:
    for power, tech in state.rows("researched"):
        adopt(state, power, tech)
        _come_ashore(state, power)


def _fund(state: State, power: Power, order: Order) -> None:
    money, points, count = state.world.resources[0], state.world.resource("RP"), order["points"]
    if not count:
        raise state.refusal("nothing-to-do", RULE, f"name 1 or more {points}")
    pay(state, power, {money: count * state.world.numbers["rp_price"]}, f"{count} {points}", RULE)
    state.earn(power, count, "by paying for them", points)


def _fund_answers(state: State, power: Power) -> Iterator[Answer]:
    yield Answer({"points": Number(1, state.cash(power) // max(1, state.world.numbers["rp_price"]))})


def original(rules: RulesBuilder) -> None:
    _add_verb(rules, at_once=False)
    fund = Verb("fund", "Buy RPs with PUs.", _fund, fields={"points": "number"}, answers=_fund_answers)
    rules.verbs("research").add("fund", fund)
    rules.derivations.add("prices", split_prices)
    rules.on("turn-ends").add("research", _take_effect, after="carried-aircraft")


def advanced(rules: RulesBuilder) -> None:
    _add_verb(rules, at_once=True)
