import pytest
from pytest import approx

import grandfront
from editions import DATA
from grandfront import GrandfrontError
from grandfront.testing import Scene, check_random_play

SAMPLE = DATA / "format-1" / "variant.toml"


def test_the_format_1_sample_changes_units_board_and_set_up():
    rules = grandfront.load("1942", [SAMPLE])
    view = rules.new_game(0).view()
    assert (rules.units["tank"]["cost"], rules.units["infantry"]["defence"], view.cash("USSR")) == (5, 2, 30)
    assert view.units("Russia") == {"USSR": {"factory": 1, "guards": 2}}
    assert view.reach("UK", "infantry")["Iceland"] == 1 == view.reach("Iceland", "infantry")["UK"]
    assert rules.odds("1 tank", "1 guards").attacker_wins == approx(1 / 3)
    assert check_random_play(rules, games=1, max_rounds=2)


def test_a_rule_of_a_file_can_be_taken_or_dropped_alone():
    assert grandfront.load("1942", [SAMPLE], without=["cheap-tanks"]).units["tank"]["cost"] == 6
    alone = grandfront.load("1942", [f"{SAMPLE}:cheap-tanks"])
    assert (alone.units["tank"]["cost"], "guards" in alone.units) == (5, False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_paste_and_save_it(tmp_path, encoding):
    path = tmp_path / "My Rules.TOML"
    path.write_bytes('[Units."Armour"]\r\nDefense\u00a0= 4\r\n'.encode(encoding))
    assert grandfront.load("revised", [path]).units["tank"]["defence"] == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[units.tank]\nmvoe = 3", r"bad\.toml: units\.tank\.mvoe: unknown key 'mvoe'\. Did you mean 'move'"),
        ("[units.tnak]\nmove = 3", "Did you mean 'tank'"),
        ("[unitz.tank]\nmove = 3", "Did you mean 'units'"),
        ("[units.tank]\ncost = -1", "whole number from 0"),
        ("[units.tank]\ncost = 4.5", "not 4.5"),
        ("[units.tank]\nattack = 99999999999", "whole number from 0 to 100"),
        ("[units.tank]\nblitz = 'yes'", "true or false"),
        ("[units.tank\ncost = 4", "not valid TOML.*line 1"),
        ("units = 3", "expected a table"),
        ("[spaces.SZ6]\nunits = { UK = '1 tank' }", r"bad\.toml: the set-up: tank of UK in SZ6 .* no transport"),
        ("sides.Axsi.cities_to_win = 8", r"bad\.toml: sides\.Axsi: no power is on this side\. Did you mean 'Axis'"),
        ("summery = 'x'\ndie = 12", "summery: unknown key 'summery'. Did you mean 'summary'"),
        ("[rules.a]\nsummary = 'x'\nrepalces = ['blitz']", "rules.a.repalces: .* Did you mean 'replaces'"),
        ("[rules.a]\nsumary = 'x'\ndie = 12", "rules.a: a rule needs a summary. Is 'sumary' meant"),
        ("units.guards.domian = 'land'", "needs the key 'domain'. Is 'domian' meant"),
        ("units.tank = { cost = 5, price = 4 }", "price: this is cost again"),
        ("replaces = ['blits']", r"bad\.toml: .* Did you mean '1942:blitz'"),
        ("units.guards.domain = “land”", "line 1.* straight quotes"),
        ("[spaces.West Russia]", "line 1.* a name with spaces or accents in quotes"),
        ("[spaces.Russia]\nneighbours = ['Russia']", "cannot border itself"),
        ("games = ['revised']\ndie = 12", r"bad\.toml: bad is for revised, not 1942"),
        ("format = 2\ndie = 12", "upgrade grandfront"),
        ("", "changes nothing"),
    ],
)
def test_a_bad_file_is_named_with_its_key_and_cause(write, text, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront.load("1942", [write("bad.toml", text)])


def test_a_file_named_without_its_ending(write):
    with pytest.raises(GrandfrontError, match=r"give its whole name: .*mine\.toml"):
        grandfront.load("1942", [str(write("mine.toml", "die = 12")).removesuffix(".toml")])


def test_two_files_that_disagree_are_both_named_unless_one_overrides_or_adds(write):
    cheap, dear = write("cheap.toml", "units.tank.cost = 4"), write("dear.toml", "units.tank.cost = 7")
    with pytest.raises(GrandfrontError, match=r"cheap:cheap and dear:dear set units\.tank\.cost differently"):
        grandfront.load("1942", [cheap, dear])
    boss, tax = (
        write("boss.toml", 'overrides = ["cheap"]\nunits.tank.cost = 9'),
        write("tax.toml", "add.units.tank.cost = 1"),
    )
    for order in ([cheap, boss, tax], [tax, boss, cheap]):
        assert grandfront.load("1942", order).units["tank"]["cost"] == 10


def test_national_traits_a_second_resource_and_another_die(write):
    text = """
        die = 12
        resources = ["IPC", "oil"]
        units.tank.also_costs = { oil = 2 }
        powers.USSR = { stock = { oil = 3 }, units = { infantry = { attack = 6 } } }
    """
    rules = grandfront.load("1942", [write("oil.toml", text)])
    assert rules.odds("1 inf", "1 inf", attacker="USSR", retreat_after=1).attacker_wins == approx(6 / 12 * 10 / 12)
    scene = Scene(rules, "USSR", "purchase", {"Russia": "USSR: 1 factory"})
    assert "4 oil" in scene.refuses("buy 2 tanks").reason
    assert scene.play("buy 1 tank").view.cash("USSR", "oil") == 1


def test_a_file_adds_a_power_that_takes_its_turn(write):
    text = """
        turn_order = ["USSR", "Germany", "UK", "Japan", "Italy", "USA"]
        powers.Italy = { side = "Axis", capital = "Italy", cash = 3 }
        spaces.Italy = { owner = "Italy", units = { Italy = "2 infantry, 1 factory" } }
    """
    rules = grandfront.load("1942", [write("italy.toml", text)])
    assert Scene(rules, "Japan", "noncombat-move", {}).play("done").until("purchase", "USA").view.cash("Italy") == 6
    assert check_random_play(rules, games=1, max_rounds=2)
