"""Effects that happen at a moment."""

import pytest

import grandfront
from grandfront.testing import Scene


def test_once_happens_as_soon_as_its_condition_holds_and_never_again(house):
    rules = house('[effects.loot]\nfor = "USSR"\nonce = true\nwhen = { holds = "West Russia" }\ncash = 9')
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 tank"}, cash={"USSR": 0})
    assert scene.play("move 1 tank from Russia to West Russia", "done").view.cash("USSR") == 9
    assert scene.until("purchase", "Germany").until("combat-move", "USSR").view.cash("USSR") == 9 + 26


def test_an_income_may_be_paid_so_many_times(house):
    scene = Scene(house('[effects.aid]\nfor = "USSR"\ntimes = 2\nincome = 5'), "USSR", "income", {}, cash={"USSR": 0})
    for _ in range(2):
        scene.until("purchase", "USSR").until("purchase", "Germany")
    assert scene.view.cash("USSR") == 3 * 24 + 2 * 5


def test_one_effect_may_wait_for_another(house):
    rules = house("""
        powers.USA.at_peace_with = ["Germany", "Japan"]
        effects.pearl = { for = "Japan", choice = true, war = "USA" }
        effects.anger = { for = "USA", once = true, when = { used = "pearl", by = "Japan" }, war = "Axis", cash = 30 }
    """)
    scene = Scene(rules, "Japan", "purchase", {}, cash={"USA": 0}).play("pearl")
    state = scene.view.state
    assert scene.view.cash("USA") == 30
    assert [power.name for power in state.enemies(state.world.power("USA"))] == ["Germany", "Japan"]


def test_a_choice_names_its_place_and_changes_units_there(house):
    rules = house("""
        [effects.motorize]
        choice = true
        cost = 2
        units = "infantry"
        in = { own = "factory" }
        become = "artillery"
        most = 1
    """)
    units = {
        "Russia": "USSR: 2 infantry, 1 factory",
        "Caucasus": "USSR: 1 infantry, 1 factory",
        "Archangel": "USSR: 1 infantry",
    }
    scene = Scene(rules, "USSR", "purchase", units, cash={"USSR": 5})
    (offer,) = (answer for answer in scene.decision.answers if answer["do"] == "motorize")
    assert offer["fields"]["in"]["choices"] == ["Caucasus", "Russia"]
    assert scene.refuses("motorize").code == scene.refuses("motorize in Archangel").code == "bad-place"
    assert scene.play("motorize in Russia").at("Russia") == "USSR: 1 infantry, 1 artillery, 1 factory"
    assert scene.view.cash("USSR") == 3


def test_each_unit_rolls_for_itself(house):
    rules = house('effects.thirst = { at = "entering", units = "tank", in = "Libya", roll = 2, destroy = true }')
    scene = Scene(
        rules, "Germany", "noncombat-move", {"Algeria": "Germany: 3 tanks"}, dice=[2, 3, 1], owners={"Egypt": "Germany"}
    )
    assert scene.play("move 3 tanks from Algeria to Egypt via Libya").at("Egypt") == "Germany: 1 tank"


@pytest.mark.parametrize(
    ("phase", "owner", "order"),
    [
        ("combat-move", "Germany", "move 1 infantry from United Kingdom to Norway via SZ6"),
        ("noncombat-move", "UK", "move 1 infantry from United Kingdom to Norway via SZ6"),
        ("combat-move", "Germany", "drop 1 infantry from United Kingdom to Norway"),
        ("noncombat-move", "UK", "airlift 1 infantry from United Kingdom to Norway"),
    ],
)
def test_troops_enter_by_sea_and_by_air_too(house, phase, owner, order):
    rules = house("""
        units = { bomber.lifts = 1, infantry = { parachutes = true, airlifted = true } }
        effects.frost = { at = "entering", units = "infantry", in = "Norway", destroy = true }
    """)
    units = {"United Kingdom": "UK: 1 infantry, 1 bomber", "SZ6": "UK: 1 transport"}
    scene = Scene(rules, "UK", phase, units, owners={"Norway": owner}).play(order).until("purchase")
    assert ("infantry" in scene.at("Norway") + scene.at("SZ6"), scene.view.owner("Norway")) == (False, owner)


