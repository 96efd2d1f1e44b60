"""A save whose log the present rules do not follow still opens, plays on, and says where it parts."""

import json
import re

import pytest

import grandfront
from editions import DATA
from grandfront import GrandfrontError
from grandfront.errors import OutOfDice, SaveError
from old_saves import DIVERGENCES, NEXT, OPENING, aged, played
from protocol_client import Client

SKIRMISH = {
    "phase": "combat-move",
    "spaces": {"Russia": {"units": {"USSR": "2 infantry"}}, "West Russia": {"units": {"Germany": "2 infantry"}}},
}
ATTACK = ["move 2 infantry from Russia to West Russia", "done"]
MISSES = [6, 6, 6, 6]


@pytest.fixture(params=DIVERGENCES)
def diverging(request, tmp_path):
    change, where = DIVERGENCES[request.param]
    return aged(played(), tmp_path / "old.json", change), where


def test_moves_made_since_are_undone_and_no_more_however_often_it_is_saved(diverging):
    path, where = diverging
    game = grandfront.open_game(path)
    assert (game.digest(), list(map(str, game.log))[1:]) == (played().digest(), OPENING[1:])
    game.push(NEXT)
    for _ in range(3):
        game.save(path)
        game = grandfront.open_game(path)
        trial = game.copy()
        assert str(trial.pop()) == NEXT
        with pytest.raises(SaveError, match=rf"cannot go back before it was opened.*grandfront 0\.1\.0.*{where}"):
            trial.pop()
        assert (trial.digest(), len(trial.log)) == (played().digest(), 3)
        trial.push(NEXT)
        assert trial.digest() == played([*OPENING, NEXT]).digest()


def test_replay_names_the_writer_and_the_place_also_after_more_play(diverging, run):
    path, where = diverging
    for typed in ("undo\n" + NEXT + "\n", "undo\nundo\n", ""):
        report = run("replay", path, status=1)
        assert re.search(rf"written with grandfront 0\.1\.0 .*{where}", report) and "damaged" not in report
        told = run("play", "--resume", path, "--human", "USSR", typed=typed)
        assert told.count("cannot go back before it was opened") == bool(typed)
    assert grandfront.open_game(path).digest() == played().digest()


def test_an_old_log_that_still_fits_is_verified_and_undone(tmp_path, run):
    game = grandfront.open_game(path := aged(played(), tmp_path / "old.json"))
    game.push(NEXT)
    game.save(path)
    assert "Verified 4 actions" in run("replay", path)
    game = grandfront.open_game(path)
    assert [str(game.pop()) for _ in range(3)] == [NEXT, *OPENING[:0:-1]]
    game.save(path)
    assert "Verified 1 actions" in run("replay", path)


def test_a_log_that_runs_out_of_dice(tmp_path, run):
    game = played(ATTACK, seed=None, dice=MISSES, position=SKIRMISH)
    path = aged(game, tmp_path / "old.json", lambda save: save["log"].append({"do": "stay"}))
    assert "action 3 cannot be played: the next roll needs 2 dice" in run("replay", path, status=1)
    opened = grandfront.open_game(path)
    with pytest.raises(SaveError, match="cannot go back"):
        opened.pop()
    opened.add_dice([1, 1, 6, 6])
    opened.push("stay")
    assert opened.view().owner("West Russia") == "USSR"


def test_the_protocol_lists_the_log_and_undoes_as_far_as_the_opening(diverging):
    call = Client()
    host = call("open", save=diverging[0].read_text())["id"]
    call.push(host, NEXT)
    for free_undo in (False, True):
        host = call("open", save=call("save", id=host)["save"], free_undo=free_undo)["id"]
        seat = call.seat(host, "USSR")
        steps = call("events", id=seat)["steps"]
        assert [step.get("logged") for step in steps[2:]] == [*OPENING[1:], None]
        assert [bool(step["events"]) for step in steps] == [False] * 4 + [True]
        assert call("view", id=seat, at=3)["spaces"]["West Russia"]["units"]["USSR"] == {"infantry": 3}
        assert call("undo", id=seat)["step"] == 3
        for refusal in (call.error("undo", id=seat), call.error("undo", id=host), call.error("view", id=seat, at=2)):
            assert "cannot go back before it was opened" in refusal["message"]
        assert call.digest(host) == played().digest()
        call.push(seat, NEXT)


