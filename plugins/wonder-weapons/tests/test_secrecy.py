import json
from random import Random

import pytest

import grandfront
from grandfront.testing import Scene


def revealed(events):
    return [(event.data["power"], event.data["tech"]) for event in events if event.kind == "reveal"]


def hears_of(view):
    return "heavy-tanks" in json.dumps([view.to_json(), [event.to_json() for event in view.events]])


@pytest.mark.rule("secrecy")
def test_opponents_see_that_a_program_or_card_exists_and_allies_see_which(rules):
    scene = Scene(rules, "Germany", "purchase", {}, dice=[1]).play("research heavy tanks")
    assert (hears_of(scene.game.view("UK")), hears_of(scene.game.view("Japan"))) == (False, True)
    scene.until("noncombat-move").play("done")
    assert (hears_of(scene.game.view("USSR")), hears_of(scene.game.view("Japan"))) == (False, True)
    assert scene.game.view("UK").to_json()["powers"]["Germany"]["secret_techs"] == 1


def test_a_weapon_is_revealed_the_first_time_that_it_changes_anything(rules):
    units = {"Ukraine": "Germany: 1 inf, 1 tank, 1 fighter", "Caucasus": "USSR: 1 inf"}
    scene = Scene(
        rules,
        "Germany",
        "combat-move",
        units,
        secret_techs={"Germany": ["heavy-tanks", "long-range-aircraft", "rockets"]},
    )
    scene.play("move 1 tank, 1 fighter from Ukraine to Caucasus")
    assert scene.game.view("USSR").odds("1 tank", "1 inf", attacker="Germany") == rules.odds("1 tank", "1 inf")
    assert max(scene.game.view("USSR").reach("Germany", "fighter").values()) == 4
    assert max(scene.game.view("Japan").reach("Germany", "fighter").values()) == 6
    assert revealed(scene.play("done").events) == [("Germany", "heavy-tanks")]
    assert scene.game.view("USSR").techs("Germany") == ["heavy-tanks"]


def test_a_move_that_only_a_weapon_allows_reveals_it_and_undo_hides_it_again(rules):
    scene = Scene(rules, "USSR", "noncombat-move", {"Russia": "USSR: 2 inf"}, secret_techs={"USSR": ["railroad-grid"]})
    assert not revealed(scene.play("move 1 inf from Russia to Archangel").events)
    assert revealed(scene.play("move 1 inf from Russia to Karelia").events) == [("USSR", "railroad-grid")]
    scene.game.pop()
    assert scene.view.techs("USSR") == []


def test_every_enemy_with_a_face_down_card_is_asked_to_react(rules):
    scene = Scene(rules, "Germany", "combat-move", {}, secret_techs={"UK": ["heavy-tanks"]}).play("done")
    assert (scene.decision.power, [answer["do"] for answer in scene.decision.answers]) == ("UK", ["pass"])


def test_secret_intelligence_on_both_sides_cancels_and_both_are_revealed(rules):
    secrets = {"USSR": ["intelligence"], "Germany": ["intelligence"]}
    scene = Scene(rules, "Germany", "combat-move", {"Russia": "USSR: 1 inf"}, secret_techs=secrets)
    scene.play("done", "redeploy 1 inf from Russia to Caucasus")
    assert (revealed(scene.events), scene.at("Russia")) == (
        [("USSR", "intelligence"), ("Germany", "intelligence")],
        "USSR: 1 infantry",
    )


def test_a_refusal_tells_nothing_of_a_secret(rules):
    units = {"Ukraine": "Germany: 1 fighter", "Caucasus": "USSR: 1 aa"}
    scenes = [
        Scene(rules, "Germany", "combat-move", units, secret_techs={"USSR": [weapon]})
        for weapon in ("gunnery", "radar")
    ]
    assert len({str(scene.refuses("move 1 fighter from Ukraine to Caucasus")) for scene in scenes}) == 1


def test_a_save_keeps_a_secret_secret(rules, tmp_path):
    Scene(rules, "UK", "purchase", {}, secret_techs={"Japan": ["radar"]}).game.save(tmp_path / "war.json")
    game = grandfront.open_game(tmp_path / "war.json")
    assert (game.view("UK").techs("Japan"), game.view("Germany").techs("Japan")) == ([], ["radar"])


def outcome(game, action):
    try:
        game.copy().push(action)
    except grandfront.IllegalAction as refusal:
        return str(refusal)
    return None


@pytest.mark.parametrize("number", range(16))
def test_games_that_differ_in_one_secret_look_the_same_until_it_is_used(rules, weapons, number):
    """Germany holds a weapon, or else the atomic bomb, which does nothing alone. It plays as if it had the bomb."""
    held = weapons[number], "atomic-bomb" if number < 15 else "heavy-bombers"
    one, other = (
        rules.new_game(number, max_rounds=2, position={"powers": {"Germany": {"secret_techs": [each]}}})
        for each in held
    )
    rng, steps = Random(number), 0
    while other.decision:
        views = [game.view("UK") for game in (one, other)]
        assert views[0].events == views[1].events
        if rng.random() < 0.1:
            assert views[0] == views[1]
            assert views[0].odds("1 tank, 1 fighter", "2 inf", attacker="Germany") == views[1].odds(
                "1 tank, 1 fighter", "2 inf", attacker="Germany"
            )
        action = other.decision.default if rng.random() < 0.15 else other.decision.sample(rng)
        if other.decision.power not in ("Germany", "Japan"):
            assert one.decision == other.decision
            wrong = {**action, "to": "Germany"}
            assert outcome(one, wrong) == outcome(other, wrong)
        elif not one.decision.allows(action):
            action = other.decision.default
            if not one.decision.allows(action):
                break
        steps += 1
        if any(power == "Germany" for game in (one, other) for power, _ in revealed(game.push(action))):
            break
    assert steps > 3


@pytest.mark.parametrize(
    ("armies", "answer"),
    [
        ("Germany: 1 fighter; USSR: 1 inf, 1 art", "target 1 inf"),
        ("Germany: 2 fighters; USSR: 1 inf, 1 art", "target 1 inf, 1 art"),
        ("Germany: 1 tank; USSR: 1 tank; UK: 1 tank", "lose 1 tank"),
    ],
)
def test_a_secret_price_neither_shows_in_a_battle_nor_is_revealed_by_one(rules, armies, answer):
    setting = {"techs": {"Germany": ["blitzkrieg"]}, "dice": [1 + 5 * ("fighter" in armies)] + [6] * 5}
    scenes = [
        Scene(rules, "Germany", "combat", {"Caucasus": armies}, secret_techs={"USSR": [each], "UK": [each]}, **setting)
        for each in ("production-technology", "rockets")
    ]
    assert scenes[0].game.view("Germany") == scenes[1].game.view("Germany")
    assert not revealed(scenes[0].play(answer).events)
