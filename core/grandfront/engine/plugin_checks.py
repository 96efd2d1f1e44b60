"""Refuses what plugins have added that would never run, or would fail far from its cause."""

from collections.abc import Iterator
from typing import Any

from grandfront.engine.actions import field_readers
from grandfront.engine.questions import Verb
from grandfront.errors import RulesError
from grandfront.rules.battle.steps import Choose, Leave, Volley, selectors
from grandfront.rules.builder import Entry
from grandfront.rules.loading.hookspecs import Hooks
from grandfront.rules.loading.reference_checks import misspelt
from grandfront.rules.ruleset import Ruleset
from grandfront.support.names import Names, brief, fold

# The decisions that the engine and the printed games ask, with the verbs that each has of its own.
DECISIONS = {
    "bid": ("place", "done"),
    "purchase": ("buy", "done"),
    "combat-move": ("move", "recall", "done"),
    "engagement": ("fight", "ignore"),
    "interception": ("intercept", "stay"),
    "raid-targets": ("aim",),
    "scramble": ("scramble", "stay"),
    "rockets": ("fire", "done"),
    "battle": ("fight",),
    "bombardment": ("bombard", "hold"),
    "landing": ("land", "call-off"),
    "targeting": ("target",),
    "casualties": ("lose",),
    "submerge": ("submerge", "stay"),
    "retreat": ("retreat", "stay"),
    "stranded": ("land",),
    "noncombat-move": ("move", "land", "done"),
    "placement": ("place", "done"),
}


def _is_foreign(entry: Entry[Any]) -> bool:
    return str(getattr(entry.item, "__module__", "")).partition(".")[0] != "grandfront"


def _own_verbs(ruleset: Ruleset) -> dict[str, tuple[str, ...]]:
    """For each kind of decision that is known before play."""
    kinds = dict(DECISIONS)
    for step in (entry.item for entries in ruleset.steps.values() for entry in entries):
        if isinstance(step, Leave | Choose):
            kinds[step.verb] = step.verb, "stay" if isinstance(step, Leave) else "hold"
        elif isinstance(step, Volley) and step.verb not in kinds["casualties"]:
            kinds["casualties"] += (step.verb,)
    return kinds


def _doubt(ruleset: Ruleset, kind: Any, known: dict[str, tuple[str, ...]]) -> str:
    """A plugin's own phase or handler may ask a decision of any kind, so then only a near miss can be refused."""
    askers = filter(_is_foreign, (*ruleset.opening, *ruleset.phases, *ruleset.handlers.get("before-battle", ())))
    kinds = dict.fromkeys([*known, *(open_ended := [entry.name for entry in askers])])
    if kind in kinds or (open_ended and isinstance(kind, str) and not misspelt(kind, kinds, 0.8)):
        return ""
    return f"no decision is of that kind.{Names('decision', kinds).hint(str(kind))}"


def _check_decision(ruleset: Ruleset, kind: Any, author: str, known: dict[str, tuple[str, ...]]) -> None:
    if doubt := _doubt(ruleset, kind, known):
        raise RulesError(f"{author} adds a verb to {brief(kind)}, but {doubt}")


def known_verbs(ruleset: Ruleset, kind: str) -> tuple[str, ...]:
    """The verbs of a kind of decision; none, if it is a plugin's own. A kind that is never asked is refused."""
    known = _own_verbs(ruleset)
    if doubt := _doubt(ruleset, kind, known):
        raise RulesError(doubt)
    return (*known[kind], *(entry.item.name for entry in ruleset.verbs.get(kind, ()))) if kind in known else ()


def _verb_faults(ruleset: Ruleset, verb: Any, taken: dict[str, str]) -> Iterator[str]:
    if not isinstance(verb, Verb):
        yield f"it must be a Verb, not {brief(verb)}"
        return
    if fold(verb.name) in taken:
        yield f"{taken[fold(verb.name)]} already has the verb {verb.name!r}; choose another name"
    if not callable(verb.perform):
        yield f"its perform must be a function, not {brief(verb.perform)}"
    readers = field_readers(ruleset.world)
    for key, kind in verb.fields.items():
        if str(kind).rstrip("?") not in readers:
            yield f"its field {key} is of the unknown kind {brief(kind)}.{Names('kind', readers).hint(str(kind))}"


def _check_verbs(ruleset: Ruleset) -> None:
    known = _own_verbs(ruleset)
    for kind, entries in ruleset.verbs.items():
        if entries:
            _check_decision(ruleset, kind, entries[0].author.name, known)
        # A plugin that replaces a phase gives its decision verbs of its own.
        replaced = any(entry.name == kind and _is_foreign(entry) for entry in (*ruleset.opening, *ruleset.phases))
        taken = {} if replaced else dict.fromkeys(map(fold, known.get(kind, ())), "the decision")
        for entry in entries:
            for fault in _verb_faults(ruleset, entry.item, taken):
                raise RulesError(f"{entry.author.name} adds {entry.name!r} to the answers to {kind}: {fault}")
            taken[fold(entry.item.name)] = entry.author.name


def _faults(ruleset: Ruleset) -> Iterator[tuple[Entry[Any], str]]:
    for entry in (*ruleset.opening, *ruleset.phases):
        if isinstance(entry.item, type) or not all(hasattr(entry.item, name) for name in ("begin", "decide")):
            yield entry, f"the phase {entry.name} must be an instance of Phase, not {brief(entry.item)}"
    for event, entries in ruleset.handlers.items():
        for entry in (entry for entry in entries if not callable(entry.item)):
            yield entry, f"the handler {entry.name} of the event {event} must be a function, not {brief(entry.item)}"
    for entry in (entry for entries in ruleset.steps.values() for entry in entries):
        for units in selectors(entry.item):
            for name in (*units._types, units._domain, units._having, units._flag, units._tech, units._power):
                if name is not None and not isinstance(name, str):
                    yield entry, f"the battle step {entry.name} gives Units {brief(name)} where it takes one name"


def check_plugins(ruleset: Ruleset) -> None:
    for source in (source for source in ruleset.sources if source.plugin is not None):
        for hook in (name for name in vars(Hooks) if name[0] != "_" and hasattr(source.plugin, name)):
            if not any(each.plugin is source.plugin for each in getattr(ruleset.manager.hook, hook).get_hookimpls()):
                raise RulesError(f"the plugin {source.name} has {hook}, which will not run without @hookimpl")
    for entry, fault in _faults(ruleset):
        raise RulesError(f"{entry.author.name}: {fault}")
    _check_verbs(ruleset)
