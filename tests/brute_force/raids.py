"""Bombing raids in both editions, and under simple-flak-subs."""

from fractions import Fraction

from .dice import certain, gather, hits, mapped, then, total
from .results import Ending, Result
from .units import army, kinds, only, without


def shoot(units, targets, strengths, low_luck):
    """The chance of what is left of `units`, when hits fall on the first of `targets`."""
    return mapped(hits(tuple(strengths), low_luck), lambda n: without(units, targets[:n]))


def air_combat(raiders, defenders, low_luck):
    """The raiders fire first, at 1, and the interceptors that are left reply at 2."""

    def reply(left):
        shots = [2] * len(only(left, "fighter"))
        return mapped(shoot(raiders, raiders, shots, low_luck), lambda through: (through, left))

    return then(shoot(defenders, only(defenders, "fighter"), [1] * len(raiders), low_luck), reply)


def raid(
    game, attack, defend, *, value, cash, damaged=0, attack_order=None, attack_tech=None, low_luck=False,
    escorts=False, low_luck_raids=False, flak=False,
):  # fmt: skip
    """`value` is the territory's, `cash` its owner's, and `damaged` what its factory has taken already."""
    raiders = army(game, attack, attacking=True, order=attack_order, techs=attack_tech)
    defenders = army(game, defend, attacking=False)
    guns = only(defenders, "aa_gun")
    if game == "revised" and not flak:
        defenders = without(defenders, guns)
    faces = (3, 4) if low_luck_raids else range(1, 7)
    die = dict.fromkeys(faces, Fraction(1, len(faces)))

    def ground_fire(units):
        """(the dice, and the units that they may hit)."""
        if flak:
            return [1] * len(guns) + [2] * len(only(defenders, "fighter")), units
        bombers = only(units, "bomber")
        return [1] * len(bombers) * (game == "1942" or bool(guns)), bombers

    def damage(bombers):
        rolls = [total([die] * bomber.dice) for bomber in bombers]
        if flak:
            return mapped(total(rolls), lambda n: min(n, value, cash))
        if game == "1942":
            return mapped(total(rolls), lambda n: min(n, 2 * value - damaged))
        return mapped(total(mapped(roll, lambda n: min(n, value)) for roll in rolls), lambda n: min(n, cash))

    endings = []
    met = air_combat(raiders, defenders, low_luck) if escorts else certain((raiders, defenders))
    for (arrived, left), p in met.items():
        strengths, targets = ground_fire(arrived)
        for through, q in shoot(arrived, targets, strengths, low_luck).items():
            bombers = only(through, "bomber")
            ending = Ending("attacker_wins" if bombers else "defender_wins", False, kinds(through), kinds(left))
            endings += [(ending._replace(damage=n), p * q * r) for n, r in damage(bombers).items()]
    fired = bool(ground_fire(raiders)[0])
    return Result(game, kinds(raiders), kinds(defenders), gather(endings), Fraction(fired))
