"""The command line's odds keep a face-down weapon from its enemies."""

import io
import json
import sys

import pytest

from grandfront.cli import main
from grandfront.testing import Scene

# A tank attacks a tank. In 36ths: 9 win of the 27 that decide it, or 6 of 30 if the defender hits on 4.
PLAIN, HEAVY = 1 / 3, 1 / 5


@pytest.fixture
def save(rules, tmp_path):
    units = {"Caucasus": "USSR: 1 tank", "Ukraine": "Germany: 1 tank"}
    scene = Scene(rules, "USSR", "combat-move", units, secret_techs={"Germany": ["heavy-tanks"]})
    scene.play("move 1 tank from Caucasus to Ukraine").game.save(tmp_path / "war.json")
    return str(tmp_path / "war.json")


@pytest.mark.parametrize(
    ("flags", "wins"), [([], PLAIN), (["--as", "UK"], PLAIN), (["--as", "Germany"], HEAVY), (["--as", "Japan"], HEAVY)]
)
def test_from_a_save(save, capsys, flags, wins):
    assert main(["odds", "--resume", save, "--where", "Ukraine", *flags, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["attacker_wins"] == pytest.approx(wins)


def test_at_the_prompt(save, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("odds Ukraine\nodds 1 tank vs Germany: 1 tank\n"))
    assert main(["play", "--resume", save, "--human", "USSR"]) == 0
    shown = capsys.readouterr().out.splitlines()
    assert [line.split()[-1] for line in shown if line.startswith("Attacker wins")] == [f"{PLAIN:.2%}"] * 2
