"""What may be bought, where it may be placed, and what becomes of factories."""

from collections.abc import Callable, Iterator

from grandfront.basegame import Ban, Limit, Line, Terrain, attackers_in, bought, homeland
from grandfront.plugin import Order, Phase, Power, Question, RulesBuilder, Space, State, Unit, UnitType, Verb
from grandfront_waw.common import Objection, choice_verb, number, only
from grandfront_waw.war import at_war


def kinds_with(state: State, power: Power, stat: str) -> frozenset[UnitType]:
    return frozenset(kind for kind in state.world.unit_types if getattr(state.stats(power, kind), stat))


def unit_limits(state: State, power: Power) -> Iterator[Limit]:
    waiting, peaceful = bought(state) if power is state.power else [], not at_war(state, power)
    for kind in state.world.unit_types:
        stats = state.stats(power, kind)
        stat, most, reason = "", 0, ""
        if not stats.buyable:
            stat, reason = "buyable", f"{power} cannot buy {kind}"
        elif state["round"] < stats.from_round:
            stat, reason = "from_round", f"{kind} can be bought from round {stats.from_round}"
        elif stats.needs_war and peaceful:
            stat, reason = "needs_war", f"{power} can buy {kind} only when it is at war with a major power"
        elif stats.most:
            stat, reason = "most", f"{power} may have at most {stats.most} {kind}"
            most = stats.most - len(state.units(owner=power, type=kind)) - waiting.count(kind)
        if stat:
            yield Limit(most, state.world.stat_set_by(power, kind, stat) or "special-units", reason, kind=kind)


def levies(state: State, lines: list[Line], power: Power) -> list[Line]:
    foot = kinds_with(state, power, "foot")
    raised = [Line(site, state["value", site], foot) for site in homeland(state, power) if state["value", site]]
    return [line._replace(kinds=line.kinds - foot) for line in lines] + sorted(raised, key=lambda line: -line.room)


def blockade(state: State, power: Power, kind: UnitType) -> Iterator[Limit]:
    if kind.domain == "sea":
        zones = Terrain(state, power).occupied & state.world.sea
        yield Limit(0, "blockade", "no new ship may be placed in {space}, which holds enemies", spaces=zones)


def _factories(state: State, space: Space) -> list[Unit]:
    return [unit for unit in state.units(space) if unit.stats.produces]


def _no_factory(state: State, power: Power, space: Space) -> Objection | None:
    if any(unit.owner is power for unit in _factories(state, space)):
        return None
    return Objection("no-such-unit", "demolition", f"{power} has no factory in {space}")


def _demolish(state: State, _power: Power, space: Space) -> None:
    state.remove_units(_factories(state, space), "demolished")


def _threatened(state: State) -> Iterator[tuple[Power, Space]]:
    """Factories that are under attack, or that a blitz has just reached, with the power that built on them."""
    enemies = {enemy for power in state.movers for enemy in state.enemies(power)}
    beaches = {unit.target for unit in state.units_of(state.movers, domain="land")}
    for factory in state.units_of(state.world.powers, having="produces"):
        space, builder = factory.space, state["owner_at_start", factory.space]
        if builder in enemies and factory.stats.captured and not state["demolition_declined", space]:
            troops = any(unit.type.domain == "land" for unit in attackers_in(state, space))
            if troops or space in beaches or state["owner", space] is not builder:
                yield builder, space


def _deciding(space: Space, demolish: bool) -> Callable[[State, Power, Order], None]:
    def perform(state: State, power: Power, _order: Order) -> None:
        state["demolition_declined", space] = 1
        if demolish:
            _demolish(state, power, space)

    return perform


class Demolition(Phase):
    joint = True

    def decide(self, state: State) -> Question | None:
        for builder, space in _threatened(state):
            verbs = [
                Verb("demolish", "Destroy it, so that it cannot be captured.", _deciding(space, True)),
                Verb("keep", "Leave it standing.", _deciding(space, False)),
            ]
            return Question(builder, "demolition", f"{space} is attacked. Destroy its factory?", verbs, "keep", space)
        return None


def demolition(rules: RulesBuilder) -> None:
    def sites(state: State, power: Power) -> list[Space]:
        return list(state.spaces_with(power, having="produces"))

    rules.declare_slot("demolition_declined", per=["space"], lasts="phase")
    verb = choice_verb("demolish", "Destroy one of your factories.", "space", sites, _no_factory, _demolish, key="in")
    rules.verbs("purchase").add("demolish", verb)
    rules.phases.add("demolition", Demolition(), before="engagement")


def moving_factories(state: State, power: Power) -> Iterator[Ban]:
    def is_factory(stats: object) -> bool:
        return getattr(stats, "produces", False)

    factories, world = [unit for unit in state.units_of(power, having="produces") if unit.stats.move], state.world
    if not factories:
        return
    rule = world.stat_set_by(power, factories[0].type, "move")
    plots = world.set_of(space for space in homeland(state, power) if state["value", space])
    taken = world.land - plots | state.spaces_with(world.powers, having="produces")
    reason = f"a factory moves only to a territory of {power} that has a value and no factory, and {{space}} is not one"
    yield Ban(taken, rule, reason, units=is_factory)
    if sum(bool(unit.moved) for unit in factories) >= number(state, "factories_moved_a_turn"):
        still = world.set_of(unit.space for unit in factories if not unit.moved)
        yield Ban(world.land, rule, "no other factory may move this turn", units=is_factory, starts=still)
    for unit in factories:
        far = world.land - world.distances(unit.space, world.land, unit.stats.move - unit.moved).reached
        reason = f"{{space}} is too far: a factory moves {unit.stats.move} a turn"
        yield Ban(far, rule, reason, units=is_factory, starts=only(state, unit.space))
