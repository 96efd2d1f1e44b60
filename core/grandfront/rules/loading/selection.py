"""Works out which rules are on, in what order, and with what options."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import pluggy

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.data.migrations import without_retired
from grandfront.rules.data.schema import located
from grandfront.rules.loading.discovery import Section, Source, blaming, entry_points, is_meant_for
from grandfront.rules.loading.game_file import GameFile
from grandfront.rules.loading.hookspecs import Option, Rule
from grandfront.support.names import Names, brief, fold, listed, whole_number

_SWITCH_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


@dataclass(eq=False)
class Choice:
    """A rule, and why it is off if it is."""

    source: Source
    rule: Rule
    declared_by: str  # the source, unless a game that is based on it has put this rule in the place of another
    tables: dict[str, list[Section]]  # its `[rules.<id>]` tables, by the name of the game or variant that has them
    off: str = ""

    @property
    def name(self) -> str:
        return f"{self.source.name}:{self.rule.id}"


def _declared(
    source: Source, manager: pluggy.PluginManager, game: str, inherited: Collection[str], present: Collection[str]
) -> list[Choice]:
    """`inherited` are the ids to whose data the source may add, and `present` those that need no fallback."""
    with blaming(source.name):
        rules = [rule for batch in source.call(manager, "declare_rules", game=game) for rule in batch]
        rules += source.data_rules
        ids = [rule.id for rule in rules if not rule.fallback]
    if twice := [name for name, count in Counter(ids).items() if count > 1]:
        raise RulesError(f"{source.name} declares the rule {twice[0]} twice")
    by_id: dict[str, Rule] = {}
    for rule in rules:  # a rule takes the place of its fallback, so it still runs before what needs it
        if not rule.fallback:
            by_id[rule.id] = rule
        elif rule.id not in present:
            by_id.setdefault(rule.id, rule)
    for name, sections in source.sections.items():
        if name not in by_id and name not in inherited:
            raise sections[0].lacks_summary()
    return [
        Choice(source, rule, source.name, {source.name: source.sections.get(key, [])}) for key, rule in by_id.items()
    ]


def _by_name_or_group(choices: Collection[Choice]) -> dict[str, list[Choice]]:
    groups: dict[str, list[Choice]] = {}
    for choice in choices:
        if choice.rule.group:
            groups.setdefault(f"{choice.source.name}:{choice.rule.group}", []).append(choice)
    return groups | {choice.name: [choice] for choice in choices}


def _option_value(name: str, option: Option, value: Any) -> Any:
    """An option's value, given as itself or as command-line text."""
    if isinstance(option.default, bool):
        if not isinstance(value, bool | str) or str(value).strip().lower() not in _SWITCH_WORDS:
            raise RulesError(f"the option {name} must be true or false, not {brief(value)}")
        return _SWITCH_WORDS[str(value).strip().lower()]
    if isinstance(option.default, Mapping):
        if isinstance(value, str):
            pairs = [re.fullmatch(r"(.*?)\s?[:= ]\s*(\S+)", " ".join(part.split())) for part in listed(value, name)]
            names = [pair[1] for pair in pairs if pair]
            if twice := next((each for each in names if names.count(each) > 1), None):
                raise RulesError(f"the option {name} names {brief(twice)} twice; give it one amount")
            value = {pair[1]: pair[2] for pair in pairs if pair} if all(pairs) else value
        if not isinstance(value, Mapping):
            raise RulesError(f"the option {name} takes names with amounts, such as 'UK:6', not {brief(value)}")
        return {str(key): whole_number(amount, f"{name} for {key}") for key, amount in value.items()}
    if isinstance(option.default, int):
        value = whole_number(value, f"the option {name}")
    elif not isinstance(value, str):
        raise RulesError(f"the option {name} must be text, not {brief(value)}")
    if option.choices:
        return Names(f"value for {name}", {str(choice): choice for choice in option.choices})(str(value))
    return value


