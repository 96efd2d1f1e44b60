"""The mechanisms for games of hit points, tried on Revised and so apart from any shipped rule."""

from fractions import Fraction
from math import comb
from random import Random

import pytest
from pytest import approx

import grandfront
from grandfront import GrandfrontError
from grandfront.odds.scenario import scenario_for
from grandfront.odds.solvers.pooled.layout import PooledLayout
from grandfront.testing import Scene, check_battle

POOLED = "pooled=True, spends=False, chosen_by='firer'"


@pytest.fixture
def rules_with(variant):
    def rules_with(*lines, files=()):
        body = "".join(f"    {line}\n" for line in ("land = rules.battle('land')", *lines))
        trial = variant(f"trial{len(made)}", f"def set_up(rules):\n{body}RULES = [Rule('r', '', set_up)]")
        made.append(trial)
        return grandfront.load("revised", [trial, *files], without=["artillery-support"])

    made = []
    return rules_with


def attack(how):
    """Only the attacker fires, in this way."""
    return f"land.replace('attack', Volley(side='attacker', {POOLED}, {how}))", "land.remove('defence')"


def hits(rules, attackers, **keywords):
    """The chance of each number of hits in one round."""
    left = rules.odds(attackers, "200 infantry", retreat_after=1, **keywords).defender_survivors
    return {200 - count: chance for count, chance in left.items()}


def binomial(dice, chance):
    return {n: comb(dice, n) * chance**n * (1 - chance) ** (dice - n) for n in range(dice + 1)}


def agree(rules, attackers, defenders):
    check_battle(rules, attackers, defenders, attacker="UK", defender="Germany", where="Norway", plays=100)


def test_pooled_hits_are_rolled_again(rules_with):
    rules = rules_with(*attack("die=10, confirm=4"))
    # Four tanks pool 12 tenths: one die, or two with chance 2 in 10.
    one, two = binomial(1, Fraction(2, 3)), binomial(2, Fraction(2, 3))
    assert hits(rules, "4 tanks") == approx({n: float(one.get(n, 0) * 4 / 5 + two[n] / 5) for n in two})
    assert hits(rules, "4 tanks", low_luck=True) == approx({0: 0.2, 1: 0.8})
    scene = Scene(rules, "UK", "combat", {"Norway": "UK: 4 tanks; Germany: 3 infantry"}, dice=[2, 4, 5])
    first = next(event.data for event in scene.events if event.kind == "volley")
    assert (first["dice"], first["pool"], first["hits"]) == ([2, 4, 5], 12, 1)


def test_many_dice_are_binomial_when_solved_or_sampled(rules_with):
    rules = rules_with(*attack("die=2, confirm=1, confirm_die=4"))
    expected = binomial(150, 0.25)
    assert hits(rules, "100 tanks") == approx({n: p for n, p in expected.items() if p > 1e-16}, abs=1e-12)
    sampled, exact = rules.odds("100 tanks", "150 infantry", trials=20_000, seed=1), rules.odds("100 tanks", "150 inf")
    assert sampled.rounds == approx(exact.rounds, abs=0.015)


def test_several_hits_count_as_one_and_too_few_are_a_stalemate(rules_with):
    rules = rules_with(*attack("die=3, hits_per=2"))
    assert hits(rules, "5 tanks") == {2: 1}
    assert [rules.odds("1 tank", "1 infantry", **how).stalemate for how in ({}, {"trials": 10})] == [1, 1]


def test_a_share_of_the_strength_is_rounded_down_once(rules_with):
    rules = rules_with(*attack("die=10"), "land.add('tired', Weaken(Units('tank'), percent=50))")
    # 21 tanks add 31.5, and a bomber its full 4.
    assert hits(rules, "21 tanks, 1 bomber") == approx({3: 0.5, 4: 0.5})


def test_a_lump_of_damage_falls_on_one_unit(rules_with):
    rules = rules_with(*attack("die=3, damage=5"), "rules.merge({'units': {'infantry': {'hit_points': 6}}})")
    assert hits(rules, "5 tanks") == {2: 1}
    agree(rules, "1 tank, 1 artillery", "2 infantry, 1 tank")


def test_a_unit_is_reduced_to_another_when_its_hit_points_are_gone(rules_with):
    tank = "{'hit_points': 3, 'reduces_to': 'infantry'}"
    rules = rules_with(*attack("die=3"), f"rules.merge({{'units': {{'tank': {tank}}}}})")
    left = [rules.odds(f"{n} fighters", "1 tank", retreat_after=1).defender_left for n in (2, 3, 4)]
    assert left == [{"tank": 1, "infantry": 0}, {"tank": 0, "infantry": 1}, {"tank": 0, "infantry": 0}]


def test_a_round_limit_ends_the_battle(rules_with):
    rules = rules_with(*attack("die=6"), "land.add('dusk', RoundLimit(last=3))")
    assert rules.odds("1 tank", "1 infantry").stalemate == approx(1 / 8)
    agree(rules, "1 tank", "2 infantry")


