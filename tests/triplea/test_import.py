"""What the small game becomes. Expected values are read off tests/data/strait.xml."""

import pytest

from grandfront.testing import check_random_play
from triplea.snippets import LATER_RULES, attachment, placement, switches

OPEN_FELLS = '<option name="isImpassable" value="true"/>', ""


def test_the_figures_and_the_board(imported, run):
    game = imported()
    figures = {"spaces": 6, "sea_zones": 2, "borders": 6, "unit_types": 8, "placed_units": 12, "ignored": []}
    assert game.report.items() >= (figures | {"production": {"North": 8, "South": 6}, "based_on": "revised"}).items()
    spaces = {space["name"]: space for space in run("board", game.path, "--json")["spaces"]}
    assert (spaces["Moor"]["owner"], set(spaces["Moor"]["neighbours"])) == ("North", {"Norhold", "Südmark", "Fells"})
    assert spaces["Südmark"]["units"] == {"South": {"tank": 2, "factory": 1}}
    assert game.data["spaces"]["Moor"]["original_owner"] == "South" and game.data["spaces"]["Fells"]["impassable"]
    assert game.data["canals"] == {"Narrows": {"joins": ["1 Sea Zone", "2 Sea Zone"], "needs": ["Moor", "Norhold"]}}
    assert game.data["powers"]["North"] == {"side": "Crown", "cash": 11, "capital": "Norhold"}
    assert game.data["sides"] == {"Crown": {"cities_to_win": 2}, "League": {"cities_to_win": 2}}


def test_it_plays_in_the_order_of_the_steps_and_the_canal_is_shut(imported):
    rules = imported().rules
    game = rules.new_game(1)
    assert game.decision.power == "South" and not game.reach("sz 2", "flagship", phase="combat")
    # 3/6 against 2/6, with rounds in which both miss divided out: (3 x 4) / (36 - 3 x 4).
    assert rules.odds("1 armour", "1 infantry").attacker_wins == pytest.approx(12 / 24)


@pytest.mark.parametrize("changes", [[], [LATER_RULES]])
def test_random_play(imported, changes):
    assert check_random_play(imported(*changes).rules, games=1, max_rounds=3)


def test_a_second_attachment_replaces_the_first(imported):
    moor = imported(attachmentList=attachment("Territory", "Moor", productionOnly=5)).data["spaces"]["Moor"]
    assert moor["value"] == 5 and "original_owner" not in moor


def test_each_player_pays_the_prices_of_its_own_frontier(imported):
    rules = '<productionRule name="levy"><cost resource="PUs" quantity="3"/><cost resource="Oil" quantity="1"/>'
    rules += '<result resourceOrUnit="infantry" quantity="2"/></productionRule>'
    rules += (
        '<productionFrontier name="poor"><frontierRules name="men"/><frontierRules name="levy"/></productionFrontier>'
    )
    game = imported(production=rules + '<playerProduction player="North" frontier="poor"/>')
    played = game.rules.new_game(1, position={"power": "North"})
    assert played.decision.answers[0]["fields"]["units"]["prices"] == {"infantry": {"IPC": 2}}
    assert all(words in game.ignored for words in ("in batches", "several prices", "anything but PUs"))


@pytest.mark.parametrize("owner", [None, "Neutral"])
def test_units_with_no_owner_defend_against_everyone(imported, owner):
    game = imported(OPEN_FELLS, unitInitialize=placement(2, "infantry", "Fells", owner))
    position = {"power": "North", "phase": "combat-move", "spaces": {"Moor": {"units": {"North": "1 tank"}}}}
    played = game.rules.new_game(dice=[6, 1, 1], position=position)
    played.push("move 1 tank from Moor to Fells")
    while played.view().units("Fells") != {"Neutral": {"infantry": 2}}:
        assert played.decision.power == "North"
        played.push(played.decision.default)
    assert game.report["production"].keys() == {"North", "South"} and "no owner" in game.ignored


def test_a_declared_player_called_neutral_is_not_the_null_player(imported):
    units = placement(1, "infantry", "Fells") + placement(2, "infantry", "Fells", "Neutral")
    game = imported(OPEN_FELLS, playerList='<player name="Neutral"/>', unitInitialize=units)
    assert game.data["spaces"]["Fells"]["units"] == {"Neutral units": "1 infantry", "Neutral": "2 infantry"}


def test_neutral_land_is_closed_if_the_file_says_so(imported):
    assert "impassable" not in imported(OPEN_FELLS).data["spaces"]["Fells"]
    assert imported(OPEN_FELLS, propertyList=switches("Neutrals Are Impassable")).data["spaces"]["Fells"]["impassable"]


