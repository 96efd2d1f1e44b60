"""The odds of a battle on the board."""

from typing import Any

from grandfront.errors import GrandfrontError
from grandfront.kernels.played import Played
from grandfront.play.battle import clear_battle
from grandfront.play.field import Field, store_roster
from grandfront.play.odds.raids import check_policy, raid_odds
from grandfront.play.state import State
from grandfront.rules.odds.arena import Battle, arena_for
from grandfront.rules.odds.evaluation import evaluate
from grandfront.rules.odds.forces import Belligerent
from grandfront.rules.odds.keywords import PLAY_KEYWORDS, Policy, check_keywords, read_policy, switch, take_sampling
from grandfront.rules.odds.result import Odds
from grandfront.rules.odds.setting import terrain_of
from grandfront.rules.world import Space


def battle_on(state: State, policy: Policy) -> Battle:
    """The battle that is being fought, from this point on."""
    field = Field(state)
    played = field.played
    if field.has_fired:
        # The waiting hits were rolled with the game's own dice, whatever the policy says of those to come.
        program = state.rules.battles.compile(field.kind, field.roster, field.space, policy.orders).program
        played = Played(program, played.counts, played.round, played.op, played.hits)
        while played.hits:
            played.take_hit(played.default_target())
        played.finish_op()
    arena = arena_for(state.rules, field.kind, field.roster, field.space, policy)
    return Battle(arena, played.counts, played.round, played.op)


def _before_battle(known: State, space: Space, attack: Any, attacker: Any, raid: bool | None) -> State:
    """A copy of the position in which the battle for a space has just begun."""
    state = known.copy()
    clear_battle(state)
    if attacker is not None and state.world.power(attacker) is not state.power:
        if state.world.power(attacker) not in state.movers:
            state.notify("odds-next-turn")
        state["turn"] = state.world.power(attacker)
    joining = Belligerent(state.rules, 0, None, None).read({} if attack is None else attack)
    terrain_of([cell.type for cell in joining], space, "once they are sent to it in the game")
    sent = []
    for cell, count in joining.items():
        if cell.table.power not in (None, state.power, *state.movers):
            raise GrandfrontError(f"only {state.power} attacks, not {cell.table.power}; name another with `attacker`")
        for _ in range(count):
            sent.append(state.create_unit(cell.type, cell.table.power or state.power, space))
            sent[-1].damage = cell.damage
    if not state.first("odds-line-up", space, sent, raid):
        raise GrandfrontError(f"{state.rules.game} cannot tell which battle would be fought in {space}")
    if any(unit.type.domain != "air" for unit in sent):  # the way that they came by is a way back
        for unit in state.units(flag="cornered"):
            unit.unmark("cornered")
        store_roster(state, state["battle_kind"], state.units(flag="engaged"))
    return state


def odds_at(known: State, space: Any, attack: Any, attacker: Any, raid: Any, keywords: dict[str, Any]) -> Odds:
    check_keywords(keywords, PLAY_KEYWORDS)
    sampling, policy = take_sampling(keywords), read_policy(known.world, keywords)
    raid = None if raid is None else switch({"raid": raid}, "raid")
    place = known["battle_space"] if space is None else known.world.space(space)
    if place is None:
        raise GrandfrontError("no battle is being fought; name a space")
    state = known
    if place is not known["battle_space"] or raid not in (None, known["battle_kind"] == "raid"):
        state = _before_battle(known, place, attack, attacker, raid)
    elif attack is not None or (attacker is not None and known.world.power(attacker) not in known.movers):
        raise GrandfrontError(f"the battle in {place} has begun, so nobody can join it")
    battle = battle_on(state, policy)
    if state["battle_kind"] != "raid":
        return evaluate(battle, sampling)
    check_policy(policy)
    return raid_odds(state, battle, sampling)
