"""`play` with people at one terminal: their secrets, and their moves."""

import io
import sys

import pytest

import grandfront
from grandfront.cli import main
from old_saves import played

CLEAR = "\x1b[2J"
DRAWS = ["draw", "keep"] * 3 + ["draw", "reject", "draw", "keep"]


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Keyboard(Terminal):
    """It takes the screen when that is offered, and notes what was on it at each other line."""

    def __init__(self, screen, lines):
        super().__init__()
        self.screen, self.lines, self.seen = screen, list(lines), []

    def readline(self, *_):
        shown = self.screen.getvalue().rpartition(CLEAR)[2]
        self.seen.append(shown)
        line = "" if shown.endswith("press Enter. ") else self.lines.pop(0)
        line = line() if callable(line) else line
        self.screen.write(f"{line}\n")
        return f"{line}\n"


@pytest.fixture
def play(monkeypatch):
    """The screens that were seen, one for each line typed."""

    def play(*arguments, lines, status=0):
        monkeypatch.setattr(sys, "stdout", screen := Terminal())
        monkeypatch.setattr(sys, "stdin", keyboard := Keyboard(screen, lines))
        assert (main(["play", *map(str, arguments)]), keyboard.lines) == (status, [])
        return keyboard.seen

    return play


def test_no_card_is_on_the_screen_at_a_hand_over_in_a_battle_or_for_the_other_side(play):
    opening = [*DRAWS, "done", "move 3 infantry from Karelia to Belorussia", "done"]
    game = played(opening, "revised", ["wonder-weapons"], seed=3)
    while game.decision.space != "Belorussia":
        game.push(game.decision.default)
        opening += ["status", ""]
    cards = {power: game.view(power).techs(power)[0] for power in ("USSR", "UK", "USA", "Germany")}
    arguments = "revised", "--with", "wonder-weapons", "--seed", 3, "--human", "Allies,Axis"
    seen = play(*arguments, lines=[*opening, "status", "quit", "quit"])
    showing = {power: [screen for screen in seen if card in screen] for power, card in cards.items()}
    assert all(showing.values()) and "Battle for Belorussia" in seen[-1]
    for power, screens in showing.items():
        for screen in screens:
            assert "Battle for" not in screen and not screen.endswith("press Enter. ")
            assert screen.splitlines()[-1].startswith("Germany") == (power == "Germany")


def test_dice_are_in_the_file_before_they_are_told(tmp_path, monkeypatch):
    path, in_file = tmp_path / "war.json", []

    class Watcher(io.StringIO):
        def write(self, text):
            if "Battle for West Russia" in text:
                in_file.append(len(grandfront.open_game(path).log))

    monkeypatch.setattr(sys, "stdout", Watcher())
    monkeypatch.setattr(sys, "stdin", io.StringIO("done\nmove 3 inf from Russia to West Russia\ndone\n"))
    assert main(["play", "1942", "--seed", "7", "--human", "USSR", "--save", str(path)]) == 0
    assert in_file == [3]


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("stop", ["quit", interrupt])
def test_stopping_an_unsaved_game_warns_first(play, tmp_path, stop):
    seen = play("1942", "--human", "USSR", lines=["buy 1 tank", stop, f"save {tmp_path / 'war.json'}", "quit"])
    assert "not saved" in seen[2]
    assert list(map(str, grandfront.open_game(tmp_path / "war.json").log)) == ["buy 1 tank"]


def test_another_games_file_is_replaced_only_with_leave(play, tmp_path):
    played().save(path := tmp_path / "war.json")
    play("1942", "--human", "USSR", "--save", path, lines=["n"], status=2)
    play("1942", "--human", "USSR", lines=[f"save {path}", "", "quit"])
    play("--resume", path, "--save", path, "--human", "USSR", lines=["quit"])
    assert len(grandfront.open_game(path).log) == 3
    play("1942", "--human", "USSR", "--save", path, lines=["y", "quit"])
    assert grandfront.open_game(path).log == []


def test_a_game_outlives_its_file_and_is_saved_elsewhere(play, tmp_path):
    (folder := tmp_path / "stick").mkdir()

    def unplug():
        folder.rename(tmp_path / "gone")
        return "buy 1 tank"

    lines = [unplug, f"save {tmp_path / 'war.json'}", "quit"]
    assert "not being saved" in play("1942", "--human", "USSR", "--save", folder / "war.json", lines=lines)[1]
    assert len(grandfront.open_game(tmp_path / "war.json").log) == 1
