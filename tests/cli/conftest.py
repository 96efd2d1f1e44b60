import io
import json
import sys

import pytest

from grandfront.cli import main


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command. Return its error if it is to fail, its document with --json, and otherwise its text."""

    def run(*arguments, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert main([str(argument) for argument in arguments]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) if "--json" in arguments else output.out

    return run
