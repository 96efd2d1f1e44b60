"""Puts a game's own board, powers and units in place of those of the game whose rules it uses."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.data.game_data import CORE_STATS, SECTIONS, Author, GameData, Origin
from grandfront.rules.data.provenance import MARKS, by_mark, joined
from grandfront.rules.data.schema import Path
from grandfront.rules.loading.discovery import Section, Source
from grandfront.rules.loading.selection import Choice

_REPLACED = ("sides", "powers", "units", "spaces", "canals")
_REQUIRED = ("sides", "powers", "units", "spaces")


@contextmanager
def recasting(data: GameData, label: str, bases: Sequence[Source], choices: Iterable[Choice]) -> Iterator[None]:
    """Clear the world of `bases` out of `data`. The body of the `with` merges the new one, which `label` names."""
    names = [base.name for base in bases]
    own = {choice: _tables(choice, names) for choice in choices if choice.source.name in names}
    for section in (section for choice, sections in own.items() if choice.off for section in sections):
        _declare(data, section, Author(names[-1], base=True))
    inherited = dict(data.origins)
    data.clear(*_REPLACED, "turn_order")
    data.game_file = label
    yield
    data.complete_borders()
    for table in _REQUIRED:
        if not data.names(table).exact:
            raise RulesError(f"{label}: {table}: a game needs at least one")
    _follow_namesakes(data, [path for path, origin in inherited.items() if data.origins.get(path) is origin])
    _give_abilities_to_rules(data, bases, own)


def _tables(choice: Choice, games: Iterable[str]) -> list[Section]:
    tables = (section for game in games for section in choice.tables.get(game, ()))
    return [Section(choice.name, (), dict(choice.rule.defaults)), *tables]


def _unmarked(section: Section) -> dict[str, Any]:
    return joined(by_mark(section.data, SECTIONS, MARKS))


def _declare(data: GameData, section: Section, author: Author) -> None:
    """The file may give a stat or a number of a rule that is off, and must still load."""
    given, new = _unmarked(section), {}
    for table, known in (("stats", ("default",)), ("numbers", ())):
        new[table] = {k: v for k, v in given.get(table, {}).items() if (table, k, *known) not in data.leaves}
    data.merge(new, Origin(author, section.label, section.prefix), declares=True)


def _follow_namesakes(data: GameData, inherited: Iterable[Path]) -> None:
    """The base game's techs and regions now mean the file's things of the same names, where it has any."""
    for path, value in [(path, data.leaves[path]) for path in inherited]:
        if path[0] == "techs" and path[2] in ("units", "add"):
            origin, unit = data.origins.pop(path), data.names("units").get(path[3])
            del data.leaves[path]
            if unit and (renamed := (*path[:3], unit, *path[4:])) not in data.leaves:
                data.leaves[renamed], data.origins[renamed] = value, origin
        elif path[0] == "regions" or (path[0] == "techs" and path[2] == "powers"):
            names = data.names("spaces" if path[0] == "regions" else "powers")
            data.leaves[path] = tuple(filter(None, map(names.get, value)))


def _unit_stats(sections: Iterable[Section]) -> Iterator[tuple[str, str]]:
    for section in sections:
        for unit, entry in _unmarked(section).get("units", {}).items():
            yield from ((unit, stat) for stat in entry)


def _give_abilities_to_rules(data: GameData, bases: Sequence[Source], rules: Mapping[Choice, list[Section]]) -> None:
    """A stat that a rule gives in the base game is that rule's here too, so that it goes when the rule is off.

    That holds for the namesake of the unit that gets it there; and for every unit, if nothing else gives the stat.
    """
    printed = set(_unit_stats(section for base in bases for section in base.shared))
    general = {stat for _, stat in printed} | CORE_STATS.keys()
    by_unit: dict[Path, Choice] = {}
    by_stat: dict[str, set[Choice]] = {}
    for choice, sections in rules.items():
        for unit, stat in _unit_stats(sections):
            if (unit, stat) not in printed and ("stats", stat, "default") in data.leaves:
                by_stat.setdefault(stat, set()).add(choice)
                by_unit[data.names("units").get(unit) or "", stat] = choice
    sole = {stat: givers.pop() for stat, givers in by_stat.items() if len(givers) == 1 and stat not in general}
    for path in [path for path in data.leaves if path[0] in ("units", "powers") and path[-3] == "units"]:
        giver = by_unit.get(path[-2:]) or sole.get(path[-1])
        if giver and giver.off:
            del data.leaves[path], data.origins[path]
        elif giver:
            data.origins[path] = data.origins[path]._replace(author=Author(giver.name, base=True))
