"""Finds the rules of a variant file that do nothing. A file has no tests, so it goes by the data."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grandfront import GrandfrontError, Rules, load
from grandfront.rules.sources import Source


def _changes(rule: str, path: Path, rules: Rules) -> bool:
    ruleset = rules._ruleset
    steps = ruleset.world.data.step_editors
    try:
        return rule in steps or load(rules.game, [path], [rule])._ruleset.world.tree != ruleset.world.tree
    except GrandfrontError:  # the rest of the file needs it
        return True


def idle_rules(source: Source, path: Path, loaded: Sequence[Rules]) -> Iterator[tuple[str, str]]:
    """Each with the reason. `loaded` is the file with each game that it fits."""
    for rule in source.data_rules if loaded else ():
        name = f"{source.name}:{rule.id}"
        on = [rules for rules in loaded if rules.enabled(name)]
        if not on:
            off = next(each.off for each in loaded[0]._ruleset.selection.choices if each.name == name)
            yield name, f"it is off in every game that the file loads with: {off}"
        elif rule.needs or rule.replaces or rule.conflicts:
            continue
        elif not any(section.data for section in source.sections[rule.id]):
            yield name, "it sets nothing"
        elif not any(_changes(name, path, rules) for rules in on):
            yield name, "all that it sets is so already"
