"""What is released stays as it is, and all that an author can reach is documented and used."""

import re
from functools import cache

import pytest

import grandfront
import public_surface
from grandfront import basegame, plugin
from public_surface import ENGINES_OWN_EVENTS, RECORD, code_in_docs, text_of

RELEASED = RECORD.read_text(encoding="utf-8").splitlines()
PLUGINS = "plugins/*/src/**/*.py", "docs/examples/*/src/**/*.py", "core/grandfront/games/**/*.py"
TESTS = "tests/**/test_*.py", "plugins/*/tests/*.py"
surface = cache(public_surface.surface)


def missing(names, pattern, text):
    return sorted(name for name in names if not re.search(pattern.format(re.escape(name)), text))


def undocumented(names):
    return sorted(set(names) - set(re.findall(r"\w[\w-]*", code_in_docs())))


def test_nothing_that_was_released_has_gone_or_changed():
    assert [line for line in RELEASED if line not in surface()] == []


def test_no_released_call_has_come_to_need_another_argument():
    calls = {line.partition("(")[0] for line in RELEASED}
    needed = [line for line in surface() - {*RELEASED} if re.search(r"\((\d+:)?\w+\)", line)]
    assert [line for line in needed if line.partition("(")[0] in calls] == []


def test_every_hook_is_documented_and_implemented():
    assert undocumented(public_surface.hooks()) == []
    assert missing(public_surface.hooks(), r"def {}\(", text_of(*PLUGINS)) == []


def test_every_event_is_documented_and_handled():
    assert undocumented(public_surface.events()) == []
    assert missing(public_surface.events() - ENGINES_OWN_EVENTS, r"\.on\(.{}.\)", text_of(*PLUGINS, *TESTS)) == []


@pytest.mark.parametrize("module", [plugin, basegame])
def test_every_export_is_documented_and_used(module):
    assert undocumented(module.__all__) == []
    used = set(re.findall(r"\w+", text_of(*PLUGINS, *TESTS)))
    assert sorted(set(module.__all__) - used) == []


def test_every_key_of_a_file_is_documented_and_used():
    keys = {key.rpartition(".")[2] for key in public_surface.file_keys() | public_surface.step_keys()}
    stats = {}
    for game in ("revised", "1942"):
        stats |= grandfront.load(game)._ruleset.world.tree["stats"]
    assert [stat for stat, entry in stats.items() if not entry.get("summary")] == []  # which `rules` shows
    assert undocumented(keys - stats.keys()) == []
    files = text_of("core/**/*.toml", "plugins/*/src/**/*.toml", "tests/data/**/*.toml", *TESTS)
    used = {*re.findall(r'([\w-]+)(?:"?: | = |\.|\])', files), *re.findall(r'(?:new|replace) = "([\w-]+)"', files)}
    assert sorted(keys - used) == []
