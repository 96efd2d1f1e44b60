"""One battle: every way that a round can go, followed until it ends."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from .casualties import BLIND_AIR, PLAIN, TORPEDO, assign, can_hit, kind_of_hit, shot_down_by_type
from .dice import certain, gather, hits, mapped, then
from .units import only, without

ATTACKER, DEFENDER = 0, 1


class Side(NamedTuple):
    fighting: tuple
    doomed: tuple = ()  # hit, but yet to fire back
    gone: tuple = ()  # retreated or submerged

    @property
    def present(self):
        return self.fighting + self.doomed


class State(NamedTuple):
    attacker: Side
    defender: Side
    round: int = 1
    fired: bool = False
    withdrew: bool = False

    def changed(self, side, **fields):
        return self._replace(**{self._fields[side]: self[side]._replace(**fields)})


@dataclass(frozen=True)
class Battle:
    game: str
    at_sea: bool
    gun: bool = False  # Revised's gun, which is no casualty
    bombard: tuple = ()
    low_luck: bool = False
    keep_land: bool = False
    submerge: tuple = ("never", "never")
    retreat_after: int = 0
    retreat_below: int = 0
    retreat_air_only: bool = False
    retreat_chance: float = 0


def hit(battle, state, side, kinds):
    """Assign hits to a side."""
    _, left, lost = assign(battle.game, state[side].fighting, kinds, battle.keep_land and side == ATTACKER)
    return state.changed(side, fighting=left, doomed=tuple(sorted(state[side].doomed + lost)))


def remove(state, *sides):
    for side in sides:
        state = state.changed(side, doomed=())
    return state


def volleys(battle, state, side, units):
    """The chance of each tuple of hits that these units score."""
    enemies = state[1 - side].present
    dice = {TORPEDO: [], BLIND_AIR: [], PLAIN: []}
    support = len(only(units, "artillery")) if side == ATTACKER else 0
    for unit in units:
        kind = kind_of_hit(battle.game, unit, state[side].present)
        if kind == BLIND_AIR and not only(enemies, "submarine"):
            kind = PLAIN  # under Low Luck they then pool with the rest
        supported = unit.kind == "infantry" and support > 0
        support -= supported
        dice[kind] += [unit.strength + supported] * unit.dice
    scores = certain(())
    for kind, strengths in dice.items():
        rolled = hits(tuple(strengths), battle.low_luck)
        scores = gather((score + (kind,) * n, p * q) for score, p in scores.items() for n, q in rolled.items())
    return scores


def fire(battle, state, side, units):
    if not any(unit.strength for unit in units):
        return certain(state)
    scores = volleys(battle, state, side, units)
    return mapped(scores, partial(hit, battle, state._replace(fired=True), 1 - side))


def aa_fire(battle, state):
    units = state.attacker.fighting
    aircraft = tuple(unit for unit in only(units, "air") if not unit.jet)
    guns = battle.gun or len(only(state.defender.fighting, "aa_gun"))
    if state.round > 1 or not aircraft or not guns:
        return certain(state)
    if battle.game == "1942":
        shot = mapped(hits((1,) * min(len(aircraft), 3 * guns), battle.low_luck), lambda n: aircraft[:n])
    else:
        shot = shot_down_by_type(aircraft, battle.low_luck)
    return mapped(shot, lambda lost: state._replace(fired=True).changed(ATTACKER, fighting=without(units, lost)))


def bombardment(battle, state):
    if state.round > 1 or not battle.bombard:
        return certain(state)
    state = state._replace(fired=True)
    chances = mapped(hits(battle.bombard, battle.low_luck), lambda n: hit(battle, state, DEFENDER, (PLAIN,) * n))
    return chances if battle.game == "1942" else mapped(chances, lambda after: remove(after, DEFENDER))


def strikers(battle, state, side):
    """The submarines that fire before the rest. No destroyer leaves in mid-round, so this holds all round."""
    if battle.game == "1942" and only(state[1 - side].present, "destroyer"):
        return ()
    return only(state[side].present, "submarine")


def first_strike(battle, state):
    chances = certain(state)
    for side in (ATTACKER, DEFENDER):
        chances = then(chances, partial(fire, battle, side=side, units=strikers(battle, state, side)))
    unguarded = [side for side in (ATTACKER, DEFENDER) if not only(state[side].present, "destroyer")]
    return mapped(chances, lambda after: remove(after, *unguarded))


def general_fire(side, battle, state):
    return fire(battle, state, side, without(state[side].present, strikers(battle, state, side)))


def losses(battle, state):
    return certain(remove(state, ATTACKER, DEFENDER))


def defenceless(battle, state):
    """1942's lone AAA, and its transports with nothing to fire for them, are lost without dice."""
    attackers, defenders = state.attacker.fighting, state.defender.fighting
    lost = only(defenders, "transport", "aa_gun")
    if can_hit("1942", defenders, attackers) or not can_hit("1942", attackers, lost):
        return certain(state)
    return certain(state.changed(DEFENDER, fighting=without(defenders, lost)))


