"""Diplomatic influence, and the neutrals that lean to Germany."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from grandfront.basegame import Ban
from grandfront.plugin import Order, Power, Question, RulesBuilder, Space, SpaceSet, State, Verb, hand_over
from grandfront_waw.common import Objection, appraisal, choice_verb, in_play, nation, number, only, place, roll
from grandfront_waw.economy import income
from grandfront_waw.war import are_at_war

RULE = "influence"


class Courtship(NamedTuple):
    """A roll of `up_to` or less calls `win`. `unmet` says what is lacking, if anything is."""

    space: Space
    up_to: int
    win: Callable[[State], None]
    fee: int = 0
    unmet: str = ""
    rule: str = RULE


def make_ally(state: State, space: Space, winner: Power) -> None:
    hand_over(state, [space], winner, "as a minor ally")
    state["minor_ally_of", space] = winner
    state["newly_allied", space] = winner


def wins_for(space: Space, winner: Power) -> Callable[[State], None]:
    return lambda state: make_ally(state, space, winner)


def why_not_neutral(state: State, space: Space) -> str:
    if state["owner", space] is not nation(state, "Neutral"):
        return f"{space} is no longer neutral"
    return f"{space} has been attacked" if state["attacked_in_round", space] else ""


def too_poor(state: State, whose: str, amount: int, name: str) -> str:
    return f"{whose} must be {number(state, name)} or more, and is {amount}" if amount < number(state, name) else ""


def german_courtship(state: State, name: str, winner: Power, unmet: str, rule: str = RULE) -> Courtship:
    space = place(state, name)
    unmet = why_not_neutral(state, space) or unmet
    return Courtship(space, number(state, "axis_influence_up_to"), wins_for(space, winner), 0, unmet, rule)


def _german(state: State, power: Power) -> Iterator[Courtship]:
    if power is nation(state, "Germany"):
        for name in ("Spain", "Turkey"):
            unmet = too_poor(state, "Germany's income", income(state, power), f"{name.lower()}_income")
            yield german_courtship(state, name, power, unmet)
        holds_egypt = state["owner", place(state, "Egypt")] is power
        yield german_courtship(state, "Iraq", power, "" if holds_egypt else "Germany must hold Egypt")


def _american_fee(state: State, space: Space) -> int:
    return number(state, "american_fee_per_value") * state["value", space]


def _american_success(space: Space) -> Callable[[State], None]:
    def win(state: State) -> None:
        germany = in_play(state, "Germany")
        contested = germany and space in state.world.regions["open_to_german_pressure"]
        if germany and contested and state.cash(germany) >= _american_fee(state, space):
            state["contested_neutral"] = space
        else:
            make_ally(state, space, nation(state, "US"))

    return win


def _western(state: State, power: Power) -> Iterator[Courtship]:
    if power is nation(state, "Britain"):
        space = place(state, "Saudi Arabia")
        up_to, fee = number(state, "saudi_influence_up_to"), number(state, "saudi_fee")
        yield Courtship(space, up_to, wins_for(space, power), fee, why_not_neutral(state, space))
    for space in state.world.regions["american_neutrals"] if power is nation(state, "US") else ():
        unmet = why_not_neutral(state, space) or "the US has had its one try there" * state["ever_courted", space]
        yield Courtship(space, state["value", space], _american_success(space), _american_fee(state, space), unmet)


def courtships(state: State, power: Power) -> dict[Space, Courtship]:
    return {each.space: each for each in state.gather("courtships", power)}


def _objection(state: State, power: Power, space: Space) -> Objection | None:
    courtship = courtships(state, power).get(space)
    if courtship is None:
        return Objection("no-target", RULE, f"{power} has no influence in {space}")
    if courtship.unmet:
        return Objection("not-allowed", courtship.rule, f"{power} cannot influence {space}: {courtship.unmet}")
    if state["courted", space]:
        return Objection("too-late", courtship.rule, f"{power} has already rolled for {space} this turn")
    if courtship.fee > state.cash(power):
        reason = f"a roll for {space} costs {courtship.fee}, and {power} has {state.cash(power)}"
        return Objection("cannot-afford", courtship.rule, reason)
    return state.first("may-court", power, space)


def _court(state: State, power: Power, space: Space) -> None:
    courtship = courtships(state, power)[space]
    state["courted", space] = state["ever_courted", space] = 1
    state.pay(power, courtship.fee, f"for influence in {space}")
    state.notify("courted", power, space)
    won = roll(state, "influence", space) <= courtship.up_to
    state.emit(
        "influence", f"{power} {'sways' if won else 'fails to sway'} {space}.", power=power, space=space, success=won
    )
    if won:
        courtship.win(state)


def _stakes(state: State, power: Power, space: Space) -> Iterator[str]:
    yield appraisal(state, space)
    if power is nation(state, "US"):
        yield "The US has one try there."
        if space in state.world.regions["open_to_german_pressure"] and in_play(state, "Germany"):
            yield f"After a success, Germany may pay {_american_fee(state, space)} to try to block it."


def _allow(state: State, _power: Power, _order: Order) -> None:
    space, state["contested_neutral"] = state["contested_neutral"], None
    make_ally(state, space, nation(state, "US"))


def _block(state: State, power: Power, order: Order) -> None:
    space = state["contested_neutral"]
    state.pay(power, _american_fee(state, space), f"to block the US in {space}")
    die = roll(state, "blocking influence", space)
    if die > state["value", space]:
        _allow(state, power, order)
        return
    state["contested_neutral"] = None
    state.emit("influence", f"{power} blocks the US in {space}.", power=power, space=space, success=True)
    if die <= number(state, "german_pressure_wins_up_to"):
        make_ally(state, space, state.refine("contest", power, space))


def _ask_to_block(state: State) -> Question | None:
    if (space := state["contested_neutral"]) is None:
        return None
    verbs = [Verb("block", "Pay the same fee, and roll.", _block), Verb("allow", "Let the US have it.", _allow)]
    prompt = f"The US is winning {space}. Pay {_american_fee(state, space)} to try to block it?"
    return Question(nation(state, "Germany"), "block", prompt, verbs, "allow", space)


def _new_allies(state: State) -> SpaceSet:
    return state.spaces_where("newly_allied", state.movers)


def _not_yet_usable(state: State, power: Power) -> Iterator[Ban]:
    if power in state.movers and (won := _new_allies(state)):
        yield Ban(won, RULE, "{space} joined this turn, and may be used from the next", crossing=True)


def _hold_garrisons(state: State) -> None:
    for unit in (unit for space in _new_allies(state) for unit in state.units(space)):
        unit.mark("committed")


def influence(rules: RulesBuilder) -> None:
    rules.declare_slot("courted", per=["space"], lasts="turn")
    rules.declare_slot("ever_courted", per=["space"])
    rules.declare_slot("contested_neutral", holds="space", lasts="phase")
    verb = choice_verb(
        "influence",
        "Roll to win over a neutral.",
        "space",
        courtships,
        _objection,
        _court,
        preview=_stakes,
        explains=True,
    )
    rules.announce("influence", lambda _state, event: "Diplomacy" if event.data["success"] else None)
    rules.verbs("politics").add("influence", verb)
    rules.on("courtships").add("german", _german)
    rules.on("courtships").add("western", _western)
    rules.on("pending").add("block", _ask_to_block)
    rules.on("move-bans").add("new-allies", _not_yet_usable)
    rules.on("impulse-begins").add("new-allies", _hold_garrisons)


def paying(name: str) -> Callable[[State, SpaceSet, Power], SpaceSet]:
    """A neutral that pays Germany until anyone attacks it."""

    def revenue(state: State, spaces: SpaceSet, power: Power) -> SpaceSet:
        space = place(state, name)
        return (
            spaces | only(state, space)
            if power is nation(state, "Germany") and not why_not_neutral(state, space)
            else spaces
        )

    return revenue


def _finland_joins(state: State, declarer: Power, target: Power) -> None:
    space, germany = place(state, "Finland"), nation(state, "Germany")
    if {declarer, target} == {germany, nation(state, "USSR")} and are_at_war(state, "Germany", "USSR"):
        neutral = state["owner", space] is nation(state, "Neutral")
        if neutral and not state["out_of_play", germany] and state.refine("finland-joins", True):
            make_ally(state, space, germany)


def finland(rules: RulesBuilder) -> None:
    rules.on("revenue").add("finland", paying("Finland"))
    rules.on("war-declared").add("finland", _finland_joins)
