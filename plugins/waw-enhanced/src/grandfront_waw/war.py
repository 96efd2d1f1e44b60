"""War and peace between the powers, and whose land may be entered."""

from collections.abc import Iterator
from itertools import combinations, product

from grandfront.basegame import Ban, Terrain
from grandfront.plugin import Power, RulesBuilder, SpaceSet, State, set_relation
from grandfront_waw.common import Objection, axis, choice_verb, nation, number, rule_of

RULE = "war-and-peace"


def is_major(state: State, power: Power) -> bool:
    return not power.side.neutral and power is not nation(state, "China")


def at_war(state: State, power: Power) -> bool:
    """With a major power."""
    return any(is_major(state, enemy) for enemy in state.enemies(power, at_sea=True))


def are_at_war(state: State, one: str, other: str) -> bool:
    return state["relations", nation(state, one), nation(state, other)] == "war"


def date_key(state: State, declarer: Power, target: Power) -> str:
    return f"{state.team(declarer)[0]}_on_{state.team(target)[0]}".lower()


def _ally_belligerents(state: State) -> None:
    estranged = {nation(state, "USSR"), nation(state, "China")}
    fighting = [power for power in state.world.powers if not power.side.neutral and at_war(state, power)]
    for one, other in combinations(fighting, 2):
        if one.side is other.side and {one, other} != estranged and state["relations", one, other] != "allied":
            set_relation(state, one, other, "allied", f"{one} and {other} are now allies.")


def _spread_war(state: State, one: Power, other: Power) -> None:
    for pair in product(state.team(one), state.team(other)):
        set_relation(state, *pair, "war")


def complete_relations(state: State) -> None:
    """A position need name each war only once."""
    majors = [power for power in state.world.powers if is_major(state, power)]
    for one, other in product(majors, majors):
        if state["relations", one, other] == "war":
            _spread_war(state, one, other)
    _ally_belligerents(state)


def _too_early(state: State, power: Power, target: Power) -> Objection | None:
    key = date_key(state, power, target)
    if state["round"] >= state.world.numbers.get(key, 1):
        return None
    reason = f"{power} may not attack {target} before round {number(state, key)}"
    return Objection("too-early", rule_of(state, key, RULE), reason)


def _objection(state: State, power: Power, target: Power) -> Objection | None:
    if not is_major(state, power):
        return Objection("not-allowed", RULE, f"{power} follows {state.team(power)[0]} into war")
    if target.side.neutral or target.side is power.side:
        hint = "; to attack a neutral, invade one of its territories" * target.side.neutral
        return Objection("no-target", RULE, f"{power} cannot declare war on {target}{hint}")
    if state["relations", power, target] == "war":
        return Objection("nothing-to-do", RULE, f"{power} is already at war with {target}")
    if all(state["out_of_play", each] for each in state.team(target)):
        return Objection("no-target", RULE, f"{target} is out of the war")
    return state.first("may-declare", power, target)


def _in_its_phase(state: State, power: Power, target: Power) -> Objection | None:
    phase = "combat-move" if power in axis(state) else "politics"
    objection = _objection(state, power, target)
    if objection is None and state["phase"] != phase:
        return Objection("wrong-phase", RULE, f"{power} declares war in the {phase} phase")
    return objection


def _declare(state: State, power: Power, target: Power) -> None:
    state.emit("war", f"{power} declares war on {target}.", power=power, target=target)
    _spread_war(state, power, target)
    _ally_belligerents(state)
    state.notify("war-declared", state.team(power)[0], state.team(target)[0])


def _opponents(state: State, power: Power) -> list[Power]:
    return [other for other in state.world.turn_order if other.side is not power.side and state.team(other)[0] is other]


def _why_closed(state: State, power: Power, other: Power) -> tuple[str, str]:
    if other.side.neutral or {power, other} == {nation(state, "USSR"), nation(state, "China")}:
        return "neutrals", "{space} is neutral, and can be neither entered nor overflown until `invade {space}`"
    if other.side is power.side:
        return RULE, f"{{space}} is closed to {power} until it and {other} are both at war"
    if objection := _objection(state, power, other):
        return objection.rule, f"{{space}} is closed: {objection.reason}"
    return RULE, f"{{space}} is closed: {power} is at peace with {other}, and must first `declare-war {other}`"


def _free_passage(state: State, power: Power) -> SpaceSet:
    return Terrain(state, power).transit(state.stats(power, state.world.unit_type("infantry")))


def closed_land(state: State, power: Power) -> Iterator[Ban]:
    opened, passage = state.spaces_where("opened", ("open", "invaded")), _free_passage(state, power)
    for other in state.world.powers:
        relation = state["relations", power, other]
        if relation in ("neutral", "skirmish"):
            closed = state.territories(other) - passage
            if closed := closed - opened if relation == "skirmish" else closed:
                yield Ban(closed, *_why_closed(state, power, other), crossing=True, evicts=True)


def _peaceful_fleets(state: State, power: Power) -> Iterator[Ban]:
    """Such an attack would be refused in any case. This names the cause."""
    if power is not state.power or state["phase"] != "combat-move":
        return
    world, enemies = state.world, state.enemies(power, at_sea=True)
    hostile = state.spaces_with(enemies, domain="sea")
    for other in _opponents(state, power):
        fleets = world.nowhere if other in enemies else state.spaces_with(state.team(other), domain="sea") - hostile
        if fleets := fleets & world.sea:
            why = _why_closed(state, power, other)
            why = why[0], why[1].replace("{space} is closed", "the ships in {space} are no target")
            if other.side.neutral:
                why = why[0], "the ships in {space} are neutral until `invade {space}`"
            shores = world.distances(state.territories(state.enemies(power)) | hostile, world.passable, 1).reached
            yield Ban(fleets, *why, combat=True, units=lambda stats: stats.domain == "air")
            yield Ban(fleets - shores, *why, combat=True, units=lambda stats: stats.attack, starts=world.sea - hostile)


def configure(rules: RulesBuilder) -> None:
    verb = choice_verb(
        "declare-war", "Go to war with a power and its partners.", "power", _opponents, _in_its_phase, _declare
    )
    for decision in ("politics", "combat-move"):
        rules.verbs(decision).add("declare-war", verb)
    rules.on("set-up").add("relations", complete_relations, after="board")
    rules.on("move-bans").add("peace", closed_land)
    rules.on("move-bans").add("peaceful-fleets", _peaceful_fleets)


def dates(rules: RulesBuilder) -> None:
    rules.on("may-declare").add("dates", _too_early)


def war_bonus(state: State, declarer: Power, target: Power) -> None:
    if (declarer, target) == (nation(state, "Germany"), nation(state, "USSR")):
        state.earn(target, number(state, "soviet_war_bonus"), "as it is attacked")
