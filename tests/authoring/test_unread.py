"""`check` on a file's stats and steps that nothing reads."""

import pytest

import grandfront
from grandfront.authoring.idle_rules import idle_rules, misspelt_games
from grandfront.cli import main
from grandfront.rules.loading.discovery import file_source
from grandfront.support.files import TomlText

OWN_STAT = "stats.elite.default = false\nunits.tank.elite = true\n"


@pytest.fixture
def faults(write):
    def faults(text, games=("1942",)):
        path = write("mine.toml", text)
        loaded = [grandfront.load(game, [path]) for game in games]
        return "\n".join(why for _, why in idle_rules(file_source(TomlText.read(path)), path, loaded))

    return faults


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("units.cruiser = { anti_air = 1, aa_shots = 1 }", "units.cruiser.aa_shots: no rule or battle step reads"),
        ("units.infantry.anti_air = 1", "anti_air of infantry"),
        ("units.infantry.aa_shots = 1", "aa_shots of infantry"),
        ("units.tank = { cost = 5, first_strike = true }", "first_strike of tank"),
        ("units.fighter.blitz = true", "blitz of fighter"),
        ("units.tank.berths = 2", "berths of tank"),
        ("units.destroyer.supported = true", "supported of destroyer"),
        ("units.aa_gun.flyover = true", "flyover of aa_gun"),
        ("add.units.artillery.bombard = 2", "bombard of artillery"),
        ("powers.UK.units.cruiser.anti_air = 1", "powers.UK.units.cruiser.anti_air"),
        ('techs.radar = { summary = "R.", units.cruiser.anti_air = 1 }', "techs.radar.units.cruiser.anti_air"),
        (OWN_STAT, "elite of tank"),
        (
            'battles.land.x = { new = "modifier", units = "submarine", add = 1 }',
            "battles.land.x: it applies to no unit",
        ),
        ('battles.sea.x = { new = "modifier", units = "infantry", add = 1 }', "it applies to no unit"),
        ('battles.land.x = { new = "modifier", units = "battleship", add = 1 }', "it applies to no unit"),
        ('battles.land.x = { new = "modifier", units = "tank", add = 1, per = "carrier" }', "its `per`"),
        ('battles.sea.x = { new = "modifier", add = 1, when = { enemy = "tank" } }', "never holds"),
        ('battles.sea.x = { new = "aim", first = "tank" }', "names no target"),
        ("battles.raid.factory-fire.when = { round = 2 }", "never holds"),
        ('battles.flyover.x = { new = "volley", strength = 1 }', "no unit brings about a flyover battle"),
        ("battles.land.artillery-support.add = 1", "all that it sets is so already"),
        ('replaces = ["revised:blitz"]', "all that it replaces is off or absent"),
    ],
)
def test_what_nothing_reads(faults, text, fault):
    assert fault in faults(text)


@pytest.mark.parametrize(
    "text",
    [
        "units.artillery = { anti_air = 1, aa_shots = 1 }",
        "units.factory.anti_air = 2",
        "units.fighter.first_strike = true",
        "units.fighter.detects = true",
        "units.tank.supported = true",
        "units.destroyer.bombard = 2",
        "units.submarine.first_strike = false",
        "stats.keeps_damage.default = false\nunits.battleship.keeps_damage = true",
        OWN_STAT + 'battles.land.x = { new = "modifier", units = { having = "elite" }, add = 1 }',
        'battles.land.x = { new = "modifier", units = "battleship", add = 1, volleys = ["bombardment"] }',
        "units.cruiser.anti_air = 1\n[battles.sea.flak]\n"
        'new = "volley"\nbefore = "attack"\nstrength = "anti_air"\nspends = false',
        "battles.land.retreat.remove = true",
        'replaces = ["blitz"]',
    ],
)
def test_what_is_read(faults, text):
    assert faults(text) == ""


def test_it_is_enough_that_one_game_reads_it(faults):
    assert faults("units.artillery.anti_air = 1", games=("1942", "revised")) == ""


def test_a_misspelt_game_among_others(write):
    source = file_source(TomlText.read(write("mine.toml", 'games = ["1942", "revsied", "Two Hills"]\ndie = 8')))
    assert list(misspelt_games(source, ())) == [
        ("mine", "it is for revsied, which is not installed. Did you mean 'revised'?")
    ]


def test_the_command_fails(write, quick_check, capsys):
    path = write("rule.toml", 'games = ["1942"]\nunits.cruiser = { anti_air = 1, aa_shots = 1 }\n')
    assert main(["check", str(path), "--max-rounds", "1"]) == 1
    assert "reads anti_air of cruiser" in capsys.readouterr().out
