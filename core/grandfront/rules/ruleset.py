"""Assembles the frozen ruleset: the game first, then installed variants in the order given, then TOML files."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.battle.compiler import Compiler
from grandfront.rules.builder import Entry, RulesBuilder
from grandfront.rules.data.game_data import Author, Origin, has_new_board
from grandfront.rules.data.game_file import GameFile, find_game
from grandfront.rules.data.provenance import MARKS
from grandfront.rules.data.schema import check_keys
from grandfront.rules.layout import Shape
from grandfront.rules.loading.discovery import Section, Source, blaming, new_manager, variant_source
from grandfront.rules.loading.reference_checks import check_references
from grandfront.rules.loading.selection import Selection
from grandfront.rules.world import World
from grandfront.support.names import brief, fold


@dataclass
class Request:
    """What was asked for. It is all that a save needs to load the same rules again."""

    game: Source
    variants: list[Source] = field(default_factory=list)
    taken: dict[str, list[str]] = field(default_factory=dict)
    without: list[str] = field(default_factory=list)
    options: Mapping[str, Any] = field(default_factory=dict)
    saved: bool = False  # a game that was played with these rules must open, whatever mistakes they hold
    file: GameFile | None = None  # its board, powers and units replace those of `game`
    every_switch: bool = False  # rules that wait for an option are on without it


def read_request(game: Any, variants: Iterable[Any], without: Iterable[str], options: Any, *, paths: bool) -> Request:
    """`paths` says whether a name may be that of a file. It may not in what came from someone else, as a save may."""
    if not isinstance(options, Mapping):
        raise GrandfrontError(f"options must be a mapping, not {brief(options)}")
    base, file = find_game(game, paths)
    request = Request(base, without=list(without), options=options, file=file)
    names = {fold(base.name), fold(file.name if file else base.name)}
    loaded = {request.game.name: request.game}
    whole = set()
    for source, rule in (variant_source(variant, paths) for variant in variants):
        earlier = loaded.setdefault(source.name, source)
        if (earlier.plugin, earlier.toml) != (source.plugin, source.toml):
            raise RulesError(f"two of the variants are called {source.name}; give the file a different `name`")
        if source.about.games and names.isdisjoint(map(fold, source.about.games)):
            raise source.error(f"{source.name} is for {' and '.join(source.about.games)}, not {request.game.name}")
        if rule:
            request.taken.setdefault(source.name, []).append(rule)
        else:
            whole.add(source.name)
    request.taken = {name: rules for name, rules in request.taken.items() if name not in whole}
    request.variants = sorted(list(loaded.values())[1:], key=lambda source: source.toml is not None)
    return request


class Ruleset:
    """`foundation` declares what the game loop needs, before any plugin runs."""

    # Shown a battle's field, and the hits of each pool that fired, before a salvo or a shift changes any unit.
    observer: Callable[[Any, Mapping[int, Any]], None] | None = None

    def __init__(self, request: Request, foundation: Callable[[RulesBuilder], None]) -> None:
        self.request = request
        self.file = file = request.file
        self.base = request.game.name  # the source of the game's rules and options
        self.game = file.name if file else self.base
        self.sources = [request.game, *request.variants]
        self.manager = new_manager()
        for source in reversed(self.sources):  # pluggy calls the last registered first
            if source.plugin is not None:
                with blaming(source.name):
                    self.manager.register(source.plugin, source.name)
        self.selection = Selection(
            self.sources,
            self.manager,
            request.taken,
            request.without,
            request.options,
            request.saved,
            file,
            request.every_switch,
        )
        if not request.saved:
            check_references(self.selection)
        self.enabled = {choice.name for choice in self.selection.enabled}
        self.advisers = [
            source
            for source in self.sources
            if hasattr(source.plugin, "advise_bot") and any(name.startswith(f"{source.name}:") for name in self.enabled)
        ]
        self.outlines: dict[str, Any] | None = None
        builder = RulesBuilder(self.selection)
        foundation(builder)
        for source in self.sources:
            with blaming(source.name):
                self._configure(builder, source)
            if file and source is request.game:
                self._recast(builder, file)
        if request.saved:  # a game that was played with a misspelt side must still open
            builder._data.added_sides.clear()
        self.world = World(builder._data, [partial(_derive, entry) for entry in builder.derivations])
        if builder._edited_steps:
            from grandfront.rules.battle.toml.checks import check_edits

            check_edits(builder, self.world)
        self.opening, self.phases = list(builder.opening), list(builder.phases)
        self.phase = {entry.name: entry.item for entry in self.opening + self.phases}
        if not self.phases or len(self.phase) < len(self.opening) + len(self.phases):
            raise RulesError(f"{self.game} needs phases, each with a name of its own")
        self.opening_names = {entry.name for entry in self.opening}
        self.next_phase = {a.name: b.name for entries in (self.opening, self.phases) for a, b in pairwise(entries)}
        self.handlers, self.verbs, battles = (
            {name: list(lineup) for name, lineup in builder._lineups[kind].items()}
            for kind in ("event", "decision", "battle")
        )
        self.steps = battles
        labels = {"phase": tuple(self.phase), "battle": tuple(battles), "step": _step_names(battles)}
        self.shape = Shape(self.world, builder._slots, builder._lists, builder._flags, labels)
        self.battles = Compiler(self.world, battles, self.shape.flags)
        self.visible = {kind: self.shape.layout.mask(*flags) for kind, flags in self.battles.flags.items()}
        self.memo: dict[Any, Any] = {}  # for whatever follows from the rules alone
        self.reuses_trials = True  # without it, `push` always runs an action's handlers itself

    def _configure(self, builder: RulesBuilder, source: Source) -> None:
        base = source is self.request.game
        choices = [choice for choice in self.selection.enabled if choice.source is source]
        if not (base or choices):
            return

        def merge(sections: Iterable[Section]) -> None:
            for section in sections:
                if source.toml:
                    known = (*section.heading_keys(), *builder._data.keys(), *MARKS)
                    check_keys(section.data, known, section.label, section.prefix)
                origin = Origin(builder._author, section.label, section.prefix)
                builder._data.merge(section.data, origin, declares=source.toml is None)

        builder._source, builder._author = source.name, Author(source.name, base)
        for section in source.shared if not any(has_new_board(each.data) for each in source.shared) else ():
            builder._data.introduce(section.data, Origin(builder._author, section.label, section.prefix))
        merge(source.shared)
        source.call(self.manager, "configure_rules", rules=builder)
        for choice in choices:
            overridden = self.selection.related(choice, "overrides")
            names = {source.name, *choice.rule.overrides, *(other.name for other in overridden)}
            builder._author = Author(choice.name, base, frozenset(names))
            merge(source.sections.get(choice.rule.id, ()))
            if choice.rule.configure:
                choice.rule.configure(builder)

    def _recast(self, builder: RulesBuilder, file: GameFile) -> None:
        # An installed game starts without these.
        from grandfront.rules.data.map_outlines import read_outlines
        from grandfront.rules.data.recasting import recast

        recast(builder._data, file, [choice for choice in self.selection.choices if choice.source is file.base])
        if file.outlines is not None:
            self.outlines = read_outlines(file.outlines, builder._data.names("spaces"), file.toml.label)

    def uses(self, rule: str) -> bool:
        return self.full_name(rule) in self.enabled

    def full_name(self, rule: str) -> str:
        """`source:id` for a bare id. A part of the game that cannot be switched off goes under the game's name."""
        if ":" in rule:
            return rule
        named = (f"{source.name}:{rule}" for source in self.sources)
        return next((name for name in named if name in self.enabled), f"{self.base}:{rule}")


def _derive(entry: Entry[Any], tree: dict[str, Any]) -> None:
    with blaming(entry.author.name):
        entry.item(tree)


def _step_names(battles: Mapping[str, list[Entry[Any]]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(entry.name for entries in battles.values() for entry in entries))
