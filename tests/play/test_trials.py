"""`push` takes over the work of `allows`, and nobody can tell."""

import pytest

import grandfront
from editions import REVISED
from grandfront import IllegalAction

COUNTING = """
CALLS = []
RULES = [Rule("count", "Counts.", lambda rules: rules.on("purchased").add("count", lambda *_: CALLS.append(1)))]
"""


def buy(count):
    return {"do": "buy", "units": {"infantry": count}}


def test_an_allowed_action_is_not_worked_out_again(variant):
    rules = grandfront.load("revised", [variant("counting", COUNTING)])
    game = rules.new_game(1)
    assert game.decision.allows(buy(2))
    game.push(buy(2))
    assert (len(__import__("fake_counting").CALLS), game.view().cash("USSR")) == (1, 24 - 6)


def test_an_action_that_was_changed_after_its_trial_is_read_again():
    game, action = REVISED.new_game(1), buy(1)
    assert game.decision.allows(action)
    action["units"]["infantry"] = True
    with pytest.raises(IllegalAction, match="unreadable"):
        game.push(action)
    action["units"]["infantry"] = 3
    game.push(action)
    assert game.view().cash("USSR") == 24 - 9


def test_copies_of_a_game_do_not_share_a_trial():
    game = REVISED.new_game(1)
    assert game.decision.allows(buy(1))
    twin = game.copy()
    assert game.push(buy(1)) == twin.push(buy(1))
    assert game.view().cash("USSR") == twin.view().cash("USSR") == 24 - 3


@pytest.mark.parametrize(("die", "techs"), [(1, ["jet_fighters"]), (2, [])])
def test_the_dice_of_a_trial_do_not_count(die, techs):
    game = REVISED.new_game(dice=[die])
    assert game.decision.allows("research 1 for jet-fighters")
    game.push("research 1 for jet-fighters")
    assert game.view().techs("USSR") == techs


def test_a_rule_that_keeps_an_order_and_changes_it_later_does_not_change_the_log(variant):
    source = """
        KEPT = []
        def keep(rules):
            rules.on("purchased").add("keep", lambda state, power, army: KEPT.append(army))
        RULES = [Rule("keep", "Keeps.", keep)]
    """
    game = grandfront.load("revised", [variant("keeping", source)]).new_game(1)
    game.push(buy(2))
    __import__("fake_keeping").KEPT[0].clear()
    assert game.log == [buy(2)]


def test_a_trial_is_not_taken_over_for_the_same_army_in_another_order():
    game = REVISED.new_game(1)
    assert game.decision.allows({"do": "buy", "units": {"tank": 1, "infantry": 1}})
    game.push({"do": "buy", "units": {"infantry": 1, "tank": 1}})
    assert str(game.log[0]) == "buy 1 infantry, 1 tank"
