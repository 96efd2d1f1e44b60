"""The odds and play against a plain solver that is written from the rules, and shares nothing with the engine."""

from collections import Counter, defaultdict, namedtuple
from fractions import Fraction
from functools import cache
from heapq import heappop, heappush
from math import comb
from random import Random

import pytest

import grandfront
from grandfront.testing import Scene, check_battle

# Values are in tenths, and `worth` counts an MP as a PU.
Kind = namedtuple("Kind", "name role land air naval anti_sub hit_points price worth")


def table(text):
    rows = (line.split() for line in text.strip().splitlines())
    return tuple(Kind(name, role, *map(int, numbers)) for name, role, *numbers in rows)


ORIGINAL = table("""
    infantry            infantry   10   0   0   0   2   2   3
    artillery           artillery  30   0   0   0   1   5   5
    tank                tank       30   0   0   0   4   8   8
    fighter             aircraft   10  40  10   0   4  10  10
    dive_bomber         aircraft   40  20  30   0   4  12  12
    strategic_bomber    aircraft   20  20  10   0   6  18  18
    submarine           sub         0   0  30   0   2   8   8
    destroyer           escort      0  10  20   0   4  10  10
    cruiser             escort      0  20  30   0   7  16  16
    battleship          capital     0  40  80   0  16  40  40
    carrier             capital     0  20   0   0   8  22  22
    transport           transport   0   0   0   0   3   8   8
""")
ADVANCED = table("""
    light_infantry      infantry    7   0   0   0   2   1   2
    infantry            infantry   10   0   0   0   2   2   3
    blockhouse          infantry   15   0   0   0   5   6   6
    artillery           artillery  20   0   0   0   1   5   5
    light_tank          tank       12   0   0   0   3   5   5
    medium_tank         tank       16   0   0   0   4   7   7
    battle_tank         tank       26   0   0   0   6  10  10
    fighter             aircraft    4  16   4   2   4  10  10
    dive_bomber         aircraft   14   8  12   5   4  11  11
    torpedo_bomber      aircraft    7   6  18   9   4  11  11
    strategic_bomber    aircraft    8   9   5   5   7  22  22
    jet_fighter         aircraft    4  36   4   2   8  12  12
    jet_fighter_bomber  aircraft   20  26  18   8   8  14  14
    flying_wing         aircraft   14  30  14  11  12  24  24
    submarine           sub         0   0  18   0   2   8   8
    destroyer           escort      0   5  10  12   4  10  10
    cruiser             escort      0  10  20   4   7  16  16
    battleship          capital     0  20  50   0  16  40  40
    carrier             capital     0  10   0   0   8  22  22
    transport           transport   0   0   0   0   3   8   8
""")
KINDS = {"original": ORIGINAL, "advanced": ADVANCED, "d6": ADVANCED}
RULES = {
    "original": grandfront.load("flames"),
    "advanced": grandfront.load("flames-advanced"),
    "d6": grandfront.load("flames-advanced", options={"dice": "d6"}),
}
AIR = ("aircraft",)
TROOPS = ("infantry", "tank", "artillery")
WARSHIPS = ("escort", "capital")
SURFACE = (*WARSHIPS, "transport")
SHIPS = (*SURFACE, "sub")
OUTCOMES = ("attacker_wins", "defender_wins", "draw", "stalemate")


