"""Like battles share a program, and the compiler can read nothing by which they could differ."""

import pytest

import grandfront
from editions import REVISED
from grandfront.rules.battle import unit_states
from grandfront.rules.battle.steps import Cell

WEAPONS = """
ELITE = Modifier(Units("tank", power="Germany"), add=1)
ACES = Modifier(Units(domain="air", tech="long_range_aircraft"), add=1)
HOME = Modifier(Units("infantry", where=lambda space, power: space.original_owner is power), add=1)
TAKE_OFF = Convert(Units("tank"), into="fighter")
RULES = [
    Rule(name, "A test.", lambda rules, name=name, step=step: rules.battle("land").add(name, step))
    for name, step in {"elite": ELITE, "aces": ACES, "home": HOME, "take-off": TAKE_OFF}.items()
]
RULES.append(Rule("speed", "A test.", lambda rules: rules.battle("land").replace(
    "attack", Volley(side="attacker", strength="move", salvo=rules.battle("land")["attack"].salvo)
)))
"""


def duel(attack, defence):
    """The chance that one unit beats another, by their strengths."""
    hit, miss = attack / 6, 1 - defence / 6
    return hit * miss / (1 - (1 - hit) * miss)


def test_a_tech_for_ships_and_the_name_of_a_power_make_no_new_program():
    world, battles = REVISED._ruleset.world, REVISED._ruleset.battles

    def program(attacker, defender, techs):
        attackers = world.table(world.power(attacker))
        defenders = world.table(world.power(defender), map(world.tech, techs))
        roster = Cell(0, attackers, world.unit_type("tank")), Cell(1, defenders, world.unit_type("fighter"))
        compiled = battles.compile("land", roster, None)
        assert {cell.table for cell in compiled.cells} == {attackers, defenders}
        return compiled.program

    assert program("Germany", "UK", []) is program("USA", "Japan", ["super_submarines"])
    assert program("Germany", "UK", []) is not program("Germany", "UK", ["jet_fighters"])


@pytest.mark.parametrize(
    ("rule", "attack", "defend", "first", "second"),
    [
        ("elite", "1 tank", "1 inf", ({"attacker": "Japan"}, duel(3, 2)), ({"attacker": "Germany"}, duel(4, 2))),
        ("aces", "1 fighter", "1 inf", ({}, duel(3, 2)), ({"attack_tech": "long_range_aircraft"}, duel(4, 2))),
        ("speed", "1 fighter", "1 inf", ({}, duel(4, 2)), ({"attack_tech": "long_range_aircraft"}, duel(6, 2))),
        (
            "home",
            "1 tank",
            "USSR: 1 inf",
            ({"where": "India"}, duel(3, 2)),
            ({"where": "Russia"}, duel(3, 3)),
        ),
        (  # the tank fires at 3 in the first round, and as a fighter from then on
            "take-off",
            "1 inf",
            "1 tank",
            ({}, 1 / 12 + 5 / 12 * duel(1, 4)),
            ({"defend_tech": "jet_fighters"}, 1 / 12 + 5 / 12 * duel(1, 5)),
        ),
    ],
)
def test_battles_that_a_step_tells_apart_share_no_program(variant, rule, attack, defend, first, second):
    rules = grandfront.load("revised", [f"{variant('weapons', WEAPONS)}:{rule}"])
    for keywords, chance in (first, second):
        assert rules.odds(attack, defend, **keywords).attacker_wins == pytest.approx(chance)


@pytest.mark.parametrize(
    "read",
    [lambda cell: cell.stats.move, lambda cell: cell.table.power, lambda cell: cell.table.techs],
    ids=["a stat", "the power", "the techs"],
)
def test_a_compiler_that_reads_what_the_key_leaves_out_fails_at_once(monkeypatch, read):
    monkeypatch.setattr(unit_states, "is_casualty", read)
    with pytest.raises(AttributeError):
        grandfront.load("revised").odds("1 tank", "1 inf")
