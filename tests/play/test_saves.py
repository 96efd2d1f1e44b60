import json
import os

import pytest

import grandfront
from editions import DATA, SECOND
from grandfront import GrandfrontError
from grandfront.engine.snapshot import fingerprint

SAMPLE = DATA / "format-1" / "save.json"


def test_the_format_1_save_opens_in_mid_battle_with_its_variant_file():
    game = grandfront.open_game(SAMPLE)
    assert (game.round, game.decision.power, game.decision.kind) == (4, "USSR", "casualties")
    game.push("lose 1 infantry, 1 tank")
    assert game.view().units("Russia") == {"USSR": {"infantry": 1, "factory": 1}, "Germany": {"tank": 2}}
    game.push("retreat")
    while game.decision.kind != "purchase":
        game.push(game.decision.default)
    assert game.decision.answers[0]["fields"]["units"]["prices"]["guards"] == {"IPC": 4}


def test_undo_reaches_back_past_the_save():
    game = grandfront.open_game(SAMPLE)
    assert [str(game.pop()) for _ in range(2)] == ["done", "move 2 tank from West Russia to Russia"]


def test_a_failed_write_leaves_the_old_save_whole(tmp_path, monkeypatch):
    path, game = tmp_path / "war.json", SECOND.new_game(1)
    game.save(path)
    before = path.read_bytes()
    game.push("buy 1 tank")

    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(GrandfrontError, match="No space left"):
        game.save(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def resealed(change):
    document = json.loads(SAMPLE.read_text())
    del document["checksum"]
    change(document)
    return json.dumps(document | {"checksum": fingerprint(document)})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: SAMPLE.read_text()[:500], "cut short"),
        (lambda: "[]", "not a grandfront save"),
        (lambda: SAMPLE.read_text().replace('"max_rounds": 30', '"max_rounds": 31'), "checksum"),
        (lambda: resealed(lambda save: save.update(format=3)), "upgrade grandfront"),
        (lambda: resealed(lambda save: save.pop("position")), "damaged"),
        (lambda: resealed(lambda save: save["rules"]["variants"].append({"name": "lost"})), "'lost' is not installed"),
        (lambda: resealed(lambda save: save["position"]["units"][0].update(space="Atlantis")), "unknown space"),
        (lambda: resealed(lambda save: save["position"]["slots"].pop("relations")), "USSR is not its own ally"),
        (lambda: resealed(lambda save: save["position"]["lists"].pop("battle_roster")), "damaged"),
    ],
)
def test_a_damaged_save_is_named_with_the_cause(write, text, message):
    with pytest.raises(GrandfrontError, match=rf"bad\.json: .*{message}"):
        grandfront.open_game(write("bad.json", text()))


def test_a_save_opens_from_its_position_even_if_its_log_no_longer_replays(write):
    game = grandfront.open_game(write("old.json", resealed(lambda save: save["log"].insert(0, {"do": "withdrawn"}))))
    assert game.digest() == grandfront.open_game(SAMPLE).digest()
    with pytest.raises(GrandfrontError, match="action 1 is refused"):
        game.pop()


def test_a_low_luck_save_of_the_first_release_opens():
    game = grandfront.open_game(DATA / "format-1" / "low-luck-save.json")
    assert game.view().units("SZ6") == {"UK": {"fighter": 1, "cruiser": 1}}


def test_a_save_opens_though_its_variant_file_misspells_a_side(write):
    typo = {"name": "typo", "file": "typo.toml", "toml": "sides.Axsi.cities_to_win = 8"}
    game = grandfront.open_game(write("old.json", resealed(lambda save: save["rules"]["variants"].append(typo))))
    assert game.digest() == grandfront.open_game(SAMPLE).digest()
