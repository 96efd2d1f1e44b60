"""The examples in the README and the docs are run as they stand."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import grandfront
from grandfront.testing import Scene

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("plugins/*/*.md"))]
PAGES += sorted(ROOT.glob("docs/examples/*/*.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_examples(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "example", [each for page in PAGES for block in blocks(page, "console") for each in block.split("$ ")[1:]]
)
def test_commands(example, tmp_path):
    command, _, shown = example.partition("\n")
    ran = subprocess.run(
        [sys.executable, "-m", *shlex.split(command)],
        cwd=tmp_path,
        input="",
        capture_output=True,
        text=True,
        check=True,
    )
    assert doctest.OutputChecker().check_output(shown or "...", ran.stdout, doctest.ELLIPSIS)


def test_file_examples(write):
    variant, own_game, position = blocks("docs/formats.md", "toml")
    assert grandfront.load(write("hills.toml", own_game)).new_game(0).view().cash("South") == 8
    rules = grandfront.load("1942", [write("example.toml", variant)])
    game = rules.new_game(0, position=write("position.toml", position))
    assert (rules.units["tank"]["cost"], game.round, game.view().cash("Germany")) == (5, 4, 12)


def test_the_examples_of_effects(write):
    rules = grandfront.load("1942", [write("effects.toml", "".join(blocks("docs/effects.md", "toml")))])
    game = rules.new_game(0)
    game.push("levy in Russia")
    assert (game.view().cash("USSR"), game.view().units("Russia")["USSR"]["infantry"]) == (24 - 4, 4 + 2)
    scene = Scene(rules, "USSR", "purchase", {"Russia": "USSR: 1 factory"}, cash={"USSR": 11})
    assert scene.play("retool", "buy 1 tank").view.cash("USSR") == 0
    assert scene.until("purchase", "Germany").until("purchase", "USSR").play("buy 1 tank").view.cash("USSR") == 24 - 4


def test_the_example_of_battle_steps(write):
    rules = grandfront.load("1942", [write("steps.toml", *blocks("docs/battles.md", "toml"))])
    assert rules.odds("1 artillery", "1 infantry").attacker_wins == pytest.approx(1 / 6 + 5 / 6 * 2 / 5)


@pytest.mark.parametrize("flags", [[], ["--rules-off"]])
def test_the_example_plugin_passes_its_example_tests(install, write, tmp_path, flags):
    plugin, tests = blocks("docs/plugins.md", "python")
    install("garrisons", plugin)
    command = [sys.executable, "-m", "pytest", "-q", *flags, write("test_garrisons.py", tests)]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
