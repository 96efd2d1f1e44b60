"""What the defenders may do once the mover's combat move is known: Intelligence, and Radar's fighters."""

from collections.abc import Iterator, Sequence

from grandfront.plugin import (
    Answer,
    Army,
    Number,
    Order,
    Phase,
    Power,
    Question,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    Verb,
    army_of,
    army_text,
    select,
)

_INTELLIGENCE, _RADAR = "wonder-weapons:intelligence", "wonder-weapons:radar-d"
_FIELDS = {"units": "army", "from": "space", "to": "space", "using": "ids?"}


def attackers(state: State, space: Space) -> list[Unit]:
    """The mover's units that will fight in a space, troops still to land there included."""
    there = [unit for unit in state.units(space, state.power) if unit.stats.casualty and not unit.aboard]
    landing = [unit for unit in state.units_of(state.power, domain="land") if unit.target is space]
    return [unit for unit in there if not unit.has("raiding")] + landing


def _is_held(state: State, power: Power, space: Space) -> bool:
    """Friendly land, or a zone with a friendly ship."""
    friends = state.friends(power)
    return state["owner", space] in friends or space in state.spaces_with(friends, domain="sea")


def _move(state: State, power: Power, order: Order, free: Sequence[Unit], rule: str, deed: str) -> None:
    start, goal, units = order["from"], order["to"], select(free, order["units"], order["using"])
    if units is None:
        reason = f"from {start} to {goal}, {power} may move {army_text(army_of(free))}"
        raise state.refusal("not-enough-units", rule, reason)
    for unit in units:
        state.relocate(unit, goal)
    text = f"{power} {deed} {army_text(order['units'])} from {start} to {goal}."
    state.emit("move", text, power=power, units=army_of(units), ids=[unit.id for unit in units], route=[start, goal])


def _why_no_redeployment(state: State, power: Power) -> str:
    if not state.has_tech(power, "intelligence"):
        return f"{power} does not have intelligence"
    if state["tech", state.power, state.world.tech("intelligence")]:
        return f"the intelligence of {state.power} cancels it"
    return "it is used once a turn, before any fighter scrambles" if state["redeployed", power] else ""


def _may_redeploy(state: State, power: Power, start: Space, goal: Space) -> list[Unit]:
    if goal not in start.neighbours:
        return []
    if goal.kind == "land":
        domains = ("land", "air") if state["owner", goal] in state.friends(power) else ()
    else:
        barred = any({start, goal} == {*barrier[:2]} for barrier in state.gather("closed-borders", power))
        domains = ("air", "air" if barred or goal.impassable else "sea")
    return [unit for unit in state.units(start, power) if unit.type.domain in domains and not unit.aboard]


def _has_a_place(state: State, power: Power, zone: Space) -> bool:
    """Aircraft at sea need berths, unless they join their side's ships in a battle."""
    own = [unit for unit in state.units(zone) if unit.owner in state.friends(power)]
    aircraft = [unit for unit in own if unit.type.domain == "air"]
    berthed = len(aircraft) <= sum(unit.stats.berths for unit in own) and all(u.stats.carrier_based for u in aircraft)
    return berthed or (_is_held(state, power, zone) and bool(attackers(state, zone)))


def _redeploy(state: State, power: Power, order: Order) -> None:
    if reason := _why_no_redeployment(state, power):
        raise state.refusal("not-open", _INTELLIGENCE, reason)
    state["redeployed", power] = 1
    if state.has_tech(state.power, "intelligence"):
        state.emit("cancelled", f"The intelligence of {state.power} cancels that of {power}.", power=power)
        return
    goal = order["to"]
    _move(state, power, order, _may_redeploy(state, power, order["from"], goal), _INTELLIGENCE, "redeploys")
    flying = any(kind.domain == "air" for kind in order["units"])
    if flying and goal.kind == "sea" and not _has_a_place(state, power, goal):
        raise state.refusal("no-landing", _INTELLIGENCE, f"{goal} has neither berths nor a battle for those aircraft")


