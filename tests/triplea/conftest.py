from functools import cached_property

import pytest
import tomli

import grandfront
from editions import DATA

STRAIT = (DATA / "strait.xml").read_text(encoding="utf-8")


class Imported:
    def __init__(self, path, report):
        self.path, self.report, self.ignored = path, report, "\n".join(report["ignored"])
        self.data = tomli.loads(path.read_text(encoding="utf-8"))

    @cached_property
    def rules(self):
        return grandfront.load(self.path)


@pytest.fixture
def xml(tmp_path):
    """Write our small game with some changes: pairs of old and new text, and by keyword what to add to an element."""

    def xml(*changes, saved_as=lambda text: text.encode(), **additions):
        text = STRAIT
        for old, new in (*changes, *((f"</{tag}>", f"{more}</{tag}>") for tag, more in additions.items())):
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / "map/games/strait.xml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(saved_as(text))
        return path

    return xml


@pytest.fixture
def import_file(run, tmp_path):
    out = tmp_path / "imported.toml"
    return lambda path: Imported(out, run("import-triplea", path, "--out", out, "--json"))


@pytest.fixture
def imported(xml, import_file):
    return lambda *changes, **more: import_file(xml(*changes, **more))


@pytest.fixture
def refused(xml, run, tmp_path):
    """The error, after which an older file must be as it was."""

    def refused(*changes, **more):
        out = tmp_path / "older.toml"
        out.write_text("older")
        error = run("import-triplea", xml(*changes, **more), "--out", out, status=2)
        assert out.read_text() == "older" and "strait.xml: " in error
        return error

    return refused