def test_players_with_no_turn_of_their_own(imported):
    players = "".join(f'<player name="{name}"/>' for name in ("Colony", "Vassal", "Hermit"))
    players += '<alliance player="Colony" alliance="Crown"/><alliance player="Vassal" alliance="League"/>'
    peace = "".join(f'<relationship player1="North" player2="{who}" type="Truce"/>' for who in ("Hermit", "South"))
    peace += '<relationship player1="Colony" player2="Hermit" type="Truce"/>'
    game = imported(
        ('<step name="n2"', '<step name="c1" delegate="buy" player="Colony"/><step name="n2"'),
        playerList=players,
        attachmentList=attachment("RelationshipType", "Truce", archeType="neutral"),
        initialize=f"<relationshipInitialize>{peace}</relationshipInitialize>",
    )
    powers = game.data["powers"]
    assert powers["Colony"]["plays_with"] == "North" and powers["Vassal"] == {"side": "League", "in_play": False}
    assert powers["Hermit"] == {"side": "Hermit", "at_war_with": ["South"]}
    assert "at war from the start: North/South" in game.ignored
    check_random_play(game.rules, games=1, max_rounds=2)


@pytest.mark.parametrize(
    ("units", "left_off"),
    [
        (placement(3, "infantry", "2 Sea Zone", "South"), "no transport are left off: 1 infantry of South"),
        (placement(2, "fighter", "2 Sea Zone", "South"), "no carrier are left off: 2 fighter"),
        (placement(1, "factory", "2 Sea Zone", "South"), "no transport are left off: 1 factory"),
        (placement(1, "transport", "Moor", "North"), "ships on land are left off: 1 transport"),
        (placement(1, "factory", "Norhold", "North"), "second factories in a territory are left off: 1 factory"),
        (placement(4, "infantry", "Südmark", "North"), "enemy territory are left off: 4 infantry"),
        (placement(1, "infantry", "Fells", "North"), "impassable spaces are left off: 1 infantry"),
    ],
)
def test_units_that_cannot_stand_where_they_are_put(imported, units, left_off):
    assert left_off in imported(unitInitialize=units).ignored


def test_what_is_ignored_is_listed_in_the_output_and_in_the_file(xml, run, tmp_path):
    path = xml(
        ('<option name="canBlitz"', '<option name="Fords" value="true"/><option name="canBlitz"'),
        attachmentList=attachment("Trigger", "North") + attachment("Territory", "1 Sea Zone", production=3),
        ownerInitialize='<territoryOwner territory="1 Sea Zone" owner="South"/>',
        unitInitialize='<heldUnits unitType="infantry" quantity="2" player="North"/>',
        resourceList='<resource name="Oil"/>',
        propertyList=switches("Use Weather"),
        game="<seasons/>",
    )
    shown, written = run("import-triplea", path, "--out", tmp_path / "g.toml"), (tmp_path / "g.toml").read_text()
    comments = "".join(line for line in written.splitlines() if line.startswith("#"))
    for words in (
        "fords is ignored: armour",
        "triggers",
        "Sea zones have no",
        "heldUnits",
        "Oil",
        "Use Weather",
        "seasons",
    ):
        assert words in shown and words in comments
    assert "South 9" in shown


def test_the_nearest_rules_and_their_options(imported):
    later = switches("Transport Casualties Restricted", "Air Attack Sub Restricted", "Sub Retreat Before Battle")
    assert imported(("WW2V2", "Classic")).report["based_on"] == "revised"
    assert imported(("WW2V2", "Classic"), propertyList=later).report["based_on"] == "1942"
    game = imported(
        propertyList=switches("Low Luck", "Tech Development") + '<property name="North bid" value="4"/>',
        attachmentList=attachment("Tech", "South", jetPower="true"),
        game='<diceSides value="12"/>',
    )
    assert game.data["options"] == {"low_luck": True, "bid": {"North": 4}} and game.data["die"] == 12
    assert game.rules.enabled("research") and game.data["powers"]["South"]["techs"] == ["jet_fighters"]
    assert not imported().rules.enabled("research")


def test_without_cities_the_capitals_decide(imported):
    game = imported(('name="victoryCity" value="1"', 'name="victoryCity" value="0"'))
    assert {name for name, space in game.data["spaces"].items() if "city" in space} == {"Norhold", "Südmark"}
    assert "holding every capital" in game.ignored


def test_only_a_map_players_and_units_are_needed(write, import_file):
    bare = '<game><map><territory name="A"/></map><playerList><player name="P"/><player name="Q"/></playerList>'
    game = import_file(write("bare.xml", bare + '<unitList><unit name="1st Guard"/></unitList></game>'))
    assert (game.rules.game, list(game.data["sides"]), list(game.rules.units)) == (
        "bare",
        ["P", "Q"],
        ["unit_1st_guard"],
    )
    check_random_play(game.rules, games=1, max_rounds=2)
