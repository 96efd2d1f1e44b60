"""Reads what a sweep varies, and loads the rules for each value."""

import csv
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from grandfront import GrandfrontError, Rules
from grandfront.engine.core_slots import foundation
from grandfront.lab.plans import option_text
from grandfront.lab.runner import MOST_RULESETS
from grandfront.rules.data.provenance import MARKS
from grandfront.rules.data.schema import Path, dotted, nested
from grandfront.rules.loading.discovery import Source, file_source
from grandfront.rules.ruleset import Request, Ruleset
from grandfront.support.files import TomlText
from grandfront.support.names import Names, brief, fold, listed

Value = bool | int | float | str
_NUMBER = r"[+-]?\d{1,9}(?:\.\d{1,6})?"
_RANGE = re.compile(rf"({_NUMBER}) *(?:\.\.\.?|\u2026) *({_NUMBER})(?: *: *({_NUMBER}))?")
_FORM = "KEY=FIRST..LAST, KEY=FIRST..LAST:STEP or KEY=A,B,C, such as units.cruiser.cost=8..12"


def _value(given: Any) -> Value:
    text = option_text(given).strip()
    if re.fullmatch(_NUMBER, text):
        return int(Decimal(text)) if Decimal(text) % 1 == 0 else float(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _values(given: Any) -> list[Value]:
    if isinstance(given, str) and (match := _RANGE.fullmatch(given.strip().replace("\u2212", "-"))):
        first, last, step = map(Decimal, match.groups("1"))
        if step <= 0 or last < first:
            raise GrandfrontError(f"the range {given.strip()} is empty; it must rise, by a step above 0")
        given = (first + step * number for number in range(int((last - first) / step) + 1))
    elif isinstance(given, str):
        if ".." in given:
            raise GrandfrontError(f"{brief(given)} is no range; write {_FORM}")
        given = listed(given, "the values")
    elif isinstance(given, Mapping) or not hasattr(given, "__iter__"):
        raise GrandfrontError(f"the values must be a list or a range, not {brief(given)}")
    values = [_value(each) for each, _ in zip(given, range(MOST_RULESETS + 1), strict=False)]
    if not 0 < len(values) <= MOST_RULESETS:
        raise GrandfrontError(
            f"a sweep takes from 1 to {MOST_RULESETS} values; for a long range give a step, as in 0..90:10"
        )
    if len(set(values)) < len(values):
        raise GrandfrontError("a value is given twice")
    return values


def read_vary(vary: Any) -> tuple[Path, list[Value]]:
    """From text, or from a mapping of one key to its values."""
    if isinstance(vary, str) and "=" in vary:
        vary = dict([vary.rsplit("=", 1)])
    if not (isinstance(vary, Mapping) and len(vary) == 1 and isinstance(key := next(iter(vary)), str)):
        raise GrandfrontError(f"a sweep varies one thing, given as {_FORM}, not {brief(vary)}")
    path = tuple(part.strip() for part in next(csv.reader([" ".join(key.split())], delimiter="."), [""]))
    if not (path and all(path)):
        raise GrandfrontError(f"{brief(key)} is no key; put a name that has dots in double quotes")
    return path, _values(vary[key])


def _leaves(table: Mapping[str, Any], path: Path = ()) -> Iterator[Path]:
    for key, value in table.items():
        yield from _leaves(value, (*path, key)) if isinstance(value, Mapping) else [(*path, key)]


def _is_same(path: Path, typed: Path) -> bool:
    path, typed = (tuple(part for part in each if fold(part) not in MARKS) for each in (path, typed))
    return len(path) == len(typed) and all(Names("key", {a: a}).get(b) for a, b in zip(path, typed, strict=True))


def _toml(label: str, data: Mapping[str, Any]) -> Source:
    import tomlkit

    return file_source(TomlText(label, tomlkit.dumps(data)))


class Varied:
    """A key names an option, or a number of a loaded variant file, which is replaced, or any other game data."""

    def __init__(self, rules: Rules, path: Path) -> None:
        self._rules, self._request, self._path = rules, rules._ruleset.request, path
        names, typed = rules._ruleset.selection.option_name, path[fold(path[0]) == "options" :] or path
        in_data = Names("key", {key: key for key in (*rules._ruleset.world.data.keys(), "rules", *MARKS)})
        self.option, self._entry = None, typed[1:]
        if typed != path or names.get(typed[0]) or not (in_data.get(typed[0]) or in_data.suggest(typed[0])):
            self.option = names(typed[0])
        self._places = [] if self.option else self._find_in_files()

    def _find_in_files(self) -> list[tuple[Source, Path]]:
        found = [
            (source, leaf)
            for source in self._request.variants
            for leaf in (_leaves(source.toml.parse()) if source.toml else ())
            if _is_same(leaf, self._path) or (fold(leaf[0]) == "rules" and _is_same(leaf[2:], self._path))
        ]
        if len(found) > 1:
            places = " and ".join(f"{dotted(leaf)} in {source.name}" for source, leaf in found)
            raise GrandfrontError(f"{dotted(self._path)} could be {places}; give the whole key, or load one file")
        if not found and fold(self._path[0]) == "rules":
            raise GrandfrontError(f"no variant file that is loaded gives {dotted(self._path)}")
        return found

    def _meant(self, key: str) -> object:
        """A power or a side may go by several names."""
        world = self._rules._ruleset.world
        return world.power.get(key) or world.side.get(key) or fold(key)

    def _with_option(self, name: str, value: Value) -> Request:
        table = self._rules.options[name]
        if len(self._entry) != isinstance(table, Mapping):
            short = name.partition(":")[2]
            raise GrandfrontError(
                f"vary it as {short}.NAME, such as bid.Allies" if not self._entry else f"{short} has no parts"
            )
        if self._entry:
            others = {key: amount for key, amount in table.items() if self._meant(key) != self._meant(self._entry[0])}
            return replace(self._request, options={**self._request.options, name: others | {self._entry[0]: value}})
        given = value if isinstance(table, int) and not isinstance(table, bool) else option_text(value)
        return replace(self._request, options={**self._request.options, name: given})

    def _with_file_edited(self, source: Source, leaf: Path, value: Value) -> Request:
        assert source.toml is not None
        table = data = source.toml.parse()
        for key in leaf[:-1]:
            table = table[key]
        table[leaf[-1]] = value
        edited = _toml(source.toml.label, data)
        return replace(self._request, variants=[edited if each is source else each for each in self._request.variants])

    def _with_file_added(self, value: Value) -> Request:
        names = [source.name for source in self._request.variants]
        heading = {
            "name": "-".join(["sweep", *(name for name in names if name.startswith("sweep"))]),
            "overrides": names,
        }
        return replace(
            self._request, variants=[*self._request.variants, _toml("--vary", heading | nested({self._path: value}))]
        )

    def _at(self, value: Value) -> Rules:
        if self.option:
            request = self._with_option(self.option, value)
        else:
            request = self._with_file_edited(*self._places[0], value) if self._places else self._with_file_added(value)
        return Rules(Ruleset(request, foundation))

    def _is_in_force(self, rules: Rules) -> bool:
        selection = rules._ruleset.selection
        if self.option:
            declared = (
                f"{each.source.name}:{option.name}" for each in selection.enabled for option in each.rule.options
            )
            return self.option in declared or rules._ruleset.enabled != self._rules._ruleset.enabled
        owners = [(source.name, leaf[1] if fold(leaf[0]) == "rules" else source.name) for source, leaf in self._places]
        return all(rules.enabled(f"{source}:{rule}") for source, rule in owners)

    def arms(self, values: list[Value]) -> dict[str, Rules]:
        """Each is named after its value."""
        arms = {option_text(value): self._at(value) for value in values}
        if not any(map(self._is_in_force, arms.values())):
            raise GrandfrontError(f"{dotted(self._path)} belongs to a rule that is off, so it would change nothing")
        return arms
