"""The many ways of writing one game, variables among them."""

import re

import pytest

from triplea.snippets import attachment, variable

DOCTYPE = '<!DOCTYPE game SYSTEM "game.dtd">'


@pytest.mark.parametrize(
    "change",
    [
        (DOCTYPE, ""),
        (DOCTYPE, "<!DOCTYPE game SYSTEM 'game.dtd' []>"),
        ("<?xml", "\ufeff<?xml"),
        ("<?xml", "\n <?xml"),
        ("\n", "\r\n"),
        ("ttach", "ttatch"),
        ("isImpassable", "isImpassible"),
        ("originalOwner", "occupiedTerrOf"),
        ('"hitPoints" value="2"', '"isTwoHit" value="true"'),
        ('"victoryCity" value="1"', '"victoryCity" value="true"'),
        ("Units Repair Hits End Turn", "Battleships repair at end of round"),
        ("Units Repair Hits End Turn", "Units repair at end of round"),
        ('"canBlitz"', '"CanBlitz"'),
        ('"true"', '"True"'),
        ('"false"', '"False"'),
        ('value="Moor:Norhold"', 'count="Moor" value="Norhold"'),
        ('value="Moor:Norhold"/>', 'value="Moor"/><option name="landTerritories" value="Norhold"/>'),
        ('name="WW2V2" value="true"/>', 'name="WW2V2"><value>true</value></property>'),
    ],
    ids=lambda change: ascii(change[1][:30]),
)
def test_another_spelling_gives_the_same_file(imported, change):
    usual = imported().data
    game = imported(change)
    assert (game.data, game.ignored) == (usual, "")


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"1.0"', '"1.0" encoding="ISO-8859-1"').encode("latin-1"),
        lambda text: re.sub(r"</?[a-z]\w+", lambda tag: tag[0].upper(), text).encode(),
    ],
    ids=["UTF-16", "Latin-1", "capital tags"],
)
def test_another_way_of_saving_gives_the_same_file(imported, saved_as):
    assert imported(saved_as=saved_as).data == imported().data


def test_old_names_of_what_is_ignored_are_reported_under_the_new(imported):
    old = "".join(f'<option name="{name}" value="true"/>' for name in ("isParatroop", "isMechanized"))
    game = imported(
        ('<option name="canBlitz"', f'{old}<option name="canBlitz"'), ("Hits End Turn", "at beginning of round")
    )
    assert all(words in game.ignored for words in ("isAirTransportable", "isLandTransportable", "as a turn begins"))


def test_foreach_takes_every_combination_with_lists_in_step_on_each_side(imported):
    variables = variable("first", "A") + variable("row", "$first$", "B") + variable("worth", 1, 2)
    variables += variable("column", "x", "y") + variable("city", 1, "")
    repeated = attachment(
        "Territory", "@row@@column@", "$row$:$worth$^$column$:$city$", production="@worth@", victoryCity="@city@"
    )
    names = "Ax", "Ay", "Bx", "By"
    territories = "".join(f'<territory name="{name}"/>' for name in names)
    spaces = imported(variableList=variables, attachmentList=repeated, map=territories).data["spaces"]
    assert [(spaces[name]["value"], "city" in spaces[name]) for name in names] == [(1, 1), (1, 0), (2, 1), (2, 0)]


def test_a_variable_in_a_value_becomes_its_list(imported):
    assert imported(("Moor:Norhold", "$capitals$")).data["canals"]["Narrows"]["needs"] == ["Norhold", "Südmark"]
