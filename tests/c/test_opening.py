import json
import subprocess
import sys
import venv

import pytest

NOT_OPEN = -32000


def reason(host):
    error = host.call("describe")["error"]
    assert error["code"] == NOT_OPEN
    return error["message"]


@pytest.fixture
def script(write):
    def script(body):
        path = write("python", f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    return script


@pytest.fixture
def bare_python(tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    return tmp_path / "bare" / "bin" / "python"


def test_each_failure_says_why_and_spoils_nothing(start, script, bare_python, write, tmp_path):
    host = start(PYTHONPATH="")
    assert "call grandfront_open first" in reason(host)
    assert host.obey("free-null") == "done"
    for python, cause in [
        ("", "cannot run"),
        (tmp_path / 'no "such\\ \udcff pythön', "No such file"),
        ("/" + "x" * 5000, "cannot run"),
        (tmp_path, "Permission denied"),
        (write("notes.txt", "text"), "Permission denied"),
        (bare_python, "grandfront is not installed in the environment of"),
    ]:
        assert not host.open(python)
        assert cause in reason(host)
    for body, cause in [
        ("exit 3", "is not a working Python 3 interpreter"),
        ("exec yes", "is not a working Python 3 interpreter"),
        (r"printf '\0Python 3.9 in /usr\0/usr\0python\0\0'", "is Python 3.9 in /usr, but this library was built for"),
    ]:
        assert not host.open(script(body))
        assert cause in reason(host)
    assert host.open()
    assert host.result("describe")["protocol"] == 1


def test_null_means_the_interpreter_that_built_it_and_opening_again_keeps_the_games(start, script, bare_python):
    host = start()
    assert host.open(None)
    game = host.result("new_game", game="1942")["id"]
    assert host.open(None)
    assert host.open(script(f'echo Welcome; exec "{sys.executable}" "$@"'))
    assert not host.open(bare_python)
    assert not host.open("no-such-python")
    host.obey("reload")
    assert host.result("decision", id=game)["power"] == "USSR"


def test_the_environment_that_is_named_is_the_one_used(start, install, bare_python, tmp_path):
    install("only-here", "", "bots")
    (site,) = bare_python.parent.parent.glob("lib/*/site-packages")
    folders = [folder for folder in sys.path if folder.endswith(("site-packages", "dist-packages"))]
    lines = [str(tmp_path / "site"), *(f"import site; site.addsitedir({folder!r})" for folder in folders)]
    (site / "shared.pth").write_text("\n".join(lines))
    host = start()
    assert host.open(bare_python)
    assert {"name": "only-here"} in host.result("describe")["bots"]
    assert not host.open(sys.executable)


def test_a_python_that_cannot_start(start, tmp_path):
    host = start(PYTHONHOME=str(tmp_path))
    assert not host.open()
    assert "is not a working Python 3 interpreter" in reason(host)


def test_a_grandfront_that_exits_as_it_is_imported(start, write, tmp_path):
    broken = write("grandfront.py", "raise SystemExit('damaged')")
    host = start(PYTHONPATH=str(tmp_path))
    assert not host.open()
    assert "cannot load grandfront: SystemExit: damaged" in reason(host)
    broken.unlink()
    assert host.open()


def test_threads_race_to_open_it(start):
    host = start()
    lines = host.at_once(*["open", f"open {sys.executable}", "open no-such-python", "call {}"] * 2)
    assert (lines[0::4], lines[1::4], lines[2::4]) == (["1", "1"], ["1", "1"], ["0", "0"])
    assert {json.loads(line)["error"]["code"] for line in lines[3::4]} <= {NOT_OPEN, -32600}
    assert host.result("new_game", game="1942")["step"] == 0  # the thread that started Python has ended


def test_the_host_keeps_its_signals_locale_and_streams(start, install, write, tmp_path):
    write("json.py", "raise SystemExit('the working folder was searched')")
    source = """
        import signal, sys
        class Bot:
            def choose(self, view, rng):
                print("thinking", repr(sys.stdin.read()), flush=True)
                return view.decision.default
    """
    install("chatty", source, "bots", ":Bot")
    host = start(PYTHONPATH=str(tmp_path / "site"), LANG="C.UTF-8", PYTHONUNBUFFERED="1", PYTHONFAULTHANDLER="1")
    before = host.obey("settings")
    assert host.open()
    assert host.result("bot", id=host.result("new_game", game="1942")["id"], name="chatty")["text"] == "done"
    assert host.obey("settings") == before


@pytest.mark.parametrize("loader", ["CDLL", "PyDLL"])
def test_a_python_host(library, loader):
    program = f"""if True:
        import ctypes, json, sys
        library = ctypes.{loader}(sys.argv[1])
        library.grandfront_call.restype = ctypes.c_void_p
        library.grandfront_free.argtypes = [ctypes.c_void_p]
        print(library.grandfront_open(b"no-such-python"), library.grandfront_open(sys.executable.encode()))
        reply = library.grandfront_call(b'{{"jsonrpc": "2.0", "id": 1, "method": "describe"}}')
        print(json.loads(ctypes.string_at(reply))["result"]["protocol"])
        library.grandfront_free(reply)
    """
    assert subprocess.check_output([sys.executable, "-c", program, library], text=True) == "0 1\n1\n"
