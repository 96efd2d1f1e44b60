"""Finds the rules of a variant file that do nothing. A file has no tests, so it goes by the data."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError, Rules, load
from grandfront.authoring.unread import Readers
from grandfront.rules.battle.steps import Condition, Step, Units
from grandfront.rules.loading.discovery import Source, entry_points
from grandfront.rules.loading.hookspecs import Rule
from grandfront.rules.loading.reference_checks import misspelt
from grandfront.support.names import fold


def _spelt(value: Any) -> Any:
    """Steps in a form that compares by content, which selectors do not."""
    if isinstance(value, Step | Units | Condition):
        return type(value), _spelt(tuple(vars(value).values()))
    return [_spelt(part) for part in value] if isinstance(value, tuple | list) else value


def _content(rules: Rules) -> Any:
    ruleset = rules._ruleset
    steps = {kind: [(entry.name, _spelt(entry.item)) for entry in entries] for kind, entries in ruleset.steps.items()}
    effects = [(effect.name, effect.clause.value) for effect in ruleset.effects]
    return ruleset.world.tree, (steps, effects), ruleset.enabled


def _changes(rule: str, path: Path, rules: Rules) -> bool:
    try:
        tree, steps, enabled = _content(load(rules.game, [path], [rule]))
    except GrandfrontError:  # the rest of the file needs it
        return True
    return (tree, steps, enabled | {rule}) != _content(rules)


def _unread(rule: str, readers: Sequence[Readers]) -> list[str]:
    """What is read in none of the games."""
    first, *others = (dict([*each.unread_stats(rule), *each.idle_steps(rule), *each.unnamed(rule)]) for each in readers)
    return [why for key, why in first.items() if all(key in other for other in others)]


def misspelt_games(source: Source, rules: Sequence[Rule]) -> Iterator[tuple[str, str]]:
    """Any other unknown name may be that of a game file."""
    installed = entry_points("game")
    for subject, games in ((source.name, source.about.games), *((f"{source.name}:{r.id}", r.games) for r in rules)):
        for game in (game for game in games if fold(game) not in map(fold, installed)):
            if meant := misspelt(game, installed):
                yield subject, f"it is for {game}, which is not installed. Did you mean {meant!r}?"


def idle_rules(source: Source, path: Path, loaded: Sequence[Rules]) -> Iterator[tuple[str, str]]:
    """Each with the reason. `loaded` is the file with each game that it fits."""
    readers = {rules: Readers(rules._ruleset) for rules in loaded}
    for rule in source.data_rules if loaded else ():
        name = f"{source.name}:{rule.id}"
        on = [rules for rules in loaded if rules.enabled(name)]
        if not on:
            off = next(each.off for each in loaded[0]._ruleset.selection.choices if each.name == name)
            yield name, f"it is off in every game that the file loads with: {off}"
        elif unread := _unread(name, [readers[rules] for rules in on]):
            yield name, "\n".join(unread)
        elif rule.needs or rule.conflicts:
            continue
        elif not (rule.replaces or any(section.data for section in source.sections[rule.id])):
            yield name, "it sets nothing"
        elif not any(_changes(name, path, rules) for rules in on) and not _replaces_elsewhere(rule):
            yield (
                name,
                "all that it sets is so already" + ", and all that it replaces is off or absent" * bool(rule.replaces),
            )


def _replaces_elsewhere(rule: Rule) -> bool:
    """Whether it replaces a rule of an installed variant, which is not loaded here."""
    return any(name.partition(":")[0] in entry_points("variant") for name in rule.replaces)
