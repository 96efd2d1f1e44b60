import json
from textwrap import dedent

import pytest

from editions import DATA
from grandfront.cli import main

IDLE = """
    for name in ("untested", "vacuous", "asks", "asks-the-game", "skipped", "always-fails"):
        yield Rule(name, "It does nothing.")
"""
IDLE_TESTS = """
    @pytest.mark.rule("vacuous")
    def test_vacuous(): assert RULES.new_game(0).decision
    @pytest.mark.rule("asks")
    def test_asks(): assert RULES.new_game(0) and RULES.enabled("asks")
    @pytest.mark.parametrize("rule", [pytest.param("asks-the-game", marks=pytest.mark.rule("asks-the-game"))])
    def test_asks_the_game(rule): assert RULES.new_game(0).view().state.rules.uses(rule)
    @pytest.mark.rule("skipped")
    def test_skipped(): pytest.skip()
    @pytest.mark.rule("always-fails")
    def test_always_fails(): assert not RULES.new_game(0)
"""


@pytest.fixture
def folder(run, tmp_path):
    run("new-variant", "mine", "--game", "1942", "--into", tmp_path)
    return tmp_path / "mine"


@pytest.fixture
def check(capsys, quick_check):
    """The detail of each check that fails."""

    def check(path):
        status = main(["check", str(path), "--max-rounds", "1", "--json"])
        report = json.loads(capsys.readouterr().out)
        failed = {(each["check"], each["subject"]): each["detail"] for each in report["checks"] if not each["passed"]}
        assert (status, report["passed"]) == ((1, False) if failed else (0, True))
        return failed

    return check


def append(path, text):
    path.write_text(path.read_text() + text)


def test_only_the_rules_that_do_nothing_fail(folder, check):
    append(folder / "src/grandfront_mine/__init__.py", IDLE)
    append(folder / "tests/test_mine.py", dedent(IDLE_TESTS))
    failed = check(folder)
    assert {subject for name, subject in failed if name == "rule"} == {
        f"mine:{rule}" for rule in ("untested", "vacuous", "asks", "asks-the-game", "skipped", "always-fails")
    }
    assert {name for name, _ in failed} == {"rule", "tests", "rules off"}
    assert failed["rule", "mine:untested"] == 'no test is marked @pytest.mark.rule("untested")'
    assert "with asks-the-game off, the test still passes" in failed["rules off", "grandfront-mine"]


def test_a_crash_in_play_is_placed_in_the_plugin(folder, check, monkeypatch):
    monkeypatch.setattr("grandfront.authoring.conformance.run_pytest", lambda *_: [])
    append(folder / "src/grandfront_mine/__init__.py", "\ndef pay_stipend(state): print('noise'); 1 / 0\n")
    detail = check(folder)["saves", "1942 with mine"]
    assert "ZeroDivisionError" in detail and "__init__.py, line" in detail


def test_a_plugin_that_does_not_load(folder, check):
    append(folder / "src/grandfront_mine/__init__.py", "import no_such_module\n")
    assert "no_such_module" in check(folder)["loading", "mine"]


def test_play_that_departs_from_the_odds_is_found(folder, check, monkeypatch):
    monkeypatch.setattr("grandfront.authoring.conformance.run_pytest", lambda *_: [])
    monkeypatch.setattr("grandfront.authoring.trials.PLAYS", 30)
    source = """
        def stipend(rules):
            def ambush(state, space):
                state.remove_units([unit for unit in state.units(space) if unit.owner is not state.power][1:])
            rules.on("before-battle").add("ambush", ambush)
    """
    append(folder / "src/grandfront_mine/__init__.py", dedent(source))
    assert "play gives" in check(folder)["evaluators", "1942 with mine"]


def test_a_variant_file(check, write):
    steps = (DATA / "format-1" / "battle-steps.toml").read_text()
    idle = write("steps.toml", steps + '[rules.idle]\nsummary = "Nothing."')
    assert check(idle) == {("rule", "trenches:idle"): "it sets nothing"}
    bad = write("bad.toml", 'games = ["1942"]\nunits.tnak.cost = 1')
    assert "Did you mean 'tank'" in check(bad)["loading", "1942 with bad"]


def test_rules_of_a_file_that_change_nothing_or_are_never_on(check, write):
    text = """
        games = ["1942"]
        rules.cheap = { summary = "Tanks cost 5.", units.tank.cost = 5 }
        rules.same = { summary = "Infantry costs 3.", units.infantry.cost = 3 }
        rules.never = { summary = "Bombers cost 9.", games = ["1924"], units.bomber.cost = 9 }
    """
    assert check(write("mine.toml", text)) == {
        ("rule", "mine:same"): "all that it sets is so already",
        ("rule", "mine:never"): "it is off in every game that the file loads with: it is for 1924, not 1942",
    }


def test_a_game_file(check):
    assert check(DATA / "format-1" / "game.toml") == {}


def test_what_cannot_be_checked(run, folder, tmp_path, monkeypatch):
    assert "no pyproject.toml" in run("check", tmp_path, status=2)
    assert "cannot read" in run("check", tmp_path / "nowhere", status=2)
    monkeypatch.setattr("grandfront.authoring.own_tests.find_spec", lambda _: None)
    assert "pip install pytest" in run("check", folder, status=2)
    (folder / "pyproject.toml").write_text('project.name = "mine"')
    assert "registers no plugin" in run("check", folder, status=2)