def redeployments(state: State, power: Power, ends: SpaceSet | None = None) -> Iterator[Answer]:
    """With `ends`, only those to or from one of them."""
    for start in () if _why_no_redeployment(state, power) else state.spaces_with(power):
        for goal in (goal for goal in start.neighbours if ends is None or start in ends or goal in ends):
            army = army_of(_may_redeploy(state, power, start, goal))
            if start.kind == "sea" or goal.kind == "land" or _is_held(state, power, goal):
                flying = goal.kind == "sea" and any(kind.domain == "air" for kind in army)
                caveat = "Aircraft go to sea only to berths or to a battle." if flying else ""
                yield Answer({"units": Army(army), "from": start, "to": goal}, caveat=caveat)


def intelligence(rules: RulesBuilder) -> None:
    verb = Verb("redeploy", "Move units of one space one step.", _redeploy, fields=_FIELDS, answers=redeployments)
    rules.verbs("reaction").add("redeploy", verb)


def _unpinned(state: State, power: Power, start: Space) -> tuple[list[Unit], int]:
    """The fighters that have not yet scrambled, and how many of them the mover's fighters leave free."""
    fighters = [unit for unit in state.units(start) if unit.type.name == "fighter" and not unit.aboard]
    ready = [unit for unit in fighters if unit.owner is power and not unit.moved]
    held = sum(unit.owner in state.friends(power) and not unit.moved for unit in fighters)
    return ready, max(0, min(len(ready), held - sum(unit.owner is state.power for unit in fighters)))


def _calls_for_help(state: State, power: Power, start: Space) -> list[Space]:
    attacked = (near for near in start.neighbours if attackers(state, near) or state.units(near, flag="raiding"))
    return [space for space in attacked if _is_held(state, power, space)]


def _scramble(state: State, power: Power, order: Order) -> None:
    start, goal = order["from"], order["to"]
    if not state.has_tech(power, "radar"):
        raise state.refusal("not-open", _RADAR, f"{power} does not have radar")
    if goal not in _calls_for_help(state, power, start):
        raise state.refusal("no-target", _RADAR, f"{goal} is not a friendly space beside {start} that is under attack")
    ready, free = _unpinned(state, power, start)
    if sum(order["units"].values()) > free:
        raise state.refusal("pinned", _RADAR, f"{free} fighter in {start} can scramble; each enemy fighter pins one")
    _move(state, power, order, ready, _RADAR, "scrambles")
    for unit in ready:
        unit.moved = unit.space is goal
    state["redeployed", power] = 1


def scrambles(state: State, power: Power) -> Iterator[Answer]:
    for start in state.spaces_with(power, domain="air") if state.has_tech(power, "radar") else ():
        ready, free = _unpinned(state, power, start)
        for goal in _calls_for_help(state, power, start) if free else ():
            yield Answer({"units": Army(army_of(ready), total=Number(1, free)), "from": start, "to": goal})


def scramble(rules: RulesBuilder) -> None:
    verb = Verb(
        "scramble", "Fly fighters to defend a neighbouring space.", _scramble, fields=_FIELDS, answers=scrambles
    )
    rules.verbs("reaction").add("scramble", verb)


def _pass(state: State, power: Power, _order: Order) -> None:
    state["passed", power] = 1


class Reaction(Phase):
    """A power with a face-down card is always asked, so that being asked tells nothing."""

    def __init__(self, rules: RulesBuilder) -> None:
        used = {redeployments: "intelligence", scrambles: "radar-d"}
        self._offers = [answers for answers, rule in used.items() if rules.uses(rule)]

    def decide(self, state: State) -> Question | None:
        enemies = state.enemies(state.power)
        for power in state.world.turn_order:
            if power not in enemies or state["passed", power]:
                continue
            if state["secrets_held", power] or any(any(answers(state, power)) for answers in self._offers):
                verbs = [Verb("pass", "Do nothing more.", _pass)]
                return Question(power, "reaction", f"{state.power} has made its combat move.", verbs, "pass")
        return None


def add_phase(rules: RulesBuilder) -> None:
    if rules.uses("intelligence") or rules.uses("radar-d"):
        rules.declare_slot("passed", per=["power"], lasts="phase")
        rules.declare_slot("redeployed", per=["power"], lasts="phase")
        rules.phases.add("reaction", Reaction(rules), after="combat-move")
