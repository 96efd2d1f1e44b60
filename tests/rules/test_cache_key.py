"""Battles that differ in nothing that their steps read share a program. The reference is a fresh compilation."""

from random import Random

import pytest

import grandfront
from editions import REVISED
from grandfront.rules.battle.order_of_loss import USUAL_ORDERS
from grandfront.rules.battle.steps import Cell
from grandfront.rules.battle.unit_states import roster_of

WEAPONS = """
ELITE = Modifier(Units("tank", power="Germany"), add=1)
ACES = Modifier(Units(domain="air", tech="long_range_aircraft"), add=1)
HOME = Modifier(Units("infantry", tech="rockets", where=lambda space, power: space.original_owner is power), add=1)
SALVAGE = Convert(Units("tank"), into="fighter", on_hit="hit")
RULES = [
    Rule(name, "A test.", lambda rules, name=name, step=step: rules.battle("land").add(name, step))
    for name, step in {"elite": ELITE, "aces": ACES, "home": HOME, "salvage": SALVAGE}.items()
]
"""


def roster(world, *armies):
    return roster_of(
        Cell(side, world.table(world.power(power), map(world.tech, techs)), world.unit_type(kind))
        for side, power, techs, kinds in armies
        for kind in kinds
    )


def contents(compiled):
    return compiled.cells, compiled.ops, compiled.pools, compiled.is_present, compiled.conversions, compiled.program


def test_a_tech_for_ships_and_the_name_of_a_power_make_no_new_program():
    world, battles = REVISED._ruleset.world, REVISED._ruleset.battles

    def program(attacker, techs):
        armies = (0, "Germany", [], ["tank"]), (1, attacker, techs, ["infantry", "fighter"])
        return battles.compile("land", roster(world, *armies), None).program

    assert program("UK", []) is program("USA", ["super_submarines"])
    assert program("UK", []) is not program("UK", ["jet_fighters"])


@pytest.mark.parametrize("rule", ["elite", "aces", "home", "salvage"])
def test_a_shared_program_is_what_compiling_would_give(variant, rule, monkeypatch):
    monkeypatch.setattr("grandfront.rules.battle.codegen.Program", dict)  # its tables, which can be compared
    rules, rng = grandfront.load("revised", [f"{variant('weapons', WEAPONS)}:{rule}"])._ruleset, Random(1)
    world, home = rules.world, rules.world.space("Russia")
    for _ in range(80):
        armies = [
            (side, power, rng.sample(world.techs, 2), [kind])
            for side, power, kind in zip(
                (0, 0, 1),
                rng.sample(world.powers, 3),
                ("tank", rng.choice(["tank", "bomber"]), "infantry"),
                strict=True,
            )
        ]
        cells = roster(world, *armies)
        fresh = rules.battles._write("land", cells, home, USUAL_ORDERS, False)
        assert contents(rules.battles.compile("land", cells, home)) == contents(fresh)
