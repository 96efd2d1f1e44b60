"""What an effect does as it happens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grandfront.plugin import Power, Space, SpaceSet, State, Tech, Unit, UnitType, hand_over, set_relation
from grandfront.rules.battle.toml.selectors import Fault
from grandfront.rules.world import World
from grandfront.standard.economy.factories import built_on
from grandfront.standard.effects.conditions import ACTIVE
from grandfront.standard.effects.effect import STANDING, UNIT_ACTS, Effect
from grandfront.standard.effects.stats import cap_damage

RELATIONS = {"war": "war", "peace": "neutral"}


def _is_changed(effect: Effect, unit: Unit) -> bool:
    does = effect.does
    return bool(
        ("mark" in does and not unit.has(does["mark"]))
        or ("unmark" in does and unit.has(does["unmark"]))
        or ("repair" in does and unit.damage)
        or ("become" in does and unit.type is not does["become"])
        or "destroy" in does
    )


@dataclass(frozen=True)
class Occasion:
    """An effect that may now happen for a power: in some spaces and, if `units` are given, to those alone."""

    effect: Effect
    state: State
    power: Power
    spaces: SpaceSet
    units: Sequence[Unit] | None = None

    @cached_property
    def subjects(self) -> list[Unit]:
        """The units that it would change, the cheapest first."""
        units = self.effect.own_units(self.state, self.power, self.spaces)
        units = [
            unit for unit in units if (self.units is None or unit in self.units) and _is_changed(self.effect, unit)
        ]
        return sorted(units, key=lambda unit: unit.stats.cost)[: self.effect.given.get("most")]

    def _takes(self, space: Space, kind: UnitType) -> bool:
        state, power = self.state, self.power
        if kind.domain == "sea" or space.kind == "sea":
            return kind.domain == space.kind
        is_free = kind.domain != "fixed" or space not in built_on(state, power, kind)
        return is_free and (state["owner", space] in state.friends(power) or space in self.gains)

    @cached_property
    def deliveries(self) -> dict[Space, dict[UnitType, int]]:
        army = self.effect.does.get("place", {})
        spaces = self.spaces & self.state.world.passable if army else ()
        parts = {space: {kind: n for kind, n in army.items() if self._takes(space, kind)} for space in spaces}
        return {space: part for space, part in parts.items() if part}

    @cached_property
    def gains(self) -> list[Space]:
        """Land that it would take. None is taken from under a third power that is not the taker's friend."""
        state, friends = self.state, self.state.friends(self.power)
        return [
            space
            for space in (self.spaces & state.world.land if "take" in self.effect.does else ())
            if state["owner", space] is not self.power
            and all(unit.owner in (*friends, state["owner", space]) for unit in state.units(space))
        ]

    def _others(self, key: str) -> list[Power]:
        others = (other for other in self.effect.does.get(key, ()) if other.side is not self.power.side)
        return [other for other in others if self.state["relations", self.power, other] != RELATIONS[key]]

    def _techs(self) -> Iterator[Tech]:
        held = self.state.techs(self.power)
        return (
            tech for tech in self.effect.does.get("grant", ()) if tech not in held and not tech.barred_for(self.power)
        )

    def why_idle(self) -> str:
        """Why it would change nothing, or nothing if it would."""
        does, state, power = self.effect.does, self.state, self.power
        if not does.keys().isdisjoint(UNIT_ACTS) and not self.subjects:
            return f"{power} has no unit there that it would change"
        if "take" in does and not self.gains:
            return f"there is nothing there for {power} to take"
        if "place" in does and not self.deliveries:
            return "the units cannot be placed there"
        if any(key in does and not self._others(key) for key in RELATIONS):
            return f"{power} is at {'war' if 'war' in does else 'peace'} with them already"
        if "grant" in does and not any(self._techs()):
            return f"{power} has that already"
        if does.keys() <= set(STANDING) and "lasts" in self.effect.given and state[ACTIVE, power, self.effect.name]:
            return "it is in force already"
        return ""

    def lucky(self) -> bool:
        """Roll for it, if it has a `roll`: a die for each unit that it would change, or else one in all."""
        if (needed := self.effect.given.get("roll")) is None:
            return True
        state, units, label = self.state, self.subjects, self.effect.label
        if not units:
            return state.roll(1, label, next(iter(self.spaces)) if len(self.spaces) == 1 else None)[0] <= needed
        struck = []
        for space, kind in dict.fromkeys((unit.space, unit.type) for unit in units):  # so a real table knows whose die
            alike = [unit for unit in units if unit.space is space and unit.type is kind]
            rolls = state.roll(len(alike), f"{label}, for each {kind}", space)
            struck += [unit for unit, roll in zip(alike, rolls, strict=True) if roll <= needed]
        units[:] = struck
        return bool(struck)

    def _change_units(self) -> None:
        does, state, units = self.effect.does, self.state, self.subjects
        if "destroy" in does:
            state.remove_units(units, self.effect.label)
            return
        state.transform(units if "become" in does else (), into=does.get("become"))
        for unit in units:
            unit.unmark(*filter(None, [does.get("unmark")]))
            unit.mark(*filter(None, [does.get("mark")]))
            if "repair" in does:
                unit.damage = 0
        if units:
            cap_damage(state)

    def _pay(self) -> None:
        effect, state, power = self.effect, self.state, self.power
        amount, value = (
            effect.does["cash"],
            sum(state["value", space] for space in state.territories(power) & self.spaces),
        )
        total = amount.drawn(state, effect.times(state, power), value, effect.label)
        total = min(total, effect.given.get("most", total))
        state.earn(power, total if amount.sign > 0 else -min(total, state.cash(power)), f"for {effect.label}")

    def carry_out(self) -> None:
        effect, state, power, deliveries = self.effect, self.state, self.power, self.deliveries
        if "cash" in effect.does:
            self._pay()
        self._change_units()
        hand_over(state, self.gains, power, f"by {effect.label}")
        for space, army in deliveries.items():
            for unit in state.add_units({k: 1 if k.domain == "fixed" else n for k, n in army.items()}, power, space):
                unit.mark("committed")
        for key, relation in RELATIONS.items():
            for other in self._others(key):
                text = f"{power} declares war on {other}." if key == "war" else f"{power} makes peace with {other}."
                set_relation(state, power, other, relation, text)
        for tech in list(self._techs()):
            state.grant_tech(power, tech)
        if "win" in effect.does and not state["winner"]:
            state["winner"] = power.side
            state.emit("victory", f"Victory for the {power.side}: {effect.summary or effect.label}.", side=power.side)


