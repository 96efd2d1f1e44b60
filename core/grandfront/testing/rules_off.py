"""Runs each marked test with its rule switched off.

Only games and odds lose the rule. A `Rules` object still lists it and its numbers, so checking those proves nothing.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path
from typing import Any

import pytest

from grandfront import IllegalAction, Rules
from grandfront.play.foundation import foundation
from grandfront.rules.files import TomlText
from grandfront.rules.ruleset import Ruleset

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


def _rules_of(node: pytest.Item) -> list[str]:
    return list(dict.fromkeys(rule for mark in node.iter_markers("rule") for rule in mark.args))


class RulesOff:
    @pytest.fixture(autouse=True, name=_FIXTURE)
    def _switch_off(self, request: pytest.FixtureRequest) -> Iterator[None]:
        switch = request.node.stash[_SWITCH] = Switch(request.param, _own_sources(request.path.parent))
        with pytest.MonkeyPatch.context() as patch:
            for name in ("new_game", "odds"):
                patch.setattr(Rules, name, switch.divert(getattr(Rules, name)))
            yield

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if rules := _rules_of(metafunc.definition):
            metafunc.parametrize(_FIXTURE, rules, indirect=True, ids=[f"without {rule}" for rule in rules])

    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        marked = [item for item in items if _FIXTURE in getattr(getattr(item, "callspec", None), "params", ())]
        config.hook.pytest_deselected(items=[item for item in items if item not in marked])
        items[:] = marked

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        switch, problem = item.stash[_SWITCH], "still passes"
        try:
            yield
        except (AssertionError, pytest.fail.Exception):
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
