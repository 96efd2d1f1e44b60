"""Checks the data of a variant file's rules that are off, by loading it on trial.

Such a rule may be off because it does not suit this game or these variants. So it is refused only if no trial takes it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from grandfront.errors import GrandfrontError
from grandfront.rules.builder import RulesBuilder
from grandfront.rules.loading.discovery import Source, entry_points, find, installed_source, lineage
from grandfront.rules.loading.hookspecs import Rule
from grandfront.rules.ruleset import Request, Ruleset

Foundation = Callable[[RulesBuilder], None]
MOST_TRIED_ALONE = 200  # each takes a load or more, and a file may come from anyone


def _as_one_rule(source: Source, rules: Sequence[Rule], with_data: bool = True) -> Source:
    """Rules that are alternatives do not clash as parts of one rule, and no rule that is off can switch it off."""
    ids = {name for rule in source.data_rules for name in (rule.id, f"{source.name}:{rule.id}")}
    replaces, overrides = (
        [name for rule in rules for name in getattr(rule, key) if name not in ids] for key in ("replaces", "overrides")
    )
    sections = [section for rule in rules for section in source.sections[rule.id]] if with_data else []
    whole = Rule(source.name, "", replaces=replaces, overrides=overrides)
    return replace(source, data_rules=[whole], sections={whole.id: sections})


def _with_needs(source: Source, rule: Rule) -> list[Rule]:
    """In the order of the file."""
    own = {name: each for each in source.data_rules for name in (each.id, f"{source.name}:{each.id}")}
    wanted = [rule]
    for each in wanted:
        wanted += [own[name] for name in each.needs if name in own and own[name] not in wanted]
    return [each for each in source.data_rules if each in wanted]


def _settings(request: Request, source: Source, rules: Sequence[Rule]) -> Iterator[Request]:
    """What the rules might be meant for, the likeliest first. Each lists the file among its variants."""
    named = dict.fromkeys(name.partition(":")[0] for rule in rules for name in rule.needs)
    loaded = [each.name for each in request.variants]
    needed = [installed_source(find("variant", name)) for name in named if name in entry_points("variant")]
    variants = [each for each in needed if each.name not in loaded] + request.variants
    taken = {name: ids for name, ids in request.taken.items() if name != source.name}
    yield replace(request, variants=variants, taken=taken)
    yield replace(request, variants=variants, taken={}, without=[], every_switch=True)
    for name in entry_points("game"):
        if (name != request.game.name or request.file) and (not source.about.games or name in source.about.games):
            try:
                game = lineage(installed_source(find("game", name)))[-1]
            except GrandfrontError:  # a broken plugin stops nothing else
                continue
            yield Request(game, [*needed, source], every_switch=True)


def _failure(request: Request, source: Source, trial: Source, foundation: Foundation) -> GrandfrontError | None:
    variants = [trial if each is source else each for each in request.variants]
    # The rules that are dropped are named for the file as it is.
    without = [name for name in request.without if not name.startswith(f"{source.name}:")]
    try:
        Ruleset(replace(request, variants=variants, without=without), foundation)
    except GrandfrontError as failure:
        return failure
    return None


def _check_rule(request: Request, source: Source, rule: Rule, foundation: Foundation) -> None:
    alone, failures = _with_needs(source, rule), []
    for setting in (each for each in _settings(request, source, alone) if each.fits(rule.games)):
        if _failure(setting, source, _as_one_rule(source, alone, with_data=False), foundation):
            continue  # the fault is not in the data
        earlier = [each for each in source.data_rules[: source.data_rules.index(rule)] if setting.fits(each.games)]
        for rules in (alone, [*earlier, rule]) if earlier else (alone,):
            if not (failure := _failure(setting, source, _as_one_rule(source, rules), foundation)):
                return
            failures.append(failure)
    if failures:
        raise failures[0]


def _needs_a_stranger(ruleset: Ruleset, source: Source, rule: Rule) -> bool:
    """Whether it needs a variant that is neither loaded nor installed, and which may bring what its data names."""
    known = {*(each.name for each in ruleset.sources), *entry_points("game"), *entry_points("variant")}
    return any(
        name.partition(":")[0] not in known and not ruleset.selection.find.get(name)
        for each in _with_needs(source, rule)
        for name in each.needs
    )


def check_off_rules(ruleset: Ruleset, foundation: Foundation) -> None:
    selection = ruleset.selection
    request = replace(ruleset.request, without=[choice.name for choice in selection.dropped])
    for source in (source for source in request.variants if source.toml):
        choices = [choice for choice in selection.choices if choice.source is source]
        off = [choice for choice in choices if choice.off]
        fitting = [choice.rule for choice in choices if selection.fits(choice)]
        if any(map(selection.fits, off)):
            together = next(_settings(request, source, ()))
            if not _failure(together, source, _as_one_rule(source, fitting), foundation):
                off = [choice for choice in off if not selection.fits(choice)]
        for choice in off[:MOST_TRIED_ALONE]:
            if not _needs_a_stranger(ruleset, source, choice.rule):
                _check_rule(request, source, choice.rule, foundation)
