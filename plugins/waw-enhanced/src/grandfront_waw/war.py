"""War and peace between the powers, and whose land may be entered."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from grandfront.basegame import Ban, Terrain
from grandfront.plugin import Power, Remark, RulesBuilder, SpaceSet, State, set_relation
from grandfront_waw.common import Objection, axis, beside, choice_verb, nation, number, rule_of, western

RULE = "war-and-peace"
OPENINGS = ("open", "declared")


def is_major(state: State, power: Power) -> bool:
    return not power.side.neutral and power is not nation(state, "China")


def at_war(state: State, power: Power) -> bool:
    """With a major power."""
    return any(is_major(state, enemy) for enemy in state.enemies(power, at_sea=True))


def are_at_war(state: State, one: str, other: str) -> bool:
    return state["relations", nation(state, one), nation(state, other)] == "war"


def date_key(state: State, declarer: Power, target: Power) -> str:
    return f"{state.team(declarer)[0]}_on_{state.team(target)[0]}".lower()


def _are_comrades(state: State, one: Power, other: Power) -> bool:
    ussr, pair = nation(state, "USSR"), (one, other)
    if ussr in pair:
        return at_war(state, ussr) and nation(state, "China") not in pair
    return at_war(state, one) and at_war(state, other)


def _ally_belligerents(state: State) -> None:
    for one, other in combinations((power for power in state.world.powers if not power.side.neutral), 2):
        if one.side is other.side and state["relations", one, other] != "allied" and _are_comrades(state, one, other):
            told = not (state["out_of_play", one] or state["out_of_play", other])
            set_relation(state, one, other, "allied", f"{one} and {other} are now allies." * told)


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


def too_early(state: State, power: Power, target: Power) -> Objection | None:
    key = date_key(state, power, target)
    if state["round"] >= state.world.numbers.get(key, 1):
        return None
    reason = f"{power} may not attack {target} before round {number(state, key)}"
    return Objection("too-early", rule_of(state, key, "war-dates"), reason)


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


def _belligerents(state: State, power: Power, target: Power) -> Iterator[str]:
    teams = [[each.name for each in state.team(one) if not state["out_of_play", each]] for one in (power, target)]
    if any(len(team) > 1 for team in teams):
        yield f"The war sets {' and '.join(teams[0])} against {' and '.join(teams[1])}."


def _dates_to_come(state: State, power: Power) -> Iterator[Remark]:
    for target in _opponents(state, power) if is_major(state, power) else ():
        if (objection := _in_its_phase(state, power, target)) and objection.code not in ("no-target", "nothing-to-do"):
            yield objection.note


def _why_closed(state: State, power: Power, other: Power) -> tuple[str, str]:
    """The rule, and what would open the other's land and fleets to attack."""
    ussr = nation(state, "USSR")
    if (power, other) == (nation(state, "China"), ussr):
        return RULE, f"{ussr} holds it"
    if other.side.neutral or (power, other) == (ussr, nation(state, "China")):
        if power in western(state) and not at_war(state, power):
            return "neutrals", f"it is neutral, and {power} is not at war"
        return "neutrals", "it is neutral, and no invasion is declared; write: invade {space}"
    if other.side is power.side:
        return RULE, f"{ussr} is not at war" if ussr in (power, other) else f"{power} and {other} are not both at war"
    if objection := _objection(state, power, other):
        return objection.rule, objection.reason
    when = "" if power in axis(state) else " in the politics phase"
    return RULE, f"{power} is at peace with {other}, and must first declare war{when}; write: declare-war {other}"


def opened(state: State) -> SpaceSet:
    return state.spaces_where("opened", OPENINGS)


def _closed_land(state: State, power: Power) -> Iterator[Ban]:
    passage = Terrain(state, power).transit(state.stats(power, state.world.unit_type("infantry")))
    for other in state.world.powers:
        relation = state["relations", power, other]
        if relation in ("neutral", "skirmish") or (relation == "war" and other.side.neutral):
            closed = state.territories(other) - passage
            if closed := closed if relation == "neutral" else closed - opened(state):
                rule, why = _why_closed(state, power, other)
                yield Ban(closed, rule, f"{{space}} is closed: {why}", crossing=True, evicts=True)


def _peaceful_fleets(state: State, power: Power) -> Iterator[Ban]:
    """An invasion exposes only the fleet that it names. For other fleets, this only gives the refusal its cause."""
    if power is not state.power or state["phase"] != "combat-move":
        return
    world, enemies = state.world, tuple(each for each in state.enemies(power, at_sea=True) if not each.side.neutral)
    hostile = state.spaces_with(enemies, domain="sea") | opened(state)
    shores = beside(state, state.territories(state.enemies(power)) | hostile)
    for other in (other for other in _opponents(state, power) if other not in enemies):
        if fleets := (state.spaces_with(state.team(other), domain="sea") & world.sea) - hostile:
            rule, why = _why_closed(state, power, other)
            reason = f"the fleet in {{space}} is no target: {why}"
            idle = fleets if other in state.enemies(power, at_sea=True) else fleets - shores
            yield Ban(fleets, rule, reason, combat=True, units=lambda stats: stats.domain == "air")
            yield Ban(idle, rule, reason, combat=True, units=lambda stats: stats.attack, starts=world.sea - hostile)


def configure(rules: RulesBuilder) -> None:
    verb = choice_verb(
        "declare-war",
        "Go to war with a power and its partners.",
        "power",
        _opponents,
        _in_its_phase,
        _declare,
        preview=_belligerents,
    )
    verb = replace(verb, notes=_dates_to_come)
    rules.announce("war", "War")
    for decision in ("politics", "combat-move"):
        rules.verbs(decision).add("declare-war", verb)
    rules.on("set-up").add("relations", complete_relations, after="board")
    rules.on("move-bans").add("peace", _closed_land)
    rules.on("move-bans").add("peaceful-fleets", _peaceful_fleets)


def dates(rules: RulesBuilder) -> None:
    rules.on("may-declare").add("dates", too_early)


def war_bonus(state: State, declarer: Power, target: Power) -> None:
    if (declarer, target) == (nation(state, "Germany"), nation(state, "USSR")):
        state.earn(target, number(state, "soviet_war_bonus"), "as it is attacked")
