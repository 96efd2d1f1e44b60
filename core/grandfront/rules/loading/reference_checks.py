"""Refuses a rule's misspelt references, which would otherwise pass for references to something that is not loaded."""

import re
from collections.abc import Iterable

from grandfront.errors import RulesError
from grandfront.rules.loading.discovery import RELATIONS, Source, entry_points
from grandfront.rules.loading.selection import Choice, Selection
from grandfront.support.names import Names, fold


def misspelt(name: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known name that this one is probably a slip for."""
    from difflib import get_close_matches

    folded = {fold(each): each for each in known}
    return next((folded[each] for each in get_close_matches(fold(name)[:100], folded, 1, cutoff)), None)


def _is_installed(name: str) -> bool:
    """It reads every package's metadata, so ask it last."""
    return name in entry_points("game") or name in entry_points("variant")


def _meant(selection: Selection, source: Source, name: str, games: Iterable[str]) -> str | None:
    """The loaded rule that a full name is a slip for, if the part before its colon names nothing."""
    prefix, _, rule = name.partition(":")
    game, loaded = selection.games[-1].name, [each.name for each in selection.sources]
    if prefix in loaded:
        return None
    if fold(prefix) in selection.game_names:
        return f"{game}:{rule}"
    if fold(prefix) in map(fold, games):
        return None
    if misspelt(prefix, selection.game_names):
        return None if _is_installed(prefix) else f"{game}:{rule}"
    others = [each for each in loaded if each != source.name and selection.find.get(f"{each}:{rule}")]
    near = misspelt(prefix, others, 0.85)
    return f"{near}:{rule}" if near and not _is_installed(prefix) else None


def _check_relation(selection: Selection, choice: Choice, relation: str) -> None:
    names, source, game = getattr(choice.rule, relation), choice.source, selection.games[-1]
    games = (*choice.rule.games, *source.about.games)
    known = {*games, *(each.name for each in selection.sources)}
    for name in (name for name in names if ":" in name):
        prefix, _, rule = name.partition(":")
        meant = _meant(selection, source, name, games)
        # Whatever the prefix was for, the author wants a rule off that is about to stay on.
        if not meant and relation == "replaces" and prefix not in known and selection.own(game, rule):
            meant = None if rule in names or _is_installed(prefix) else f"{game.name}:{rule}"
        if meant and meant not in names:
            problem = f"{choice.name} {relation} {name}, but no game or variant is called {prefix!r}"
            raise source.error(f"{problem}. Did you mean {meant!r}?")
    # Those of a rule that is on are followed anyway. One may be off because a variant that it needs is missing.
    if choice.off and (
        relation != "needs" or all(selection.find.get(name) or _is_local(selection, name) for name in names)
    ):
        selection.related(choice, relation)


def _is_local(selection: Selection, name: str) -> bool:
    """Whether a name, if it is unknown, can only be a slip for that of a loaded rule."""
    if ":" in name:
        return any(source.name == name.partition(":")[0] for source in selection.sources)
    return bool(selection.find.suggest(name)) and name not in entry_points("variant")


def check_references(selection: Selection) -> None:
    """Of every rule that could be on in this game, whether or not it is."""
    for choice in filter(selection.fits, selection.choices):
        for relation in (relation for relation in RELATIONS if getattr(choice.rule, relation)):
            _check_relation(selection, choice, relation)
        source, switch = choice.source.name, (choice.rule.switch or "").partition("=")[0]
        if switch and f"{source}:{switch}" not in selection.declared_options:
            own = [name.partition(":")[2] for name in selection.declared_options if name.startswith(f"{source}:")]
            hint = Names("option", dict.fromkeys(own)).hint(switch)
            raise RulesError(f"{choice.name}: its switch {switch!r} is no option of {source}.{hint}")


def check_asked_rule(selection: Selection, asker: str, rule: str, author: str) -> None:
    """For `uses`, which may ask after a rule of a variant that is not loaded, or one declared only for other games."""
    names = selection.find.exact
    prefix, _, bare = rule.rpartition(":") if ":" in rule else (asker, "", rule)
    source = next(each for each in selection.sources if each.name == asker)
    meant = _meant(selection, source, f"{prefix}:{bare}", source.about.games)
    ids = [name.partition(":")[2] for name in names if name.startswith(f"{prefix}:")]
    # Rules come in series, such as gun-1 and gun-2, and to ask after a missing member is no slip.
    if near := misspelt(bare, [each for each in ids if _stem(each) not in (bare, _stem(bare))], 0.8):
        meant = f"{prefix}:{near}"
    if meant:
        raise RulesError(
            f"{author} asks whether {rule!r} is on, but there is no {prefix}:{bare}. Did you mean {meant!r}?"
        )


def _stem(rule: str) -> str:
    return re.sub(r"(?:[-.]\w|\d+)$", "", rule)
