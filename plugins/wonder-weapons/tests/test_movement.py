import pytest

ATTACK = {"Ukraine": "Germany: 2 tanks", "Caucasus": "USSR: 1 inf"}


def attacked(armed, holders, units, **more):
    scene = armed(holders, "Germany", "combat-move", ATTACK | units, **more)
    return scene.play("move 2 tanks from Ukraine to Caucasus", "done")


@pytest.mark.rule("long-range-aircraft")
def test_long_range_aircraft(armed):
    game = armed("UK: long-range-aircraft", "UK", "combat-move", {"United Kingdom": "UK: 1 fighter, 1 bomber"}).game
    assert [max(game.reach("United Kingdom", unit).values()) for unit in ("fighter", "bomber")] == [6, 8]


@pytest.mark.rule("fleet-train-a")
def test_warships_but_submarines_attack_three_zones_away(armed):
    units = {"SZ10": "USA: 1 dd, 1 carrier, 1 bb, 1 sub, 1 transport", "SZ13": "Germany: 1 dd"}
    scene = armed("USA: fleet-train", "USA", "combat-move", units)
    assert (
        scene.refuses("move 1 sub from SZ10 to SZ13").code
        == scene.refuses("move 1 transport from SZ10 to SZ13").code
        == "out-of-range"
    )
    assert scene.play("move 1 dd, 1 carrier, 1 bb from SZ10 to SZ13").at("SZ10") == "USA: 1 transport, 1 submarine"


@pytest.mark.rule("fleet-train-b")
@pytest.mark.parametrize("ship", ["transport", "submarine", "destroyer", "carrier", "battleship"])
def test_all_ships_move_four_in_the_noncombat_move(armed, ship):
    scene = armed("USA: fleet-train", "USA", "noncombat-move", {"SZ10": f"USA: 1 {ship}"})
    assert max(scene.game.reach("SZ10", ship, phase="noncombat").values()) == 4
    assert scene.play(f"move 1 {ship} from SZ10 to SZ14").at("SZ14") == f"USA: 1 {ship}"


@pytest.mark.rule("railroad-grid-a")
def test_foot_units_move_two_in_the_noncombat_move_only(armed):
    scene = armed("USSR: railroad-grid", "USSR", "combat-move", {"Russia": "USSR: 1 inf, 1 art, 1 aa"})
    assert scene.refuses("move 1 inf from Russia to Ukraine").code == "out-of-range"
    assert scene.play("done", "move 1 inf, 1 art, 1 aa from Russia to Karelia").at("Russia") == ""


@pytest.mark.rule("railroad-grid-b")
def test_annexing_a_neutral(armed):
    scene = armed("UK: railroad-grid", "UK", "noncombat-move", {"India": "UK: 1 tank"}, cash={"UK": 0})
    for refused in ("Himalaya", "Sahara", "Spain", "Switzerland", "Argentina", "Persia"):
        assert scene.refuses(f"annex {refused}").rule == "wonder-weapons:railroad-grid-b"
    scene.play("annex Afghanistan", "move 1 tank from India to Afghanistan", "done")
    assert (scene.at("Afghanistan"), scene.view.cash("UK")) == ("UK: 1 infantry, 1 tank", 31)


def test_annexing_does_not_chain_within_a_turn(armed):
    scene = armed("USA: railroad-grid", "USA", "noncombat-move", {}, owners={"Brazil": "UK"}).play("annex Venezuela")
    assert "when this phase began" in scene.refuses("annex Peru").reason
    assert scene.play("done").until("noncombat-move", "USA").play("annex Peru").view.owner("Peru") == "USA"


@pytest.mark.parametrize(
    ("holders", "open_to_japan"), [("UK: railroad-grid", False), ("UK: railroad-grid; Japan: railroad-grid", True)]
)
def test_an_annexed_neutral_is_open_to_allies_and_to_enemies_with_the_weapon(armed, holders, open_to_japan):
    scene = armed(holders, "UK", "noncombat-move", {"French Indochina": "Japan: 1 tank, 1 fighter"}).play(
        "annex Afghanistan", "done"
    )
    scene.until("combat-move")
    assert "Afghanistan" in scene.game.reach("Kazakh", "infantry", power="USSR")
    for unit in ("tank", "fighter"):
        assert scene.decision.allows(f"move 1 {unit} from French Indochina to Afghanistan") == open_to_japan


