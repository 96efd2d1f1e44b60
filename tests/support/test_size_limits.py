"""Past a limit there is a clear refusal, and a large board is within all of them."""

from random import Random

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.bots import make_bot
from grandfront.support.files import MOST_BYTES
from tiled_board import tiled


def entries(section, count, body):
    return "".join(f"[{section}.new{number}]\n{body}\n" for number in range(count))


TOO_MUCH = {
    "spaces": (lambda: entries("spaces", 10_000 - 143 + 1, "kind = 'sea'"), "new9857: .* 10,000 entries under spaces"),
    "powers": (lambda: entries("powers", 196, "side = 'Axis'"), "new195: .* 200 entries under powers"),
    "unit types": (lambda: entries("units", 5000, "domain = 'air'"), "5,000 entries under units"),
    "rules": (lambda: entries("rules", 5001, "summary = 'x'"), "5,000 entries under rules"),
    "one stack": (lambda: "spaces.Russia.units.USSR = '5001 inf'", "5,000"),
    "lists": (lambda: "die = " + "[" * 100_000, "nested more than"),
    "tables": (lambda: "units = " + "{ a = " * 100_000, "nested more than"),
    "dotted keys": (lambda: "a" + ".a" * 100_000 + " = 1", "more than the allowed"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_a_variant_past_a_limit(write, what):
    text, message = TOO_MUCH[what]
    with pytest.raises(GrandfrontError, match=rf"big\.toml: .*{message}"):
        grandfront.load("revised", [write("big.toml", text())])


def test_too_many_units_on_the_board(write):
    crowd = entries("spaces", 21, "kind = 'land'\nowner = 'UK'\nunits.UK = '5000 inf'")
    with pytest.raises(GrandfrontError, match="at most 100,000 units"):
        grandfront.load("revised", [write("crowd.toml", crowd)])


def test_a_file_that_is_too_large(tmp_path):
    file, rules = tmp_path / "large.toml", grandfront.load("revised")
    with file.open("wb") as stream:
        stream.truncate(MOST_BYTES + 1)
    for read in (
        grandfront.open_game,
        lambda it: grandfront.load("1942", [it]),
        lambda it: rules.new_game(position=it),
    ):
        with pytest.raises(GrandfrontError, match=r"large\.toml: the file is larger than 64 MB"):
            read(file)


def test_json_that_is_nested_too_deep(write):
    deep = '{"do": ' + "[" * 64 + "]" * 64 + "}"
    with pytest.raises(GrandfrontError, match="more than 64 levels"):
        grandfront.open_game(write("deep.json", deep))
    with pytest.raises(GrandfrontError, match="more than 64 levels"):
        grandfront.load("1942").new_game().push(deep)


def test_a_board_ten_times_revised_plays_and_saves(write, tmp_path):
    game = grandfront.load("revised", [write("tiled.toml", tiled(10))]).new_game(1)
    plain, state = grandfront.load("revised").new_game(1).view().state, game.view().state
    assert (len(state.world.spaces), len(state.units())) == (1430, 10 * len(plain.units()))
    assert game.reach("Sinkiang x9", "infantry", phase="noncombat")["Sinkiang"] == 1
    bot, fields = make_bot("general"), set()
    while game.decision.power != "UK" or game.decision.kind != "purchase":
        view = game.view(game.decision.power)
        action = bot.choose(view, Random(1)) if view.power == "USSR" else view.decision.default
        fields |= {event.data["space"] for event in game.push(action) if event.kind == "battle"}
    assert {f"West Russia x{copy}" for copy in range(1, 10)} <= fields
    game.save(tmp_path / "large.json")
    assert grandfront.open_game(tmp_path / "large.json").digest() == game.digest()
