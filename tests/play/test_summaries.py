import pickle
from xml.etree import ElementTree

import grandfront
from editions import REVISED, SECOND

SKIRMISH = {
    "clear": True,
    "spaces": {"Russia": {"units": {"USSR": "3 tanks, 1 factory"}}, "West Russia": {"units": {"Germany": "2 inf"}}},
}
TURN = [
    "buy 2 infantry",
    "done",
    "move 3 tanks from Russia to West Russia",
    "done",
    "stay",
    "done",
    "place 2 inf in Russia",
]


def played():
    game = SECOND.new_game(position=SKIRMISH, dice=[1, 6, 6, 1, 6, 1, 6, 6], max_rounds=1)
    for action in TURN:
        game.push(action)
    return game


def test_a_turn_as_text():
    first, second = played().summaries()
    assert first.to_text().splitlines()[:13] == [
        "Round 1: USSR",
        "  USSR pays 6 IPC for 2 infantry.",
        "  USSR moves 3 tank from Russia to West Russia.",
        "  Battle for West Russia: 3 tank against 2 infantry.",
        "    USSR loses 1 tank.",
        "    Germany loses 2 infantry.",
        "    The attacker wins with 2 tank left.",
        "  USSR captures West Russia.",
        "  USSR places 2 infantry in Russia.",
        "  USSR collects 26 IPC from its territories.",
        "",
        "Standings",
        "  USSR: 44 IPC; territory 26",
    ]
    assert "    Round 1, attack: the attacker rolls 1 6 6, 1 hit." in first.to_text(dice=True)
    assert (first.round, first.power, first.finished, first.first_step, first.last_step) == (1, "USSR", True, 0, 7)
    assert (second.power, second.finished, str(second).splitlines()[0]) == (
        "Germany",
        False,
        "Round 1: Germany (so far)",
    )


def test_a_turn_as_markdown():
    lines = played().summaries()[0].to_markdown().splitlines()
    assert lines[:3] == ["## Round 1: USSR", "", "- USSR pays 6 IPC for 2 infantry."]
    assert "    - USSR loses 1 tank." in lines
    assert lines[-7:-4] == ["| Power | IPC | Territory |", "| --- | --- | --- |", "| USSR | 44 | 26 |"]


def test_a_turn_as_a_picture():
    picture = ElementTree.fromstring(played().summaries()[0].to_svg())
    assert picture[0].text == "Round 1: USSR"
    assert [(part.get("data-from"), part.get("data-to")) for part in picture.findall(".//*[@data-to]")] == [
        ("Russia", "West Russia")
    ]
    assert [part.get("data-battle") for part in picture.findall(".//*[@data-battle]")] == ["West Russia"]


def test_each_turn_has_the_position_after_it_also_in_a_game_that_was_saved():
    game = played()
    while game.decision:
        game.push(game.decision.default)
    for each in (game, grandfront.loads(game.dumps())):
        turns = each.summaries("UK")
        assert [(turn.power, turn.finished) for turn in turns] == [(power, True) for power in SECOND.powers]
        assert [turn.view.waiting_for for turn in turns] == ["Germany", "UK", "Japan", "USA", None]
        assert [turn.view.cash("UK") for turn in turns] == [31, 31, 62, 62, 62]


def test_a_secret_is_told_only_to_its_side():
    game = REVISED.new_game(1)
    game.edit({"powers": {"Germany": {"secret_techs": ["rockets"]}}})
    heard = {power: "rockets" in str(game.summaries(power)[-1]) for power in ("Germany", "Japan", "USSR", None)}
    assert heard == {"Germany": True, "Japan": True, "USSR": False, None: False}
    sent = pickle.dumps(game.summaries("USSR")[-1])
    assert b"rockets" not in sent and b"salt" not in sent and str(pickle.loads(sent)) == str(game.summaries("USSR")[-1])


def test_bids_come_before_the_first_turn_and_a_game_may_start_in_mid_turn():
    game = grandfront.load("1942", options={"bid": {"UK": 3}}).new_game(1)
    game.push("place 1 infantry in Egypt")
    before, first = game.summaries()
    assert (before.power, first.power) == (None, "USSR") and "UK places 1 infantry in Egypt" in before.to_text()
    game = played()
    game.push("done")
    assert [turn.title for turn in SECOND.new_game(position=game.position()).summaries()] == ["Round 1: Germany"]


def test_names_stay_text(write):
    name = "a<b>*x*</b> [a](b)|"
    rules = grandfront.load("1942", [write("odd.toml", f'units."{name}" = {{ domain = "land", cost = 1 }}')])
    game = rules.new_game(1)
    game.push({"do": "buy", "units": {name: 1}})
    assert r"1 a\<b\>\*x\*\</b\> \[a\](b)\|." in game.summaries()[0].to_markdown()
