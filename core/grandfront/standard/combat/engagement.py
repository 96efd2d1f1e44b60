"""The choice to attack, or to ignore, enemy ships that do not make their zone hostile."""

from functools import partial

from grandfront.errors import IllegalAction
from grandfront.plugin import Order, Phase, Power, Question, Space, State, Verb
from grandfront.standard.air.landing_plan import check_landings
from grandfront.standard.combat.pending_battles import attackers_in, bound_ashore
from grandfront.standard.movement.combat_purpose import will_fight
from grandfront.standard.movement.terrain import Terrain

STANCES = ("fight", "ignore")


def _take_stance(zone: Space, stance: str, state: State, _power: Power, _order: Order) -> None:
    before = state.copy()
    state["stance", zone] = stance
    check_landings(before, state, combat=True)  # a carrier that fights cannot sail to meet aircraft


def _usual_stance(zone: Space, state: State) -> str:
    arrived = any(unit.moved for unit in attackers_in(state, zone))
    if not arrived or any(unit.space is zone for unit in bound_ashore(state)):
        return "ignore"
    try:
        _take_stance(zone, "fight", state.copy(), state.power, {})
    except IllegalAction:
        return "ignore"
    return "fight"


class Engagement(Phase):
    def decide(self, state: State) -> Question | None:
        terrain = Terrain(state, state.power)
        for zone in (terrain.attacked & state.world.sea) - terrain.blocked:
            if will_fight(terrain, zone):
                state["stance", zone] = "fight"
            if state["stance", zone] is None:
                verbs = [
                    Verb("fight", "Attack them all.", partial(_take_stance, zone, "fight")),
                    Verb("ignore", "Leave them alone.", partial(_take_stance, zone, "ignore")),
                ]
                prompt = f"The enemy ships in {zone} do not block it. Attack them?"
                return Question(state.power, "engagement", prompt, verbs, partial(_usual_stance, zone), zone)
        return None
