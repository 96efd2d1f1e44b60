"""Research: dice for one named technology, before the purchase."""

from collections.abc import Iterator

from grandfront.plugin import Answer, Number, OneOf, Order, Power, RulesBuilder, State, Verb
from grandfront.rules.world import Tech
from grandfront.standard.economy.factories import bought

MOST_DICE = 1000


def _open_techs(state: State, power: Power) -> list[Tech]:
    held = state.techs(power)
    return [tech for tech in state.world.techs if tech.roll and tech not in held and not tech.barred_for(power)]


def _too_late(state: State) -> bool:
    return bool(state["researched"] or bought(state))


def _most_dice(state: State, power: Power) -> int:
    price = state.world.numbers["research_die"]
    return min(MOST_DICE, state.cash(power) // price) if price else MOST_DICE


def _research(state: State, power: Power, order: Order) -> None:
    dice, tech, price = order["dice"], order["for"], state.world.numbers["research_die"]
    if _too_late(state):
        raise state.refusal("too-late", "research", "research happens once a turn, before any unit is bought")
    if tech not in _open_techs(state, power):
        raise state.refusal("not-open", "research", f"{power} cannot research {tech}" + " again" * bool(tech.roll))
    if not 1 <= dice <= _most_dice(state, power):
        reason = f"at {price} each, {power} can buy from 1 to {_most_dice(state, power)} dice, not {dice}"
        raise state.refusal("cannot-afford", "research", reason)
    state["researched"] = 1
    state.pay(power, dice * price, "for research")
    if won := state.first("research-roll", tech, dice):
        state.grant_tech(power, tech)
    text = f"{power} {'develops' if won else 'fails to develop'} {tech}."
    state.emit("research", text, power=power, tech=tech, success=won)


def _answers(state: State, power: Power) -> Iterator[Answer]:
    if not _too_late(state):
        yield Answer({"dice": Number(1, _most_dice(state, power)), "for": OneOf(_open_techs(state, power))})


def research(rules: RulesBuilder) -> None:
    rules.declare_slot("researched", lasts="turn")
    rules.declare_event("research-roll")
    rules.on("research-roll").add("dice", lambda state, tech, dice: tech.roll in state.roll(dice, "research"))
    verb = Verb(
        "research", "Buy dice for a technology.", _research, fields={"dice": "number", "for": "tech"}, answers=_answers
    )
    rules.verbs("purchase").add("research", verb)


def _one_roll(state: State, _tech: Tech, dice: int) -> bool:
    return dice >= state.world.die or state.roll(1, "research")[0] <= dice


def low_luck(rules: RulesBuilder) -> None:
    rules.on("research-roll").add("low-luck", _one_roll, before="dice")
