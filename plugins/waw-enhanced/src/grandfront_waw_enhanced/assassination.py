"""6.9: the attempt on Hitler's life."""

from collections.abc import Iterator
from itertools import product

from grandfront.basegame import Ban, Front, report_move
from grandfront.plugin import Note, Power, RulesBuilder, Space, State, collapse, hand_over_units, set_relation
from grandfront_waw.common import (
    Objection,
    allies,
    capital,
    nation,
    number,
    once_held_by,
    only,
    place,
    plain_verb,
    roll,
    team,
    western,
)
from grandfront_waw.economy import income
from grandfront_waw.france import free_french
from grandfront_waw.withdrawal import vacate

RULE = "6.9-assassination"
_REVENGE = "Hitler takes his revenge this turn"


def _unmet(state: State, power: Power) -> str:
    pair = team(state, "Germany")
    if power is not pair[0]:
        return "only Germany may try"
    if state["hitler"]:
        return "Hitler is dead" if state["hitler"] == "dead" else "Hitler is on his guard for good"
    if state["attempt_made"]:
        return "there is one try a turn"
    if (joint := income(state, *pair)) >= (limit := number(state, "assassination_income_below")):
        return f"the income of Germany and Italy is {joint}, and must be below {limit}"
    for space in (state.spaces_with(pair, domain="land") & state.world.land) - state.world.regions["europe"]:
        return f"there are troops in {space}, outside Europe"
    return "" if state["owner", capital(state, "France")] in allies(state) else "the Allies must control France"


def _objection(state: State, power: Power) -> Objection | None:
    return (
        Objection("not-allowed", RULE, f"no attempt can be made: {unmet}") if (unmet := _unmet(state, power)) else None
    )


def _heir_of(state: State, space: Space) -> Power | None:
    first = space.original_owner
    return first if first and (first.side.neutral or not state["out_of_play", first]) else free_french(state)


def _leave(state: State, space: Space, heir: Power | None) -> None:
    leaving = [
        unit
        for unit in state.units(space)
        if unit.owner in team(state, "Germany") and unit.type.domain != "fixed" and unit.stats.move
    ]
    vacate(state, space, heir, leaving, "under the separate peace")


def _bring_italians_home(state: State, italy: Power) -> None:
    home, neutral = place(state, "Italy"), nation(state, "Neutral")
    port = next((near for near in home.neighbours if near in state.world.sea), None)
    for unit in state.units(owner=italy):
        unit.unmark("withdrawing")
        goal = port if unit.type.domain == "sea" else home if unit.stats.move else unit.space
        if goal and goal is not unit.space:
            report_move(state, italy, [unit], [unit.space, goal], "")
            if unit.type.domain == "sea":
                state.relocate(unit, goal)
            else:
                unit.aboard, unit.space = None, goal
        elif unit.type.domain == "land":
            unit.aboard = None
    hand_over_units(state, [unit for unit in state.units(owner=italy) if unit.stats.move], neutral)


def _make_peace(state: State) -> None:
    pair, neutral, rome = team(state, "Germany"), nation(state, "Neutral"), place(state, "Italy")
    for one, other in product(pair, western(state)):
        set_relation(state, one, other, "neutral")
    given_up = once_held_by(state, "Britain", "France") | only(state, place(state, "Norway"), place(state, "Iceland"))
    for space in given_up & state.territories(pair):
        _leave(state, space, _heir_of(state, space))
        state["under_separate_peace", space] = 1
    italy = next((power for power in pair if power.capital is rome and not state["out_of_play", power]), None)
    allied = state.spaces_where("minor_ally_of", (italy,)) if italy else state.world.nowhere
    own_land = state.territories(italy) & (once_held_by(state, "Italy") | allied) if italy else state.world.nowhere
    for space in own_land | (only(state, rome) & state.territories(pair)):
        _leave(state, space, neutral)
        state["under_separate_peace", space] = 1
    if italy:
        if state["owner", rome] is neutral:
            _bring_italians_home(state, italy)
        collapse(state, italy, pair[0], "Italy becomes a neutral country.")


