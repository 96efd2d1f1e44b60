import io
import json
import signal
import sys
from textwrap import dedent

import pytest

from grandfront.cli import main
from grandfront.rules.loading.discovery import installed_source


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.write_text(dedent(text), encoding="utf-8")
        return path

    return write


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a one-module distribution on the path, as pip would."""
    modules = []

    def install(name, source, group="variants", target=""):
        module, site = f"fake_{name.replace('-', '_')}", tmp_path / "site"
        record = site / f"{module}-1.0.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n")
        (record / "entry_points.txt").write_text(f"[grandfront.{group}]\n{name} = {module}{target}\n")
        (site / f"{module}.py").write_text(dedent(source))
        monkeypatch.syspath_prepend(site)
        modules.append(module)

    yield install
    for module in modules:
        sys.modules.pop(module, None)
    installed_source.cache_clear()


@pytest.fixture
def variant(install):
    """Install a variant whose source defines RULES."""

    def variant(name, source):
        head = "from grandfront.plugin import *\nGRANDFRONT_API = 1\n"
        hooks = (
            "@hookimpl\ndef describe_plugin(): return Plugin('A test.')\n@hookimpl\ndef declare_rules(): return RULES\n"
        )
        install(name, head + dedent(source) + "\n" + hooks)
        return name

    return variant


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command. Return its error if it is to fail, its document with --json, and otherwise its text."""

    def run(*arguments, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        assert main([str(argument) for argument in arguments]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) if "--json" in arguments else output.out

    return run


@pytest.fixture
def heeding_ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and the processes that a test starts would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
