"""Runs each marked test with its rule switched off.

Only games and odds lose the rule. A `Rules` object still lists it and its numbers, so checking those proves nothing.
"""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path
from typing import Any

import pytest

from grandfront import IllegalAction, Rules
from grandfront.engine.core_slots import foundation
from grandfront.errors import IdleKeyword
from grandfront.rules.ruleset import Ruleset
from grandfront.support.files import TomlText

_FIXTURE = "grandfront_rule_off"
_SWITCH = pytest.StashKey["Switch"]()
_NOT_ABOUT_PLAY = ("unknown-name", "unreadable")


@cache
def _own_sources(folder: Path) -> frozenset[str]:
    """The games and variants that the nearest pyproject.toml registers."""
    for parent in (folder, *folder.parents):
        if (parent / "pyproject.toml").is_file():
            groups = TomlText.read(parent / "pyproject.toml").parse().get("project", {}).get("entry-points", {})
            return frozenset([*groups.get("grandfront.games", ()), *groups.get("grandfront.variants", ())])
    return frozenset()


@cache
def _without(rules: Rules, names: tuple[str, ...]) -> Rules:
    request = rules._ruleset.request
    return Rules(Ruleset(replace(request, without=[*request.without, *names]), foundation))


class Switch:
    def __init__(self, rule: str, sources: frozenset[str]) -> None:
        self.rule, self.sources, self.used = rule, sources, False

    def _means(self, name: str) -> bool:
        source, _, bare = name.partition(":")
        return name == self.rule or (bare == self.rule and (source in self.sources or not self.sources))

    def divert(self, method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def diverted(rules: Rules, *arguments: Any, **keywords: Any) -> Any:
            names = tuple(sorted(filter(self._means, rules._ruleset.enabled)))
            self.used |= bool(names)
            return method(_without(rules, names) if names else rules, *arguments, **keywords)

        return diverted

    def conceal(self, uses: Callable[[Ruleset, str], bool], tests: Path) -> Callable[[Ruleset, str], bool]:
        """A test that asks a game's own ruleset is told that the rule is on. The plugin's code is told the truth."""

        def concealed(rules: Ruleset, rule: str) -> bool:
            asker = sys._getframe(1).f_code.co_filename
            if asker == str(tests) or asker.endswith("conftest.py"):
                dropped = (choice.name for choice in rules.selection.dropped)
                if any(self._means(name) and rule in (name, name.partition(":")[2]) for name in dropped):
                    return True
            return uses(rules, rule)

        return concealed


def _rules_of(node: pytest.Item) -> list[str]:
    return list(dict.fromkeys(rule for mark in node.iter_markers("rule") for rule in mark.args))


def _rules_of_cases(node: pytest.Item) -> list[str]:
    """Those that are marked on single cases, with `pytest.param`."""
    tables = (mark.args[1] if mark.args[1:] else mark.kwargs["argvalues"] for mark in node.iter_markers("parametrize"))
    cases = [case for table in tables if isinstance(table, Sequence) for case in table]
    return [rule for case in cases for mark in getattr(case, "marks", ()) if mark.name == "rule" for rule in mark.args]


def _rule_off(item: pytest.Item) -> str | None:
    return getattr(getattr(item, "callspec", None), "params", {}).get(_FIXTURE)


class RulesOff:
    @pytest.fixture(autouse=True, name=_FIXTURE)
    def _switch_off(self, request: pytest.FixtureRequest) -> Iterator[None]:
        switch = request.node.stash[_SWITCH] = Switch(request.param, _own_sources(request.path.parent))
        with pytest.MonkeyPatch.context() as patch:
            for name in ("new_game", "odds"):
                patch.setattr(Rules, name, switch.divert(getattr(Rules, name)))
            patch.setattr(Ruleset, "uses", switch.conceal(Ruleset.uses, request.path))
            yield

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if rules := list(dict.fromkeys(_rules_of(metafunc.definition) + _rules_of_cases(metafunc.definition))):
            metafunc.parametrize(_FIXTURE, rules, indirect=True, ids=[f"without {rule}" for rule in rules])

    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        marked = [item for item in items if _rule_off(item) in _rules_of(item)]
        config.hook.pytest_deselected(items=[item for item in items if _rule_off(item) not in _rules_of(item)])
        for item in marked:
            item.user_properties.append(("rule", _rule_off(item)))  # for `grandfront check`
        items[:] = marked

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        switch, problem = item.stash[_SWITCH], "still passes"
        try:
            yield
        except (AssertionError, IdleKeyword, pytest.fail.Exception):
            problem = ""
        except Exception as failure:
            refused = isinstance(failure, IllegalAction) and failure.code not in _NOT_ABOUT_PLAY
            problem = (
                "" if refused else f"fails on {type(failure).__name__} ({failure}), not on an assertion about play"
            )
        if not switch.used:
            pytest.fail(f"the test starts no game and asks no odds under a rule {switch.rule!r}", pytrace=False)
        if problem:
            pytest.fail(f"with {switch.rule} off, the test {problem}", pytrace=False)
