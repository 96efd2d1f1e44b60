"""A power may mine a zone off its coast, in secret. Each enemy ship that enters sinks on a 1."""

from collections.abc import Iterator

from grandfront.basegame import Hint
from grandfront.plugin import (
    Advice,
    Answer,
    Note,
    OneOf,
    Order,
    Outcome,
    Plugin,
    Power,
    Proposal,
    Rule,
    RulesBuilder,
    Space,
    State,
    Unit,
    Verb,
    View,
    hookimpl,
)

GRANDFRONT_API = 1
PRICE = 2


def open_zones(state: State, power: Power) -> list[Space]:
    coast = state.world.set_of(near for space in state.territories(power) for near in space.neighbours)
    return [zone for zone in coast & state.world.sea if not state["mines", power, zone]]


def lay(state: State, power: Power, order: Order) -> None:
    if (zone := order["in"]) not in open_zones(state, power):
        raise state.refusal("bad-place", "mines", f"{zone} is not an unmined zone off the coast of {power}")
    if state.cash(power) < PRICE:
        raise state.refusal("cannot-afford", "mines", f"a minefield costs {PRICE}")
    state.pay(power, PRICE, "for mines")
    state["mines", power, zone] = 1
    state.emit("mines", f"{power} mines {zone}.", secret_of=power, power=power, space=zone)


def answers(state: State, power: Power) -> Iterator[Answer]:
    if state.cash(power) >= PRICE:
        yield Answer({"in": OneOf(open_zones(state, power))})


def strike(state: State, units: list[Unit], zone: Space) -> None:
    ships = [unit for unit in units if unit.type.domain == "sea"]
    if ships and any(state["mines", enemy, zone] for enemy in state.enemies(ships[0].owner, at_sea=True)):
        state["mines_found", ships[0].owner.side, zone] = 1  # the dice are public, so now everyone knows
        rolls = state.roll(len(ships), "mines", zone)
        state.remove_units([ship for ship, roll in zip(ships, rolls, strict=True) if roll == 1], "sunk by a mine")


def dangers(state: State, power: Power) -> Iterator[Hint]:
    found = (zone for zone in state.world.sea if state["mines_found", power.side, zone])
    return (Hint(zone, danger=1 / state.world.die) for zone in found)


def notes(state: State) -> Iterator[Note]:
    """The state is that of a view, so an enemy's mines are not in it."""
    for zone in state.world.sea:
        layers = [power.name for power in state.world.powers if state["mines", power, zone]]
        if layers or any(state["mines_found", side, zone] for side in state.world.sides):
            text = f"Mined by {' and '.join(layers) or 'somebody'}. An enemy ship that enters sinks on a 1."
            yield Note(text, space=zone, badge="M")


def warnings(state: State, proposal: Proposal) -> Iterator[Outcome]:
    """A preview is played without the enemy's secrets, so it meets no mine by itself."""
    routes = [event.data["route"][1:] for event in proposal.after.events if event.kind == "move"]
    is_voyage = any(kind.domain != "air" for kind in proposal.order.get("units") or ())
    for hint in dangers(state, proposal.power) if is_voyage else ():
        if any(hint.space.name in route for route in routes):
            yield Outcome(f"Each ship that enters {hint.space} strikes a mine.", hint.danger, faces=(1,), grave=True)


def configure(rules: RulesBuilder) -> None:
    rules.declare_slot("mines", per=["power", "space"], secret=True)
    rules.declare_slot("mines_found", per=["side", "space"])
    verb = Verb(
        "mine", f"Mine a zone off your coast in secret, for {PRICE}.", lay, fields={"in": "space"}, answers=answers
    )
    rules.verbs("purchase").add("mine", verb)
    rules.on("entering").add("mines", strike)
    rules.on("describe-state").add("mines", notes)
    rules.on("preview").add("mines", warnings)
    rules.on("bot-hints").add("mines", dangers)


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin("Secret minefields.", games=["1942", "revised"], events={"mines": {"power": "name", "space": "name"}})


@hookimpl
def declare_rules() -> Iterator[Rule]:
    yield Rule("mines", "A power may mine a coastal zone in secret. An enemy ship that enters sinks on a 1.", configure)


@hookimpl
def advise_bot(view: View) -> Iterator[Advice]:
    """Mine a zone if the ships that could sail into it would lose more than it costs."""
    state = view.state
    if view.decision and view.decision.kind == "purchase" and state.cash(state.power) >= PRICE:
        ships = state.units_of(state.enemies(state.power, at_sea=True), domain="sea")
        for zone in open_zones(state, state.power):
            nearby = sum(ship.stats.cost for ship in ships if ship.space in zone.neighbours)
            yield Advice(
                {"do": "mine", "in": zone.name}, nearby / state.world.die - 3 * PRICE, rule="mines", first=True
            )
