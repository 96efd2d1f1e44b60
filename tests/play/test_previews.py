"""What a choice says of itself before it is made, and which events are great."""

from random import Random

import pytest

import grandfront
from recorded_games import RULESETS


def told(game, action):
    return [(each.chance, each.text) for each in game.decision.preview(action).outcomes]


def test_chances_follow_the_rules_whatever_the_seed_and_nothing_changes():
    for seed in range(3):
        game = grandfront.load("waw").new_game(seed, position={"power": "Britain"})
        before, preview = game.digest(), game.decision.preview("lend 4 to France")
        assert preview.cost == {"IPC": 4}
        assert [(each.faces, each.chance) for each in preview.outcomes] == [
            ((1,), pytest.approx(1 / 6)),
            ((2, 3), pytest.approx(2 / 6)),
            ((4, 5, 6), pytest.approx(3 / 6)),
        ]
        assert game.digest() == before


@pytest.mark.parametrize(("options", "chance"), [({}, 1 - (5 / 6) ** 4), ({"low_luck_research": True}, 4 / 6)])
def test_research(options, chance):
    game = grandfront.load("revised", options=options).new_game(dice=[])
    assert told(game, "research 4 for rockets")[0][0] == pytest.approx(chance)


def test_an_effect_says_what_a_capture_sets_off_and_what_each_unit_risks(write):
    rules = """
        powers.USA.at_peace_with = ["Germany"]
        effects.outrage = { for = "Germany", at = "capture", in = "Karelia", war = "USA" }
        [effects.mines]
        summary = "Mines destroy it."
        at = "entering"
        in = "Archangel"
        units = "tank"
        roll = 2
        destroy = true
    """
    spaces = {"Finland": {"units": {"Germany": "9 tanks"}}, "Karelia": {"units": {}}}
    position = {"power": "Germany", "phase": "combat-move", "spaces": spaces}
    game = grandfront.load("1942", [write("war.toml", rules)]).new_game(1, position=position)
    preview = game.decision.preview("move 1 infantry from Baltic States to Karelia")
    assert preview.grave and preview.outcomes[0].text.endswith("Germany declares war on USA.")
    assert (2 / 6, "For each unit: Mines destroy it.") in told(game, "move 9 tanks from Finland to Archangel")


def test_a_preview_is_the_same_whatever_secret_the_enemy_holds():
    rules, seen = grandfront.load("revised", ["wonder-weapons"]), set()
    for secret in ("fanaticism", "blitzkrieg", "atomic-bomb"):
        game = rules.new_game(1, position={"phase": "combat-move", "powers": {"Germany": {"secret_techs": [secret]}}})
        seen.add(repr(game.decision.preview("move 3 infantry from Russia to West Russia")))
    assert len(seen) == 1


def test_advice_for_typing_is_kept_apart_from_the_reason():
    with pytest.raises(grandfront.IllegalAction, match="write: buy ARMY") as refused:
        grandfront.load("1942").new_game(1).decision.preview("buy")
    assert (refused.value.reason, refused.value.hint) == ("buy needs 'units'", "buy ARMY")


@pytest.mark.parametrize(
    "name", ["revised with wonder-weapons", "waw with waw-enhanced", "flames-advanced with all three"]
)
def test_in_random_play_what_is_foretold_is_what_happens(name):
    game_name, variants, options = RULESETS[name]
    game, rng = grandfront.load(game_name, variants, options=options).new_game(1, max_rounds=2), Random(1)
    while decision := game.decision:
        action = decision.sample(rng)
        preview = decision.preview(action)
        assert not any("`" in text or "write:" in text for text in [each.text for each in decision.notes])
        story = " ".join(event.text for event in game.push(action) if event.kind != "roll" and event.text)
        if rolled := [each for each in preview.outcomes if each.faces]:
            assert sum(each.chance for each in rolled) == pytest.approx(1)
            assert any(each.text in story or each.text.startswith("Nothing") for each in rolled)


def test_a_change_of_type_names_what_is_given_up(write):
    rule = write("refit.toml", 'effects.refit = { choice = true, units = "tank", in = "Russia", become = "artillery" }')
    game = grandfront.load("1942", [rule]).new_game(0)
    assert (None, "USSR turns 2 tank into 2 artillery in Russia.") in told(game, "refit")


def test_an_attack_that_needs_no_invasion_says_whom_the_neutral_would_join():
    game = grandfront.load("waw").new_game(0, position={"power": "Germany", "phase": "combat-move"})
    warning = None, "If it is attacked and not taken this turn, Poland joins Britain."
    assert warning in told(game, "move 1 infantry from Germany to Poland")