@pytest.mark.parametrize(
    "effect",
    [
        '{ at = "turn-end", units = "infantry", become = "tank" }',
        '{ when.round = 2, units = "transport", add.holds = -2 }',
        '{ when.round = 2, units = "battleship", add.hit_points = -1 }',
    ],
)
def test_units_outlast_a_change_to_their_room_or_hit_points(house, effect):
    units = {"SZ6": "UK: 2 infantry, 1 transport, 1 damaged battleship"}
    scene = Scene(house(f"units.battleship.keeps_damage = true\neffects.x = {effect}"), "UK", "purchase", units)
    opened = grandfront.loads(scene.until("purchase", "Germany").game.dumps())
    assert sum(opened.view().units("SZ6")["UK"].values()) == 4


def test_a_condition_does_not_betray_a_secret_tech(house):
    rules = house('effects.x = { when.tech = "jet_fighters", units = "tank", add.defence = 1 }', "revised")
    secrets = [
        Scene(rules, "USSR", "purchase", {}, secret_techs={"Germany": [tech]}) for tech in ("rockets", "jet_fighters")
    ]
    assert secrets[0].game.view("USSR").to_json() == secrets[1].game.view("USSR").to_json()


def test_survivors_become_veterans_and_a_save_keeps_that(house, tmp_path):
    rules = house("""
        effects.blooded = { at = "battle-end", units = "tank", mark = "veteran" }
        effects.veterans = { units = { flag = "veteran" }, add.defence = 1 }
    """)
    units = {"Russia": "USSR: 2 tanks", "West Russia": "Germany: 1 infantry"}
    scene = Scene(rules, "USSR", "combat-move", units, dice=[1, 6]).play(
        "move 1 tank from Russia to West Russia", "done"
    )
    scene.until("purchase").game.save(tmp_path / "game.json")
    tanks = grandfront.open_game(tmp_path / "game.json").view().state.units()
    assert {unit.space.name: unit.stats.defence for unit in tanks} == {"Russia": 3, "West Russia": 4}


def test_capture_and_loss(house):
    rules = house("""
        effects.militia = { at = "capture", in = { originally = "enemy" }, place = "1 infantry" }
        effects.shock = { at = "loss", in = { least_value = 2 }, cash = -4 }
    """)
    scene = Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 tank"}, cash={"Germany": 3})
    scene.play("move 1 tank from Russia to West Russia", "done")
    assert (scene.at("West Russia"), scene.view.cash("Germany")) == ("USSR: 1 infantry, 1 tank", 0)


def test_a_neutral_may_be_bought_with_its_army(house):
    rules = house("""
        spaces."Spain Portugal" = { impassable = false, value = 2 }
        effects.franco = { for = "Germany", choice = true, in = "Spain Portugal", take = true, place = "2 inf" }
    """)
    scene = Scene(rules, "Germany", "purchase", {}).play("franco")
    assert (scene.view.owner("Spain Portugal"), scene.at("Spain Portugal")) == ("Germany", "Germany: 2 infantry")


def test_a_tech_may_be_granted_and_a_game_won(house):
    rules = house(
        """
        effects.jets = { for = "Germany", once = true, when = { round = 2 }, grant = "jet_fighters" }
        effects.wonder = { at = "turn-end", when = { tech = "jet_fighters", round = 3 }, win = true }
        """,
        "revised",
    )
    game = rules.new_game(0, max_rounds=5, position={"clear": True})
    while game.decision:
        game.push(game.decision.default)
    assert (game.winner, game.round) == ("Axis", 3)


def test_what_lasts_a_turn_ends_with_it(house):
    rules = house(
        'effects.blitzkrieg = { choice = "combat-move", once = true, lasts = "turn", units = "tank", add.move = 1 }'
    )
    scene, far = (
        Scene(rules, "USSR", "combat-move", {"Yakut S.S.R.": "USSR: 2 tanks"}),
        "move 1 tank from Yakut to West Russia",
    )
    scene.refuses(far)
    assert scene.play("blitzkrieg", far).at("West Russia") == "USSR: 1 tank"
    scene.until("purchase", "Germany").until("combat-move", "USSR").refuses("move 1 tank from Yakut to Karelia")
