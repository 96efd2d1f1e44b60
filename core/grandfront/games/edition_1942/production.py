"""Buying and placing in 1942."""

from collections import Counter
from collections.abc import Mapping, Sequence

from grandfront.plugin import Power, RulesBuilder, Space, State, Unit, UnitType
from grandfront.rules.names import army_text
from grandfront.standard.factories import Factories, bought, building_sites
from grandfront.standard.landing import Promise


def _own_carriers(state: State, zone: Space) -> list[Unit]:
    return [unit for unit in state.units(zone, state.power) if unit.stats.berths]


def _bought_carriers(state: State, power: Power) -> Promise | None:
    berths = sorted(filter(None, (state.stats(power, kind).berths for kind in bought(state))), reverse=True)
    if not berths or power is not state.power:
        return None
    factories = Factories(state)

    def fits(zones: Sequence[Space]) -> bool:
        return None not in factories.assign(map(factories.serving, zones))

    return Promise(berths, state.world.set_of(zone for zone in factories.zones() if fits([zone])), fits)


def carrier_placement(rules: RulesBuilder) -> None:
    rules.on("placement-berths").add("own-carriers", _own_carriers)
    rules.on("promised-berths").add("bought-carriers", _bought_carriers)


def _check_room(state: State, power: Power, _army: Mapping[UnitType, int]) -> None:
    factories, waiting = Factories(state), bought(state)
    built = [kind for kind in waiting if kind.domain != "fixed"]
    if excess := factories.assign(map(factories.able, built)).count(None):
        reason = f"{power} could place only {len(built) - excess} of {army_text(Counter(built))}"
        raise state.refusal("no-room", "purchase-limit", reason)
    for kind, count in Counter(waiting).items():
        if kind.domain == "fixed" and count > len(building_sites(state, kind)):
            raise state.refusal("no-room", "purchase-limit", f"{power} has no site for {count} {kind}")


def purchase_limit(rules: RulesBuilder) -> None:
    rules.on("purchased").add("purchase-limit", _check_room)


def _refund(state: State, power: Power, army: Mapping[UnitType, int]) -> None:
    for resource in state.world.resources:
        paid = sum(state.stats(power, kind).price.get(resource, 0) * count for kind, count in army.items())
        state.earn(power, paid, f"back for {army_text(army)}", resource)


def refunds(rules: RulesBuilder) -> None:
    rules.on("unplaced").add("refunds", _refund)
