"""Research programs.

Everyone sees the list `programs`: whose each is, its serial number, and the roll that it needs next (0 once it has
succeeded). Which weapon a serial number stands for is kept apart, in the secret slot `program`.
"""

from collections.abc import Iterator
from functools import partial
from random import Random

from grandfront.plugin import Answer, OneOf, Order, Phase, Power, RulesBuilder, State, Tech, Verb, spoken
from grandfront_wonder_weapons.deck import Deck

_RULE = "wonder-weapons:research"


def start_program(deck: Deck, state: State, power: Power, weapon: Tech) -> int:
    programs = state.rows("programs")
    serial = 1 + max((number for owner, number, _ in programs if owner is power), default=0)
    state.set_rows("programs", [*programs, (power, serial, 1)])
    state["program", power, weapon] = serial
    deck.tell(state, power, "program", "starts", "a research program", weapon)
    return serial


def _roll(state: State, only: int | None = None) -> None:
    """In the order that the programs were started, which tells nothing of their weapons."""
    programs = state.rows("programs")
    for index, (power, serial, need) in enumerate(programs):
        if power is state.power and need and only in (None, serial):
            won = state.roll(1, "research")[0] <= need
            programs[index] = power, serial, 0 if won else need + 1
            text = f"Program {serial} of {power} {'succeeds' if won else 'goes on'}."
            state.emit("research", text, power=power, program=serial, needed=need, success=won)
    state.set_rows("programs", programs)


class Development(Phase):
    def decide(self, state: State) -> None:
        if not state.first("paralysed", state.power):
            _roll(state)


def _deliver(deck: Deck, state: State) -> None:
    programs = state.rows("programs")
    for power, serial, _ in (row for row in programs if not row[2]):
        weapon = next(tech for tech in state.world.techs if state["program", power, tech] == serial)
        state["program", power, weapon] = 0
        deck.give(state, power, weapon)
    state.set_rows("programs", [row for row in programs if row[2]])


def _in_deck(deck: Deck, _state: State, techs: list[Tech], _power: Power) -> list[Tech]:
    return [tech for tech in techs if tech.name in deck.names]


def _sample_programs(deck: Deck, state: State, power: Power, rng: Random) -> None:
    if serials := [serial for owner, serial, _ in state.rows("programs") if owner is power]:
        held, weapons = state.techs(power), rng.sample(deck.weapons(state), len(deck.names))
        weapons.sort(key=lambda weapon: weapon in held or bool(weapon.barred_for(power)))
        for serial, weapon in zip(serials, weapons, strict=False):
            state["program", power, weapon] = serial


def run_programs(rules: RulesBuilder) -> None:
    """Programs run whether they were bought or dealt at the start."""
    deck = Deck.of(rules)
    rules.declare_list("programs", ["power", "number", "number"])
    rules.declare_slot("program", per=["power", "tech"], secret=deck.secret)
    rules.phases.add("development", Development(), first=True)
    rules.on("turn-ends").add("new-weapons", partial(_deliver, deck))
    if deck.secret:
        rules.on("possible-secrets").add("deck", partial(_in_deck, deck))
        rules.on("sample-secrets").add("programs", partial(_sample_programs, deck))


def _objection(deck: Deck, state: State, power: Power, weapon: Tech) -> tuple[str, str, str] | None:
    price = state.world.numbers["program_cost"]
    if weapon.name not in deck.names:
        return "not-open", _RULE, f"{weapon} is not among the weapons of this game"
    if barred := weapon.barred_for(power):
        return "not-open", weapon.rule, barred
    if weapon in state.techs(power):
        return "not-open", _RULE, f"{power} already has {weapon}"
    if state["program", power, weapon]:
        return "not-open", _RULE, f"{power} already has a program for {weapon}, and may have only one"
    if state.cash(power) < price:
        return "cannot-afford", _RULE, f"a program costs {price}, and {power} has {state.cash(power)}"
    return None


def _buy(deck: Deck, state: State, power: Power, order: Order) -> None:
    if objection := _objection(deck, state, power, order["weapon"]):
        raise state.refusal(*objection)
    state.pay(power, state.world.numbers["program_cost"], "for research")
    _roll(state, start_program(deck, state, power, order["weapon"]))


def _answers(deck: Deck, state: State, power: Power) -> Iterator[Answer]:
    yield Answer({"weapon": OneOf([each for each in deck.weapons(state) if not _objection(deck, state, power, each)])})


def _terms(_state: State, _power: Power, order: Order) -> Iterator[str]:
    yield f"On a success, {spoken(order['weapon'])} comes at the end of the turn."
    yield "A program that goes on rolls again each turn, for free: it needs 2 or less, then 3 or less, and so on."


def research(rules: RulesBuilder) -> None:
    deck, summary = Deck.of(rules), "Start a program for a weapon, and roll for it."
    verb = Verb(
        "research",
        summary,
        partial(_buy, deck),
        fields={"weapon": "tech"},
        answers=partial(_answers, deck),
        preview=_terms,
    )
    rules.verbs("purchase").add("research", verb)
