import os
import subprocess
import sys
import sysconfig
import tempfile

import pytest

from grandfront_c import toolchain


@pytest.fixture
def refusal(run, tmp_path, monkeypatch):
    """The error of a build that fails, which must leave nothing behind."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def refusal(out=tmp_path / "new" / "out"):
        before = sorted(tmp_path.rglob("*"))
        error = run("build-c", "--out", out, status=2)
        assert sorted(tmp_path.rglob("*")) == before
        return error

    return refusal


@pytest.fixture
def quick_compiler(embeddable, write, monkeypatch):
    """It only makes its output file."""
    script = write("quick cc", '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\necho new > "$2"\n')
    script.chmod(0o755)
    monkeypatch.setenv("CC", str(script))


def test_a_build_gives_two_files_and_three_functions(library, tool):
    assert sorted(os.listdir(library.parent)) == ["grandfront.h", "libgrandfront.so"]
    listing = subprocess.check_output([tool("nm"), "-D", "--defined-only", library], text=True)
    assert [line.split()[-1] for line in listing.splitlines()] == [f"grandfront_{n}" for n in ("call", "free", "open")]


def test_a_second_build_replaces_the_first_without_writing_into_it(run, quick_compiler, write, tmp_path):
    with write("libgrandfront.so", "old\n").open() as in_use:
        built = run("build-c", "--out", tmp_path, "--json")
        assert in_use.read() == "old\n"
    assert (built["library"], built["header"]) == (str(tmp_path / "libgrandfront.so"), str(tmp_path / "grandfront.h"))
    assert (tmp_path / "libgrandfront.so").read_text() == "new\n"


def test_no_compiler(refusal, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    assert "no C compiler was found" in refusal()
    monkeypatch.setenv("CC", "lost-cc -O1")
    assert "CC names, lost-cc, was not found" in refusal()


def test_a_compiler_that_fails(refusal, cc, embeddable, monkeypatch):
    monkeypatch.setenv("CC", "cc --no-such-flag")
    error = refusal()
    assert "the C compiler cc failed" in error
    assert "no-such-flag" in error


def test_no_headers(refusal, quick_compiler, monkeypatch, tmp_path):
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    assert "Python.h is not in" in refusal()


def test_no_shared_libpython(refusal, quick_compiler, write, monkeypatch, tmp_path):
    headers = toolchain.python_headers()
    static = {"LIBDIR": str(tmp_path), "INSTSONAME": write("libpython3.a", "").name, "LDVERSION": "3"}
    monkeypatch.setattr(toolchain, "python_headers", lambda: headers)
    monkeypatch.setattr(sysconfig, "get_config_var", static.get)
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    assert "has no shared libpython" in refusal()


def test_a_folder_that_cannot_be_written(refusal, quick_compiler, write, tmp_path):
    file = write("file", "")
    assert "it is not a folder" in refusal(file)
    assert f"cannot write in {file / 'out'}: Not a directory" in refusal(file / "out")
    assert "too long" in refusal(tmp_path / "new" / ("x" * 300))
    (tmp_path / "grandfront.h").mkdir()
    assert "grandfront.h: it is a folder" in refusal(tmp_path)
