import json
from random import Random

import pytest

import grandfront
from editions import REVISED, RULESETS, SECOND
from grandfront import GrandfrontError, IllegalAction
from grandfront.engine.set_up import faults

ATTACK = ["buy 2 tanks", "done", "move 4 infantry, 1 tank from Russia to West Russia", "done"]


def after(count):
    game = SECOND.new_game(7)
    for action in ATTACK[:count]:
        game.push(action)
    return game


def units(space, **armies):
    return {"spaces": {space: {"units": armies}}}


def test_an_edit_is_told_to_all_logged_and_undone():
    game = after(1)
    before = game.digest()
    told, money = game.edit({"powers": {"uk": {"cash": 12}}})
    assert told.text == "The position is edited: UK has 12 IPC (was 31)."
    assert (money.kind, money.data) == ("money", {"power": "UK", "resource": "IPC", "change": -19})
    assert (game.view().cash("UK"), game.view().events) == (12, (told, money))
    assert game.log[-1] == {"do": "edit", "position": {"powers": {"UK": {"cash": 12}}}}
    assert str(game.pop()) == 'edit {"powers": {"UK": {"cash": 12}}}'
    assert (game.digest(), len(game.log)) == (before, 1)


def test_an_edit_is_saved_and_replayed(run, write):
    game = after(2)
    game.edit(write("fix.toml", 'spaces.Russia.units = { USSR = "9 tanks, 1 factory" }\nspaces.Norway.owner = "Japan"'))
    game.push("move 9 tanks from Russia to West Russia")
    assert "USSR has 9 tank" in run("replay", write("game.json", game.dumps())).replace("1 factory, ", "")
    opened, again = grandfront.loads(game.dumps()), SECOND.new_game(7)
    for action in opened.log:
        again.push(action)
    assert again.digest() == game.digest()
    opened.pop(), opened.pop()
    assert opened.digest() == after(2).digest()


def test_no_action_that_a_player_can_send_is_an_edit():
    game = after(0)
    game.edit({"powers": {"UK": {"cash": 12}}})
    entry = game.pop()
    for sent in (dict(entry), json.dumps(entry), str(entry), grandfront.Action(entry)):
        with pytest.raises(IllegalAction):
            game.push(sent)


def test_units_that_stay_keep_their_moves_and_new_ones_have_theirs():
    game = after(3)
    game.edit(units("West Russia", USSR="3 infantry, 1 tank", Germany="1 infantry") | {"round": 2})
    game.edit(units("Russia", USSR="1 infantry, 1 factory"))
    assert not game.decision.allows("move 1 infantry from West Russia to Belorussia")
    game.push("move 1 infantry from Russia to West Russia")
    battle = next(event for event in game.push("done") if event.kind == "battle")
    assert (battle.data["attackers"], battle.data["defenders"]) == ({"infantry": 4, "tank": 1}, {"infantry": 1})
    assert game.round == 2


def test_troops_go_aboard_and_an_empty_transport_is_removed_first():
    game = after(0)
    game.edit(units("SZ4", USSR="2 transports, 1 infantry"))
    loaded = [unit for unit in game.view().to_json()["units"] if unit["space"] == "SZ4" and "aboard" in unit]
    game.edit(units("SZ4", USSR="1 transport, 1 infantry"))
    assert len(loaded) == 1 and loaded[0] in game.view().to_json()["units"]


def test_an_allys_fighter_that_is_put_on_the_movers_carrier_sails_with_it():
    game = SECOND.new_game(7, position={"phase": "noncombat-move"})
    game.edit(units("SZ4", USSR="1 carrier", UK="1 fighter"))
    game.push("move 1 carrier from SZ4 to SZ3")
    assert game.view().units("SZ3") == {"USSR": {"carrier": 1}, "UK": {"fighter": 1}}


def test_a_territory_that_is_handed_over_has_been_so_all_turn():
    game = SECOND.new_game(7, position={"phase": "noncombat-move"})
    game.edit({"spaces": {"West Russia": {"owner": "USSR", "units": {}}}})
    game.push("move 1 fighter from Russia to West Russia")
    assert game.decision.allows("done")


def test_the_turn_and_the_phase_can_be_set():
    game = after(1)
    game.edit({"phase": "placement"})
    assert (game.decision.power, game.decision.prompt) == ("USSR", "Place 2 tank.")
    kinds = [event.kind for event in game.edit({"power": "UK", "phase": "combat-move"})]
    assert (game.decision.power, game.decision.kind, kinds) == ("UK", "combat-move", ["edit", "turn"])
    game.edit({"power": "Germany"})
    assert (game.decision.power, game.decision.kind, game.view().cash("USSR")) == ("Germany", "purchase", 12)


