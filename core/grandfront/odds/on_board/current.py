"""The odds of a battle on the board."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from grandfront.engine.battle.driver import clear_battle
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.odds.armies import Combatant
from grandfront.odds.circumstances import circumstances_on
from grandfront.odds.dispatch import evaluate
from grandfront.odds.idle_options import idle_choices, refuse
from grandfront.odds.on_board.line_up import battle_on, line_up
from grandfront.odds.on_board.preceding_battles import Approach, party_in
from grandfront.odds.options import PLAY_KEYWORDS, Policy, Sampling, check_keywords, read_policy, switch, take_sampling
from grandfront.odds.raids import check_policy, check_trials, raid_odds
from grandfront.odds.result import ROLES, Odds
from grandfront.odds.scenario import terrain_of
from grandfront.rules.world import Space


def _with_army(known: State, space: Space, attack: Any, attacker: Any) -> tuple[State, list[int]]:
    """A copy of the position in which the attacker is to move and its army is there, and the ids of that army."""
    state = known.copy()
    if attacker is not None and state.world.power(attacker) is not state.power:
        if state.world.power(attacker) not in state.movers:
            clear_battle(state)
            state.notify("odds-next-turn")
        state["turn"] = state.world.power(attacker)
    joining = Combatant(state.rules, 0, None, None, circumstances_on(state)).read({} if attack is None else attack)
    terrain_of([cell.type for cell in joining], space, "once they are sent to it in the game")
    sent = []
    for cell, count in joining.items():
        if cell.table.power not in (None, state.power, *state.movers):
            raise GrandfrontError(f"only {state.power} attacks, not {cell.table.power}; name another with `attacker`")
        for _ in range(count):
            sent.append(state.create_unit(cell.type, cell.table.power or state.power, space))
            sent[-1].damage, sent[-1].flags = cell.damage, state.layout.mask(*cell.flags)
    return state, [unit.id for unit in sent]


def _check(state: State, kinds: Sequence[str], policy: Policy, sampling: Sampling) -> None:
    """`kinds` are those of the attack's battles, in order. A choice is idle only if it is so in all of them."""
    if kinds[-1] == "raid":
        check_policy(policy)
        check_trials(sampling)
    idle = dict(idle_choices(state.rules, kinds[-1], policy))
    for kind in kinds[:-1]:
        also = dict(idle_choices(state.rules, kind, policy))
        idle = {key: why for key, why in idle.items() if key in also or key.startswith("retreat_")}
    refuse(idle)


def _is_under_way(known: State, space: Space, raid: bool | None) -> bool:
    """Guns that fire at aircraft over their goal are only the start of the attack on it."""
    kind = known["battle_kind"]
    if space is not known["battle_space"] or raid not in (None, kind == "raid"):
        return False
    return kind != "flyover" or not any(
        unit.space is space and unit.owner in known.movers for unit in known.units(flag="engaged")
    )


def _staged(known: State, space: Any, attack: Any, attacker: Any, raid: Any, policy: Policy) -> State | Approach:
    """A position in which the battle is being fought, or the way to it if others come first."""
    raid = None if raid is None else switch({"raid": raid}, "raid")
    place = known["battle_space"] if space is None else known.world.space(space)
    if place is None:
        raise GrandfrontError("no battle is being fought; name a space")
    state = known
    if not ((space is None and raid is None) or _is_under_way(known, place, raid)):
        state, sent = _with_army(known, place, attack, attacker)
        if state.first("odds-approach", place, raid):
            return Approach(state, place, sent, raid, policy)
        clear_battle(state)
        line_up(state, place, sent, raid)
    elif attack is not None or (attacker is not None and known.world.power(attacker) not in known.movers):
        raise GrandfrontError(f"the battle in {place} has begun, so nobody can join it")
    return state


def odds_at(known: State, space: Any, attack: Any, attacker: Any, raid: Any, keywords: dict[str, Any]) -> Odds:
    check_keywords(keywords, PLAY_KEYWORDS)
    sampling, policy = take_sampling(keywords), read_policy(known.world, keywords)
    staged = _staged(known, space, attack, attacker, raid, policy)
    if isinstance(staged, Approach):
        _check(known, staged.kinds, policy, sampling)
        return staged.odds(sampling)
    battle = battle_on(staged, policy)
    _check(known, [battle.prepared.kind], policy, sampling)
    return raid_odds(staged, battle, sampling) if battle.prepared.kind == "raid" else evaluate(battle, sampling)


def armies_at(known: State, space: Any, attack: Any, attacker: Any, raid: Any) -> dict[str, dict[str, int]]:
    """By role, the units of which `odds_at` tells how many are left."""
    staged = _staged(known, space, attack, attacker, raid, read_policy(known.world, {}))
    party = (staged.party if isinstance(staged, Approach) else party_in(staged)).values()
    return {
        role: dict(Counter(member.name for member in party if member.side == side and member.is_counted))
        for side, role in enumerate(ROLES)
    }
