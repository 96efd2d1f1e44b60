"""`odds_at` must read from a position the battle that the brute-force solver is told of."""

import pytest

import brute_force
from brute_force.compare import assert_exact, assert_sampled
from editions import REVISED, SECOND
from grandfront.testing import Scene

RULES = {"revised": REVISED, "1942": SECOND}
GAMES = pytest.mark.parametrize("game", RULES)


def march(game, attack, defend, **more):
    units = {"Russia": f"USSR: {attack}", "West Russia": f"Germany: {defend}"}
    return Scene(RULES[game], "USSR", "combat-move", units, **more).play(f"move {attack} from Russia to West Russia")


def sail(game, attack, defend, **more):
    units = {"SZ7": f"UK: {attack}", "SZ6": f"Germany: {defend}"}
    return Scene(RULES[game], "UK", "combat-move", units, **more).play(f"move {attack} from SZ7 to SZ6")


def waiting(scene, power, kind):
    assert (scene.decision.power, scene.decision.kind) == (power, kind)
    return scene.game.view(power)


@GAMES
@pytest.mark.parametrize(
    "conduct",
    [
        {},
        {"keep_land": True, "defend_order": ["tank"]},
        {"retreat_after": 1},
        {"retreat_chance": 0.41},
        {"low_luck": True},
    ],
)
def test_before_a_battle(game, conduct):
    attack, defend = "2 infantry, 1 fighter", "1 infantry, 1 tank, 1 aa_gun"
    scene, expected = march(game, attack, defend), brute_force.odds(game, attack, defend, **conduct)
    assert_exact(scene.game.view("USSR").odds_at("West Russia", **conduct), expected)
    assert_sampled(scene.game.odds_at("West Russia", **conduct, trials=20_000, seed=1), expected, 20_000)


@GAMES
def test_an_army_that_is_not_there_yet_joins_in(game):
    odds = march(game, "1 infantry", "2 infantry").game.odds_at("West Russia", "1 artillery", retreat_after=2)
    assert_exact(odds, brute_force.odds(game, "1 infantry, 1 artillery", "2 infantry", retreat_after=2))


@GAMES
def test_ships_that_began_beside_the_enemy_have_no_retreat(game):
    scene = Scene(RULES[game], "UK", "combat-move", {"SZ6": "UK: 2 destroyer; Germany: 1 battleship"})
    assert_exact(scene.game.odds_at("SZ6", retreat_after=1), brute_force.odds(game, "2 destroyer", "1 battleship"))


@GAMES
@pytest.mark.parametrize("conduct", [{}, {"retreat_after": 1}])
def test_a_landing_with_bombardment(game, conduct):
    home = "Karelia" if game == "revised" else "Finland"
    units = {
        "SZ6": "UK: 1 transport, 1 infantry, 2 battleship",
        home: "UK: 1 tank, 1 fighter",
        "Norway": "Germany: 3 infantry",
    }
    scene = Scene(RULES[game], "UK", "combat-move", units, owners={home: "UK"})
    scene.play("move 1 infantry from SZ6 to Norway", f"move 1 tank, 1 fighter from {home} to Norway")
    landing = {"bombard": "2 battleship", "overland": "1 tank"}
    expected = brute_force.odds(game, "1 infantry, 1 fighter", "3 infantry", **landing, **conduct)
    assert_exact(scene.game.view("UK").odds_at("Norway", **conduct), expected)


@pytest.mark.parametrize("secret", [False, True])
def test_allied_defenders_have_their_own_techs_as_far_as_they_are_known(secret):
    defend, jets = "UK: 1 infantry, 1 fighter; USA: 1 fighter", {"USA": ["jet-fighters"]}
    units = {"West Russia": "Germany: 3 tank", "Russia": defend}
    scene = Scene(REVISED, "Germany", "combat-move", units, **{"secret_techs" if secret else "techs": jets})
    scene.play("move 3 tank from West Russia to Russia")
    truth, bluff = (brute_force.odds("revised", "3 tank", defend, defend_tech=techs) for techs in (jets, None))
    assert_exact(scene.game.odds_at("Russia"), truth)
    assert_exact(scene.game.view("Germany").odds_at("Russia"), bluff if secret else truth)


