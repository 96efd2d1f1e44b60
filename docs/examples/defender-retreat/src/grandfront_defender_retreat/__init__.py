"""Defenders may retreat after round 1."""

from collections.abc import Iterator

from grandfront.basegame import defenders_in, report_move
from grandfront.plugin import (
    Advice,
    Answer,
    BattleResult,
    Leave,
    OneOf,
    Order,
    Phase,
    Plugin,
    Power,
    Question,
    Rule,
    RulesBuilder,
    Space,
    State,
    Unit,
    Units,
    Verb,
    View,
    army_of,
    army_text,
    hookimpl,
)

GRANDFRONT_API = 1
HOPELESS = 0.8


def refuges(state: State, space: Space, power: Power) -> list[Space]:
    """The best held first. None has a battle to come, so each is still friendly when combat ends."""
    enemies = state.enemies(power)
    threatened = {place for unit in state.units_of(enemies, domain="land") for place in (unit.space, unit.target)}
    threatened.update(state.spaces_with(enemies, without=("raiding",)))
    friendly = [near for near in space.neighbours if state["owner", near] in state.friends(power)]
    return sorted((near for near in friendly if near not in threatened), key=lambda near: -len(state.units(near)))


def mark_the_surrounded(state: State, space: Space) -> None:
    # The flag says who may not go, since units in the odds calculator have no flags and no map.
    for unit in defenders_in(state, space) if space.kind == "land" else ():
        if not refuges(state, space, unit.owner):
            unit.mark("surrounded")


def step_aside(state: State, result: BattleResult) -> None:
    """Before the capture overruns them, they go to the first refuge. Their owner may yet pick another."""
    for unit in state.units(result.space, flag="falling_back"):
        if unit in result.survivors:
            state.relocate(unit, refuges(state, result.space, unit.owner)[0])
            unit.came_from = result.space


def next_party(state: State) -> list[Unit]:
    """One power's units from one battle."""
    units = state.units(flag="falling_back")
    return [unit for unit in units if (unit.owner, unit.came_from) == (units[0].owner, units[0].came_from)]


def choices(state: State, party: list[Unit]) -> list[Space]:
    first = party[0]
    assert first.came_from is not None
    return list(dict.fromkeys([first.space, *refuges(state, first.came_from, first.owner)]))


def send(state: State, party: list[Unit], goal: Space) -> None:
    owner, start = party[0].owner, party[0].came_from
    assert start is not None
    for unit in party:
        state.relocate(unit, goal)
        unit.unmark("falling_back")
    report_move(state, owner, party, [start, goal], f"{owner} falls back to {goal} with {army_text(army_of(party))}.")


def regroup(state: State, _power: Power, order: Order) -> None:
    party = next_party(state)
    if order["to"] not in (allowed := choices(state, party)):
        raise state.refusal("bad-retreat", "fall-back", f"they may go to {' or '.join(map(str, allowed))}")
    send(state, party, order["to"])


def regroup_answers(state: State, _power: Power) -> Iterator[Answer]:
    yield Answer({"to": OneOf(choices(state, next_party(state)))})


REGROUP = Verb("regroup", "Fall back to this territory.", regroup, fields={"to": "space"}, answers=regroup_answers)


class Regroup(Phase):
    def decide(self, state: State) -> Question | None:
        while party := next_party(state):
            usual, *others = choices(state, party)
            if others:
                owner, start = party[0].owner, party[0].came_from
                prompt = f"Where does {army_text(army_of(party))} from {start} fall back to?"
                return Question(owner, "regroup", prompt, [REGROUP], {"do": "regroup", "to": usual.name}, start)
            send(state, party, usual)
        return None


def fall_back(rules: RulesBuilder) -> None:
    rules.declare_flag("surrounded")
    rules.declare_flag("falling_back")
    free = Units(having="move") & ~Units(flag="surrounded")
    rules.battle("land").add("fall-back", Leave(free, side="defender", verb="fall-back", flag="falling_back"))
    rules.on("before-battle").add("surrounded", mark_the_surrounded)
    rules.on("battle-ends").add("fall-back", step_aside, before="capture")
    rules.phases.add("regroup", Regroup(), after="combat")


@hookimpl
def describe_plugin() -> Plugin:
    return Plugin("Defenders may retreat after round 1.", games=["1942", "revised"])


@hookimpl
def declare_rules() -> Iterator[Rule]:
    yield Rule("fall-back", "After a round on land, defenders may fall back to a friendly neighbour.", fall_back)


@hookimpl
def advise_bot(view: View) -> Iterator[Advice]:
    decision, state = view.decision, view.state
    capitals = [power.capital.name for power in state.world.powers if power.capital]
    if decision and decision.kind == "fall-back" and decision.space not in capitals:
        odds = view.odds_at()
        if odds.attacker_wins > HOPELESS:
            # It saves what it would lose, and gives up what it would destroy.
            yield Advice("fall-back", odds.defender_loss - odds.attacker_loss, rule="fall-back")
