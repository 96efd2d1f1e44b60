"""New fighters and carriers in 1942."""

from collections.abc import Sequence

from grandfront.plugin import Power, RulesBuilder, Space, State, Unit
from grandfront.standard.air.landing_plan import Promise
from grandfront.standard.economy.factories import Factories, bought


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
