"""The `rule` marker, and the flag that proves such tests notice their rule."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("grandfront").addoption(
        "--rules-off",
        action="store_true",
        help="run only the tests marked rule(...), each with its rule switched off, and demand that it fail",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "rule(id): this test shows a rule at work, and fails with the rule off")
    if config.getoption("--rules-off"):
        from grandfront.testing.rules_off import RulesOff

        config.pluginmanager.register(RulesOff(), "grandfront-rules-off")
