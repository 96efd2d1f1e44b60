"""Each key of a battle step, by what one round of 1942 then destroys.

Infantry is 1/2, artillery 2/2, a tank 3/3, a fighter 3/4 and a bomber 4/1.
"""

import pytest
from pytest import approx

import grandfront

BONUS = 'x = {{ new = "modifier", side = "attacker", add = 1, {} }}'.format
SHOT = 'x = {{ new = "volley", before = "attack", side = "attacker", spends = false, {} }}\nattack.dice = 0'.format
PICK = (
    'x = {{ new = "choose", before = "attack", side = "attacker", verb = "charge", summary = "Charge.", {} }}\n'
    'y = {{ new = "modifier", units = {{ flag = "chosen" }}, to = 6 }}\nattack.units = {{ flag = "chosen" }}\n'
).format
DISMOUNT = 'x = {{ new = "convert", units = "tank", into = "inf", on_hit = {} }}'.format
NO_REPLY = "\ndefence.remove = true"


@pytest.fixture
def odds(write):
    def odds(steps, attack, defend, rounds=1, game="1942", **keywords):
        text = f'[battles.land]\nend = {{ new = "round-limit", last = {rounds} }}\n{steps}'
        return grandfront.load(game, [write("steps.toml", text)]).odds(attack, defend, **keywords)

    return odds


@pytest.mark.parametrize(
    ("steps", "attack", "sixths"),
    [
        (BONUS('units = "inf, Armour"'), "1 inf, 1 tank, 1 fighter", 7 + 2),
        (BONUS('units = "aircraft", except = "bomber"'), "1 fighter, 1 bomber, 1 inf", 8 + 1),
        (BONUS('units = { domain = "land", except = { having = "blitz" } }'), "2 inf, 1 tank", 5 + 2),
        (BONUS('units = { type = "tank", power = "USSR", damaged = false }'), "USSR: 1 tank; UK: 1 tank", 6 + 1),
        (BONUS('units = [{ where = ["Karelia S.S.R."] }, "bomber"]'), "1 inf, 1 bomber", 5 + 1),
        (BONUS('units = { where = "West Russia" }'), "2 inf", 2 + 2),
        (BONUS('units = "inf", per = "tank"'), "3 inf, 1 tank", 6 + 1),
        (BONUS('cap = 3, volleys = "Attack"'), "1 inf, 1 bomber", 2 + 3),
        (BONUS('when = { own = "tank", at_least = 2 }'), "1 tank, 1 inf", 4),
        (BONUS('when = { own = "tank", at_least = 2 }'), "2 tanks", 6 + 2),
        (BONUS('when = [{ from_round = 2 }, { began_with = "tank", until_round = 1 }]'), "1 tank", 3 + 1),
        (BONUS('when = { enemy_began_with = "inf" }, unless = { own = "air" }'), "1 fighter", 3),
        (BONUS('when = { enemy = "inf", screened_by = "land units" }'), "1 tank", 3),
        ('x = { new = "modifier", to = "damage_per_value" }', "1 bomber, 1 inf", 2 + 2),
        ("artillery-support.add = 2", "1 inf, 1 art", 3 + 2),
        ("artillery-support.remove = true", "1 inf, 1 art", 1 + 2),
        ('artillery-support = { replace = "modifier", units = "art", add = -1 }', "1 inf, 1 art", 1 + 1),
        ('attack.when = "always"\nattack.dice = "move"', "1 tank", 2 * 3),
        (SHOT('strength = "defense", dice = 2'), "1 fighter", 2 * 4),
        (SHOT("strength = 1, die = 12"), "2 inf", 1),
        (SHOT("strength = 1, dice = 9, one_per_target = true"), "1 inf", 6),
        (SHOT("pooled = true, confirm = 3, confirm_die = 12"), "4 tanks", 12 / 4),
        (SHOT("pooled = true, hits_per = 2"), "6 tanks", 6),
        ('attack.pooled = true\nx = { new = "weaken", side = "attacker", percent = 50 }', "4 tanks", 6),
        (PICK("most = 2"), "3 inf", 12),
        (PICK('most = { own = "tank" }'), "3 inf, 1 tank", 6),
        (PICK('one_per = { own = "art" }, whole = false'), "3 inf, 2 art", 12),
        (PICK("usual = false"), "3 inf", 0),
        (PICK("most = 2") + 'z = { new = "forget", after = "x" }', "3 inf", 0),
    ],
)
def test_hits_in_one_round(odds, steps, attack, sixths):
    left = odds(steps, attack, "6 infantry", where="West Russia").defender_left
    assert 6 - left["infantry"] == approx(sixths / 6)


