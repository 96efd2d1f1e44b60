"""The choice to attack, or to ignore, enemy ships that do not make their zone hostile."""

from functools import partial

from grandfront.plugin import Order, Phase, Power, Question, Space, State, Verb
from grandfront.standard.fronts import attackers_in, bound_ashore
from grandfront.standard.terrain import Terrain

STANCES = ("fight", "ignore")


def _take_stance(zone: Space, stance: str, state: State, _power: Power, _order: Order) -> None:
    state["stance", zone] = stance


class Engagement(Phase):
    def decide(self, state: State) -> Question | None:
        terrain = Terrain(state, state.power)
        for zone in (terrain.attacked & state.world.sea) - terrain.blocked:
            arrivals = [unit for unit in attackers_in(state, zone) if unit.moved]
            if any(unit.type.domain == "air" for unit in arrivals):
                state["stance", zone] = "fight"  # aircraft have no other reason to be there
            if state["stance", zone] is None:
                landing = any(unit.space is zone for unit in bound_ashore(state))
                verbs = [
                    Verb("fight", "Attack them all.", partial(_take_stance, zone, "fight")),
                    Verb("ignore", "Leave them alone.", partial(_take_stance, zone, "ignore")),
                ]
                default = "fight" if arrivals and not landing else "ignore"
                prompt = f"The enemy ships in {zone} do not block it. Attack them?"
                return Question(state.power, "engagement", prompt, verbs, default, zone)
        return None
