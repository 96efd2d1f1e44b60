"""Saves as an earlier version would have written them, under rules that have been corrected since."""

import json

import grandfront
from grandfront.engine.snapshot import fingerprint

OPENING = ["buy 8 infantry", "done", "move 3 infantry from Russia to West Russia"]
NEXT = "move 1 tank from Russia to West Russia"
# Each changes the log, and gives where a replay must say that it parts.
DIVERGENCES = {
    "refused": (lambda save: save["log"][0]["units"].update(infantry=9), "action 1 is refused"),
    "elsewhere": (lambda save: save["log"][0]["units"].update(infantry=7), "by action 3 .*another position.*cash"),
}


def aged(game, path, change=lambda save: None):
    """Write a game as version 0.1.0, with a change and a checksum to match."""
    game.save(path)
    save = json.loads(path.read_text(encoding="utf-8"))
    del save["checksum"]
    save["packages"]["grandfront"] = "0.1.0"
    change(save)
    path.write_text(json.dumps(save | {"checksum": fingerprint(save)}), encoding="utf-8")
    return path


def played(actions=OPENING, game="1942", variants=(), **keywords):
    started = grandfront.load(game, variants).new_game(**{"seed": 7} | keywords)
    for action in actions:
        started.push(action)
    return started
