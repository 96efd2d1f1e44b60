"""Who wins, and when."""

import pytest

# The Axis starts with 25 and 16. These add 16 + 6 + 4 * 3 + 3 * 8, which makes 99.
GERMAN = ("Western US", "Central US", "France", "Caucasus", "Eastern Canada", "Poland", "Norway", "Spain", "Balkans")
EMPIRE = dict.fromkeys((*GERMAN, "Turkey", "Brazil"), "Germany")
EMPIRE |= dict.fromkeys(("East Indies", "Borneo", "India"), "Japan")
AT_109 = EMPIRE | dict.fromkeys(("Egypt", "Burma", "Karelia", "Ukraine", "Archangel"), "Germany")
WARS = ["Germany-USSR", "Germany-US", "Japan-US", "Japan-Britain"]


def winner(scene):
    """Once the round is over."""
    round = scene.game.round
    while scene.game.decision and scene.game.round == round:
        scene.play(scene.decision.default)
    return scene.game.winner


def last_move(base, owners, units=None, **more):
    return base("US", "noncombat-move", units, owners=owners, wars=WARS, **more)


@pytest.mark.rule("victory")
def test_the_axis_wins_with_an_income_of_110(base):
    assert winner(last_move(base, AT_109)) is None
    scene = last_move(base, AT_109 | {"Sudan": "Japan"})
    assert (winner(scene), scene.game.decision) == ("Axis", None)
    assert scene.refuses("done").code == "game-over"


def test_the_allies_have_the_round_to_answer(base):
    units = {"Kiangsu": "Japan: 1 infantry", "Yunnan": "China: 1 infantry"}
    scene = base("Japan", "combat-move", units, owners=AT_109, wars=WARS, dice=[1, 6])
    scene.play("move 1 infantry from Kiangsu to Hupeh").until("combat-move", "China")
    undone = scene.game.copy()
    assert winner(scene) == "Axis"
    scene.game = undone
    assert winner(scene.play("move 1 infantry from Yunnan to Hupeh")) is None


def test_what_counts_towards_the_income(base):
    assert winner(last_move(base, AT_109, state={"plot_succeeded": 1})) is None
    vichy = AT_109 | {"Syria": "Vichy"}
    assert winner(last_move(base, vichy)) is None
    assert winner(last_move(base, vichy, state={"german_marker": {"Syria": 1}})) == "Axis"
    assert winner(last_move(base, AT_109 | {"Sudan": "Japan", "Sweden": "Britain"})) is None


@pytest.mark.rule("victory")
def test_105_is_enough_with_russia_which_is_worth_3(base):
    def outcome(*more):
        owners = EMPIRE | dict.fromkeys(more, "Germany")
        scene = base("Germany", "combat-move", {"Caucasus": "Germany: 1 infantry"}, owners=owners, wars=WARS)
        return winner(scene.play("move 1 infantry from Caucasus to Russia"))

    assert (outcome("Egypt"), outcome("Egypt", "Sudan")) == (None, "Axis")


@pytest.mark.rule("victory")
@pytest.mark.parametrize(
    "capitals", [("Russia", "United Kingdom"), ("Russia", "Eastern US"), ("United Kingdom", "Eastern US")]
)
def test_the_axis_wins_with_two_allied_capitals_and_both_its_own(base, capitals):
    taken = dict(zip(capitals, ("Germany", "Japan"), strict=True))
    assert winner(last_move(base, taken)) == "Axis"
    for home in ("Germany", "Japan"):
        assert winner(last_move(base, taken | {home: "US"})) is None


def test_france_is_not_one_of_those_capitals(base):
    assert winner(last_move(base, {"France": "Germany", "United Kingdom": "Germany"})) is None


@pytest.mark.rule("victory")
def test_the_allies_win_once_germany_is_beaten_and_japan_has_surrendered(base):
    units, owners = {"France": "Britain: 1 infantry"}, {"Germany": "USSR", "Japan": "US"}
    scene = base("Japan", "noncombat-move", units, owners=owners, wars=WARS).until("combat-move", "Britain")
    scene.play("move 1 infantry from France to Italy").until("noncombat-move", "US")
    assert (scene.game.winner, winner(scene)) == (None, "Allies")


def test_japan_has_its_last_turn_before_the_allies_win(base):
    units, owners = {"SZ62": "US: 1 transport, 1 infantry"}, {"Germany": "USSR", "Italy": "Britain"}
    scene = base("US", "combat-move", units, owners=owners, wars=WARS, out=["Germany"])
    assert winner(scene.play("move 1 infantry from SZ62 to Japan")) is None
    assert winner(scene) == "Allies"


def test_the_allies_do_not_win_while_germany_holds_italy(base):
    assert winner(last_move(base, {"Germany": "USSR", "Japan": "US"}, out=["Japan"])) is None


def test_the_round_still_ends_when_china_is_out_of_play(base):
    china = ("Sikang", "Yunnan", "Hupeh", "Fukien", "Suiyuan", "Ningxia", "Chinghai")
    assert winner(last_move(base, AT_109 | dict.fromkeys(china, "Japan"), out=["China"])) == "Axis"
