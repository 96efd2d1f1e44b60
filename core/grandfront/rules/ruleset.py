"""Assembles the frozen ruleset: the game first, then installed variants in the order given, then TOML files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.battle.compiler import Compiler
from grandfront.rules.battle.stat_changes import StatChanges
from grandfront.rules.builder import Entry, RulesBuilder
from grandfront.rules.data.game_data import Author, Origin, has_new_board
from grandfront.rules.data.provenance import MARKS
from grandfront.rules.data.schema import check_keys
from grandfront.rules.layout import Shape
from grandfront.rules.loading.discovery import (
    Section,
    Source,
    blaming,
    is_meant_for,
    lineage,
    new_manager,
    variant_source,
)
from grandfront.rules.loading.game_file import GameFile, find_game, heading_keys
from grandfront.rules.loading.recasting import recasting
from grandfront.rules.loading.reference_checks import check_references
from grandfront.rules.loading.selection import Choice, Selection
from grandfront.rules.tracing import Tracer
from grandfront.rules.world import World
from grandfront.support.names import brief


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

    def fits(self, games: Sequence[str]) -> bool:
        """Whether a variant or rule that is for those games is for this one."""
        return is_meant_for(games, (game.name for game in (*lineage(self.game), self.file) if game))


def read_request(game: Any, variants: Iterable[Any], without: Iterable[str], options: Any, *, paths: bool) -> Request:
    """`paths` says whether a name may be that of a file. It may not in what came from someone else, as a save may."""
    if not isinstance(options, Mapping):
        raise GrandfrontError(f"options must be a mapping, not {brief(options)}")
    base, file = find_game(game, paths)
    request = Request(base, without=list(without), options=options, file=file)
    games = lineage(base)
    loaded = {each.name: each for each in games}
    whole = set()
    for source, rule in (variant_source(variant, paths) for variant in variants):
        earlier = loaded.setdefault(source.name, source)
        if (earlier.plugin, earlier.toml) != (source.plugin, source.toml):
            raise RulesError(f"two of the variants are called {source.name}; give the file a different `name`")
        if not request.fits(source.about.games):
            raise source.error(f"{source.name} is for {' and '.join(source.about.games)}, not {request.game.name}")
        if rule:
            request.taken.setdefault(source.name, []).append(rule)
        else:
            whole.add(source.name)
    request.taken = {name: rules for name, rules in request.taken.items() if name not in whole}
    request.variants = sorted(list(loaded.values())[len(games) :], key=lambda source: source.toml is not None)
    return request


class Ruleset:
    """`foundation` declares what the game loop needs, before any plugin runs."""

    def __init__(
        self, request: Request, foundation: Callable[[RulesBuilder], None], tracer: Tracer | None = None
    ) -> None:
        self.tracer = tracer
        self.request = request
        self.file = file = request.file
        games = lineage(request.game)
        self.base = games[0].name  # the source of the standard rules and options
        self.game = (file or request.game).name
        self.sources = [*games, *request.variants]
        self.manager = new_manager()
        for source in reversed(self.sources):  # pluggy calls the last registered first
            if source.plugin is not None:
                with blaming(source.name):
                    self.manager.register(source.plugin, source.name)
        self.selection = Selection(
            games,
            request.variants,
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
            source for source in self.sources if hasattr(source.plugin, "advise_bot") and self._is_in_use(source)
        ]
        self.outlines: dict[str, Any] | None = None  # the game file's
        self.redrawn: dict[str, dict[str, Any]] = {}  # the outlines that rules give as tables
        builder = RulesBuilder(self.selection, _edit_battles)
        foundation(builder)
        for source in self.sources:
            with blaming(source.name):
                self._configure(builder, source)
            if file and source is request.game:
                self._read_game_file(builder, file)
        if request.saved:  # a game that was played with a misspelt side must still open
            builder._data.added_sides.clear()
        self.derivations = list(builder.derivations)
        self.world = World(builder._data, [partial(_derive, entry) for entry in self.derivations], tracer)
        for finisher in builder.finishers:
            builder._author = finisher.author
            with blaming(finisher.author.name):
                finisher.item(builder, self.world)
        self.changes, self.effects = StatChanges(self.world, builder._changes), builder._effects
        self.unnamed, self.marks = builder._unnamed, builder._marks
        self._read_redrawn(builder)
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
        if tracer:
            self._wrap_rules(tracer)
        self.steps = battles
        labels = {"phase": tuple(self.phase), "battle": tuple(battles), "step": _step_names(battles)}
        self.shape = Shape(self.world, builder._slots, builder._lists, builder._flags, labels)
        self.declarers = builder._declarers
        self.changes.flag_sets = self.shape.flag_sets
        self.shape.layout.stats_vary = any(change.is_by_unit for change in self.changes)
        self.battles = Compiler(self.world, battles, self.shape.flags, self.changes)
        self.visible = {kind: self.shape.layout.mask(*flags) for kind, flags in self.battles.flags.items()}
        self.memo: dict[Any, Any] = {}  # for whatever follows from the rules alone

    def _is_in_use(self, source: Source) -> bool:
        return source in self.selection.games or any(choice.source is source for choice in self.selection.enabled)

    def _configure(self, builder: RulesBuilder, source: Source) -> None:
        if not self._is_in_use(source):
            return
        selection, data, is_game = self.selection, builder._data, source in self.selection.games
        builder.game = selection.game_for(source)
        builder._source, builder._author = source.name, Author(source.name, is_game)
        bases = selection.games[: selection.games.index(source)] if source.about.own_world else ()
        with recasting(data, source.name, bases, selection.choices) if bases else nullcontext():
            for section in source.shared if not any(has_new_board(each.data) for each in source.shared) else ():
                data.introduce(section.data, Origin(builder._author, section.label, section.prefix))
            _merge(builder, source, source.shared)
        source.call(self.manager, "configure_rules", rules=builder)
        for choice in selection.enabled:
            if choice.source is source or source.name in choice.tables:
                self._configure_rule(builder, source, choice, is_game)

    def _configure_rule(self, builder: RulesBuilder, source: Source, choice: Choice, is_game: bool) -> None:
        """If the rule is one that `source` inherits, it has run already, and `source` only adds to its data."""
        overridden = self.selection.related(choice, "overrides")
        names = {source.name, *choice.rule.overrides, *(other.name for other in overridden)}
        builder._source, builder._author = choice.declared_by, Author(choice.name, is_game, frozenset(names))
        defaults, origin = choice.rule.defaults, Origin(builder._author, choice.name, ())
        if choice.source is source:
            builder._data.merge_defaults(defaults, origin)
        elif choice.declared_by == source.name:  # it ran in the old rule's place, before this game's units existed
            builder._data.merge_defaults({key: defaults[key] for key in ("units", "techs") if key in defaults}, origin)
        _merge(builder, source, choice.tables.get(source.name, ()))
        if choice.source is source and choice.rule.configure:
            with blaming(choice.declared_by):
                choice.rule.configure(builder)

    def _read_game_file(self, builder: RulesBuilder, file: GameFile) -> None:
        data, label = builder._data, file.toml.label
        with recasting(data, label, self.selection.games, self.selection.choices):
            check_keys(file.data, (*heading_keys(), *data.keys(), *MARKS), label)
            data.merge(file.data, Origin(Author(file.base.name, base=True), label, ()), declares=False)
        if file.outlines is not None:
            from grandfront.rules.data.map_outlines import read_outlines

            self.outlines = read_outlines(file.outlines, data.names("spaces"), label)

    def _read_redrawn(self, builder: RulesBuilder) -> None:
        for choice in self.selection.enabled:
            if (given := choice.rule.outlines) is not None and isinstance(given, Mapping):
                from grandfront.rules.data.map_outlines import read_outlines

                label, prefix, _ = choice.source.sections.get(choice.rule.id, [Section(choice.name, (), {})])[0]
                spaces = builder._data.names("spaces")
                self.redrawn[choice.name] = read_outlines(given, spaces, label, prefix, partial=True)

    def _wrap_rules(self, tracer: Tracer) -> None:
        def wrapped(entry: Entry[Any], wrap: Callable[..., Any], *names: str) -> Entry[Any]:
            rule = entry.author.name
            return entry._replace(item=wrap(rule, *names, entry.item)) if rule in self.enabled else entry

        for event, entries in self.handlers.items():
            self.handlers[event] = [wrapped(entry, tracer.wrap_handler, event) for entry in entries]
        for decision, entries in self.verbs.items():
            self.verbs[decision] = [wrapped(entry, tracer.wrap_verb) for entry in entries]
        for entry in self.opening + self.phases:
            self.phase[entry.name] = wrapped(entry, tracer.wrap_phase, entry.name).item

    def uses(self, rule: str) -> bool:
        name = self.full_name(rule)
        if self.tracer:
            self.tracer.on_rule_check(name)
        return name in self.enabled

    def full_name(self, rule: str) -> str:
        """`source:id` for a bare id. A part of the game that cannot be switched off goes under the game's name."""
        if ":" in rule:
            return self.selection.inherited.get(rule, rule)
        for source in self.sources:
            if (name := f"{source.name}:{rule}") in self.enabled:
                return name
        return f"{self.base}:{rule}"


def _edit_battles(builder: RulesBuilder, tables: Any, origin: Origin) -> None:
    from grandfront.rules.battle.toml.edits import edit_battles  # few files edit steps, and `odds` must start fast

    edit_battles(builder, tables, origin)


def _merge(builder: RulesBuilder, source: Source, sections: Iterable[Section]) -> None:
    for section in sections:
        if source.toml:
            known = (*section.heading_keys(), *builder._data.keys(), *MARKS)
            check_keys(section.data, known, section.label, section.prefix)
        origin = Origin(builder._author, section.label, section.prefix)
        builder._data.merge(section.data, origin, declares=source.toml is None)


def _derive(entry: Entry[Any], tree: dict[str, Any]) -> None:
    with blaming(entry.author.name):
        entry.item(tree)


def _step_names(battles: Mapping[str, list[Entry[Any]]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(entry.name for entries in battles.values() for entry in entries))
