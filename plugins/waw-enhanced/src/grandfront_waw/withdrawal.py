"""Units that must get out of a space: submarines that break off, and armies that give land up."""

from collections.abc import Iterator

from grandfront.basegame import Terrain, report_move
from grandfront.plugin import (
    Answer,
    Army,
    OneOf,
    Order,
    Power,
    Question,
    RulesBuilder,
    Space,
    State,
    Unit,
    Verb,
    army_of,
    army_text,
    hand_over,
    select,
)


def free_zones(state: State, ship: Unit) -> list[Space]:
    """The sea zones one step away that hold no enemy which would hinder a ship."""
    terrain, world = Terrain(state, ship.owner), state.world
    enemies = state.spaces_with(state.enemies(ship.owner, at_sea=True), having="detects" if ship.stats.lurks else None)
    reached = world.distances(ship.space, world.sea - enemies, 1, terrain.closed_borders).reached
    return [zone for zone in reached if zone is not ship.space]


def _refuges(state: State, unit: Unit) -> list[Space]:
    if unit.type.domain == "sea":
        return free_zones(state, unit)
    steps = state.world.distances(unit.space, state.world.passable)
    homes = (state.territories(unit.owner) & steps.reached) - state.spaces_with(
        state.enemies(unit.owner), domain="land"
    )
    nearest = min((steps[home] for home in homes), default=0)
    return sorted((home for home in homes if steps[home] == nearest), key=lambda home: -home.value)


def _next_party(state: State) -> list[Unit]:
    units = state.units(flag="withdrawing")
    likeness = [(unit.space, unit.owner, unit.type.domain == "sea") for unit in units]
    return [unit for unit, like in zip(units, likeness, strict=True) if like == likeness[0]]


def send(state: State, units: list[Unit], goal: Space) -> None:
    start, owner = units[0].space, units[0].owner
    for unit in units:
        state.relocate(unit, goal)
        unit.unmark("withdrawing", "submerged")
        unit.mark("committed")
    report_move(
        state, owner, units, [start, goal], f"{owner} withdraws {army_text(army_of(units))} from {start} to {goal}."
    )


def _withdraw(state: State, _power: Power, order: Order) -> None:
    party = _next_party(state)
    units, refuges = select(party, order["units"] or army_of(party)), _refuges(state, party[0])
    if units is None:
        raise state.refusal("not-enough-units", "withdrawal", f"only {army_text(army_of(party))} must withdraw")
    if order["to"] not in refuges:
        raise state.refusal("bad-retreat", "withdrawal", f"they may go to {' or '.join(map(str, refuges))}")
    send(state, units, order["to"])


def _answers(state: State, _power: Power) -> Iterator[Answer]:
    party = _next_party(state)
    yield Answer({"units": Army(army_of(party)), "to": OneOf(_refuges(state, party[0]))})


WITHDRAW = Verb(
    "withdraw",
    "Send these units there; all, if none is named.",
    _withdraw,
    fields={"units": "army?", "to": "space"},
    answers=_answers,
)


def _settle(state: State) -> Question | None:
    while party := _next_party(state):
        refuges, first = _refuges(state, party[0]), party[0]
        if len(refuges) > 1:
            prompt = f"Withdraw {army_text(army_of(party))} from {first.space}."
            return Question(
                first.owner, "withdrawal", prompt, [WITHDRAW], {"do": "withdraw", "to": refuges[0].name}, first.space
            )
        if refuges:
            send(state, party, refuges[0])
        elif first.space.kind == "sea":
            for unit in party:
                unit.unmark("withdrawing")
        else:
            state.remove_units(party, "nowhere to withdraw to")
    return None


def vacate(state: State, space: Space, heir: Power | None, leaving: list[Unit], why: str) -> None:
    """Hand a territory over, but for the units that are `leaving` it."""
    for unit in leaving:
        unit.mark("withdrawing")
    hand_over(state, [space], heir, why, keeping=leaving)


def configure(rules: RulesBuilder) -> None:
    rules.on("pending").add("withdrawals", _settle)