def _attempt(state: State, power: Power) -> None:
    die, state["attempt_made"] = roll(state, "the attempt on Hitler"), 1
    if die <= number(state, "assassination_succeeds_up_to"):
        state["hitler"] = "dead"
        state.emit("plot", "Hitler is killed, and the West makes a separate peace.", power=power, outcome="success")
        _make_peace(state)
    elif die >= number(state, "assassination_noticed_from"):
        state["hitler"], state["revenge"] = "warned", 1
        state.emit("plot", "The attempt on Hitler fails, and he takes his revenge.", power=power, outcome="revenge")
        _ground(state)
    else:
        state.emit("plot", "The attempt on Hitler fails unnoticed.", power=power, outcome="nothing")


def _ground(state: State) -> None:
    for unit in state.units(owner=nation(state, "Germany")) if state["revenge"] else ():
        if unit.type.domain in ("air", "sea"):
            unit.mark("committed")


def _is_punished(state: State, power: Power) -> bool:
    return bool(state["revenge"]) and power is nation(state, "Germany")


def _retreat_only(state: State, power: Power) -> Iterator[Ban]:
    if not _is_punished(state, power):
        return
    world = state.world
    yield Ban(world.passable, RULE, f"{_REVENGE}: Germany cannot attack", combat=True)
    yield Ban(
        world.passable, RULE, f"{_REVENGE}: ships and aircraft stay", units=lambda stats: stats.domain in ("air", "sea")
    )
    steps = world.distances(capital(state, "Germany"), world.land)
    reason = f"{_REVENGE}: troops move only back towards Germany, and {{space}} is no nearer"
    for start in state.spaces_with(power, domain="land") & world.land:
        nearer = world.set_of(space for space in steps.reached if steps[space] < (steps.get(start) or 0))
        yield Ban(world.passable - nearer, RULE, reason, starts=only(state, start))


def _no_attack(state: State, power: Power, _target: object) -> Objection | None:
    return Objection("not-allowed", RULE, f"{_REVENGE}: Germany cannot attack") if _is_punished(state, power) else None


def _no_battles(state: State, fronts: list[Front]) -> list[Front]:
    return [front for front in fronts if not _is_punished(state, front.power)]


def _keep_the_peace(state: State, power: Power, target: Power) -> Objection | None:
    pair, west = team(state, "Germany"), western(state)
    if state["hitler"] == "dead" and ((power in pair and target in west) or (power in west and target in pair)):
        return Objection("not-allowed", RULE, "the separate peace holds for the rest of the game")
    return _no_attack(state, power, target)


def _respect_neutrality(state: State, power: Power, space: Space) -> Objection | None:
    if state["under_separate_peace", space] and power in (*team(state, "Germany"), *western(state)):
        return Objection("not-allowed", RULE, f"the separate peace protects {space} for the rest of the game")
    return None


def _notes(state: State) -> Iterator[Note]:
    germany = nation(state, "Germany")
    if state["hitler"]:
        dead = "Hitler is dead, and the separate peace with the West holds for good."
        yield Note(dead if state["hitler"] == "dead" else "Hitler is on his guard for good.", power=germany)
    if state["revenge"]:
        yield Note(f"{_REVENGE}: Germany cannot attack, and its troops move only towards home.", power=germany)
    for space in (space for space in state.world.land if state["under_separate_peace", space]):
        yield Note("Under the separate peace, neither Germany nor the West may invade it.", space=space)


def assassination(rules: RulesBuilder) -> None:
    rules.on("describe-state").add("assassination", _notes)
    rules.declare_slot("hitler", holds=("dead", "warned"))
    rules.declare_slot("under_separate_peace", per=["space"])
    rules.on("may-invade").add("separate-peace", _respect_neutrality)
    rules.declare_slot("attempt_made", lasts="turn")
    rules.declare_slot("revenge", lasts="turn")
    rules.verbs("politics").add(
        "plot", plain_verb("plot", "Roll for an attempt on Hitler's life.", _objection, _attempt, "Germany")
    )
    rules.announce(
        "plot",
        lambda _state, event: "Separate peace" if event.data["outcome"] == "success" else "The attempt on Hitler",
    )
    rules.on("move-bans").add("revenge", _retreat_only, first=True)
    rules.on("impulse-begins").add("revenge", _ground)
    rules.on("battle-order").add("revenge", _no_battles)
    rules.on("may-declare").add("separate-peace", _keep_the_peace, first=True)
    for event in ("may-invade", "may-strike"):
        rules.on(event).add("revenge", _no_attack)
