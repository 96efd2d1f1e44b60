"""Who may be hit by what, and whom the owner gives up."""

from fractions import Fraction
from functools import cache
from math import comb

from .dice import gather, hits, mapped
from .units import only, without

# The kinds of hit, in the order in which they are assigned.
TORPEDO, BLIND_AIR, PLAIN = "torpedo", "aircraft without a destroyer", "plain"


def kind_of_hit(game, unit, friends):
    if unit.kind == "submarine":
        return TORPEDO
    if game == "1942" and unit.domain == "air" and not only(friends, "destroyer"):
        return BLIND_AIR
    return PLAIN


def may_hit(hit, target):
    return not ((hit == TORPEDO and target.domain == "air") or (hit == BLIND_AIR and target.kind == "submarine"))


def can_hit(game, units, targets):
    return any(
        unit.strength and may_hit(kind_of_hit(game, unit, units), target) for unit in units for target in targets
    )


def victims(game, units, hit, keep_land):
    """The units that may take this hit, the owner's first choice first."""
    legal = [unit for unit in dict.fromkeys(units) if may_hit(hit, unit)]
    if game == "1942":
        legal = [unit for unit in legal if unit.kind != "transport"] or legal
    kept = keep_land and len(only(units, "land")) == 1
    return sorted(legal, key=lambda unit: (not unit.free_hits, kept and unit.domain == "land"))


@cache
def assign(game, units, scored, keep_land):
    """(hits wasted, units left, units lost). Of all the ways to take the hits, the one that wastes fewest and
    keeps the units that come latest in the order of loss."""
    if not scored:
        return 0, units, ()
    choices = []
    for victim in victims(game, units, scored[0], keep_land):
        left, lost = without(units, [victim]), (victim,)
        if victim.free_hits:
            left, lost = tuple(sorted((*left, victim._replace(free_hits=0)))), ()
        wasted, left, lost_later = assign(game, left, scored[1:], keep_land)
        choices.append((wasted, left, tuple(sorted(lost + lost_later))))
        if len(set(scored)) == 1:  # like hits have no better choice than the first
            break
    if not choices:
        wasted, left, lost = assign(game, units, scored[1:], keep_land)
        return wasted + 1, left, lost
    return min(choices, key=lambda choice: (choice[0], _regret(game, choice[1], choice[2], keep_land)))


def _regret(game, left, lost, keep_land):
    """Free hits are taken first, and then the losses are compared from the dearest down."""
    ranks = [(game == "1942" and unit.kind == "transport", unit.rank, unit.power) for unit in lost]
    return len(lost), keep_land and not only(left, "land"), sorted(ranks, reverse=True)


def shot_down_by_type(aircraft, low_luck):
    """The chance of each set of victims of Revised's gun, which fires at fighters and at bombers apart."""
    fighters, bombers = only(aircraft, "fighter"), only(aircraft, "bomber")
    if low_luck:
        # Each full six of a type lose one. The rest share a volley, whose victims are drawn from them at random.
        (f, odd_f), (b, odd_b) = divmod(len(fighters), 6), divmod(len(bombers), 6)
        odd, counts = odd_f + odd_b, []
        for n, p in hits((1,) * odd, True).items():
            for k in range(n + 1):
                counts.append(((f + k, b + n - k), p * Fraction(comb(odd_f, k) * comb(odd_b, n - k), comb(odd, n))))
    else:
        first, second = (hits((1,) * len(group), False).items() for group in (fighters, bombers))
        counts = [((f, b), p * q) for f, p in first for b, q in second]
    return mapped(gather(counts), lambda lost: fighters[: lost[0]] + bombers[: lost[1]])