class Selection:
    """The rules and options of a game with its variants.

    `games` is the game's lineage, which ends with the game itself. `taken` maps a variant's name to the only rules
    wanted of it; the games and the other variants give all of theirs.
    """

    def __init__(
        self,
        games: Sequence[Source],
        variants: Sequence[Source],
        manager: pluggy.PluginManager,
        taken: Mapping[str, Sequence[str]],
        without: Iterable[str],
        options: Mapping[str, Any],
        saved: bool = False,
        file: GameFile | None = None,
        every_switch: bool = False,
    ) -> None:
        self.games, self.sources, self.saved, self._every_switch = games, [*games, *variants], saved, every_switch
        self.game_names = {fold(game.name) for game in (*games, file) if game}
        self._left_out: dict[Choice, str] = {}
        self.choices = self._rules_of_games(manager)
        if file:
            self._leave_out(self.choices, "the game file", file.toml.label, file.without)
        present = self._present(self.choices)
        for source in variants:
            self.choices += _declared(source, manager, self.game_for(source), (), present)
        # Where a rule replaces its namesake, the bare name means the rule that replaces.
        yielded = {
            name for choice in self.choices for name in choice.rule.replaces if name.endswith(f":{choice.rule.id}")
        }
        self.find: Names[Choice] = self._names("rule", {choice.name: choice for choice in self.choices}, yielded)
        self.inherited = dict(self._inherited_names(self.find.exact))
        self._named = _by_name_or_group(self.choices)
        self.declared_options = {
            f"{choice.source.name}:{option.name}": option for choice in self.choices for option in choice.rule.options
        }
        self.option_name: Names[str] = self._names("option", {name: name for name in self.declared_options})
        self.given: dict[str, Any] = {}
        for count, game in enumerate(games[1:], 1):
            self._set_options(games[:count], game.name, game.about.options)
        if file:
            self._set_options(games, file.toml.label, without_retired(file.options, games[0].name))
        for typed, value in options.items():
            name = self.option_name(typed)
            self.given[name] = _option_value(name, self.declared_options[name], value)
        self.options = {name: option.default for name, option in self.declared_options.items()} | self.given
        find_all = self._names("rule", self._named, yielded)
        self.dropped: list[Choice] = [choice for name in without for choice in find_all(name)]
        self.taken = {name: list(ids) for name, ids in taken.items()}
        self.picked = self._pick(taken)
        self._switch_off()

    def game_for(self, source: Source) -> str:
        """The game that a plugin is told it is loaded for: the last of the lineage that it names, or else the first."""
        known = {fold(name) for name in (source.name, *source.about.games)}
        return next((game for game in reversed(self.games) if fold(game.name) in known), self.games[0]).name

    def _rules_of_games(self, manager: pluggy.PluginManager) -> list[Choice]:
        """A rule with the id of an inherited one takes its place and its full name, so what refers to it still does."""
        by_id: dict[str, Choice] = {}
        for game in self.games:
            self._leave_out(by_id.values(), game.name, game.name, game.about.without)
            for choice in _declared(game, manager, game.name, by_id, self._present(by_id.values())):
                kept = by_id.setdefault(choice.rule.id, choice)
                self._left_out.pop(kept, None)
                if choice.rule.keeps_data:
                    choice.rule = replace(choice.rule, defaults={**kept.rule.defaults, **choice.rule.defaults})
                    choice.tables = kept.tables | choice.tables
                kept.rule, kept.declared_by, kept.tables = choice.rule, game.name, choice.tables
            for name, sections in game.sections.items():
                by_id[name].tables[game.name] = sections
        return list(by_id.values())

    def _inherited_names(self, names: Collection[str]) -> Iterator[tuple[str, str]]:
        """What a game inherits also goes by its name: pairs such as ("my-game:blitz", "revised:blitz")."""
        for base, heir in combinations(self.games, 2):
            own = (name for name in names if name.startswith(f"{base.name}:"))
            yield from ((heir.name + name.removeprefix(base.name), name) for name in own)

    def _names(self, kind: str, named: Mapping[str, Any], only_full: Collection[str] = ()) -> Names[Any]:
        bare = [(name.partition(":")[2], name) for name in named if name not in only_full]
        return Names(kind, named, [*bare, *self._inherited_names(named)])

    def _leave_out(self, inherited: Collection[Choice], who: str, label: str, without: Iterable[str]) -> None:
        rules = self._names("rule", _by_name_or_group(inherited))
        with located(label, ("without",)):
            self._left_out |= {choice: who for name in without for choice in rules(name)}

    def _present(self, choices: Iterable[Choice]) -> set[str]:
        return {choice.rule.id for choice in choices if choice not in self._left_out}

    def _set_options(self, bases: Sequence[Source], label: str, values: Mapping[str, Any]) -> None:
        """Take what a game says of its base's options. No variant can change what its names mean."""
        prefixes = tuple(f"{base.name}:" for base in bases)
        options = self._names("option", {name: name for name in self.declared_options if name.startswith(prefixes)})
        for typed, value in values.items():
            with located(label, ("options", typed)):
                name = options(typed)
                self.given[name] = _option_value(name, self.declared_options[name], value)

    def own(self, source: Source, name: str) -> Choice | None:
        return self.find.get(f"{source.name}:{name}")

    def related(self, choice: Choice, relation: str) -> list[Choice]:
        """The rules that one names. A bare id is the source's own or the game's; a variant's name is all of its rules.

        Only `needs` may not point into a variant that is not loaded.
        """
        return self._resolve(choice, relation, getattr(choice.rule, relation))

    def _alternatives(self, choice: Choice, relation: str) -> list[list[Choice]]:
        """For each entry, the rules of which any will do."""
        entries = ([entry] if isinstance(entry, str) else entry for entry in getattr(choice.rule, relation))
        return [self._resolve(choice, relation, names) for names in entries]

    def _resolve(self, choice: Choice, relation: str, names: Iterable[str]) -> list[Choice]:
        found = []
        for name in names:
            source, qualified, _ = name.partition(":")
            whole = [other for other in self.choices if other.source.name == name and other is not choice]
            own = self.own(choice.source, name)
            near = None if qualified else own if own and own is not choice else self.own(self.games[-1], name)
            if near or whole:
                found += [near] if near else whole
            elif relation != "needs" and not qualified and name in entry_points("variant"):
                continue
            elif relation == "needs" or not qualified or any(other.name == source for other in self.sources):
                try:
                    found.append(self.find(name))
                except GrandfrontError as failure:
                    cause = f"{choice.name} {relation} {name}, which is not loaded: {failure}"
                    raise choice.source.error(cause) from None
        return found

    def fits(self, choice: Choice) -> bool:
        return is_meant_for(choice.rule.games, self.game_names)

    def _pick(self, taken: Mapping[str, Sequence[str]]) -> list[Choice]:
        picked: list[Choice] = []
        for source, ids in taken.items():
            own = {name.partition(":")[2]: each for name, each in self._named.items() if each[0].source.name == source}
            picked += [choice for name in ids for choice in Names(f"rule of {source}", own)(name)]
        wanted = [choice for choice in self.choices if choice.source.name not in taken] + picked
        for choice in (choice for choice in wanted if self.fits(choice)):
            wanted += [needed for needed in self.related(choice, "needs") if needed not in wanted]
            # A save lists what came along, and what was idle, so it keeps the rules that it was played by.
            for brought in () if self.saved else self._brought(choice, wanted):
                wanted.append(brought)
                self.taken[brought.source.name].append(brought.rule.id)
        self._set_switches(() if self.saved else picked)
        for choice in self.choices:
            if choice not in wanted:
                choice.off = "not taken"
        return picked

    def _brought(self, choice: Choice, wanted: Collection[Choice]) -> Iterator[Choice]:
        for relation, most in (("idle_without", None), ("brings", 1)):
            for alternatives in self._alternatives(choice, relation):
                if not any(each in wanted for each in alternatives):
                    yield from alternatives[:most]

    def _set_switches(self, picked: Collection[Choice]) -> None:
        """To ask for a rule by name is to ask for the value that switches it on, unless another is given."""
        settled = set(self.given)
        for choice in (choice for choice in self.choices if choice in picked):
            option, _, value = choice.rule.switch.partition("=")
            if value and (name := f"{choice.source.name}:{option}") not in settled:
                self.options[name] = _option_value(name, self.declared_options[name], value)
                if self.options[name] != self.declared_options[name].default:
                    self.given[name] = self.options[name]
                settled.add(name)

    def _why_switched_off(self, choice: Choice) -> str:
        option, _, value = choice.rule.switch.partition("=")
        name = f"{choice.source.name}:{option}"
        if value:
            wanted = _option_value(name, self.declared_options[name], value)
            return "" if self.options[name] == wanted else f"until the option {option} is {value}"
        return f"until the option {option} is set" if option and not self.options.get(name) else ""

    def _drop_idle(self) -> list[Choice]:
        for choice in self.enabled:
            for alternatives in self._alternatives(choice, "idle_without"):
                if alternatives and all(each.off for each in alternatives):
                    names = list(dict.fromkeys(each.rule.group or each.rule.id for each in alternatives))
                    choice.off = f"it does nothing without {' or '.join(names)}"
                    self._drop_dependants()
                    return [choice, *self._drop_idle()]
        return []

    def _switch_off(self) -> None:
        for choice in self.choices:
            if choice in self.dropped:
                choice.off = "switched off"
            elif choice in self._left_out:
                choice.off = f"{self._left_out[choice]} leaves it out"
            elif not self.fits(choice):
                choice.off = f"it is for {' and '.join(choice.rule.games)}, not {self.games[-1].name}"
            elif not self._every_switch:
                choice.off = choice.off or self._why_switched_off(choice)
        self._drop_dependants()
        for choice in reversed(self.choices):
            for other in () if choice.off else self.related(choice, "replaces"):
                other.off = other.off or f"replaced by {choice.name}"
        self._drop_dependants()
        idle = [] if self.saved else self._drop_idle()
        for choice in () if self.saved else self.picked:
            if choice.off and choice not in self.dropped:
                raise RulesError(f"{choice.name} was asked for, but is off: {choice.off}")
        self.dropped += idle
        clashes = [
            f"{choice.name} conflicts with {other.name}"
            for choice in self.enabled
            for other in self.related(choice, "conflicts")
            if not other.off
        ]
        if clashes:
            raise RulesError(f"{'; '.join(clashes)}; switch one {'of each pair' if clashes[1:] else 'of them'} off")

    def _drop_dependants(self) -> None:
        for choice in self.enabled:
            for needed in self.related(choice, "needs"):
                if needed.off:
                    choice.off = f"needs {needed.name}"
                    return self._drop_dependants()
        return None

    @property
    def enabled(self) -> list[Choice]:
        return [choice for choice in self.choices if not choice.off]
