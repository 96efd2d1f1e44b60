"""Lists what has been released. After a release, `python tests/public_surface.py` adds what is new to the record."""

import argparse
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import grandfront
from grandfront.cli.arguments import parser
from grandfront.engine import set_up
from grandfront.rules.battle.toml import edits, selectors
from grandfront.rules.battle.toml.keys import SORTS, keys_of
from grandfront.rules.data import schema
from grandfront.rules.loading import discovery, game_file
from grandfront.rules.loading.hookspecs import Hooks

ROOT = Path(__file__).parent.parent
RECORD = ROOT / "tests/data/public-surface.txt"
MODULES = ("", ".plugin", ".basegame", ".testing", ".bots", ".lab", ".protocol")
MADE_BY_THE_ENGINE = ("Rules", "Game", "View", "Decision", "State", "RulesBuilder")
NAMESAKES = ("State.draw", "State.keep", "State.supply")  # private, though other things with these names are public
ENGINES_OWN_EVENTS = {"reach", "promised-berths", "odds-approach", "odds-bombs", "odds-next-turn"}


def text_of(*patterns: str) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for pattern in patterns for path in sorted(ROOT.glob(pattern)))


def code_in_docs() -> str:
    return "\n".join(re.findall(r"```.*?```|`[^`\n]+`", text_of("README.md", "docs/*.md"), re.DOTALL))


def hooks() -> list[str]:
    return [name for name in vars(Hooks) if not name.startswith("_")]


def events() -> set[str]:
    return {event for game in ("revised", "1942") for event in grandfront.load(game)._ruleset.handlers}


def _keys(shape: schema.Shape, path: str) -> Iterator[str]:
    if isinstance(shape, schema.Each):
        yield from _keys(shape.shape, f"{path}.*")
    elif isinstance(shape, schema.Fields):
        for key, inner in shape.shapes.items():
            yield f"{path}.{key}"
            yield from _keys(inner, f"{path}.{key}")


def file_keys() -> set[str]:
    """As `variant.units.*.cost`. The stats are listed once, though powers, techs and `add` take them too."""
    keys = {*_keys(discovery._FILE_HEAD, "variant"), *_keys(game_file._HEADING, "game")}
    for rules in (grandfront.load(game)._ruleset for game in ("revised", "1942")):
        keys |= {*_keys(rules.world.data._shape(False), "variant"), *_keys(set_up._shape(rules), "position")}
    return {key for key in keys if not re.search(r"\.(add\.units|\*\.units|\*\.add)\.\*\.", key)}


def step_keys() -> set[str]:
    keys = {f"step.{sort}.{key}" for sort in SORTS for key in keys_of(sort)}
    keys |= {f"step.{key}" for key in (*edits.EDIT_KEYS, *SORTS)}
    return keys | {f"units.{key}" for key in selectors.UNITS_KEYS} | {f"when.{key}" for key in selectors.WHEN_KEYS}


def _parameters(name: str, function: object) -> Iterator[str]:
    """A line for each promise: that an argument is taken, at its place, with its default."""
    try:
        parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    except (TypeError, ValueError):
        return
    for place, each in enumerate(parameters):
        plain = each.default is None or type(each.default) in (bool, int, float, str) or each.default == ()
        default = "" if each.default is each.empty else f"={each.default!r}" if plain else "=..."
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        at = "" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"{place}:"
        yield f"{name}({at}{stars}{each.name}{default})"


def _members(kind: type) -> set[str]:
    ours = [each for each in kind.__mro__ if each.__module__.startswith("grandfront")]
    names = {name for each in ours for name in (*vars(each), *vars(each).get("__annotations__", ()))}
    return {name for name in names if not name.startswith("_")}


def _python(shown: set[str] | None) -> Iterator[str]:
    for module in (import_module(f"grandfront{name}") for name in MODULES):
        for name in module.__all__:
            item, full = getattr(module, name), f"{module.__name__}.{name}"
            yield full
            for member in _members(item) if inspect.isclass(item) else ():
                if shown is None or (member in shown and f"{name}.{member}" not in NAMESAKES):
                    yield f"{full}.{member}"
                    yield from _parameters(f"{full}.{member}", getattr(item, member, None))
            if name not in MADE_BY_THE_ENGINE:
                yield from _parameters(full, item)
    for hook in hooks():
        yield f"hook {hook}"
        yield from _parameters(f"hook {hook}", getattr(Hooks, hook))


def _commands() -> Iterator[str]:
    (commands,) = (action for action in parser()._actions if isinstance(action, argparse._SubParsersAction))
    for name, command in commands.choices.items():
        yield f"command {name}"
        yield from (f"command {name} {flag}" for flag in command._option_string_actions if flag.startswith("--"))


def surface(shown: set[str] | None = None) -> set[str]:
    """`shown` narrows the members of classes to those with these names."""
    named = (f"event {event}" for event in events() - ENGINES_OWN_EVENTS)
    return {*_python(shown), *_commands(), *named, *(f"key {key}" for key in file_keys() | step_keys())}


if __name__ == "__main__":
    # A member of a class is public if the docs show it or a shipped plugin uses it.
    shown = {*re.findall(r"\w+", code_in_docs()), *re.findall(r"\.(\w+)", text_of("plugins/*/src/**/*.py"))}
    recorded = RECORD.read_text(encoding="utf-8").splitlines() if RECORD.exists() else []
    RECORD.write_text("".join(f"{line}\n" for line in sorted({*recorded, *surface(shown)})), encoding="utf-8")