def test_a_listed_log_tells_a_seat_no_secret(tmp_path):
    rules, call = grandfront.load("revised", ["wonder-weapons"], options={"start": "none"}), Client()
    game = rules.new_game(7)
    research = next(answer for answer in game.decision.answers if answer["do"] == "research")
    weapon = research["fields"]["weapon"]["choices"][0]
    game.push({"do": "research", "weapon": weapon})
    game.push("buy 1 infantry")
    path = aged(game, tmp_path / "old.json", lambda save: save["log"][1]["units"].update(infantry=99))
    host = call("open", save=path.read_text())["id"]
    assert weapon in json.dumps(call("events", id=host))
    heard = json.dumps(call("events", id=call.seat(host, "Germany")))
    assert weapon not in heard and "buy 99 infantry" in heard


def paused_at(step):
    return lambda save: save["position"]["slots"].update(battle_step=step)


# Two steps that do nothing between infantry, and one that the rules do not have.
@pytest.mark.parametrize("step", ["anti-aircraft-fire", "bombardment", "abolished"])
def test_a_battle_paused_at_a_step_that_is_skipped_goes_on_with_the_next_dice(tmp_path, step):
    game = played(ATTACK, dice=[*MISSES, 1, 1, 6, 6], position=SKIRMISH)
    opened = grandfront.open_game(aged(game, tmp_path / "old.json", paused_at(step)))
    assert [event.data["hits"] for event in opened.events if event.kind == "volley"] == [2, 0]
    assert opened.view().units("West Russia") == {"USSR": {"infantry": 2}}


def test_a_battle_goes_on_though_its_roster_no_longer_describes_its_units(tmp_path):
    game = played(ATTACK, dice=[*MISSES, 1, 1, 6, 6], position=SKIRMISH)
    path = aged(game, tmp_path / "old.json", lambda save: save["position"]["lists"]["battle_roster"].pop())
    opened = grandfront.open_game(path)
    opened.push("stay")
    assert opened.view().units("West Russia") == {"USSR": {"infantry": 2}}


def test_a_dropped_question_waits_for_dice_that_have_not_been_supplied(tmp_path, run):
    game = played(ATTACK, seed=None, dice=MISSES, position=SKIRMISH)
    path = aged(game, tmp_path / "old.json", paused_at("abolished"))
    grandfront.open_game(path).save(path)
    opened = grandfront.open_game(path)
    with pytest.raises(OutOfDice):
        opened.push(opened.decision.default)
    opened.add_dice([1, 1, 6, 6])
    opened.push(opened.decision.default)
    assert opened.view().owner("West Russia") == "USSR"
    opened.save(path)
    assert run("replay", path, status=1).count("parts from") == 1
    assert str(grandfront.open_game(path).pop()) == "go-on"


@pytest.mark.parametrize(
    "checkpoints", [7, [{}], [{"step": 4, "packages": {}, "position": {}}], [{"step": 1, "packages": {"\x1b": "1"}}]]
)
def test_a_damaged_checkpoint_is_refused(tmp_path, checkpoints):
    path = aged(played(), tmp_path / "old.json", lambda save: save.update(checkpoints=checkpoints))
    with pytest.raises(GrandfrontError, match=r"old\.json: .*(damaged|checkpoint's step)"):
        grandfront.open_game(path)


def test_a_save_from_before_transports_could_retreat_from_a_stalemate(run):
    path = DATA / "format-1" / "parted-save.json"
    game = grandfront.open_game(path)
    assert game.digest() == "6c9b011ed29e41a57bdbf0e6904a0db375fe12464aa3bd00b75c913057c1e41a"  # as 0.4.0 gave it
    assert [action["do"] for action in game.log] == ["move", "done", "done", "done"]
    game.push("done")
    report = run("replay", path, status=1)
    assert re.search(r"written with grandfront 0\.4\.0 .*action 3 is refused", report) and "damaged" not in report