@pytest.mark.rule("intelligence")
def test_intelligence_reinforces_once(armed):
    scene = attacked(
        armed, "USSR: intelligence", {"Russia": "USSR: 3 inf, 1 factory", "Kazakh": "USSR: 1 inf"}, dice=[6] * 5
    )
    assert (scene.decision.power, scene.decision.kind, str(scene.decision.default)) == ("USSR", "reaction", "pass")
    for refused in (
        "1 factory from Russia to Caucasus",
        "1 inf from Russia to West Russia",
        "1 inf from Kazakh to Archangel",
    ):
        scene.refuses(f"redeploy {refused}")
    scene.play("redeploy 2 inf from Russia to Caucasus")
    assert (scene.decision.kind, scene.rolls("defence")) == ("retreat", [[6, 6, 6]])


def test_an_emptied_territory_falls_without_a_fight(armed):
    scene = attacked(armed, "USSR: intelligence", {}).play("redeploy 1 inf from Caucasus to Russia")
    assert (scene.view.owner("Caucasus"), scene.rolls(), scene.at("Russia")) == ("Germany", [], "USSR: 1 infantry")


def test_a_fleet_slips_away_with_its_cargo_and_fighters(armed):
    units = {"SZ6": "UK: 1 transport, 1 inf, 1 carrier, 1 fighter", "SZ5": "Germany: 1 bb"}
    scene = armed("UK: intelligence", "Germany", "combat-move", units).play("move 1 bb from SZ5 to SZ6", "done")
    assert scene.refuses("redeploy 1 fighter from SZ6 to SZ3").code == "no-landing"
    scene.play("redeploy 1 transport, 1 carrier, 1 fighter from SZ6 to SZ3")
    assert (scene.at("SZ3"), scene.rolls()) == ("UK: 1 infantry, 1 fighter, 1 transport, 1 carrier", [])


def test_known_enemy_intelligence_cancels_it(armed):
    assert attacked(armed, "USSR: intelligence; Germany: intelligence", {"Russia": "USSR: 3 inf"}).rolls()


@pytest.mark.rule("radar-d")
def test_fighters_scramble_to_a_neighbour_under_attack_and_stay(armed):
    scene = attacked(armed, "USSR: radar", {"Russia": "USSR: 2 fighters"}, dice=[6, 6, 6, 4, 4])
    assert scene.refuses("scramble 1 fighter from Russia to Archangel").code == "no-target"
    assert scene.play("scramble 2 fighters from Russia to Caucasus").at("Caucasus") == "USSR: 1 infantry, 2 fighter"


def test_each_enemy_fighter_pins_one(armed):
    units = ATTACK | {"West Russia": "Germany: 1 fighter", "Russia": "USSR: 2 fighters"}
    scene = armed("USSR: radar", "Germany", "combat-move", units)
    scene.play("move 2 tanks from Ukraine to Caucasus", "move 1 fighter from West Russia to Russia", "done")
    assert scene.refuses("scramble 2 fighters from Russia to Caucasus").code == "pinned"
    assert scene.play("scramble 1 fighter from Russia to Caucasus").decision.kind == "battle"


def test_fighters_that_defend_at_sea_fly_on_one_step(armed):
    units = {"SZ5": "Germany: 1 dd", "SZ6": "UK: 1 dd", "United Kingdom": "UK: 1 fighter"}
    scene = armed("UK: radar", "Germany", "combat-move", units, dice=[6, 4, 6]).play(
        "move 1 dd from SZ5 to SZ6", "done"
    )
    scene.play("scramble 1 fighter from United Kingdom to SZ6")
    assert (scene.at("SZ6"), scene.at("United Kingdom")) == ("UK: 1 destroyer", "UK: 1 fighter")


def test_intelligence_comes_before_radar(armed):
    scene = attacked(armed, "USSR: radar, intelligence", {"Russia": "USSR: 2 fighters, 1 inf"})
    assert (
        scene.play("scramble 1 fighter from Russia to Caucasus").refuses("redeploy 1 inf from Russia to Caucasus").code
        == "not-open"
    )
