"""`Game.copy(seed=)`. What a seed should roll is taken from a game that had that seed from the start."""

import json

import pytest

import grandfront
from editions import DATA, SECOND
from grandfront import GrandfrontError, OutOfDice
from grandfront.engine.snapshot import fingerprint
from old_saves import played
from protocol_client import Client

ATTACK = ["done", "move 3 infantry, 1 artillery, 2 tank from Russia to West Russia"]  # no die is rolled yet


def on(game, actions):
    """Push so many defaults, and return the digest after each."""
    digests = []
    for _ in range(actions):
        game.push(game.decision.default)
        digests.append(game.digest())
    return digests


def dice(game):
    return [event.data["dice"] for event in game.events if event.kind == "volley"]


@pytest.fixture
def thrice_seeded():
    """A game whose first three rounds of battle each had another seed."""
    game = played(ATTACK, seed=1)
    for seed in (2, 3):
        on(game, 1)
        while not dice(game):
            on(game, 1)
        game = game.copy(seed=seed)
    on(game, 4)
    return game


def test_the_copy_rolls_the_new_dice_and_the_game_keeps_its_own():
    game = played(ATTACK, seed=7)
    other = game.copy(seed=9)
    assert (other.digest(), other.log, other.events, other.decision) == (
        game.digest(),
        game.log,
        game.events,
        game.decision,
    )
    assert (other.seed, game.seed, game.copy().seed, other.max_rounds) == (9, 7, 7, game.max_rounds)
    assert on(other, 6) == on(played(ATTACK, seed=9), 6) != on(played(ATTACK, seed=7), 6) == on(game, 6)


def test_in_mid_battle_the_dice_so_far_stand_and_the_rest_differ():
    game = played([*ATTACK, "done"])
    assert game.view().to_json()["battle"]["space"] == "West Russia"
    copies = [game.copy(seed=seed) for seed in range(8)]
    assert {each.digest() for each in copies} == {game.digest()}
    assert len({on(each, 4)[-1] for each in copies}) > 1


def test_what_is_played_after_an_undo_rolls_the_new_dice(tmp_path, run):
    other = played([*ATTACK, "done"], seed=7).copy(seed=9)
    other.pop()
    assert on(other, 6) == on(played(ATTACK, seed=9), 6)
    other.save(tmp_path / "war.json")
    assert run("replay", tmp_path / "war.json", "--json")["digest"] == other.digest()


def test_its_save_replays_plays_on_and_goes_back_to_the_start(thrice_seeded, tmp_path, run):
    game, path = thrice_seeded, tmp_path / "war.json"
    game.save(path)
    assert json.loads(path.read_text())["format"] == 2  # so that a version that would replay it wrongly refuses it
    assert run("replay", path, "--json")["digest"] == game.digest()
    opened = grandfront.open_game(path)
    assert on(opened, 5) == on(game, 5)
    while game.log:
        assert (opened.pop(), opened.digest(), opened.events) == (game.pop(), game.digest(), game.events)


@pytest.mark.parametrize("seed", [None, 7])
def test_with_no_other_seed_the_save_is_as_before(seed, tmp_path):
    game = played([*ATTACK, "done"], seed=7)
    game.save(tmp_path / "one.json")
    game.copy(seed=seed).save(tmp_path / "other.json")
    assert (tmp_path / "one.json").read_text() == (tmp_path / "other.json").read_text()
    assert json.loads((tmp_path / "one.json").read_text())["format"] == 1


def test_a_host_steps_through_its_save_as_it_was_played(thrice_seeded, tmp_path):
    game, call = thrice_seeded, Client()
    game.save(tmp_path / "war.json")
    host, units = call("open", save=(tmp_path / "war.json").read_text())["id"], {}
    while game.log:
        game.pop()
        units[len(game.log)] = game.view().to_json()["units"]
    for step in [*units, *reversed(units)]:
        assert call("view", id=host, at=step)["units"] == units[step]


def test_supplied_dice_that_are_left_are_dropped(tmp_path, run):
    game = played([*ATTACK, "done"], seed=None, dice=[1] * 3 + [6] * 100)
    other, short = game.copy(seed=9), played(ATTACK, seed=None, dice=[1])
    with pytest.raises(OutOfDice):
        short.push("done")
    assert on(short.copy(seed=9), 6) == on(played(ATTACK, seed=9), 6)
    assert on(other, 4) != on(game, 4)
    with pytest.raises(GrandfrontError, match="rolls its own dice"):
        other.add_dice([1])
    other.save(tmp_path / "war.json")
    assert run("replay", tmp_path / "war.json", "--json")["digest"] == other.digest()


def test_a_finished_game_stays_finished():
    game = SECOND.new_game(1, max_rounds=1)
    while game.decision:
        on(game, 1)
    other = game.copy(seed=2)
    assert (other.decision, other.round, other.digest()) == (None, 1, game.digest())


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, True, "nine", [9]])
def test_a_bad_seed_is_refused(seed):
    game = SECOND.new_game(1)
    with pytest.raises(GrandfrontError, match="the seed"):
        game.copy(seed=seed)
    with pytest.raises(GrandfrontError, match="the seed"):
        game.view().sample_game(seed)


def test_format_2_opens_and_replays(run):
    assert run("replay", DATA / "format-2/save.json", "--json")["seed"] == 9


def test_earlier_dice_that_outlast_the_log_are_refused(write):
    save = json.loads((DATA / "format-2/save.json").read_text())
    del save["checksum"]
    save["earlier_dice"][0]["until"] = 99
    with pytest.raises(GrandfrontError, match="the last action of earlier dice"):
        grandfront.open_game(write("bad.json", json.dumps(save | {"checksum": fingerprint(save)})))
