import pytest

import grandfront
from editions import BOTH, SECOND
from grandfront.testing import Scene

CONVOYS = {"SZ7": "UK: 1 destroyer, 1 transport", "SZ6": "Germany: 1 destroyer, 1 transport"}


def attack(rules, power, units, *moves, **setting):
    return Scene(rules, power, "combat-move", units, **setting).play(*moves, "done")


def outcomes(scene):
    return [event.data["outcome"] for event in scene.events if event.kind == "battle-end"]


@pytest.mark.rule("retreat")
def test_transports_facing_transports_may_retreat():
    scene = attack(SECOND, "UK", CONVOYS, "move 1 destroyer, 1 transport from SZ7 to SZ6", dice=[1, 1])
    assert (scene.decision.kind, scene.decision.power) == ("retreat", "UK")
    scene.play("retreat")
    assert (scene.at("SZ7"), scene.at("SZ6")) == ("UK: 1 transport", "Germany: 1 transport")


def test_transports_facing_transports_may_stay_and_are_asked_once(tmp_path):
    scene = attack(SECOND, "UK", CONVOYS, "move 1 destroyer, 1 transport from SZ7 to SZ6", dice=[1, 1])
    scene.game.save(tmp_path / "game.json")
    scene.game = grandfront.open_game(tmp_path / "game.json")
    assert (scene.play("stay").decision.kind, outcomes(scene)) == ("noncombat-move", ["stalemate"])
    assert scene.at("SZ6") == "Germany: 1 transport; UK: 1 transport"


def test_a_stalemate_after_the_first_strikes_also_leaves_the_way_back():
    units = {"SZ7": "UK: 1 submarine, 1 transport", "SZ6": "Germany: 1 submarine, 1 transport"}
    scene = attack(SECOND, "UK", units, "move 1 submarine, 1 transport from SZ7 to SZ6", dice=[1, 1])
    assert scene.play("fight", "stay", "stay", "retreat").at("SZ7") == "UK: 1 transport"


def test_a_submarine_left_with_aircraft_that_cannot_see_it_may_retreat():
    units = {"SZ7": "UK: 1 submarine", "SZ6": "Germany: 1 carrier, 1 fighter"}
    scene = attack(SECOND, "UK", units, "move 1 submarine from SZ7 to SZ6", dice=[1])
    assert scene.play("stay", "retreat").at("SZ7") == "UK: 1 submarine"


@pytest.mark.parametrize("first", ["SZ7", "SZ6"])
def test_a_zone_that_held_only_a_submarine_is_a_way_back_whichever_battle_comes_first(first):
    units = {"SZ9": "UK: 1 cruiser, 1 destroyer", "SZ7": "Germany: 1 submarine", "SZ6": "Germany: 1 battleship"}
    moves = "move 1 destroyer from SZ9 to SZ7", "move 1 cruiser from SZ9 to SZ6 via SZ7"
    scene = attack(SECOND, "UK", units, *moves, dice=[1, 6, 6, 6] if first == "SZ7" else [6, 6, 1, 6])
    scene.play("fight", f"fight in {first}", "retreat")
    assert scene.view.units("SZ7") == {"UK": {"destroyer": 1, "cruiser": 1}}


def test_a_zone_that_was_hostile_is_no_way_back_once_it_is_cleared():
    units = {"SZ9": "UK: 1 submarine, 1 cruiser", "SZ7": "Germany: 1 cruiser", "SZ6": "Germany: 1 destroyer"}
    moves = "move 1 cruiser from SZ9 to SZ7", "move 1 submarine from SZ9 to SZ6 via SZ7"
    scene = attack(SECOND, "UK", units, *moves, dice=[1, 6, 6, 6, 1, 6]).play("fight in SZ7")
    assert (scene.decision.kind, scene.at("SZ6")) == ("noncombat-move", "UK: 1 submarine")


@BOTH
def test_a_retreat_does_not_report_aircraft_where_they_did_not_go(rules):
    units = {"Caucasus": "USSR: 1 infantry, 1 fighter", "Ukraine": "Germany: 1 infantry"}
    scene = attack(rules, "USSR", units, "move 1 infantry, 1 fighter from Caucasus to Ukraine", dice=[6, 6, 6])
    told = [event for event in scene.game.push("retreat") if event.kind == "retreat"]
    assert [(event.data["units"], event.data["to"]) for event in told] == [
        ({"infantry": 1}, "Caucasus"),
        ({"fighter": 1}, None),
    ]
    assert [event.text for event in told] == ["USSR retreats 1 infantry to Caucasus.", "USSR retreats 1 fighter."]
