"""Techs that let a defender lower the value of a territory that is attacked."""

from grandfront.basegame import attackers_in
from grandfront.plugin import Order, Power, Question, RulesBuilder, Space, State, Verb


def _loss(state: State, space: Space) -> int:
    owner = state["owner", space]
    if owner not in state.enemies(state.power):
        return 0
    most = max((state.world.field(tech, "scorches") or 0 for tech in state.techs_in_force(owner)), default=0)
    return min(most, state["value", space] - state.world.numbers["scorched_floor"])


def _ask(state: State, space: Space) -> Question | None:
    if state["scorch_offered", space] or _loss(state, space) <= 0 or not attackers_in(state, space):
        return None

    def spare(state: State, _power: Power, _order: Order) -> None:
        state["scorch_offered", space] = 1

    def scorch(state: State, power: Power, order: Order) -> None:
        lost = _loss(state, space)
        state["value", space] -= lost
        text = f"{power} scorches {space}, whose value falls to {state['value', space]}."
        state.emit("value", text, space=space, change=-lost)
        spare(state, power, order)

    verbs = [Verb("scorch", "Lower its value for good.", scorch), Verb("spare", "Leave it as it is.", spare)]
    prompt = f"{space}, worth {state['value', space]}, is attacked. Scorch the earth?"
    return Question(state["owner", space], "scorch", prompt, verbs, "spare", space)


def configure(rules: RulesBuilder) -> None:
    rules.declare_slot("scorch_offered", per=["space"], lasts="turn")
    rules.on("before-battle").add("scorching", _ask)
