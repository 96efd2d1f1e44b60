"""The board, the marks on the figures, and an owner's own files."""

import json
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

import grandfront
from grandfront.cli import main
from grandfront.testing import check_random_play

HERE = Path(__file__).parent
NAMED = [
    "Germany",
    "Italy",
    "Rumania",
    "Finland",
    "Sweden",
    "Poland",
    "Balkans",
    "France",
    "Norway",
    "Iceland",
    "Switzerland",
    "Spain",
    "Turkey",
    "Iraq",
    "Egypt",
    "Saudi Arabia",
    "United Kingdom",
    "Russia",
    "Mongolia",
    "Japan",
    "Tibet",
    "Western US",
    "Eastern US",
    "Argentina",
]


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main([*map(str, arguments)]) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in arguments else printed

    return run


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "our copy.toml").write_text(text, encoding="utf-8")
        return tmp_path / "our copy.toml"

    return write


def test_the_board_has_its_spaces_values_and_owners(run):
    spaces = run("board", "waw", "--json")["spaces"]
    land = [space for space in spaces if space["kind"] == "land"]
    assert (len(land), len(spaces), sum(space["value"] for space in land)) == (100, 165, 199)
    held = {"Germany": 21, "USSR": 28, "Japan": 16, "Britain": 29, "France": 13, "US": 35, "China": 7}
    assert {power: sum(s["value"] for s in land if s["owner"] == power) for power in held} == held
    by_name = {space["name"]: space for space in spaces}
    assert set(by_name["Egypt"]["neighbours"]) == {"Libya", "Sudan", "Trans-Jordan", "SZ15", "SZ34"}
    assert by_name["SZ51"]["units"] == {"Japan": {"fighter": 2, "submarine": 1, "carrier": 1, "battleship": 1}}


def unmarked(table, path=()):
    for key, value in table.items():
        if key in ("sourced", "ours"):
            continue
        if isinstance(value, dict):
            yield from unmarked(value, (*path, key))
        elif type(value) is int or key in ("neighbours", "owner"):
            yield (*path, key)


@pytest.mark.parametrize("package", ["grandfront_waw", "grandfront_waw_enhanced"])
def test_every_figure_has_a_mark(package):
    documents = [
        tomllib.loads(file.read_text("utf-8")) for file in files(package).iterdir() if file.name.endswith(".toml")
    ]
    bare = [path for document in documents for path in unmarked(document)]
    # A stat's default is its absence, these games are not won by cities, and the whole map is our drawing.
    assert documents
    assert [path for path in bare if path[0] not in ("stats", "sides", "outlines")] == []


def test_rules_and_board_show_the_marks(run):
    marks = {figure["key"]: figure["mark"] for figure in run("rules", "waw", "--json")["figures"]}
    assert (marks["powers.Germany.cash"], marks["powers.Japan.cash"]) == ("sourced", "ours")
    assert (marks["spaces.Brazil.value"], marks["spaces.Rumania.value"]) == ("sourced", "ours")
    printed = run("rules", "waw")
    assert re.search(r"cruiser +sea +14† +3† +3† +2†", printed)
    assert re.search(r"tank +land +5 +3 +2 +2 ", printed)
    assert re.search(r"numbers.swiss_fee +sourced +10\n", printed)
    assert re.search(r"numbers.repair_cost +ours +4\n", printed)
    assert re.search(r"\nRumania +3† +Germany†", run("board", "waw"))


def test_the_readmes_file_replaces_prices_and_set_up(run, write):
    (example,) = re.findall(r"```toml\n(.*?)```", (HERE.parent / "README.md").read_text("utf-8"), re.DOTALL)
    game = grandfront.load("waw", ["waw-enhanced", write(example)]).new_game(0)
    assert game.view().units("Poland") == {"Neutral": {"infantry": 4, "tank": 1}}
    game.push("buy 1 tank, 1 ss panzer")
    assert game.view().cash("Germany") == 36 - 9 - 6 - 8
    assert re.search(
        r"numbers.victory_income +set by our copy:our copy +120", run("rules", "waw", "--with", write(example))
    )


def test_italy_follows_a_change_to_french_prices(write):
    game = grandfront.load("waw", ["waw-enhanced", write("powers.France.units.tank.cost = 9")]).new_game(0)
    game.push("done")
    game.push("buy 1 tank")
    assert game.view().cash("Italy") == 0


def own_board(names=NAMED):
    """A ring of territories around one sea."""
    owners = {"Germany": "Germany", "Italy": "Germany", "Russia": "USSR", "Japan": "Japan", "France": "France"}
    owners |= {"United Kingdom": "Britain", "Eastern US": "US", "Western US": "US"}
    lines = ["new_board = true", 'spaces."The Sea" = { kind = "sea", units = { Germany = "1 cruiser" } }']
    for name, following in zip(names, [*names[1:], names[0]], strict=True):
        owner = owners.get(name, "Neutral")
        army = "2 infantry" + ", 1 factory" * (name in owners)
        lines += [
            f'spaces."{name}" = {{ kind = "land", value = 3, owner = "{owner}", units = {{ {owner} = "{army}" }}, '
            f'neighbours = ["{following}", "The Sea"] }}'
        ]
    regions = (
        "europe",
        "american_neutrals",
        "british_capitals",
        "commonwealth",
        "indo_china",
        "open_to_german_pressure",
    )
    return "\n".join([*lines, *(f"regions.{name} = []" for name in regions), ""])


