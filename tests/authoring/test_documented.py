"""Each hook, event, export and key of a file is shown somewhere in the README or under docs/."""

import re
from pathlib import Path

import pytest

import grandfront
from grandfront import basegame, plugin
from grandfront.engine import set_up
from grandfront.rules.battle.toml import edits, keys, selectors
from grandfront.rules.data import schema
from grandfront.rules.loading import discovery, game_file
from grandfront.rules.loading.hookspecs import Hooks
from grandfront.standard.effects import reading, vocabulary

ROOT = Path(__file__).parents[2]


def undocumented(names):
    """Those that no page shows as code."""
    assert names
    text = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md")))
    code = "\n".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL))
    return sorted(set(names) - set(re.findall(r"\w[\w-]*", code)))


def keys_in(shape):
    if isinstance(shape, schema.Each):
        yield from keys_in(shape.shape)
    elif isinstance(shape, schema.Fields):
        for key, inner in shape.shapes.items():
            yield key
            yield from keys_in(inner)


@pytest.fixture(params=["revised", "1942"])
def ruleset(request):
    return grandfront.load(request.param)._ruleset


def test_hooks():
    assert undocumented([name for name in vars(Hooks) if not name.startswith("_")]) == []


def test_events(ruleset):
    assert undocumented(ruleset.handlers) == []


@pytest.mark.parametrize("module", [plugin, basegame], ids=lambda module: module.__name__)
def test_exports(module):
    assert undocumented(module.__all__) == []


def test_keys_of_variant_game_and_position_files(ruleset):
    shapes = discovery._FILE_HEAD, game_file._HEADING, ruleset.world.data._shape(False), set_up._shape(ruleset)
    # A unit's stat is documented by its summary, which `grandfront rules` shows.
    stats = {stat for stat, entry in ruleset.world.tree["stats"].items() if entry.get("summary")}
    assert stats == set(ruleset.world.tree["stats"])
    assert undocumented({key for shape in shapes for key in keys_in(shape)} - stats) == []


def test_keys_of_battle_steps():
    of_steps = [key for sort in keys.SORTS for key in (sort, *keys.keys_of(sort))]
    assert undocumented([*of_steps, *edits.EDIT_KEYS, *selectors.WHEN_KEYS]) == []


def test_keys_of_effects_conditions_places_and_units(write, monkeypatch):
    keys_read, read_table = set(), selectors.read_table

    def spy(table, readers):
        keys_read.update(readers)
        return read_table(table, readers)

    for module in (selectors, reading, vocabulary):
        monkeypatch.setattr(module, "read_table", spy)
    text = """
        [effects.all]
        units.type = "tank"
        in.city = true
        when.round = 1
        limit.placed = 1
        income.dice = 1
        per.own = "tank"
    """
    grandfront.load("1942", [write("all.toml", text)])
    assert keys_read >= {"builds", "every", "beside", "moved", "spent", "up_to"}
    assert undocumented(keys_read) == []
