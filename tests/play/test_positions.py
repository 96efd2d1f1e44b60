import json
from random import Random

import pytest
import tomlkit

import grandfront
from editions import REVISED, RULESETS, SECOND
from grandfront import GrandfrontError, IllegalAction

ATTACK = ["buy 2 tanks", "done", "move 4 infantry, 1 tank from Russia to West Russia", "done"]


def after(count, **keywords):
    game = SECOND.new_game(**keywords or {"seed": 7})
    for action in ATTACK[:count]:
        game.push(action)
    return game


@pytest.mark.parametrize(("game", "variants"), RULESETS)
def test_a_position_comes_back_exactly_in_every_installed_ruleset(game, variants):
    rules, rng, seen = grandfront.load(game, variants), Random(4), set()
    played = rules.new_game(4, max_rounds=2)
    while played.decision:
        action, moment = played.decision.sample(rng), (played.decision.kind, played.decision.power)
        if moment not in seen or rng.random() < 0.01:
            seen.add(moment)
            twin = rules.new_game(4, position=json.loads(json.dumps(played.position())), max_rounds=2)
            assert (twin.digest(), twin.decision.prompt) == (played.digest(), played.decision.prompt)
            assert twin.push(action) == played.copy().push(action)
        played.push(action)
    assert "casualties" in dict(seen)


def test_a_position_in_mid_turn_remembers_movement():
    game = SECOND.new_game(7, position=after(3).position())
    with pytest.raises(IllegalAction):
        game.push("move 1 infantry from West Russia to Belorussia")


def test_a_position_in_mid_battle_goes_through_a_toml_file(write, run):
    game = after(4)
    path = write("position.toml", tomlkit.dumps(game.position()))
    twin = SECOND.new_game(7, position=path)
    assert (twin.digest(), twin.decision) == (game.digest(), game.decision) and twin.view().to_json()["battle"]
    assert grandfront.loads(twin.dumps())._replayed().digest() == game.digest()
    assert "West Russia" in run("board", "1942", "--position", path)


def test_a_position_from_a_real_table_starts_with_the_first_of_its_new_dice():
    game = after(4, dice=[6] * 10)
    twin = SECOND.new_game(position=game.position(), dice=[5] * 10)
    assert (twin.digest(), twin.dice_left) == (game.digest(), [5] * 10)
    twin = grandfront.loads(twin.dumps())
    assert [event.data["dice"] for event in twin.push("stay") if event.kind == "volley"] == [[5] * 5] * 2


def test_changes_to_its_plain_keys_take_effect():
    position = after(3).position()
    assert position["spaces"]["West Russia"]["units"]["USSR"] == "4 infantry, 1 tank"
    position["powers"]["UK"]["cash"] = 5
    position["spaces"]["Egypt"]["units"] = {"UK": "9 tanks"}
    del position["spaces"]["India"]["units"]
    position["state"]["factory_damage"] = {"Russia": 2}
    view = SECOND.new_game(7, position=position).view()
    assert (view.cash("UK"), view.units("Egypt"), view.units("India")) == (5, {"UK": {"tank": 9}}, {})
    assert view.to_json()["state"]["factory_damage"] == {"Russia": 2}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda position: position.update(snapshot=3), "expected the tables"),
        (lambda position: position.pop("state"), "not its own ally"),
        (lambda position: position["snapshot"]["lists"].clear(), "cannot be played"),
        (lambda position: position["snapshot"]["units"][0].update(flags=["lucky"]), "no unit flag"),
        (lambda position: position["spaces"]["West Russia"].update(units={}), "is being fought"),
        (lambda position: position.update(phase="placement"), "is being fought"),
    ],
)
def test_a_spoilt_position_is_refused(spoil, message):
    position = after(4).position()
    spoil(position)
    with pytest.raises(GrandfrontError, match=f"the position: .*{message}"):
        SECOND.new_game(7, position=position)


def test_it_names_its_game():
    with pytest.raises(GrandfrontError, match="is for '1942'"):
        REVISED.new_game(position=after(0).position())
