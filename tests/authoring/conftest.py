import pytest


@pytest.fixture
def quick_check(monkeypatch):
    """`check` has less to do: pytest starts without other plugins, and each battle is played only a few times."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_PLUGINS", "grandfront.testing.pytest_plugin")
    monkeypatch.setattr("grandfront.authoring.trials.PLAYS", 2)
