"""What a bot would not think of by itself: research, cards, reactions and annexing."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any
from zlib import crc32

from grandfront.plugin import Advice, Power, Space, State, View
from grandfront_wonder_weapons.neutrals import open_neutrals
from grandfront_wonder_weapons.reactions import attackers, redeployments, scrambles

_NAVAL = ("super-subs", "fleet-train")
_FEW_SHIPS = 4
_DELIVERY = ("heavy-bombers", "rockets")
# A program is started only with this many times its price in hand, so that troops are still bought.
_SPARE_CASH = 1.9


def _is_useful(state: State, power: Power, weapon: str) -> bool:
    return weapon not in _NAVAL or len(state.units_of(power, domain="sea")) >= _FEW_SHIPS


def _offers(view: View, verb: str) -> list[dict[str, Any]]:
    assert view.decision is not None
    return [answer["fields"] for answer in view.decision.answers if answer["do"] == verb]


def _research(view: View, power: Power) -> Iterator[Advice]:
    state = view.state
    rich = state.cash(power) >= _SPARE_CASH * state.world.numbers["program_cost"]
    # Every other round, and one program at a time.
    if not rich or state["round"] % 2 == power.index % 2 or any(row[0] is power for row in state.rows("programs")):
        return
    held = view.techs(power.name)
    for fields in _offers(view, "research"):
        weapons = [name for name in fields["weapon"]["choices"] if _is_useful(state, power, name)]
        armed = any(name in held for name in _DELIVERY)
        completing = [
            name for name in weapons if name in (("atomic-bomb",) if armed else _DELIVERY * ("atomic-bomb" in held))
        ]
        weapons = completing or [name for name in weapons if name != "atomic-bomb"]
        if weapons:  # the position stands in for a coin, so that games differ
            whim = crc32(f"{state['round']} {[(unit.type, unit.space) for unit in state.units()]}".encode())
            yield Advice({"do": "research", "weapon": weapons[whim % len(weapons)]}, 5)


def _odds_against(state: State, power: Power, space: Space) -> int:
    """The attack on a space less its defence, or 0 if it is not attacked."""
    attack = sum(unit.stats.attack + 1 for unit in attackers(state, space))
    defenders = (unit for unit in state.units(space) if unit.owner in state.friends(power) and not unit.aboard)
    return attack and attack - sum(unit.stats.defence + 1 for unit in defenders if unit.stats.casualty)


def _reactions(state: State, power: Power) -> Iterator[Advice]:
    if not (state.has_tech(power, "intelligence") or state.has_tech(power, "radar")):
        return
    attacked = state.world.set_of(space for space in state.spaces_with(state.power) if attackers(state, space))
    odds = cache(partial(_odds_against, state, power))
    redeploying = redeployments(state, power, attacked & state.spaces_with(state.friends(power)))
    for verb, rule, offers in (
        ("redeploy", "intelligence", redeploying),
        ("scramble", "radar-d", scrambles(state, power)),
    ):
        for fields in (offer.fields for offer in offers if offer):
            start, goal = (state.world.space(fields[key].to_json()["choices"][0]) for key in ("from", "to"))
            offered = fields["units"].to_json()
            army = {name: min(count, offered["total"]["most"]) for name, count in offered["most"].items()}
            stats = [(state.stats(power, state.world.unit_type(name)), count) for name, count in army.items()]
            strength, worth = sum((s.defence + 1) * n for s, n in stats), sum(s.cost * n for s, n in stats)
            rescue = start not in attacked and 0 < odds(goal) < strength
            escape = odds(start) > strength // 2 and goal not in attacked and not start.city
            if rescue or escape:
                action = {"do": verb, "units": army, "from": start.name, "to": goal.name}
                yield Advice(action, odds(goal) + state["value", goal] if rescue else worth / 2, rule=rule)


def advise(view: View) -> Iterator[Advice]:
    if view.decision is None:
        return
    state, kind, power = view.state, view.decision.kind, view.state.world.power(view.power)
    if kind == "card" and not _is_useful(state, power, state["card", power].name):
        yield Advice("reject", state.world.numbers["opening_worth"])
    elif kind == "purchase":
        yield from _research(view, power)
    elif kind == "reaction":
        yield from _reactions(state, power)
    elif kind == "noncombat-move":
        for space in open_neutrals(state, power):
            yield Advice({"do": "annex", "in": space.name}, 4, rule="railroad-grid-b")