class Solver:
    """Exact odds with every default. A side is a sorted tuple of (row of the unit table, hit points left)."""

    def __init__(self, edition, one=Fraction(1)):
        self.edition, self.kinds, self.one = edition, KINDS[edition], one
        self.hits, self.fire, self.volley = cache(self.hits), cache(self.fire), cache(self.volley)

    def side(self, army):
        rows = [row for row, kind in enumerate(self.kinds) for _ in range(army.get(kind.name, 0))]
        return tuple((row, self.kinds[row].hit_points) for row in rows)

    def among(self, side, roles):
        return [unit for unit in side if self.kinds[unit[0]].role in roles]

    def pool(self, units, value):
        return sum(getattr(self.kinds[row], value) for row, _ in units)

    def hits(self, pool):
        whole, tenths = divmod(pool, 10)
        counts = {whole: self.one * (10 - tenths) / 10, whole + 1: self.one * tenths / 10} if tenths else {whole: 1}
        if self.edition == "advanced":
            return counts
        chances = Counter()
        for dice, chance in counts.items():
            for hits in range(dice + 1):
                chances[hits] += self.one * chance * comb(dice, hits) * 2**hits / 3**dice
        return chances

    def allocate(self, hits, side, tiers):
        """The side afterwards, and the units that were hit."""
        left, struck = list(side), []
        for roles in tiers:
            while hits and (legal := self.among(left, roles)):
                row, points = min(legal, key=lambda u: (-Fraction(self.kinds[u[0]].worth, u[1]), u[1], u[0]))
                left.remove((row, points))
                struck.append((row, points))
                if hits < points:
                    left.append((row, points - hits))
                hits = max(0, hits - points)
        return tuple(sorted(left)), struck

    def fire(self, pool, side, tiers, halved=False):
        """The chance of each (side afterwards, air value of those that were hit)."""
        results = Counter()
        for hits, chance in self.hits(pool).items():
            after, struck = self.allocate(hits // 2 if halved else hits, side, tiers)
            results[after, self.pool(struck, "air")] += chance
        return results

    def volley(self, step, own, enemy):
        firers, value, tiers = {
            "dogfight": (AIR, "air", (AIR,)),
            "strafe troops": (AIR, "land", (TROOPS,)),
            "main": (TROOPS, "land", (("infantry",), ("tank",), ("artillery",))),
            "strafe ships": (AIR, "naval", (SURFACE,)),
            "escorts": (("escort",), "naval", (WARSHIPS, ("transport",))),
            "subs": (("sub",), "naval", (WARSHIPS, ("transport",))),
            "capitals": (("capital",), "naval", (WARSHIPS, ("transport",))),
        }[step]
        units = self.among(own, firers)
        if step in ("strafe ships", "escorts") and not self.among(enemy, SURFACE):
            halved = self.edition == "original"
            return self.fire(self.pool(units, "naval" if halved else "anti_sub"), enemy, (("sub",),), halved)
        return self.fire(self.pool(units, value), enemy, tiers)

    def step(self, step, attackers, defenders):
        for (hit_defenders, flak), first in self.volley(step, attackers, defenders).items():
            for (hit_attackers, own_flak), second in self.volley(step, defenders, attackers).items():
                if not step.startswith("strafe"):
                    yield (hit_attackers, hit_defenders), first * second
                    continue
                for (last_attackers, _), third in self.fire(flak, hit_attackers, (AIR,)).items():
                    for (last_defenders, _), fourth in self.fire(own_flak, hit_defenders, (AIR,)).items():
                        yield (last_attackers, last_defenders), first * second * third * fourth

    def round(self, position, at_sea):
        positions = {position: self.one}
        steps = ("strafe ships", "escorts", "subs", "capitals") if at_sea else ("strafe troops", "main")
        for step in ("dogfight", *steps):
            before, positions = positions, Counter()
            for start, chance in before.items():
                for after, further in self.step(step, *start):
                    positions[after] += chance * further
        return positions

    def solve(self, attackers, defenders, at_sea):
        """The chance of each last position. Hit points only fall, so the healthiest position is settled first."""
        reached, queue, ends = {(attackers, defenders): self.one}, [(0, (attackers, defenders))], {}
        while queue:
            _, position = heappop(queue)
            chance = reached.pop(position)
            following = self.round(position, at_sea) if all(position) else {}
            repeat = following.pop(position, 0)
            if not following:
                ends[position] = chance
            for after, further in following.items():
                if after not in reached:
                    heappush(queue, (-sum(points for side in after for _, points in side), after))
                reached[after] = reached.get(after, 0) + chance * further / (1 - repeat)
        return ends

    def odds(self, attackers, defenders, at_sea):
        figures = defaultdict(int, dict.fromkeys((*OUTCOMES, "captures"), 0))
        for (ours, theirs), chance in self.solve(attackers, defenders, at_sea).items():
            outcome = "stalemate" if ours and theirs else "attacker_wins" if ours else "defender_wins"
            figures[outcome if ours or theirs else "draw"] += chance
            figures["captures"] += chance * bool(self.among(ours, TROOPS) and not theirs)
            for name, start, end in (("attacker", attackers, ours), ("defender", defenders, theirs)):
                figures[f"{name}_loss"] += chance * (self.pool(start, "price") - self.pool(end, "price"))
                for row, _ in end:
                    figures[f"{name}'s {self.kinds[row].name}"] += chance
        return figures


def assert_agree(odds, expected, battle):
    found = {name: getattr(odds, name) for name in (*OUTCOMES, "captures", "attacker_loss", "defender_loss")}
    for side in ("attacker", "defender"):
        found |= {f"{side}'s {name}": count for name, count in getattr(odds, f"{side}_left").items()}
    assert odds.method == "exact", battle
    for name in sorted(found.keys() | expected.keys()):
        assert found.get(name, 0) == pytest.approx(float(expected.get(name, 0)), abs=1e-9), f"{name} of {battle}"


def random_army(rng, edition, at_sea, most, attacking):
    kinds = [kind for kind in KINDS[edition] if not (attacking and kind.name == "blockhouse")]
    surface = [kind.name for kind in kinds if kind.role in (SHIPS if at_sea else TROOPS)]
    aircraft = [kind.name for kind in kinds if kind.role in AIR]
    surface += ["submarine"] * at_sea
    army = Counter(rng.choice(aircraft if rng.random() < 0.3 else surface) for _ in range(rng.randint(1, most)))
    if at_sea and not attacking and army.keys() <= set(aircraft):
        army[rng.choice(surface)] += 1
    return dict(army)


def random_battle(rng, edition, at_sea, most):
    return tuple(random_army(rng, edition, at_sea, most, attacking) for attacking in (True, False))


def playable(edition, defend):
    """A defending fleet whose aircraft all have a deck."""
    flying = {kind.name for kind in KINDS[edition] if kind.role in AIR}
    fleet = {name: count for name, count in defend.items() if name not in flying}
    aboard = {name: count for name, count in defend.items() if name in ("fighter", "dive_bomber", "torpedo_bomber")}
    return fleet | aboard | ({"carrier": -(-sum(aboard.values()) // 3)} if aboard else {})


def test_the_solver_gives_the_known_odds_of_one_infantry_against_one():
    solver = Solver("original")
    figures = solver.odds(solver.side({"infantry": 1}), solver.side({"infantry": 1}), at_sea=False)
    assert [figures[name] for name in OUTCOMES] == [Fraction(11, 32), Fraction(11, 32), Fraction(5, 16), 0]


@pytest.mark.parametrize("at_sea", [False, True], ids=["land", "sea"])
@pytest.mark.parametrize("edition", RULES)
@pytest.mark.parametrize(("one", "hit_points"), [(Fraction(1), 14), (1.0, 22)], ids=["fractions", "floats"])
def test_odds_match_the_solver_in_random_battles(edition, at_sea, one, hit_points):
    # Fractions grow very long in any but the smallest battles. Sure hits leave far fewer positions than d6s do.
    hit_points *= 2 if edition == "advanced" else 1
    rng, solver, solved = Random(f"{edition} {at_sea} {hit_points}"), Solver(edition, one), 0
    while solved < (25 if edition == "advanced" else 8):
        attack, defend = random_battle(rng, edition, at_sea, most=4)
        sides = solver.side(attack), solver.side(defend)
        if hit_points // 2 < sum(points for side in sides for _, points in side) <= hit_points:
            assert_agree(RULES[edition].odds(attack, defend), solver.odds(*sides, at_sea), (attack, defend))
            solved += 1


@pytest.mark.parametrize("edition", RULES)
@pytest.mark.parametrize(
    ("attack", "defend"),
    [
        ({"fighter": 1}, {"submarine": 1}),
        ({"fighter": 2}, {"submarine": 1}),
        ({"battleship": 1}, {"submarine": 1}),
        ({"submarine": 1}, {"submarine": 1, "transport": 1}),
        ({"destroyer": 2}, {"submarine": 2, "transport": 1}),
        ({"dive_bomber": 1}, {"destroyer": 1, "transport": 1, "submarine": 1}),
        ({"submarine": 2}, {"carrier": 1, "fighter": 1}),
        ({"carrier": 1}, {"transport": 1}),
    ],
    ids=str,
)
def test_odds_match_the_solver_where_some_units_cannot_reach_others(edition, attack, defend):
    solver = Solver(edition)
    expected = solver.odds(solver.side(attack), solver.side(defend), at_sea=True)
    assert_agree(RULES[edition].odds(attack, defend), expected, (attack, defend))


def test_odds_between_rounds_allow_for_the_damage_so_far():
    units = {"India": "UK: 1 infantry, 1 tank", "Burma": "Japan: 1 infantry, 1 tank"}
    dice = [1, 1, 1, 6, 1, 6, 6, 6]
    scene = Scene(RULES["original"], "UK", "combat-move", units, owners={"Burma": "Japan"}, dice=dice)
    scene.play("move 1 infantry, 1 tank from India to Burma", "done").until("retreat")
    infantry, tank = 0, 2
    expected = Solver("original").odds(((infantry, 1), (tank, 4)), ((tank, 3),), at_sea=False)
    assert_agree(scene.game.odds_at(), expected, "the second round")


@pytest.mark.parametrize("at_sea", [False, True], ids=["land", "sea"])
@pytest.mark.parametrize("edition", RULES)
def test_played_sampled_and_exact_battles_agree(edition, at_sea):
    rng = Random(f"played {edition} {at_sea}")
    for seed in range(2):
        attack, defend = random_battle(rng, edition, at_sea, most=4)
        attacker, defender, where = ("Japan", "USA", "SZ53") if at_sea else ("Germany", "USSR", "Archangel")
        defend = playable(edition, defend) if at_sea else defend
        setting = {"attacker": attacker, "defender": defender, "where": where}
        check_battle(RULES[edition], attack, defend, **setting, plays=40, seed=seed)
