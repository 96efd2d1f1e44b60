import runpy
import tomllib

import pytest

import grandfront
from grandfront.authoring.project import Project


@pytest.mark.parametrize(
    ("game", "package"),
    [("revised", ""), ("1942", ""), ("waw", "waw-enhanced"), ("flames", "flames"), ("flames-advanced", "flames")],
)
def test_the_scaffold_is_listed_and_its_test_notices_its_rule(run, tmp_path, game, package):
    run("new-variant", "war-chest", "--game", game, "--into", tmp_path / "new folder")
    folder = tmp_path / "new folder" / "war-chest"
    needs = tomllib.loads((folder / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [need.partition(">")[0] for need in needs] == ["grandfront", *[f"grandfront-{package}"] * bool(package)]
    with Project(folder).on_path():
        assert [game] in [each["games"] for each in run("list", "--json")["variants"] if each["name"] == "war-chest"]
        test = runpy.run_path(folder / "tests/test_war_chest.py")["test_a_turn_begins_with_the_stipend"]
        test()
        test.__globals__["RULES"] = grandfront.load(game)
        with pytest.raises(AssertionError):
            test()


@pytest.mark.parametrize(
    ("name", "game", "message"),
    [
        ("War Chest", "1942", "as in war-chest"),
        ("Guerre éclair", "1942", "as in guerre-eclair"),
        ("../up", "1942", "cannot name a variant"),
        ("3d", "1942", "starting with a letter"),
        ("grandfront-x", "1942", "leave grandfront out"),
        ("revised", "1942", "taken by the installed game revised"),
        ("wonderweapons", "1942", "taken by the installed variant wonder-weapons"),
        ("web", "1942", "taken by the installed package grandfront_web"),
        ("fine", "revisd", "Did you mean 'revised'"),
    ],
)
def test_a_refusal_writes_nothing(run, tmp_path, name, game, message):
    assert message in run("new-variant", name, "--game", game, "--into", tmp_path / "new", status=2)
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten(run, write, tmp_path):
    (tmp_path / "mine").mkdir()
    kept = write("mine/README.md", "Mine.")
    assert "already exists" in run("new-variant", "mine", "--game", "1942", "--into", tmp_path, status=2)
    assert "cannot write" in run("new-variant", "other", "--game", "1942", "--into", kept, status=2)
    assert (list(kept.parent.iterdir()), kept.read_text()) == ([kept], "Mine.")
