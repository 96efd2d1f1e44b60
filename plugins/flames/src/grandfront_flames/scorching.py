"""Techs that let a defender lower the value of a territory that is attacked."""

from grandfront.basegame import attackers_in
from grandfront.plugin import Order, Phase, Power, Question, RulesBuilder, Space, State, Verb


def _loss(state: State, space: Space, owner: Power | None) -> int:
    if owner is None or owner not in state.enemies(state.power):
        return 0
    most = max((state.world.field(tech, "scorches") or 0 for tech in state.techs_in_force(owner)), default=0)
    return min(most, state["value", space] - state.world.numbers["scorched_floor"])


def _ask(state: State, space: Space, owner: Power) -> Question | None:
    if state["scorch_offered", space] or _loss(state, space, owner) <= 0:
        return None

    def spare(state: State, _power: Power, _order: Order) -> None:
        state["scorch_offered", space] = 1

    def scorch(state: State, power: Power, order: Order) -> None:
        lost = _loss(state, space, owner)
        state["value", space] -= lost
        text = f"{power} scorches {space}, whose value falls to {state['value', space]}."
        state.emit("value", text, space=space, change=-lost)
        spare(state, power, order)

    verbs = [Verb("scorch", "Lower its value for good.", scorch), Verb("spare", "Leave it as it is.", spare)]
    prompt = f"{space}, worth {state['value', space]}, is attacked. Scorch the earth?"
    return Question(owner, "scorch", prompt, verbs, "spare", space)


def _before_battle(state: State, space: Space) -> Question | None:
    question = _ask(state, space, state["owner", space])
    return question if question and attackers_in(state, space) else None


class _AfterBlitz(Phase):
    """Land that tanks drove through has already fallen, so there is no battle before which to ask."""

    joint = True

    def decide(self, state: State) -> Question | None:
        power = state.power
        fallen = state.territories(state.enemies(power), at_start=True) & state.territories(state.friends(power))
        return next(filter(None, (_ask(state, space, state["owner_at_start", space]) for space in fallen)), None)


def configure(rules: RulesBuilder) -> None:
    rules.declare_slot("scorch_offered", per=["space"], lasts="turn")
    rules.on("before-battle").add("scorching", _before_battle)
    rules.phases.add("scorching", _AfterBlitz(), before="combat")
