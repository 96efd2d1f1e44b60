"""The kernels name nothing that a game declares, and tell the players nothing. Comments count too."""

import re
from pathlib import Path

import pytest

import grandfront
from editions import REVISED, SECOND

CORE = Path(grandfront.__file__).parent
KERNELS = CORE / "kernels"
SOURCES = sorted(path for path in KERNELS.rglob("*") if path.suffix in (".py", ".pyx", ".pxd", ".pyi", ".h"))
# What the games are about, though none declares it.
THEME = {"air", "aircraft", "fly", "flies", "land", "sea", "ship", "troop", "tech", "canal", "capital", "hostile"}
# The kernels' own words, which a game also happens to use as names.
SHARED = {
    *("battle", "chosen", "hit", "retreat", "retreated", "roll", "rolls", "round", "spent", "volley"),  # a program
    *("damage", "move", "owner", "units"),  # a position
    *("closed", "cost", "passable", "reach"),  # a graph
    *("blocks", "drop", "holds", "loaded", "new", "supports", "turn", "value", "watched"),  # plain English
}


def declared():
    names = set()
    for rules in (REVISED, SECOND):
        ruleset = rules._ruleset
        names.update(ruleset.world.tree["units"], ruleset.world.tree["stats"], ruleset.handlers)
        names.update(ruleset.shape.slots, ruleset.shape.lists, ruleset.shape.flags)
        names.update(choice.rule.id for choice in ruleset.selection.choices)
    for path in (*CORE.rglob("*.py"), *CORE.rglob("*.pyx")):
        names.update(re.findall(r'\bemit\(\s*"([\w-]+)"', path.read_text()))
    return {name.replace("-", "_") for name in names}


NAMES = declared()


def mentions(text):
    """A name counts as a word or a part of an identifier. One of the kernels' own words counts only in quotes."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", text).lower()
    found = {name for name in (NAMES | THEME) - SHARED if re.search(rf"(?<![a-z]){name}s?(?![a-z])", text)}
    return found | {name for name in NAMES if f'"{name}"' in text} | set(re.findall(r"\bemit\b", text))


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(KERNELS)))
def test_a_kernel_mentions_nothing_of_a_game(path):
    assert mentions(path.read_text()) == set()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# Submarines go first", "submarine"),
        ("cdef bint can_blitz", "blitz"),
        ("cdef struct FirstStrike:", "first_strike"),
        ('number_in(position, "owner", space)', "owner"),
        ('state.emit(kind, "The attack is over.")', "emit"),
    ],
)
def test_a_mention_is_noticed(text, name):
    assert name in mentions(text)
