"""What a ruleset would be without one of its rules or techs, told in terms of the same board and position."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any

from grandfront.engine.core_slots import foundation
from grandfront.engine.questions import Phase
from grandfront.errors import GrandfrontError
from grandfront.rules.builder import Entry, RulesBuilder
from grandfront.rules.data.schema import Path
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.stats_maker import StatsMaker
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Table, Tech

Lineups = Mapping[str, list[Entry[Any]]]
MOST_TABLES = 256
MOST_LOOPS = 500
_SET_UP = {
    "spaces": ("kind", "value", "owner", "impassable", "neighbours", "units", "city"),
    "powers": ("side", "capital", "cash", "stock", "techs", "plays_with", "in_play", "at_peace_with", "takes_over"),
    "sides": ("cities_to_win",),
    "canals": ("joins", "needs"),
}


def _signatures(entries: list[Entry[Any]]) -> set[tuple[str, str]]:
    return {(entry.name, entry.author.name) for entry in entries}


def _is_stat(path: Path) -> bool:
    if path[0] == "units":
        return path[2] not in ("domain", "aliases")
    return path[0] in ("powers", "techs") and path[2] in ("units", "add")


def _is_set_up(path: Path) -> bool:
    return path[0] in ("turn_order", "die") or (path[0] in _SET_UP and path[2] in _SET_UP[path[0]])


class Fuse(dict[str, Any]):
    """The phases, which give out after too many turns of the game loop: without a rule, a position may never settle."""

    left = MOST_LOOPS

    def __getitem__(self, name: str) -> Any:
        self.left -= 1
        if self.left < 0:
            raise LookupError("the position does not settle")
        return super().__getitem__(name)


class Absence:
    """By itself it lacks nothing. `name` is that of the rule or tech that a subclass lacks."""

    name = ""

    def __init__(self, rules: Ruleset) -> None:
        self.real = rules
        self.battles: Lineups = rules.battles._battles
        self.tree: Mapping[str, Any] = rules.world.tree
        self.table = lru_cache(MOST_TABLES)(self._table)
        self.steps_of = cache(self._steps_of)

    @cached_property
    def steps(self) -> dict[str, dict[str, Any]]:
        """By name, for each of the real kinds of battle."""
        return {kind: {e.name: e.item for e in self.battles.get(kind, ())} for kind in self.real.battles._battles}

    def _steps_of(self, kind: str, *sorts: type) -> dict[str, Any]:
        return {name: step for name, step in self.steps[kind].items() if isinstance(step, sorts)}

    def stats(self, table: Table, index: int) -> Stats:
        return table[index]

    def _techs(self, table: Table) -> frozenset[Tech]:
        return table.techs

    def _table(self, table: Table) -> Table:
        """Whatever is unchanged is the same object, so that it shares what is cached for it."""
        others = ((real, self.stats(table, index)) for index, real in enumerate(table))
        other = Table(real if real is each or vars(real) == vars(each) else each for real, each in others)
        other.power, other.techs = table.power, self._techs(table)
        return table if list(other) == list(table) and other.techs == table.techs else other

    def rules(self) -> Ruleset:
        """A ruleset that can play one action on a real position. It keeps the battle steps, which are judged apart."""
        self._rules.phase = Fuse(self._rules.phase)
        return self._rules

    @cached_property
    def _rules(self) -> Ruleset:
        rules, world = copy(self.real), copy(self.real.world)
        rules.world, rules.memo, rules.observer = world, {}, None
        vars(world)["table"] = lambda *held: self.table(self.real.world.table(*held))
        self._strip(rules)
        return rules

    def _strip(self, rules: Ruleset) -> None:
        pass


class NoTech(Absence):
    """Powers still hold the tech, but it does nothing."""

    def __init__(self, rules: Ruleset, tech: Tech) -> None:
        super().__init__(rules)
        self.name, self._tech = tech.name, tech

    def _techs(self, table: Table) -> frozenset[Tech]:
        return table.techs - {self._tech}

    def stats(self, table: Table, index: int) -> Stats:
        if not any(tech is self._tech for tech in table.techs):
            return table[index]
        held = {tech.name for tech in self._techs(table)}
        return self.real.world._stats(table[index].name, table.power.name if table.power else None, held)


class NoRule(Absence):
    """Most rules only add, so it is enough to leave out what they added. For the others, the rules are loaded again."""

    def __init__(self, rules: Ruleset, builder: RulesBuilder, name: str) -> None:
        super().__init__(rules)
        self.name, data = name, rules.world.data
        self._paths = [path for path, origin in data.origins.items() if origin.author.name == name]
        self._sums = [path for path, _, origin in data.additions if origin.author.name == name]
        self._old = old = self._load() if self._must_load(builder) else None
        self.battles = old.battles._battles if old else self._less_own(self.battles)
        self.tree = old.world.tree if old else self._tree_less_own(builder)
        self._maker = StatsMaker(self.tree, rules.world.purse) if self.tree is not rules.world.tree else None
        self._stats: dict[Stats, Stats] = {}
        self.numbers = {key for key, value in self.tree["numbers"].items() if rules.world.numbers.get(key) != value}
        self.hides = old is not None and bool(set(rules.shape.secrets) & old.shape.slots.keys() - {*old.shape.secrets})
        self.handlers = self._displaced(old) if old else {}
        self.phases: Mapping[str, Any] = old.phase if old else {}

    def _must_load(self, builder: RulesBuilder) -> bool:
        """Whether it takes something away, or else leaves no trace, so that other rules must be asking about it."""
        lineups = [
            builder.opening,
            builder.phases,
            *(each for kind in builder._lineups.values() for each in kind.values()),
        ]
        traces = self._paths or self._sums or any(e.author.name == self.name for lineup in lineups for e in lineup)
        replaces = any(choice.off == f"replaced by {self.name}" for choice in self.real.selection.choices)
        return replaces or not traces or self.name in self.real.world.data.editors

    def _load(self) -> Ruleset | None:
        request = self.real.request
        try:
            return Ruleset(replace(request, without=[*request.without, self.name]), foundation)
        except GrandfrontError:  # the other rules cannot do without it
            return None

    def _less_own(self, lineups: Lineups) -> dict[str, list[Entry[Any]]]:
        return {key: [each for each in entries if each.author.name != self.name] for key, entries in lineups.items()}

    def _tree_less_own(self, builder: RulesBuilder) -> Mapping[str, Any]:
        data, own = copy(self.real.world.data), {*filter(_is_stat, self._paths), ("pooled_dice",)} & {*self._paths}
        derivations = [entry.item for entry in builder.derivations if entry.author.name != self.name]
        if not (own or self._sums or len(derivations) < len(list(builder.derivations))):
            return self.tree
        data.leaves = {path: value for path, value in data.leaves.items() if path not in own}
        data.additions = [each for each in data.additions if each[2].author.name != self.name]
        try:
            return data.tree(derivations)
        except GrandfrontError:
            return self.tree

    def _displaced(self, old: Ruleset) -> Lineups:
        """The old handlers of each event that lost some. They fail if they keep state that positions now lack."""
        real, shape = self.real, self.real.shape
        fits = {*old.shape.slots, *old.shape.lists, *old.shape.flags} <= {*shape.slots, *shape.lists, *shape.flags}
        return {
            event: old.handlers[event]
            for event, entries in real.handlers.items()
            if _signatures(old.handlers.get(event, [])) - _signatures(entries)
            and (fits or any(entry.author.name == self.name for entry in entries))
        }

    def defines(self, section: str, key: str) -> set[str]:
        """The new members of a section, which must give `key`, that the rule brings."""
        given = {path[1] for path in self._paths if path[0] == section and path[2:] == (key,)}
        return given - self._old.world.tree[section].keys() if self._old else given

    @cached_property
    def set_up(self) -> list[Path]:
        """What it changes about the board, the powers and the turn."""
        leaves, old = self.real.world.data.leaves, self._old.world.data.leaves if self._old else {}
        changed = [path for path in self._paths if old.get(path) != leaves[path]] + self._sums
        dropped = [("phases", name) for name in self.phases if name not in self.real.phase]
        return [*filter(_is_set_up, changed), *dropped]

    def stats(self, table: Table, index: int) -> Stats:
        real, power = table[index], table.power.name if table.power else None
        if self._maker is None:
            return real
        if real.name not in self.tree["units"]:
            return Stats({stat: entry["default"] for stat, entry in self.tree["stats"].items()} | vars(real))
        if real not in self._stats:
            held = {tech.name for tech in table.techs}
            old = vars(real) | vars(self._maker(real.name, power if power in self.tree["powers"] else None, held))
            self._stats[real] = real if old == vars(real) else Stats(old)
        return self._stats[real]

    def _strip(self, rules: Ruleset) -> None:
        rules.enabled = rules.enabled - {self.name}
        rules.world.numbers = {**rules.world.numbers, **self.tree["numbers"]}
        rules.handlers = self._less_own(rules.handlers) | dict(self.handlers)
        own = [entry.name for entry in (*rules.opening, *rules.phases) if entry.author.name == self.name]
        rules.phase = rules.phase | {name: self.phases.get(name, Phase()) for name in own}