def test_the_enemy_picks_one_unit_for_each_of_its_own(rules_with):
    rules = rules_with(
        *attack("die=2, at=Units(flag='chosen')"),
        "pick = Choose(side='defender', by='enemy', most=enemy(), verb='mark', summary='', when=rounds(1, 1))",
        "land.add('mark', pick, first=True)",
    )
    scene = Scene(rules, "UK", "combat", {"Norway": "UK: 2 bombers; Germany: 2 infantry, 1 tank, 1 artillery"})
    assert (scene.decision.power, scene.decision.default["units"]) == ("UK", {"artillery": 1, "tank": 1})
    assert scene.refuses("mark 2 infantry, 1 tank").code == "not-enough-units"
    assert rules.odds("2 bombers", "2 inf, 1 tank, 1 art").defender_left == {"infantry": 2, "artillery": 0, "tank": 0}


def test_the_fast_sampler_agrees_with_the_solver_on_any_number_of_threads(rules_with):
    rules = rules_with(
        "rules.merge({'units': {'tank': {'hit_points': 3}, 'fighter': {'hit_points': 2}}})",
        f"how = dict({POOLED}, die=4, confirm=3)",
        "land.replace('attack', Volley(Units(domain='air'), at=Units(domain='land'), marks_targets=True, **how))",
        "land.replace('defence', Volley(Units(flag='targeted'), at=Units(domain='air'), **how))",
        "land.add('main', Volley(Units(domain='land'), at=Units(domain='land'), when=~rounds(2, 2), **how))",
        "land.add('order', Aim(first=Units('infantry'), volleys=['main']))",
        "land.add('dead', Remove())",
    )
    rng, scenario = Random(1), scenario_for(rules._set_up, {})
    for _ in range(12):
        armies = [{kind: rng.randint(1, 2) for kind in rng.sample(["inf", "art", "tank", "fighter"], 3)} for _ in "ab"]
        prepared, counts, *_ = scenario.battle(scenario.attacker.read(armies[0]), scenario.defender.read(armies[1]))
        assert PooledLayout(prepared.policy_program, counts, prepared.firers_order).fit
        exact, sampled = rules.odds(*armies), rules.odds(*armies, trials=40_000, seed=1)
        assert sampled == rules.odds(*armies, trials=40_000, seed=1, threads=3)
        for key in ("attacker_wins", "defender_wins", "draw", "stalemate", "attacker_left", "defender_left"):
            assert getattr(sampled, key) == approx(getattr(exact, key), abs=0.02)
        assert sampled.rounds == approx(exact.rounds, rel=0.02)


def test_a_stat_in_tenths_and_one_that_follows_it(write):
    text = """
        stats.punch = { default = 0, tenths = true }
        stats.might = { default = 0, tenths = true, best_of = ["punch", "attack"] }
        units.tank.punch = 3.1
        add.units.tank.punch = 0.2
    """
    rules = grandfront.load("1942", [write("a.toml", text)])
    state = rules.new_game(0).view().state
    assert (rules.units["tank"]["might"], rules.units["fighter"]["might"]) == (3.3, 3)
    assert state.stats(state.power, state.world.unit_type("tank")).punch == 33
    for line, problem in (("units.bomber.punch = 0.25", "whole tenths"), ("units.bomber.might = 1", "follows from")):
        with pytest.raises(GrandfrontError, match=problem):
            grandfront.load("1942", [write("b.toml", text + line)])


def test_a_unit_like_another_and_techs_that_include_and_replace(write):
    text = """
        units.panzer = { domain = "land", like = "tank", defence = 4 }
        techs.one = { summary = "", add.tank.attack = 1 }
        techs.two = { summary = "", add.tank.attack = 1, includes = ["one"] }
        techs.other = { summary = "", replaces = ["one"] }
    """
    rules = grandfront.load("1942", [write("a.toml", text)])
    assert [rules.units["panzer"][stat] for stat in ("cost", "attack", "defence", "blitz")] == [6, 3, 4, True]
    for techs, strength in ((["two"], 5), (["two", "other"], 4)):
        odds = rules.odds("1 panzer", "1 infantry", attack_tech=techs, retreat_after=1)
        assert odds.defender_left["infantry"] == approx(1 - strength / 6)


def test_declared_fields_are_checked_and_feed_a_derivation(rules_with, write):
    lines = (
        "rules.merge({'fields': {'spaces': {'twin': 'space'}}, 'spaces': {'Norway': {'twin': 'Russia'}}})",
        "def copy(tree): tree['spaces']['Norway']['value'] = tree['spaces'][tree['spaces']['Norway']['twin']]['value']",
        "rules.derivations.add('twins', copy)",
    )
    world = rules_with(*lines, files=[write("a.toml", "spaces.Russia.value = 11")]).new_game(0).view().state.world
    norway = world.space("Norway")
    assert (norway.value, world.field(norway, "twin").name, world.field(world.space("SZ1"), "twin")) == (
        11,
        "Russia",
        None,
    )
    with pytest.raises(GrandfrontError, match=r"b\.toml: spaces\.Libya\.twin: unknown space 'Rusia'"):
        rules_with(*lines, files=[write("b.toml", "spaces.Libya.twin = 'Rusia'")])


def test_a_rule_for_another_game_is_off_and_refused_by_name(write):
    path = write("a.toml", "[rules.cheap]\nsummary = 'Cheap.'\ngames = ['revised']\nunits.tank.cost = 1")
    assert [grandfront.load(game, [path]).units["tank"]["cost"] for game in ("revised", "1942")] == [1, 6]
    with pytest.raises(GrandfrontError, match="a:cheap was asked for, but is off: it is for revised, not 1942"):
        grandfront.load("1942", [f"{path}:cheap"])
