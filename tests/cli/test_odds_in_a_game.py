"""The odds of a battle on the board: from a position, from a save, and at the prompt."""

import re
import shlex

import pytest
from pytest import approx

from editions import SECOND
from grandfront.testing import Scene

# Against 1 infantry, 1 infantry wins 1 in 4, and 1 tank 1 in 2. 1 infantry beats 1 tank 1 time in 7.
UNITS = {"Russia": "USSR: 1 inf", "West Russia": "Germany: 1 inf"}
MOVE = "move 1 inf from Russia to West Russia"


@pytest.fixture
def position(write):
    return write(
        "position.toml",
        """
        format = 1
        game = "1942"
        power = "USSR"
        phase = "combat-move"
        clear = true
        spaces.Russia.units = { USSR = "1 tank" }
        spaces."West Russia".units = { Germany = "1 inf" }
        spaces.Germany.units = { Germany = "1 factory" }
        """,
    )


@pytest.fixture
def saved(tmp_path):
    def saved(*actions):
        Scene(SECOND, "USSR", "combat-move", UNITS, dice=[6, 6]).play(*actions).game.save(tmp_path / "war.json")
        return tmp_path / "war.json"

    return saved


@pytest.mark.parametrize(
    ("flags", "wins"),
    [
        ("--where 'west russia' --attack '1 tank'", 1 / 2),
        ("--where 'west russia' --attack '1 tank' --as Japan --retreat-after 1", 1 / 2 * 2 / 3),
        ("--where Russia --attack '1 inf' --attacker Germany", 1 / 7),
        ("--where Germany --attack '1 bomber' --raid", 5 / 6),
    ],
)
def test_a_position(run, position, flags, wins):
    assert run("odds", "1942", "--position", position, *shlex.split(flags), "--json")["attacker_wins"] == approx(wins)


def test_a_save_before_its_battle(run, saved):
    save = saved(MOVE)
    before = save.read_bytes()
    assert run("odds", "--resume", save, "--where", "West Russia", "--json")["captures"] == approx(1 / 4)
    assert save.read_bytes() == before


def test_a_save_in_mid_battle_counts_the_round_that_is_over(run, saved):
    flags = "odds", "--resume", saved(MOVE, "done"), "--json"
    assert run(*flags)["captures"] == approx(1 / 4)
    assert run(*flags, "--retreat-after", 1)["retreat"] == 1
    assert run(*flags, "--retreat-after", 2)["retreat"] == approx(5 / 6 * 4 / 6)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "no battle is being fought"),
        ("--where Russia", "USSR has no enemy in Russia"),
        ("--where 'West Russia' --as Prussia", "unknown power 'Prussia'"),
        ("--defend '1 inf'", "--defend does not go with a battle on the board"),
        ("--attack-tech jets", "--attack-tech does not go with a battle on the board"),
        ("--wave '1 inf'", "--wave does not go with a battle on the board"),
        ("revised", "is a game of 1942, not revised"),
    ],
)
def test_refusals(run, saved, flags, message):
    assert message in run("odds", "--resume", saved(MOVE), *shlex.split(flags), status=2)


def test_each_form_at_the_prompt(run, saved):
    lines = ["odds 1 tank vs west r", "odds 1 inf against tank", MOVE, "odds west russia", "done", "odds"]
    shown = run("play", "--resume", saved(), "--human", "USSR", typed="\n".join(lines) + "\n")
    assert re.findall(r"Attacker wins +(\S+)", shown) == ["50.00%", "14.29%", "25.00%", "25.00%"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds", "write: odds SPACE"),
        ("odds 3 inf", "write: odds SPACE"),
        ("odds west russia", "USSR has sent nothing to attack West Russia"),
        ("odds 1 inf vs west rusia", "Did you mean 'West Russia'"),
        ("odds 1 inf vs bel", "could be more than one space"),
        ("odds 1 inf vs figter", "Did you mean 'fighter'"),
    ],
)
def test_a_slip_at_the_prompt_is_explained_and_play_goes_on(run, saved, line, message):
    shown = run("play", "--resume", saved(), "--human", "USSR", typed=f"{line}\n{MOVE}\n")
    assert message in shown
    assert "USSR moves 1 infantry" in shown
