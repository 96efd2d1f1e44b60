"""What a bot would not think of by itself: air transports and Vichy infantry."""

from collections.abc import Iterator

from grandfront.basegame import bought
from grandfront.plugin import Advice, View
from grandfront_waw_enhanced.vichy import recruiting_grounds

_SPARE_CASH = 35


def advise(view: View) -> Iterator[Advice]:
    if view.decision is None or view.decision.kind != "purchase":
        return
    state = view.state
    power = state.world.power(view.power)
    if state.cash(power) < _SPARE_CASH:
        return
    lifts = state.units_of(power, having="lifts") or any(state.stats(power, kind).lifts for kind in bought(state))
    if not lifts and view.decision.allows("buy 1 air_transport"):
        yield Advice("buy 1 air_transport", 2, rule="1.5-air-transport")
    for space in recruiting_grounds(state, power) if state.rules.uses("8.6-vichy") else ():
        if state["german_marker", space] and len(state.units(space)) < 2:
            yield Advice({"do": "recruit", "count": 1, "in": space.name}, 1, rule="8.6-vichy")
