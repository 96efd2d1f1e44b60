import hashlib
import json

import pytest

import grandfront
from editions import DATA, SECOND
from grandfront.engine.snapshot import fingerprint

ATTACK = ["done", "move 4 infantry, 1 tank from Russia to West Russia", "done"]


def finished(game):
    for action in ATTACK[len(game.log) :]:
        game.push(action)
    while game.decision:
        game.push(game.decision.default)
    return game


def forged(game, **changes):
    save = json.loads(game.dumps()) | changes
    del save["checksum"]
    return json.dumps(save | {"checksum": fingerprint(save)})


def test_a_fair_game_is_verified_and_anyone_can_check_the_hash(run, write):
    game = SECOND.new_game(7, max_rounds=1)
    published = game.commitment
    path = write("game.json", finished(grandfront.loads(game.dumps())).dumps())
    found = run("verify", path, "--commitment", f" {published[:30]}\n{published[30:].upper()}", "--json")
    assert (found["verified"], found["problems"], found["warnings"]) == (True, [], [])
    assert hashlib.sha256(f"7:{found['salt']}".encode()).hexdigest() == published
    told = run("verify", path)
    assert published in told and "compare this one" in told and "never looked at the coming dice" in told


def test_the_commitment_to_a_small_seed_cannot_be_looked_up():
    assert len({SECOND.new_game(7).commitment for _ in range(20)}) == 20


def test_another_seed_is_found_out(run, write):
    published = SECOND.new_game(7, max_rounds=1)
    other = finished(SECOND.new_game(8, max_rounds=1))
    told = run("verify", write("other.json", other.dumps()), "--commitment", published.commitment, status=1)
    assert "not the one that was published" in told
    passed_off = forged(other, commitment=published.commitment, salt=json.loads(published.dumps())["salt"])
    assert "seed is not the one that was committed to" in run("verify", write("a.json", passed_off), status=1)


def test_a_result_that_the_committed_seed_did_not_roll_is_found_out():
    fair, lucky = (finished(SECOND.new_game(seed, max_rounds=1)) for seed in (7, 8))
    assert fair.digest() != lucky.digest()
    taken = {key: json.loads(lucky.dumps())[key] for key in ("position", "log")}
    for more in ({}, {"packages": {"grandfront": "0.1.0"}}):
        found = grandfront.verify(grandfront.loads(forged(fair, **taken, **more)), fair.commitment)
        assert not found and "does not replay" in found.problems[0]


def test_dice_from_elsewhere_have_no_commitment():
    game = SECOND.new_game(7, max_rounds=1)
    game.push("done")
    for other, problem in (
        (game.copy(seed=8), "other dice after action 1"),
        (SECOND.new_game(7, dice=[1, 1]), "supplied"),
        (SECOND.new_game(dice=[]), "supplied"),
        (game.view().sample_game(7), "no commitment"),
    ):
        assert other.commitment is None and problem in grandfront.verify(other).problems[0]
    assert "supplied" in grandfront.verify(grandfront.loads(forged(game, dice=[1]))).problems[0]
    assert not grandfront.verify(grandfront.open_game(DATA / "format-1" / "save.json"))


def test_edits_a_start_of_its_own_and_an_unfinished_game_are_pointed_out():
    game = SECOND.new_game(7, position={"powers": {"UK": {"cash": 99}}})
    game.edit({"powers": {"UK": {"cash": 1}}})
    found = grandfront.verify(game, game.commitment)
    assert found and len(found.warnings) == 3
    assert all(words in " ".join(found.warnings) for words in ("not over", "differs in cash", "edited, at action 1"))


@pytest.mark.parametrize("typed", ["", "abc", "g" * 64])
def test_a_mistyped_commitment_is_bad_input(typed, run):
    assert "64 hexadecimal digits" in run("verify", DATA / "format-1" / "save.json", "--commitment", typed, status=2)