def leave(state, side, units):
    left = without(state[side].fighting, units)
    state = state.changed(side, fighting=left, gone=tuple(sorted(state[side].gone + units)))
    return state._replace(withdrew=not state.attacker.fighting)


def submerge(side, battle, state):
    enemies, policy = state[1 - side].fighting, battle.submerge[side]
    wanted = policy == "always" or (policy == "against-air" and only(enemies, "air") == enemies)
    if wanted and not only(enemies, "destroyer"):
        state = leave(state, side, only(state[side].fighting, "submarine"))
    return certain(state)


def chance_if_fought_on(battle, state):
    to_the_end = replace(battle, retreat_after=0, retreat_below=0, retreat_air_only=False, retreat_chance=0)
    endings, _ = solve(to_the_end, state._replace(fired=False), "retreat")
    return sum(chance for (outcome, *_), chance in endings.items() if outcome == "attacker_wins")


def retreat(battle, state):
    units = state.attacker.fighting
    if (
        0 < battle.retreat_after <= state.round
        or len(units) < battle.retreat_below
        or (battle.retreat_air_only and only(units, "air") == units)
        or (battle.retreat_chance and chance_if_fought_on(battle, state) < battle.retreat_chance)
    ):
        state = leave(state, ATTACKER, tuple(unit for unit in units if not unit.committed))
    return certain(state)


STEPS = {
    "aa": aa_fire,
    "bombardment": bombardment,
    "strike": first_strike,
    "attack": partial(general_fire, ATTACKER),
    "defence": partial(general_fire, DEFENDER),
    "losses": losses,
    "defenceless": defenceless,
    "attacker-submerges": partial(submerge, ATTACKER),
    "defender-submerges": partial(submerge, DEFENDER),
    "retreat": retreat,
}
FIRE = ("attack", "defence", "losses")
DIVE = ("attacker-submerges", "defender-submerges")
ROUNDS = {
    ("revised", False): ("aa", "bombardment", *FIRE, "retreat"),
    ("revised", True): ("strike", *FIRE, "attacker-submerges", "retreat", "defender-submerges"),
    ("1942", False): ("aa", "defenceless", "bombardment", *FIRE, "defenceless", "retreat"),
    ("1942", True): (*DIVE, "defenceless", "strike", *FIRE, "defenceless", "retreat"),
}


def outcome(battle, state):
    """How the battle has ended, or None while it goes on."""
    attackers, defenders = state.attacker.fighting, state.defender.fighting
    if state.attacker.doomed or state.defender.doomed:
        return None
    if not attackers:
        return "retreat" if state.withdrew else "defender_wins" if defenders else "draw"
    if not defenders:
        return "attacker_wins"
    if can_hit(battle.game, attackers, defenders) or can_hit(battle.game, defenders, attackers):
        return None
    return "stalemate"


def take_step(battle, name, state):
    # Revised's gun fires even with nobody beside it.
    return certain(state) if name != "aa" and outcome(battle, state) else STEPS[name](battle, state)


@cache
def solve(battle, state, step=None):
    """The chance of each (outcome, attacker's Side, defender's Side), and the expected rounds, from a step on."""
    names = ROUNDS[battle.game, battle.at_sea]
    chances = certain(state)
    for name in names[names.index(step) if step else 0 :]:
        chances = then(chances, partial(take_step, battle, name))

    endings, rounds, again = [], Fraction(0), Fraction(0)
    for after, chance in chances.items():
        rounds += chance * after.fired
        # Past the first round and that of the retreat, all rounds are alike.
        after = after._replace(fired=False, round=min(after.round + 1, max(2, battle.retreat_after)))
        if result := outcome(battle, after):
            endings.append(((result, after.attacker, after.defender), chance))
        elif after == state and not step:
            again += chance
        else:
            later, more = solve(battle, after)
            endings += [(ending, chance * p) for ending, p in later.items()]
            rounds += chance * more
    # A round in which nothing changes is fought again: a geometric series.
    return {ending: p / (1 - again) for ending, p in gather(endings).items()}, rounds / (1 - again)