def check_acts(effect: Effect, world: World) -> None:
    does = effect.does
    for key in (key for key in RELATIONS if key in does):
        if all(other.side is power.side for power in effect.powers for other in does[key]):
            raise Fault((key,), "those powers are on its own side")
    if into := does.get("become"):
        for kind in (kind for kind in effect.units.kinds if kind.domain != into.domain):
            raise Fault(("become",), f"{kind} is among the units, and only {into.domain} units can become {into}")
        stats = world.table(None)
        for kind in (kind for kind in effect.units.kinds if stats[kind.index].holds > stats[into.index].holds):
            raise Fault(("become",), f"{into} has no room for the cargo of {kind}")
    if "destroy" in does and len(does.keys() & UNIT_ACTS) > 1:
        raise Fault(("destroy",), "nothing else can be done to units that are destroyed")
    if "place" in does and not does["place"]:
        raise Fault(("place",), "it names no unit")
    within = effect.places.within & world.passable if effect.places else world.passable
    for kind in does.get("place", ()):
        if not within & (world.sea if kind.domain == "sea" else world.land):
            raise Fault(
                ("place",), f"{kind} is placed {'at sea' if kind.domain == 'sea' else 'on land'}, and `in` has none"
            )
    if "take" in does and not within & world.land:
        raise Fault(("take",), "those places have no passable land; set impassable = false under `spaces`")
    if "win" in does and all(power.side.neutral for power in effect.powers):
        raise Fault(("win",), "a neutral side cannot win")
