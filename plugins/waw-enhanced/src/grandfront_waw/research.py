"""Classic research, and the two technologies that need rules of their own: rockets and heavy bombers."""

from collections.abc import Iterator, Mapping

from grandfront import basegame
from grandfront.basegame import Terrain, strike, take_cash
from grandfront.plugin import (
    Answer,
    Number,
    Order,
    Outcome,
    Power,
    Proposal,
    RulesBuilder,
    Space,
    State,
    Tech,
    Unit,
)
from grandfront_waw.common import Objection, choice_verb, number, roll, rule_of, units_named
from grandfront_waw.war import is_major


class Research(basegame.Research):
    """The dice are for no technology in particular: each success is followed by a roll for what it discovers."""

    summary = "Buy research dice."
    fields: Mapping[str, str] = {"dice": "number"}
    per_power = True

    def open_techs(self, state: State, power: Power) -> list[Tech]:
        return [tech for tech in super().open_techs(state, power) if tech.roll <= state.world.die]

    def _why_not(self, state: State, power: Power) -> str:
        if not is_major(state, power):
            return f"{power} does no research"
        if self.is_too_late(state, power):
            return "research happens once a turn, before any unit is bought"
        return "" if self.open_techs(state, power) else f"{power} has every technology"

    def configure(self, rules: RulesBuilder) -> None:
        super().configure(rules)
        rules.on("preview").add("research", self._chance)

    def _chance(self, state: State, proposal: Proposal) -> Iterator[Outcome]:
        if proposal.verb == "research":
            needed, die = number(state, "research_succeeds_on"), state.world.die
            techs = ", ".join(map(str, self.open_techs(state, proposal.power)))
            text = f"A discovery. Each die of {needed} or more wins one of these, at random: {techs}."
            yield Outcome(text, 1 - (min(max(needed - 1, 0), die) / die) ** proposal.order["dice"], grave=True)

    def answers(self, state: State, power: Power) -> Iterator[Answer]:
        yield Answer({"dice": Number(1, 0 if self._why_not(state, power) else self.most_dice(state, power))})

    def check(self, state: State, power: Power, order: Order) -> None:
        dice, most = order["dice"], self.most_dice(state, power)
        if reason := self._why_not(state, power):
            raise state.refusal("not-allowed", "research", reason)
        if not 1 <= dice <= most:
            reason = f"at {number(state, 'research_die')} each, {power} can buy up to {most} dice, not {dice}"
            raise state.refusal("not-allowed", "research", reason)

    def roll(self, state: State, power: Power, order: Order) -> None:
        successes = sum(die >= number(state, "research_succeeds_on") for die in state.roll(order["dice"], "research"))
        if not successes:
            state.emit("research", f"{power} develops nothing.", power=power, tech=None, success=False)
        while successes and (techs := {tech.roll: tech for tech in self.open_techs(state, power)}):
            if tech := techs.get(roll(state, "the discovery")):
                successes -= 1
                self.award(state, power, tech)
                state.emit("research", f"{power} develops {tech}.", power=power, tech=tech, success=True)


def _loaded_guns(state: State, space: Space) -> list[Unit]:
    guns = [unit for unit in state.units(space, state.power) if unit.stats.rocket_range and not unit.aboard]
    return guns[state["rockets_fired", state.power, space] :]


class Rockets(basegame.Rockets):
    """The limit is on the rockets of a turn, and not on those of each territory. Their damage has no cap."""

    def shots(self, state: State) -> dict[Space, list[Space]]:
        power, terrain, shots = state.power, Terrain(state, state.power), {}
        sites = state.spaces_with(power, having="rocket_range")
        if not sites or 0 < number(state, "rockets_a_turn") <= sum(
            state["rockets_fired", power, site] for site in state.world.land
        ):
            return {}
        factories = state.spaces_with(terrain.enemies, having="produces") & terrain.hostile
        for site in sites:
            for gun in _loaded_guns(state, site)[:1]:
                near = factories & terrain.flights(site, gun.stats.rocket_range).reached
                if targets := [space for space in near if not state.first("may-strike", power, space)]:
                    shots[site] = sorted(targets, key=lambda space: -state.cash(state["owner", space]))
        return shots

    def fire(self, state: State, power: Power, order: Order) -> None:
        site, target = order["from"], order["to"]
        if target not in self.shots(state).get(site, ()):
            reason = f"no gun of {power} in {site} can fire a rocket at {target}"
            raise state.refusal("no-target", rule_of(state, "rockets_a_turn", "rockets"), reason)
        gun = _loaded_guns(state, site)[0]
        state["rockets_fired", power, site] += 1
        take_cash(state, target, strike(state, "rocket", target, {gun: 1}), "to a rocket on")

    def might_fire(self, state: State) -> bool:
        return bool(self.shots(state))


def rockets(rules: RulesBuilder) -> None:
    rules.declare_slot("rockets_fired", per=["power", "space"], lasts="turn")
    rules.phases.add("rockets", Rockets(), before="engagement")


def _no_supply(state: State, power: Power, space: Space) -> Objection | None:
    rule, fee, most = "heavy-bombers", number(state, "heavy_bomber_fee"), number(state, "heavy_bombers_a_turn")
    if not state.has_tech(power, "heavy_bombers"):
        return Objection("not-allowed", rule, f"{power} has not developed heavy bombers")
    if not units_named(state, "bomber", space, power):
        return Objection("no-such-unit", rule, f"{power} has no ordinary bomber in {space}")
    if state["bombers_supplied", power] >= most:
        return Objection("over-limit", rule, f"only {most} bombers a turn can be made heavy")
    if fee > state.cash(power):
        return Objection("cannot-afford", rule, f"that costs {fee}, and {power} has {state.cash(power)}")
    return state.first("may-supply", power, space)


def _supply(state: State, power: Power, space: Space) -> None:
    state["bombers_supplied", power] += 1
    state.pay(power, number(state, "heavy_bomber_fee"), f"to make a bomber in {space} heavy")
    state.transform(units_named(state, "bomber", space, power)[:1], into=state.world.unit_type("heavy_bomber"))


def heavy_bombers(rules: RulesBuilder) -> None:
    def airfields(state: State, power: Power) -> dict[Space, None]:
        return dict.fromkeys(unit.space for unit in units_named(state, "bomber", owner=power))

    rules.declare_slot("bombers_supplied", per=["power"], lasts="turn")
    verb = choice_verb("supply", "Make one bomber heavy.", "space", airfields, _no_supply, _supply, key="in")
    rules.verbs("purchase").add("supply", verb)


def spend_loads(state: State) -> None:
    spent = [unit for unit in units_named(state, "heavy_bomber") if unit.owner in state.movers and unit.has("fought")]
    state.transform(spent, into=state.world.unit_type("bomber"))
