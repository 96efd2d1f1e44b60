"""A process that is killed, a plugin that has gone, and a log that was edited."""

import json
import os
import signal
import sys
from itertools import count

import pytest

import grandfront
from grandfront.engine.snapshot import fingerprint
from grandfront.support import files

OPENING = ["buy 8 inf", "done", "move 3 inf from Russia to West Russia", "move 1 tank from Russia to West Russia"]


def played(actions, variants=()):
    game = grandfront.load("1942", variants).new_game(7)
    for action in actions:
        game.push(action)
    return game


def edit(path, change):
    """As someone would who knows how the checksum is made."""
    save = json.loads(path.read_text())
    del save["checksum"]
    change(save)
    path.write_text(json.dumps(save | {"checksum": fingerprint(save)}))


def save_and_die(game, path, lines):
    """In a child, kill the process once so many lines of the writer have run. Return whether it was killed."""
    if child := os.fork():
        return os.WIFSIGNALED(os.waitpid(child, 0)[1])
    run = count()

    def trace(frame, _event, _value):
        if frame.f_code.co_filename != files.__file__:
            return None
        if next(run) == lines:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    try:
        sys.settrace(trace)
        game.save(path)
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_killed_at_any_line_of_a_save_the_old_or_the_new_file_is_whole(tmp_path):
    old, new, path, found = played(OPENING[:1]), played(OPENING), tmp_path / "war.json", []
    for lines in count():
        old.save(path)
        if not save_and_die(new, path, lines):
            break
        found.append(grandfront.open_game(path).digest())
    assert len(found) > 10
    assert list(dict.fromkeys(found)) == [old.digest(), new.digest()]


def test_a_save_that_needs_a_missing_plugin_names_the_package(variant, tmp_path, run):
    played([], [variant("gone", "RULES = [Rule('idle', 'A test.')]")]).save(tmp_path / "war.json")
    sys.path.remove(str(tmp_path / "site"))
    assert "needs the package fake_gone 1.0, which is not installed" in run("replay", tmp_path / "war.json", status=2)


def test_a_save_that_a_later_version_wrote_names_that_version(tmp_path, run):
    played([]).save(path := tmp_path / "war.json")
    edit(path, lambda save: (save["packages"].update(grandfront="99.0"), save["rules"]["options"].update(later=1)))
    assert "it was written with grandfront 99.0 (here " in run("replay", path, status=2)


TAMPERINGS = {
    "another legal action": (lambda save: save["log"][0]["units"].update(infantry=7), "another position"),
    "an illegal action": (lambda save: save["log"][0]["units"].update(infantry=9), "action 1 is refused"),
    "an action left out": (lambda save: save["log"].pop(3), "another position|is refused"),
    "an action added": (lambda save: save["log"].append({"do": "done"}), "another position|is refused"),
    "no action at all": (lambda save: save["log"].insert(1, {"units": 7}), "action 2 is refused"),
    "other dice": (lambda save: save.update(seed="9"), "another position|is refused"),
}


@pytest.mark.parametrize("tampering", TAMPERINGS)
def test_a_tampered_log_fails_replay(tmp_path, run, tampering):
    game, path = played([*OPENING, "done"]), tmp_path / "war.json"
    while game.decision.kind != "noncombat-move":
        game.push(game.decision.default)
    game.save(path)
    assert run("replay", path, "--json")["digest"] == game.digest()
    change, message = TAMPERINGS[tampering]
    edit(path, change)
    error = run("replay", path, status=2)
    assert any(part in error for part in message.split("|"))
