"""What release 0.5 added to saves and positions must open for ever."""

import grandfront
from editions import DATA, SECOND

SAMPLES = DATA / "release-0.5"


def test_a_save_with_a_commitment_and_an_edit():
    game = grandfront.open_game(SAMPLES / "committed-save.json")
    assert game.view().cash("UK") == 12 and game.commitment in (SAMPLES / "committed-save.json").read_text()
    assert grandfront.verify(game, game.commitment).problems == []


def test_a_save_with_added_dice():
    game = grandfront.open_game(SAMPLES / "real-dice-save.json")
    assert (game.decision.kind, str(game.pop()), game.dice_left) == ("casualties", "done", [])


def test_a_position_in_mid_battle():
    game = SECOND.new_game(position=SAMPLES / "mid-battle.toml", dice=[])
    game.push("lose 1 tank")
    game.push("retreat")
    assert (game.view().units("Russia"), game.view().units("West Russia")) == (
        {"USSR": {"tank": 2}},
        {"Germany": {"infantry": 1}},
    )
