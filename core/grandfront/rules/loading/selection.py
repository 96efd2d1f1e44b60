"""Works out which rules are on, in what order, and with what options."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pluggy

from grandfront.errors import GrandfrontError, RulesError
from grandfront.rules.data.game_file import GameFile
from grandfront.rules.data.schema import located
from grandfront.rules.loading.discovery import Source, blaming, entry_points
from grandfront.rules.loading.hookspecs import Option, Rule
from grandfront.support.names import Names, brief, fold, listed, whole_number


@dataclass(eq=False)
class Choice:
    """A rule, and why it is off if it is."""

    source: Source
    rule: Rule
    off: str = ""

    @property
    def name(self) -> str:
        return f"{self.source.name}:{self.rule.id}"


def _by_full_or_bare_name(kind: str, named: Mapping[str, Any], only_full: Collection[str] = ()) -> Names[Any]:
    return Names(kind, named, [(name.partition(":")[2], name) for name in named if name not in only_full])


def _declared(source: Source, manager: pluggy.PluginManager, game: str) -> list[Choice]:
    with blaming(source.name):
        rules = [rule for batch in source.call(manager, "declare_rules", game=game) for rule in batch]
        rules += source.data_rules
        ids = [rule.id for rule in rules]
    if twice := [name for name, count in Counter(ids).items() if count > 1]:
        raise RulesError(f"{source.name} declares the rule {twice[0]} twice")
    for name, sections in source.sections.items():
        if name not in ids:
            raise sections[0].lacks_summary()
    return [Choice(source, rule) for rule in rules]


def _option_value(name: str, option: Option, value: Any) -> Any:
    """An option's value, given as itself or as command-line text."""
    if isinstance(option.default, bool):
        words = {
            "true": True,
            "yes": True,
            "on": True,
            "1": True,
            "false": False,
            "no": False,
            "off": False,
            "0": False,
        }
        if not isinstance(value, bool | str) or str(value).strip().lower() not in words:
            raise RulesError(f"the option {name} must be true or false, not {brief(value)}")
        return words[str(value).strip().lower()]
    if isinstance(option.default, Mapping):
        if isinstance(value, str):
            pairs = [re.fullmatch(r"(.*?)\s?[:= ]\s*(\S+)", " ".join(part.split())) for part in listed(value, name)]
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
    """`taken` maps a variant's name to the only rules wanted of it; the game and other variants give all of theirs."""

    def __init__(
        self,
        sources: Sequence[Source],
        manager: pluggy.PluginManager,
        taken: Mapping[str, Sequence[str]],
        without: Iterable[str],
        options: Mapping[str, Any],
        saved: bool = False,
        file: GameFile | None = None,
        every_switch: bool = False,
    ) -> None:
        self.sources, self.saved, self._every_switch = sources, saved, every_switch
        self.game_names = {fold(sources[0].name), fold(file.name if file else sources[0].name)}
        self.choices = [choice for source in sources for choice in _declared(source, manager, sources[0].name)]
        # Where a rule replaces its namesake, the bare name means the rule that replaces.
        yielded = {
            name for choice in self.choices for name in choice.rule.replaces if name.endswith(f":{choice.rule.id}")
        }
        self.find: Names[Choice] = _by_full_or_bare_name(
            "rule", {choice.name: choice for choice in self.choices}, yielded
        )
        groups: dict[str, list[Choice]] = {}
        for choice in self.choices:
            if choice.rule.group:
                groups.setdefault(f"{choice.source.name}:{choice.rule.group}", []).append(choice)
        self._named = groups | {choice.name: [choice] for choice in self.choices}
        self.declared_options = {
            f"{choice.source.name}:{option.name}": option for choice in self.choices for option in choice.rule.options
        }
        self.option_name: Names[str] = _by_full_or_bare_name("option", {name: name for name in self.declared_options})
        # A save always lists these, so one that does not is older than they are.
        self.later_options = {n: o.formerly for n, o in self.declared_options.items() if o.formerly is not None}
        self.given: dict[str, Any] = dict(self.later_options) if saved else {}
        self._left_out: list[Choice] = []
        if file:
            self._follow(file)
        for typed, value in options.items():
            name = self.option_name(typed)
            self.given[name] = _option_value(name, self.declared_options[name], value)
        self.options = {name: option.default for name, option in self.declared_options.items()} | self.given
        find_all = _by_full_or_bare_name("rule", self._named, yielded)
        self.dropped: list[Choice] = [choice for name in without for choice in find_all(name)]
        # A save lists what came along, and the idle rules that were off, so it keeps the rules that it was played by.
        self._saved = saved
        self.taken = {name: list(ids) for name, ids in taken.items()}
        self.picked = self._pick(taken)
        self._switch_off()

    def _follow(self, file: GameFile) -> None:
        """A game file names only its base game's rules and options, so no variant can change what it means."""
        base, label = f"{file.base.name}:", file.toml.label
        rules = _by_full_or_bare_name("rule", {n: each for n, each in self._named.items() if n.startswith(base)})
        options = _by_full_or_bare_name("option", {n: n for n in self.declared_options if n.startswith(base)})
        with located(label, ("without",)):
            self._left_out = [choice for name in file.without for choice in rules(name)]
        for typed, value in file.options.items():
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
            near = None if qualified else own if own and own is not choice else self.own(self.sources[0], name)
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
        return not choice.rule.games or not self.game_names.isdisjoint(map(fold, choice.rule.games))

    def _pick(self, taken: Mapping[str, Sequence[str]]) -> list[Choice]:
        picked: list[Choice] = []
        for source, ids in taken.items():
            own = {name.partition(":")[2]: each for name, each in self._named.items() if each[0].source.name == source}
            picked += [choice for name in ids for choice in Names(f"rule of {source}", own)(name)]
        wanted = [choice for choice in self.choices if choice.source.name not in taken] + picked
        for choice in (choice for choice in wanted if self.fits(choice)):
            wanted += [needed for needed in self.related(choice, "needs") if needed not in wanted]
            for brought in () if self._saved else self._brought(choice, wanted):
                wanted.append(brought)
                self.taken[brought.source.name].append(brought.rule.id)
        self._set_switches(() if self._saved else picked)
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
                choice.off = "the game file leaves it out"
            elif not self.fits(choice):
                choice.off = f"it is for {' and '.join(choice.rule.games)}, not {self.sources[0].name}"
            elif not self._every_switch:
                choice.off = choice.off or self._why_switched_off(choice)
        self._drop_dependants()
        for choice in reversed(self.choices):
            for other in () if choice.off else self.related(choice, "replaces"):
                other.off = other.off or f"replaced by {choice.name}"
        self._drop_dependants()
        idle = [] if self._saved else self._drop_idle()
        for choice in () if self._saved else self.picked:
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
