from functools import partial

import pytest

# 3 x 1 + 2 + 1.3, with light tanks 1.
POOL_OF_6_3 = "USSR: 3 infantry, 1 artillery, 1 light tank"


@pytest.fixture
def confused(table, load):
    return partial(table, load("optional-rules:initial-confusion"))


def attack_on_russia(confused, defenders, **more):
    scene = confused("Germany", "combat-move", {"West Russia": "Germany: 6 infantry", "Russia": defenders}, **more)
    return scene.play("move 6 infantry from West Russia to Russia", "done").until("retreat")


@pytest.mark.rule("initial-confusion")
@pytest.mark.parametrize(("die", "hits"), [(1, 4), (2, 3)])
def test_a_pool_of_6_3_fires_at_3_1(confused, die, hits):
    scene = attack_on_russia(confused, POOL_OF_6_3, dice=[die])
    (volley,) = scene.volleys("main-combat", "defender")
    assert (volley["pool"], volley["hits"]) == (31, hits)
    assert scene.pools("main-combat", "attacker") == [6]


@pytest.mark.parametrize(("round", "pool"), [(1, 3.1), (2, 3.1), (3, 6.3)])
def test_the_halving_lasts_two_rounds(confused, round, pool):
    assert attack_on_russia(confused, POOL_OF_6_3, round=round).pools("main-combat", "defender") == [pool]


def test_an_ally_in_the_pool_adds_its_full_value(confused):
    scene = attack_on_russia(confused, f"{POOL_OF_6_3}; UK: 1 infantry, 1 light tank")
    assert scene.pools("main-combat", "defender") == [5.4]  # 3.15 + 2.3


def test_the_pool_is_rounded_and_not_each_unit(confused):
    assert attack_on_russia(confused, "USSR: 3 light tanks").pools("main-combat", "defender") == [1.9]


def test_a_wounded_unit_does_not_split_the_rounding(confused):
    units = {"West Russia": "Germany: 1 blockhouse", "Russia": "USSR: 4 light tanks"}
    scene = confused("USSR", "combat-move", units, round=2, dice=[10] * 4)
    scene.play("move 4 light tanks from Russia to West Russia", "done").until("retreat").play("stay").until("retreat")
    assert scene.pools("main-combat", "attacker") == [2.6, 2.6]


def test_defenders_are_halved_in_a_raid(confused):
    units = {"West Russia": "Germany: 3 bombers", "Russia": "USSR: 7 dive bombers, 1 ic_4"}
    scene = confused("Germany", "combat-move", units).play("raid 3 bombers from West Russia to Russia", "done")
    scene.until("retreat")
    assert scene.pools("dogfight", "defender") == [3.1]  # 7 x 0.9
    assert scene.pools("bombing") == [8.1]


def test_bombs_are_halved(confused):
    units = {"Russia": "USSR: 3 bombers", "West Russia": "Germany: 1 ic_4"}
    scene = confused("USSR", "combat-move", units, round=2).play("raid 3 bombers from Russia to West Russia", "done")
    assert scene.until("retreat").pools("bombing") == [4.0]  # 3 x 2.7


def test_ships_are_halved_against_aircraft_and_ships(confused):
    units = {"SZ3": "Germany: 1 battleship", "Norway": "Germany: 1 torpedo bomber", "SZ4": "USSR: 1 battleship"}
    scene = confused("Germany", "combat-move", units)
    scene.play("move 1 battleship from SZ3 to SZ4", "move 1 torpedo bomber from Norway to SZ4", "done").until("retreat")
    assert [event.data["pool"] for event in scene.said("volley") if event.data["side"] == "defender"] == [10, 25]


@pytest.mark.rule("initial-confusion")
def test_the_ussr_moves_nothing_until_its_second_turn(table, load):
    game, asked = table.of(load("optional-rules:initial-confusion").new_game(1)), {1: [], 2: []}
    game.until("purchase", "USSR").play("buy 2 infantry")
    while game.game.round < 3:
        if game.decision.power == "USSR":
            asked[game.game.round].append(game.decision.kind)
        game.play(game.decision.default)
    assert list(dict.fromkeys(asked[1])) == ["purchase", "placement"]
    assert asked[2] == ["research", "purchase", "combat-move", "noncombat-move", "second-flight"]


def test_the_ussr_recovers_as_the_third_round_begins(confused):
    units = {"Manchuria": "Japan: 6 infantry", "Buryatia": POOL_OF_6_3, "West Russia": "Germany: 6 infantry"}
    scene = confused("Germany", "research", units | {"Russia": POOL_OF_6_3})
    scene.turn(2, "Japan", "combat-move").play("move 6 infantry from Manchuria to Buryatia", "done")
    scene.until("retreat").play("retreat").turn(3, "Germany", "combat-move")
    scene.play("move 6 infantry from West Russia to Russia", "done").until("retreat")
    assert scene.pools("main-combat", "defender") == [3.1, 6.3]


def test_confusion_cannot_be_researched(confused):
    scene = confused("USSR", "research", {}, round=3)
    assert "initial_confusion" not in scene.offers()
    scene.refuses("research initial confusion")


@pytest.mark.parametrize(("round", "chance"), [(2, 0.1), (3, 1)])
def test_the_odds_know_of_it(confused, round, chance):
    # Only a fourth hit kills the second attacker in the one round that is fought.
    units = {"West Russia": "Germany: 2 infantry", "Russia": POOL_OF_6_3}
    scene = confused("Germany", "combat-move", units, round=round).play("move 2 infantry from West Russia to Russia")
    assert scene.view.odds_at("Russia", retreat_after=1).defender_wins == pytest.approx(chance)


@pytest.mark.parametrize(("round", "chance"), [(2, 0.1), (3, 1)])
def test_a_views_odds_for_two_armies_know_when_it_ends(confused, round, chance):
    view = confused("Germany", "combat-move", {}, round=round).view
    odds = view.odds("2 infantry", POOL_OF_6_3, attacker="Germany", defender="USSR", retreat_after=1)
    assert odds.defender_wins == pytest.approx(chance)