@pytest.mark.parametrize(
    ("steps", "infantry", "tanks"),
    [
        ("", 0, 1),
        ('x = { new = "aim", first = "tank" }', 1, 0),
        ('x = { new = "aim", last = "inf", apart = false }', 1, 0),
        ('x = { new = "aim", never = "all" }', 1, 1),
        ('attack.at = "tank"', 1, 0),
        ("attack.each_type = true", 0, 0),
        ('attack.chosen_by = "firer"\nattack.verb = "hit"', 1, 0),
        ('attack = { replace = "barrage", side = "attacker", strength = 6, dice = 5 }', 0, 0),
        ('attack = { replace = "snipe", side = "attacker", strength = 6 }', 1, 0),
        ('attack = { replace = "snipe", side = "attacker", strength = 6, cover = "inf" }', 0, 1),
        ('attack = { replace = "snipe", side = "attacker", strength = 6, at = "tank", screened_by = "inf" }', 1, 1),
        ('x = { new = "leave", before = "attack", units = "inf", forced = true }', 1, 0),
        ('x = { new = "destroy", after = "losses", units = "tank", when = { can_be_hit = "all" }, why = "y" }', 0, 1),
        ('x = { new = "destroy", before = "attack", side = "defender", unless = { can_hit = "air" } }', 0, 0),
        ('attack = { at = "tank", hit = "big" }\n' + DISMOUNT('"big"'), 2, 0),
        (DISMOUNT("false"), 1, 0),
        ('attack = { at = "tank", damage = 2 }\n' + DISMOUNT("true"), 1, 0),
    ],
)
def test_where_one_sure_hit_falls(odds, steps, infantry, tanks):
    sure = '\nsure = { new = "modifier", side = "attacker", to = 6 }' * ("replace" not in steps)
    left = odds(steps + sure + NO_REPLY, "1 bomber", "1 infantry, 1 tank").defender_left
    assert (left["infantry"], left["tank"]) == approx((infantry, tanks))


@pytest.mark.parametrize(
    ("steps", "alive"),
    [
        ("", 2 / 3),
        ('attack.salvo = ""\nx = { new = "remove", after = "attack" }', 1 - 1 / 2 * 1 / 3),
        ('attack.before = "opening-losses"', 1 - 1 / 2 * 1 / 3),
        ('attack = { marks_targets = true, salvo = "a" }\ndefence.units = { flag = "targeted" }', 1 - 1 / 2 * 1 / 3),
    ],
)
def test_who_fires_back(odds, steps, alive):
    assert odds(steps, "1 tank", "1 infantry").attacker_left["tank"] == approx(alive)


def test_the_enemy_may_be_the_one_to_choose(odds):
    steps = 'x = { new = "choose", before = "attack", verb = "pin", summary = "Pin.", most = 1, by = "enemy" }\n'
    left = odds(steps + 'attack.except = { flag = "chosen" }', "1 inf, 1 tank", "2 inf").defender_left
    assert left["infantry"] == approx(2 - 1 / 6)


def test_a_tech_selects_units(odds):
    steps, rest = BONUS('units = { tech = "jets" }'), ("1 tank", "1 inf", 1, "revised")
    left = [odds(steps, *rest, attack_tech=techs).defender_left["infantry"] for techs in ([], ["jets"])]
    assert left == approx([3 / 6, 2 / 6])


def test_new_ways_out_of_a_battle(odds):
    steps = 'retreat.remove = true\nx = { new = "retreat", after = "losses", units = "tank" }'
    assert odds(steps, "1 tank", "1 inf", 9, retreat_after=1).retreat == approx(1 / 2 * 2 / 3)
    steps = 'x = { new = "leave", before = "attack", side = "defender", verb = "hide", flag = "submerged" }'
    assert odds(steps, "1 tank", "1 fighter", defend_submerge="always").defender_left == {"fighter": 1}


def test_ships_that_bombard_join_no_new_volley_unless_it_names_them(odds):
    for units, sixths in (("all", 1), ("inf, battleship", 2)):
        steps = SHOT(f'strength = 1, units = "{units}"') + "\nbombardment.remove = true"
        assert odds(steps, "1 inf", "3 inf", bombard="1 battleship").defender_left["infantry"] == approx(3 - sixths / 6)
