import copy
import gc
import json
import weakref
from random import Random

import pytest

import grandfront
from editions import BOTH, DATA, REVISED, SECOND
from grandfront import GrandfrontError, IllegalAction

POSITION = DATA / "format-1" / "position.toml"


def test_an_action_is_text_json_or_an_object():
    forms = ["Buy 8 INF", {"do": "buy", "units": {"infantry": 8}}, '{"do": "buy", "units": "8 infantry"}']
    games = [SECOND.new_game(7) for _ in range(4)]
    for game, form in zip(games, forms, strict=False):
        game.push(form)
    games[3].push(games[0].log[0])
    assert len({game.digest() for game in games}) == 1
    assert str(games[3].pop()) == "buy 8 infantry"


@pytest.mark.parametrize(
    ("action", "code"),
    [
        ("buy 9 infantry", "cannot-afford"), ("buy 1 tnak", "unknown-name"), ("buy -1 tank", "unreadable"),
        ("buy 0.5 tank", "unreadable"), ("buy 99999999999 tank", "unreadable"), ("buy", "unreadable"),
        ("retreat", "wrong-decision"), ("", "unreadable"), (None, "unreadable"), ({"do": 3}, "wrong-decision"),
        ({"do": "buy", "units": {"tank": 1}, "to": "Russia"}, "unreadable"), ("{", "unreadable"),
    ],
)  # fmt: skip
def test_a_refusal_has_a_code_and_a_rule_and_changes_nothing(action, code):
    game = SECOND.new_game(7)
    before = game.digest()
    with pytest.raises(IllegalAction) as refusal:
        game.push(action)
    assert (refusal.value.code, refusal.value.rule[:5], game.digest(), game.log) == (code, "1942:", before, [])


def test_an_order_that_fails_part_way_is_not_half_applied():
    game = SECOND.new_game(7)
    game.push("done")
    before = game.digest()
    with pytest.raises(IllegalAction, match="4 infantry in Russia, not 5"):
        game.push("move 1 fighter, 5 infantry from Russia to West Russia")
    assert game.digest() == before


@BOTH
def test_a_copy_is_independent_and_undo_goes_back_to_the_start(rules):
    game, rng = rules.new_game(3), Random(3)
    digests = [game.digest()]
    for _ in range(120):
        game.push(game.decision.sample(rng))
        digests.append(game.digest())
    twin = game.copy()
    while twin.log:
        assert twin.digest() == digests.pop()
        twin.pop()
    assert twin.digest() == digests.pop() != game.digest()
    with pytest.raises(GrandfrontError, match="no action to undo"):
        twin.pop()


def test_a_battles_dice_do_not_depend_on_what_else_was_rolled():
    def rolls(*before):
        game = REVISED.new_game(5)
        for action in (*before, "done", "move 3 inf from Russia to West Russia", "done"):
            game.push(action)
        return [event.data["dice"] for event in game.events if event.kind == "volley"]

    assert rolls() == rolls("research 2 for rockets") != []


def test_a_view_holds_no_seed_and_only_its_own_decision():
    game = SECOND.new_game(987654321)
    assert "987654321" not in json.dumps(game.view("USSR").to_json())
    assert (game.view("USSR").decision, game.view("Germany").decision) == (game.decision, None)


def test_supplied_dice_can_run_out_and_be_topped_up():
    game = SECOND.new_game(position=POSITION, dice=[1, 1])
    game.push("move 2 tanks from West Russia to Russia")
    with pytest.raises(grandfront.OutOfDice, match="needs 3 dice"):
        game.push("done")
    game.add_dice([6, 6, 6])
    game.push("done")
    assert str(game.decision.default) == "lose 2 infantry"
    with pytest.raises(GrandfrontError, match="a die must be a whole number from 1 to 6"):
        game.add_dice([7])


def test_the_format_1_position():
    game = SECOND.new_game(0, position=POSITION)
    view = game.view()
    assert (game.round, game.decision.power, game.decision.kind) == (4, "Germany", "combat-move")
    assert (view.cash("Germany"), view.owner("Caucasus"), view.units("Japan")) == (12, "Germany", {})
    assert view.to_json()["state"]["factory_damage"] == {"Russia": 3}


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"game": "revised"}, "is for 'revised'"),
        ({"spaces": {"Rusia": {}}}, "Did you mean 'Russia'"),
        ({"spaces": {"Russia": {"units": {"USSR": "1 battleship"}}}}, "ship on land"),
        ({"spaces": {"SZ2": {"units": {"UK": "1 transport, 2 tanks"}}}}, "no transport that has room"),
        ({"spaces": {"SZ2": {"units": {"UK": "1 fighter"}}}}, "no carrier"),
        ({"spaces": {"Turkey": {"units": {"UK": "1 inf"}}}}, "impassable"),
        ({"powers": {"UK": {"cash": -1}}}, "whole number"),
        ({"state": {"bought": {"tank": -1}}}, "whole number"),
        ({"state": {"value": {"Russia": 2**31 - 1}}}, "whole number"),
        ({"spaces": {"Russia": {"units": {"Germany": "3 inf"}}}}, "enemy territory"),
        ({"spaces": {"Russia": {"units": {"USSR": "2 factories"}}}}, "more than one factory"),
        ({"spaces": {"Turkey": {"owner": "UK"}}}, "nobody can control"),
        ("missing.toml", "cannot read missing.toml"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(GrandfrontError, match=message):
        SECOND.new_game(0, position=position)


def test_an_empty_position_file_is_not_taken_for_the_set_up(write):
    with pytest.raises(GrandfrontError, match="the file is empty"):
        SECOND.new_game(0, position=write("position.toml", ""))


def test_a_finished_game_takes_no_action():
    game = SECOND.new_game(0, max_rounds=1, position={"power": "USA", "phase": "noncombat-move"})
    game.push("done")
    with pytest.raises(IllegalAction, match="game-over"):
        game.push("done")


def test_a_view_and_a_decision_can_be_copied():
    game = REVISED.new_game(1)
    view, decision = copy.copy(game.view("USSR")), copy.copy(game.decision)
    assert (view, view.power) == (game.view("USSR"), "USSR")
    assert (decision.power, decision.kind, decision.allows("buy 8 infantry")) == ("USSR", "purchase", True)


def test_changing_the_data_of_an_event_changes_no_game():
    game = REVISED.new_game(1)
    _, purchase = game.push("buy 8 infantry")
    twin = game.copy()
    purchase.data["units"]["infantry"] = 99
    purchase.to_json()["units"].clear()
    assert game.events[1].data == twin.events[1].data == {"power": "USSR", "units": {"infantry": 8}}


def test_a_game_that_is_dropped_is_collected_with_its_history():
    game = REVISED.new_game(1)
    decision = weakref.ref(game.decision)
    for _ in range(50):
        game.push(game.decision.default)
    del game
    gc.collect()
    assert decision() is None