def test_techs_are_replaced_and_secret_ones_are_told_only_to_their_side():
    game = REVISED.new_game(7, position={"powers": {"Germany": {"techs": ["rockets"]}}})
    game.edit({"powers": {"Germany": {"techs": ["jet fighters"], "secret_techs": ["heavy bombers"]}}})
    (heard,) = game.view("UK").events
    assert "secrets of Germany" in heard.text and "heavy" not in json.dumps(heard.to_json())
    assert (len(game.view("UK").techs("Germany")), len(game.view("Japan").techs("Germany"))) == (1, 2)
    assert game.view().to_json()["powers"]["Germany"]["secret_techs"] == 1


def test_a_battle_goes_on_through_an_edit_elsewhere():
    game = after(4)
    expected = game.copy().push(game.decision.default)
    game.edit(units("India", UK="1 tank, 1 factory"))
    assert game.push(game.decision.default) == expected


def test_a_whole_position_is_an_edit():
    game, goal = after(0), after(4)
    assert "West Russia" in game.edit(goal.position())[0].text
    assert (game.digest(), grandfront.loads(game.dumps())._replayed().digest()) == (goal.digest(),) * 2


@pytest.mark.parametrize(
    ("step", "changes", "message"),
    [
        (0, {"powers": {"UK": {"cash": 1}}} | units("Russia", USSR="1 battleship"), "ship on land"),
        (0, units("SZ2", UK="1 transport, 2 tanks"), "no transport that has room"),
        (0, units("SZ2", UK="1 fighter"), "no carrier"),
        (0, units("Russia", Germany="1 infantry"), "enemy territory"),
        (0, units("Russia", USSR="2 factories"), "more than one factory"),
        (0, {"spaces": {"Egypt": {"owner": "Germany"}}}, "enemy territory"),
        (0, {"spaces": {"SZ5": {"owner": "UK"}}}, "nobody can control"),
        (0, {"spaces": {"Turkey": {"owner": "UK"}}}, "nobody can control"),
        (0, {"powers": {"UK": {"cash": -1}}}, "whole number"),
        (0, {"powers": {"UK": {"csah": 1}}}, "Did you mean 'cash'"),
        (0, {"state": {"factory_damage": {"Russia": -1}}}, "whole number"),
        (0, {"round": 31}, "past max_rounds"),
        (0, {"opening": True}, "opening"),
        (0, {}, "nothing to change"),
        (0, None, "mapping"),
        (3, {"phase": "noncombat-move"}, "enemy territory"),
        (3, {"power": "Germany"}, "enemy territory"),
        (4, units("West Russia", USSR="1 tank"), "battle in West Russia is being fought"),
        (4, {"clear": True}, "is being fought"),
        (4, {"power": "UK"}, "is being fought"),
    ],
)
def test_an_impossible_edit_changes_nothing(step, changes, message):
    game = after(step)
    before = game.dumps(), game.events
    with pytest.raises(GrandfrontError, match=message):
        game.edit(changes)
    assert (game.dumps(), game.events) == before


def test_what_has_been_placed_ties_the_turn_and_the_factory():
    game = after(1)
    game.edit({"phase": "placement"})
    game.push("place 1 tank in Russia")
    with pytest.raises(GrandfrontError, match="cannot go back"):
        game.edit({"phase": "combat-move"})
    with pytest.raises(GrandfrontError, match="could not have built"):
        game.edit(units("Russia", USSR="3 tanks"))


def random_edit(game, rules, rng):
    view, power = game.view(), rng.choice(list(rules.powers))
    busy = [unit["space"] for unit in view.to_json()["units"] if "moved" in unit or "aboard" in unit]
    space = rng.choice(busy if busy and rng.random() < 0.7 else list(rules.spaces))
    armies = {
        owner: {kind: max(0, count + rng.choice([-1, 0, 0, 1])) for kind, count in army.items()}
        for owner, army in view.units(space).items()
    }
    phase = rng.choice(view.state.rules.phases).name
    edits = [{"spaces": {space: {"units": armies}}}] * 6 + [{"spaces": {space: {"owner": power, "units": {}}}}]
    return rng.choice([*edits, {"powers": {power: {"cash": rng.randrange(50)}}}, {"power": power}, {"phase": phase}])


@pytest.mark.parametrize(("game", "variants"), RULESETS)
def test_play_goes_on_from_any_edit_that_is_accepted_in_every_installed_ruleset(game, variants):
    rules, rng, accepted = grandfront.load(game, variants), Random(5), 0
    played = rules.new_game(5)
    while played.decision and len(played.log) < 300:
        played.push(played.decision.sample(rng))
        if played.decision and rng.random() < 0.15:
            try:
                played.edit(random_edit(played, rules, rng))
                accepted += 1
            except GrandfrontError as refusal:
                assert "cannot be played" not in str(refusal)
        assert not faults(played._state)
    assert accepted > 5 and grandfront.loads(played.dumps())._replayed().digest() == played.digest()
