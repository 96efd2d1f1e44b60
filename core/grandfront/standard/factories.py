"""What the mover's factories can still turn out this turn."""

from collections.abc import Iterable, Sequence

from grandfront.plugin import Power, Space, SpaceSet, State, UnitType, best_assignment


def homeland(state: State, power: Power) -> SpaceSet:
    """Territories that the power has controlled since the turn began."""
    return state.territories(power) & state.territories(power, at_start=True)


def bought(state: State) -> list[UnitType]:
    """The units that wait to be placed, one entry each."""
    return [kind for kind in state.world.unit_types for _ in range(state["bought", kind])]


class Factories:
    """A zone may border two factories, so which one built each new ship is left open and solved as a matching."""

    def __init__(self, state: State) -> None:
        power, held = state.power, homeland(state, state.power)
        sites = state.spaces_with(power, having="produces", without=["new"]) & held
        output = {site: state.refine("factory-output", state["value", site], site) for site in sites}
        self.output: dict[Space, int] = dict(sorted(output.items(), key=lambda entry: -entry[1]))
        self.ports = [site for site in self.output if any(near.kind == "sea" for near in site.neighbours)]
        # A depot is a territory with no factory that may still place some types, up to its value.
        self.depots: dict[Space, list[UnitType]] = {}
        for site, kind in state.gather("depots", power):
            if site in held and site not in self.output:
                self.depots.setdefault(site, []).append(kind)
        self._room = self.output | {site: state["value", site] for site in self.depots}
        built = (unit for unit in state.units(flag="new") if unit.type.domain != "fixed")
        self._built = [[unit.came_from] if unit.came_from else self.serving(unit.space) for unit in built]

    def serving(self, space: Space) -> list[Space]:
        if space.kind == "sea":
            return [site for site in self.ports if site in space.neighbours]
        return [space] if space in self._room else []

    def able(self, kind: UnitType) -> list[Space]:
        if kind.domain == "sea":
            return self.ports
        return [*self.output, *(site for site, kinds in self.depots.items() if kind in kinds)]

    def assign(self, wanted: Iterable[Sequence[Space]]) -> list[Space | None]:
        """A factory for each further unit, from its choices, or None."""
        return best_assignment([*self._built, *wanted], self._room)[len(self._built) :]

    def overdrawn(self) -> bool:
        return None in best_assignment(self._built, self._room)

    def room(self, space: Space, most: int) -> int:
        return most - self.assign([self.serving(space)] * most).count(None)

    def zones(self) -> list[Space]:
        zones = (near for site in self.ports for near in site.neighbours if near.kind == "sea" and not near.impassable)
        return list(dict.fromkeys(zones))


def building_sites(state: State, kind: UnitType) -> list[Space]:
    """Where a fixed unit may go, best first."""
    power = state.power
    taken = state.world.set_of(unit.space for unit in state.units(type=kind))
    if state.stats(power, kind).produces:
        taken |= state.spaces_with(state.world.powers, having="produces")
    sites = (space for space in homeland(state, power) - taken if state["value", space] >= 1)
    return sorted(sites, key=lambda space: -state["value", space])
