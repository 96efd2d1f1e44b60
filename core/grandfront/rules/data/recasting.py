"""Puts a game file's board, powers and units in place of those of the game whose rules it uses."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.data.game_data import CORE_STATS, SECTIONS, Author, GameData, Origin
from grandfront.rules.data.game_file import GameFile, heading_keys
from grandfront.rules.data.provenance import MARKS, by_mark, joined
from grandfront.rules.data.schema import Path, check_keys
from grandfront.rules.loading.discovery import Section
from grandfront.rules.loading.selection import Choice

_REPLACED = ("sides", "powers", "units", "spaces", "canals")
_REQUIRED = ("sides", "powers", "units", "spaces")


def recast(data: GameData, file: GameFile, choices: Iterable[Choice]) -> None:
    """`data` holds the base game, and `choices` are its rules, on or off."""
    label, author = file.toml.label, Author(file.base.name, base=True)
    own = {choice: file.base.sections.get(choice.rule.id, []) for choice in choices}
    for section in (section for choice, sections in own.items() if choice.off for section in sections):
        _declare(data, section, author)
    inherited = dict(data.leaves)
    data.clear(*_REPLACED, "turn_order")
    data.game_file = label
    check_keys(file.data, (*heading_keys(), *data.keys(), *MARKS), label)
    data.merge(file.data, Origin(author, label, ()), declares=False)
    data.complete_borders()
    for table in _REQUIRED:
        if not data.names(table).exact:
            raise RulesError(f"{label}: {table}: a game needs at least one")
    _follow_namesakes(data, inherited)
    _give_abilities_to_rules(data, file, own)


def _unmarked(section: Section) -> dict[str, Any]:
    return joined(by_mark(section.data, SECTIONS, MARKS))


def _declare(data: GameData, section: Section, author: Author) -> None:
    """The file may give a stat or a number of a rule that is off, and must still load."""
    given, new = _unmarked(section), {}
    for table, known in (("stats", ("default",)), ("numbers", ())):
        new[table] = {k: v for k, v in given.get(table, {}).items() if (table, k, *known) not in data.leaves}
    data.merge(new, Origin(author, section.label, section.prefix), declares=True)


def _follow_namesakes(data: GameData, inherited: Mapping[Path, Any]) -> None:
    """The base game's techs and regions now mean the file's things of the same names, where it has any."""
    for path, value in inherited.items():
        if path not in data.leaves or data.origins[path].label == data.game_file:
            continue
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


def _give_abilities_to_rules(data: GameData, file: GameFile, rules: Mapping[Choice, list[Section]]) -> None:
    """A stat that a rule gives in the base game is that rule's here too, so that it goes when the rule is off.

    That holds for the namesake of the unit that gets it there; and for every unit, if nothing else gives the stat.
    """
    printed = set(_unit_stats(file.base.shared))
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
