"""The ways to start."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from random import Random

from grandfront.plugin import (
    Answer,
    Army,
    OneOf,
    Order,
    Phase,
    Power,
    Question,
    RulesBuilder,
    Space,
    State,
    Tech,
    UnitType,
    Verb,
    tech_text,
)
from grandfront_wonder_weapons.deck import Deck
from grandfront_wonder_weapons.research import start_program

_RULE = "wonder-weapons:opening-choice"
_HISTORICAL_WEAPONS = {"Germany": "blitzkrieg", "UK": "intelligence"}
_HISTORICAL_PROGRAMS = {"USSR": "heavy-tanks", "Japan": "fanaticism", "USA": "war-mobilization"}
HISTORICAL = (*_HISTORICAL_WEAPONS.values(), *_HISTORICAL_PROGRAMS.values())
# Eight dice make a number below 6**8, which sixteen cards divide evenly.
_SHUFFLING_DICE = 8
_NEEDS = {
    "land": "a territory of your own",
    "air": "a territory of your own, or a berth in a zone beside one",
    "sea": "a zone beside your own land, with no enemy in it",
    "fixed": "a territory of your own, worth 1 or more, that has none",
}


def _funds(state: State, power: Power) -> int:
    return state.world.numbers["opening_worth"] - state["opening_spent", power]


def _room(state: State, power: Power, kind: UnitType) -> dict[Space, int]:
    """Where a type may start, and how many the funds and the space allow."""
    held, stats = state.territories(power), state.stats(power, kind)
    most = _funds(state, power) // stats.cost
    if kind.domain == "fixed":
        free = held - state.spaces_with(state.world.powers, domain="fixed")
        return {space: min(most, 1) for space in free if state["value", space]}
    coastal = state.world.set_of(near for space in held for near in space.neighbours if near.kind == "sea")
    zones = coastal - state.spaces_with(state.enemies(power))
    if kind.domain == "sea":
        return dict.fromkeys(zones, most)
    room = dict.fromkeys(held, most)
    for zone in zones if stats.carrier_based else ():
        room[zone] = min(most, sum(unit.stats.berths - (unit.type.domain == "air") for unit in state.units(zone)))
    return room


def _place(state: State, power: Power, order: Order) -> None:
    army: Mapping[UnitType, int] = order["units"]
    # Carriers go in before the aircraft that they take.
    for kind, count in sorted(army.items(), key=lambda entry: entry[0].domain == "air"):
        cost, funds = state.stats(power, kind).cost * count, _funds(state, power)
        if not cost:
            raise state.refusal("not-for-sale", _RULE, f"{kind} has no price, so it cannot be bought")
        if cost > funds:
            raise state.refusal("cannot-afford", _RULE, f"{count} {kind} costs {cost}, and {funds} is left")
        if count > _room(state, power, kind).get(order["in"], 0):
            reason = f"{count} {kind} cannot start in {order['in']}: it needs {_NEEDS[kind.domain]}"
            raise state.refusal("bad-place", _RULE, reason)
        state["opening_spent", power] += cost
        state.add_units({kind: count}, power, order["in"])


def _placements(state: State, power: Power) -> Iterator[Answer]:
    money = state.world.resources[0]
    for kind in state.world.unit_types:
        cost = state.stats(power, kind).cost
        room = _room(state, power, kind) if cost else {}
        for most in sorted(set(room.values()) - {0}):
            army = Army({kind: most}, prices={kind: {money: cost}}, budget={money: _funds(state, power)})
            yield Answer({"units": army, "in": OneOf([space for space in room if room[space] == most])})


def _finish(state: State, power: Power, _order: Order) -> None:
    state["opened", power] = 1


def _reject(state: State, power: Power, order: Order) -> None:
    state["card", power] = None
    state.earn(power, state.world.numbers["opening_worth"], "in place of a weapon")
    _finish(state, power, order)


_PLACE = Verb(
    "place", "Spend on units, placed at once.", _place, fields={"units": "army", "in": "space"}, answers=_placements
)
_DONE = Verb("done", "Spend no more. What is left is lost.", _finish)


@dataclass(frozen=True)
class Choice(Phase):
    deck: Deck

    def _draw(self, state: State, power: Power, order: Order) -> None:
        dealt = [*(state["card", other] for other in state.world.powers), *state.techs(power)]
        cards = self.deck.weapons(state)
        left = [card for card in cards if card not in dealt]
        if not left:
            _reject(state, power, order)
            return
        dice = state.roll(_SHUFFLING_DICE, "the deck", secret=True)
        rest, top = divmod(sum((die - 1) * state.world.die**place for place, die in enumerate(dice)), len(cards))
        # The draw depends on the cards that others hold only if it falls on one of them.
        card = state["card", power] = cards[top] if cards[top] in left else left[rest % len(left)]
        state["drawn", power] = 1
        self.deck.tell(state, power, "draw", "draws", "a card", card)

    def _keep(self, state: State, power: Power, order: Order) -> None:
        card: Tech = state["card", power]
        if barred := card.barred_for(power):
            raise state.refusal("not-open", card.rule, barred)
        self.deck.give(state, power, card)
        _finish(state, power, order)

    def decide(self, state: State) -> Question | None:
        worth = state.world.numbers["opening_worth"]
        for power in (power for power in state.world.turn_order if not state["opened", power]):
            if state["drawn", power]:
                card = state["card", power]
                verbs = [
                    Verb("keep", "Hold the weapon.", self._keep),
                    Verb("reject", f"Take {worth} instead.", _reject),
                ]
                default = "reject" if card.barred_for(power) else "keep"
                return Question(power, "card", f"You drew {card}. {tech_text(state, card)}", verbs, default)
            if state["opening_spent", power]:
                return Question(power, "opening", f"{_funds(state, power)} is left to spend.", [_PLACE, _DONE], "done")
            verbs = [Verb("draw", f"Draw a weapon, and keep it or take {worth}.", self._draw), _PLACE]
            return Question(power, "opening", f"Draw a weapon, or place {worth} in units.", verbs, "draw")
        return None


def _undealt(state: State, techs: list[Tech], _power: Power) -> list[Tech]:
    dealt = [state["card", power] for power in state.world.powers]
    return [tech for tech in techs if tech not in dealt]


def _sample_card(deck: Deck, state: State, power: Power, rng: Random) -> None:
    """A card that was kept is among the power's weapons, and one that it is looking at is not."""
    if state["drawn", power]:
        held, kept = state.techs(power), bool(state["opened", power])
        cards = [card for card in deck.weapons(state) if (card in held) == kept]
        cards = _undealt(state, cards, power) or cards
        state["card", power] = rng.choice(cards) if cards else None


def choice(rules: RulesBuilder) -> None:
    deck = Deck.of(rules)
    rules.declare_slot("card", per=["power"], holds="tech", lasts="phase", secret=deck.secret)
    for name in ("opened", "drawn", "opening_spent"):
        rules.declare_slot(name, per=["power"], lasts="phase")
    rules.opening.add("opening-choice", Choice(deck))
    if deck.secret:
        rules.on("possible-secrets").add("undealt", _undealt)
        rules.on("sample-secrets").add("card", partial(_sample_card, deck))


@dataclass(frozen=True)
class History(Phase):
    deck: Deck

    def decide(self, state: State) -> None:
        for power in state.world.turn_order:
            name = _HISTORICAL_WEAPONS.get(power.name) or _HISTORICAL_PROGRAMS.get(power.name)
            if name not in self.deck.names or state.world.tech(name) in state.techs(power):
                continue
            if power.name in _HISTORICAL_WEAPONS:
                self.deck.give(state, power, state.world.tech(name))
            else:
                start_program(self.deck, state, power, state.world.tech(name))


def historical(rules: RulesBuilder) -> None:
    rules.opening.add("historical-start", History(Deck.of(rules)))