@pytest.mark.parametrize(
    ("game", "position", "facts"),
    [
        ("revised", {"cash": {"USSR": 5}}, {"cash": 5}),
        ("1942", {"state": {"factory_damage": {"Caucasus": 3}}}, {"cash": 24, "damaged": 3}),
    ],
)
def test_a_raid_meets_the_cash_and_damage_of_the_position(game, position, facts):
    guns = "1 aa_gun" if game == "revised" else ""
    units = {"Ukraine": "Germany: 2 bomber", "Caucasus": "USSR: 1 factory" + (guns and f", {guns}")}
    scene = Scene(RULES[game], "Germany", "combat-move", units, **position)
    scene.play("raid 2 bomber from Ukraine to Caucasus")
    assert_exact(scene.game.odds_at("Caucasus"), brute_force.raid(game, "2 bomber", guns, value=4, **facts))


@GAMES
@pytest.mark.parametrize("conduct", [{}, {"retreat_after": 1}, {"retreat_after": 2}, {"retreat_chance": 0.67}])
def test_at_the_offer_of_a_retreat_the_guns_have_fired(game, conduct):
    attack, defend = "1 infantry, 1 fighter", "2 infantry, 1 aa_gun"
    view = waiting(march(game, attack, defend, dice=[6] * 5).play("done"), "USSR", "retreat")
    expected = brute_force.odds(game, attack, defend, resume=(1, "retreat", (0, 0)), **conduct)
    assert_exact(view.odds_at(**conduct), expected)
    assert_exact(view.odds_at("West Russia", **conduct), expected)
    assert_sampled(view.odds_at(**conduct, trials=20_000, seed=1), expected, 20_000)


@GAMES
@pytest.mark.parametrize("order", [["infantry"], ["tank"]])
def test_a_hit_that_waits_for_a_defender(game, order):
    attack, defend = "2 tank", "1 infantry, 1 tank"
    view = waiting(march(game, attack, defend, dice=[1, 6, 6, 6]).play("done"), "Germany", "casualties")
    expected = brute_force.odds(game, attack, defend, defend_order=order, resume=(1, "losses", (0, 1)))
    assert_exact(view.odds_at(defend_order=order), expected)


@GAMES
@pytest.mark.parametrize("conduct", [{}, {"keep_land": True}])
def test_a_hit_that_waits_for_an_attacker(game, conduct):
    attack, defend = "1 infantry, 2 fighter", "2 infantry"
    view = waiting(march(game, attack, defend, dice=[6, 6, 6, 1, 6]).play("done"), "USSR", "casualties")
    assert_exact(
        view.odds_at(**conduct), brute_force.odds(game, attack, defend, resume=(1, "losses", (1, 0)), **conduct)
    )


@GAMES
def test_a_battleship_stays_damaged_in_mid_battle(game):
    view = waiting(sail(game, "2 destroyer", "1 battleship", dice=[1, 6, 6]).play("done"), "UK", "retreat")
    assert_exact(view.odds_at(), brute_force.odds(game, "2 destroyer", "1 damaged battleship"))


@pytest.mark.parametrize("policy", ["never", "always"])
@GAMES
def test_at_the_offer_to_submerge(game, policy):
    attack, defend = "1 battleship", "1 submarine, 1 carrier"
    scene = sail(game, attack, defend, dice=[6] * 3).play("done").until("submerge")
    expected = brute_force.odds(game, attack, defend, defend_submerge=policy, resume=(1, "defender-submerges", (0, 0)))
    assert_exact(waiting(scene, "Germany", "submerge").odds_at(defend_submerge=policy), expected)
