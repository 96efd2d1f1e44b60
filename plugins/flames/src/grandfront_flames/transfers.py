"""Techs that let a nation receive one tech a turn from another. Variants define them."""

from collections.abc import Iterator
from functools import partial

from grandfront.plugin import Answer, OneOf, Order, Power, RulesBuilder, State, Tech, Verb
from grandfront_flames.common import listing
from grandfront_flames.research import RULE, Obstacle, adopt, next_levels, note, over_cap, unready


def _treaties(state: State, power: Power) -> list[Tech]:
    held = state.techs_in_force(power)
    return [tech for tech in state.world.techs if tech in held and state.world.field(tech, "transfers")]


def _obstacle(state: State, power: Power, tech: Tech) -> Obstacle | None:
    field, treaties = state.world.field, _treaties(state, power)
    if not treaties:
        return Obstacle("needs-tech", RULE, f"{power} has researched no tech transfer")
    treaty = next((each for each in treaties if field(tech, "track") in field(each, "transfers")), treaties[0])
    rule, donor = state.world.set_by("techs", treaty.name, "transfers") or RULE, field(treaty, "transfers_from")
    if field(tech, "track") not in field(treaty, "transfers"):
        return Obstacle("not-available", rule, f"{tech} is not transferred, only {listing(field(treaty, 'transfers'))}")
    if state["received", power]:
        return Obstacle("over-limit", rule, f"{power} receives one tech in a turn")
    if donor is None or tech not in state.techs_in_force(donor):
        return Obstacle("needs-tech", rule, f"{donor} has not researched {tech}")
    return over_cap(state, power, tech, unlisted=True) or unready(state, power, tech)


def _receive(state: State, power: Power, order: Order) -> None:
    if found := _obstacle(state, power, order["tech"]):
        raise state.refusal(*found)
    state["received", power] = 1
    note(state, power, order["tech"], f"{power} receives {order['tech']}.")
    adopt(state, power, order["tech"])


def on_offer(state: State, power: Power) -> list[Tech]:
    techs = next_levels(state, power) if _treaties(state, power) else []
    return [tech for tech in techs if not _obstacle(state, power, tech)]


def _answers(state: State, power: Power) -> Iterator[Answer]:
    yield Answer({"tech": OneOf(partial(on_offer, state, power))})


def configure(rules: RulesBuilder) -> None:
    rules.declare_slot("received", per=["power"], lasts="turn")
    verb = Verb("receive", "Take this turn's tech transfer.", _receive, fields={"tech": "tech"}, answers=_answers)
    rules.verbs("research").add("receive", verb)
