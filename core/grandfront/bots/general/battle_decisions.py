"""Decisions in and about a battle."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from grandfront.bots.general.action_queue import Attempt
from grandfront.bots.general.evaluation.lanchester import estimate
from grandfront.bots.general.evaluation.territory_values import rough_prize
from grandfront.bots.general.evaluation.unit_values import unit_values
from grandfront.bots.general.evaluation.weights import WEIGHTS
from grandfront.plugin import Space, State, Unit, View
from grandfront.standard.combat.pending_battles import attackers_in, bound_ashore, defenders_in


def _clash(state: State, attackers: Iterable[Unit], defenders: Iterable[Unit], space: Space) -> dict[str, float]:
    ratings = unit_values(state)
    sides = [[(ratings[unit.owner.index], unit.type.index, 1) for unit in units] for units in (attackers, defenders)]
    return estimate(sides[0], sides[1], space.kind == "sea")


def _sides(state: State) -> tuple[list[Unit], list[Unit]]:
    engaged = [unit for unit in state.units(flag="engaged") if not unit.has("offshore", "withdrawn", "hit")]
    return [unit for unit in engaged if not unit.has("defending")], [unit for unit in engaged if unit.has("defending")]


def retreats(view: View) -> Iterator[Attempt]:
    """Break off once fighting on is expected to cost more than it brings."""
    state = view.state
    space, (attackers, defenders) = state["battle_space"], _sides(state)
    if state["battle_kind"] != space.kind:
        return
    result = _clash(state, attackers, defenders, space)
    gain = result["defender_loss"] - result["attacker_loss"] + result["capture"] * rough_prize(state, space)
    if space.kind == "sea" and any(unit.space is space for unit in bound_ashore(state)):
        gain += result["win"] * WEIGHTS["city"]
    if gain < 0:
        routes = state.rows("battle_routes") if any(unit.type.domain != "air" for unit in attackers) else ()
        for (route,) in sorted(routes, key=lambda row: -len(state.units(row[0]))):
            yield Attempt({"do": "retreat", "to": route.name})
        yield Attempt({"do": "retreat"})  # aircraft name no space


def casualties(view: View) -> Iterator[Attempt]:
    """An aircraft goes in place of the last land unit, if the territory is worth the difference."""
    state, decision = view.state, view.decision
    space = state["battle_space"]
    assert decision is not None
    if space.kind == "sea" or view.power != state.power.name or rough_prize(state, space) < WEIGHTS["city"]:
        return
    attackers, defenders = _sides(state)
    troops = Counter(unit.type.name for unit in attackers if unit.type.domain == "land")
    usual: dict[str, Any] = decision.default
    if not troops or usual["do"] != "lose" or troops - Counter(usual["units"]):
        return
    losses = Counter(usual["units"])
    spare = Counter(unit.type.name for unit in attackers if unit.type.domain == "air") - losses
    cost = {unit.type.name: unit.stats.cost for unit in attackers}
    saved, plane = max(troops, key=cost.__getitem__), min(spare, key=cost.__getitem__, default=None)
    if plane and cost[plane] - cost[saved] < rough_prize(state, space) * (0.5 if defenders else 1):
        yield Attempt({"do": "lose", "units": dict(losses - Counter([saved]) + Counter([plane]))})


def engagements(view: View) -> Iterator[Attempt]:
    """Attack ships that could be ignored if that pays, and no landing there would lose its bombardment."""
    state = view.state
    assert view.decision is not None
    zone = state.world.space(view.decision.space)
    result = _clash(state, attackers_in(state, zone), defenders_in(state, zone), zone)
    landing = any(unit.space is zone for unit in bound_ashore(state))
    yield Attempt("fight" if result["defender_loss"] > result["attacker_loss"] and not landing else "ignore")