def test_a_new_board_replaces_ours_and_plays(run, write):
    path = write(own_board())
    spaces = {space["name"]: space for space in run("board", "waw", "--with", path, "--json")["spaces"]}
    assert set(spaces) == {*NAMED, "The Sea"}
    assert set(spaces["Italy"]["neighbours"]) == {"Germany", "Rumania", "The Sea"}
    assert check_random_play(grandfront.load("waw", [path]), games=1, max_rounds=3)


def test_the_variant_plays_on_a_new_board(write):
    regions = "".join(f"regions.self_sustained_{name} = []\n" for name in ("germany", "britain", "japan"))
    text = "overrides = ['waw-enhanced']\n" + own_board() + regions + "powers.Italy.takes_over = ['Italy']"
    rules = grandfront.load("waw", ["waw-enhanced", write(text)])
    assert rules.new_game(0).view().units("The Sea") == {"Italy": {"cruiser": 1}}
    assert check_random_play(rules, games=1, max_rounds=3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (own_board([name for name in NAMED if name != "Tibet"]), "the rules speak of Tibet"),
        (own_board().replace("regions.europe = []", ""), "regions.europe: the new board has no Czech-Hungary"),
        ("numbers.swis_fee = 3", "Did you mean 'swiss_fee'"),
    ],
)
def test_a_file_that_lacks_something_is_told_what(write, text, message):
    with pytest.raises(grandfront.GrandfrontError, match=message):
        grandfront.load("waw", [write(text)])


@pytest.mark.parametrize(
    ("text", "prices"),
    [
        ("units.tank.cost = 7", (7, 9)),
        ("add.units.tank.cost = 1", (6, 8)),
        ("units.ss_panzer.cost = 6", (5, 6)),
        ("add.units.ss_panzer.cost = 1", (5, 8)),
    ],
)
def test_a_changed_price_is_the_one_that_is_paid(write, text, prices):
    game = grandfront.load("waw", [write(text)]).new_game(0, position={"phase": "purchase"})
    paid = [-game.push(f"buy 1 {unit}")[0].data["change"] for unit in ("tank", "ss_panzer")]
    assert tuple(paid) == prices


def test_one_file_serves_both_games(write):
    path = write(
        'overrides = ["waw-enhanced"]\nnumbers.swiss_fee = 7\nspaces.Libya = { owner = "Britain", units = {} }'
    )
    for variants in ([path], ["waw-enhanced", path]):
        game = grandfront.load("waw", variants).new_game(0, position={"phase": "combat-move"})
        assert [event.data["change"] for event in game.push("invade Switzerland") if event.kind == "money"] == [-7]
        assert game.view().owner("Libya") == "Britain"


def test_the_cheapest_army_is_one_that_can_be_bought():
    rules = grandfront.load("waw", ["waw-enhanced"])
    assert rules.cheapest_army("2 infantry", attacker="China").units.keys() == {"infantry"}
    assert rules.cheapest_army("2 infantry").units.keys() <= {"infantry", "tank", "paratrooper", "fighter", "bomber"}
    assert "heavy_bomber" not in rules.cheapest_army("1 battleship", attacker="Britain").units


def test_a_bid_keeps_to_the_limits_on_placement():
    game = grandfront.load("waw", ["waw-enhanced"], options={"bid": "Germany:40"}).new_game(0)
    for action, rule in (("1 pen", "waw:pens"), ("2 aa guns", "waw-enhanced:1.9-aa-guns")):
        with pytest.raises(grandfront.IllegalAction) as refusal:
            game.push(f"place {action} in Czech-Hungary")
        assert refusal.value.rule == rule
    game.push("place 1 pen in Germany")
    assert game.view().units("Germany")["Germany"]["pen"] == 1


def test_reach_at_the_start_includes_poland(run):
    assert run("reach", "waw", "Germany", "tank", "--phase", "combat", "--json")["spaces"] == {"France": 1, "Poland": 1}


def test_the_format_1_save_opens_in_mid_battle_with_its_variant_file():
    game = grandfront.open_game(HERE / "data" / "format-1-save.json")
    assert (game.decision.power, game.decision.kind, game.decision.space) == ("Germany", "retreat", "Balkans")
    game.push("retreat to Czech-Hungary")
    assert game.view().units("Czech-Hungary") == {"Germany": {"infantry": 1}, "Italy": {"infantry": 1}}
    while game.decision.power != "USSR":
        game.push(game.decision.default)
    assert (game.view().owner("Balkans"), game.view().units("Italy")) == (
        "Britain",
        {"Italy": {"tank": 1, "factory": 1}},
    )


@pytest.mark.rule("bids")
def test_a_bid_is_spent_before_the_first_turn():
    decision = grandfront.load("waw", options={"bid": "Britain:6"}).new_game(0).decision
    assert (decision.power, decision.kind) == ("Britain", "bid")


@pytest.mark.rule("low-luck")
def test_with_low_luck_two_tanks_are_sure_to_hit():
    odds = grandfront.load("waw", options={"low_luck": True}).odds("2 tanks", "1 infantry")
    assert odds.attacker_wins == pytest.approx(1)
