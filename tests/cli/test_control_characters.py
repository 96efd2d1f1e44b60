"""Whatever a file holds, no control character of it reaches the terminal."""

import json
import os
import pty
import subprocess
import sys

import pytest

from grandfront.cli import main
from grandfront.cli.terminal import escaped

NASTY = "a\x1b[2J\x9b1m\x07\r\u202eb"
IN_TOML = json.dumps(NASTY)


def is_clean(text):
    return not any(each in text for each in ("\x1b[2J", "\x9b", "\x07", "\u202e"))


def test_escaping_keeps_text_and_line_ends():
    assert escaped("Süd\tmark\r\n\x1b[2J\rx\n") == "Süd\tmark\r\n\\u001b[2J\\u000dx\n"


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("v.toml", f"[rules.r]\nsummary = {IN_TOML}\nadd.units.tank.cost = -1", "rules 1942 --with"),
        ("v.toml", f"spaces.Russia.city = {IN_TOML}", "board 1942 --with"),
        ("v.toml", f"units.{IN_TOML}.cost = 1", "rules 1942 --with"),
        ("v.toml", f"games = [{IN_TOML}]\ndie = 8", "check"),
        ("p.toml", f"spaces.{IN_TOML}.owner = 'UK'", "play 1942 --position"),
        (f"{NASTY}.json", "{", "replay"),
        (f"{NASTY}.xml", "<", "import-triplea --out unwritten.toml"),
    ],
)
def test_commands_escape_them(write, capsys, name, text, command):
    main([*command.split(), str(write(name, text))])
    shown = "".join(capsys.readouterr())
    assert "\\u001b[2J" in shown and is_clean(shown)


def test_a_plugins_description(install, run):
    source = "from grandfront.plugin import *\nGRANDFRONT_API = 1\n"
    install("loud", source + f"@hookimpl\ndef describe_plugin(): return Plugin({NASTY!r})")
    assert "\\u001b" in (shown := run("list")) and is_clean(shown)


def test_json_keeps_the_text(run, write):
    path = write("v.toml", f"[rules.r]\nsummary = {IN_TOML}\ndie = 8")
    assert run("rules", "1942", "--with", path, "--json")["rules"][-1]["summary"] == NASTY


def test_at_a_real_terminal_tables_keep_their_own_styles(write):
    path = write("v.toml", f"[rules.r]\nsummary = {IN_TOML}\ndie = 8")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "grandfront", "rules", "1942", "--with", path]
    with subprocess.Popen(command, stdout=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "200"}):
        os.close(theirs)
        shown = b""
        with (
            open(ours, "rb", buffering=0) as terminal,
            pytest.raises(OSError),
        ):  # how a terminal says that it has closed
            while True:
                shown += terminal.read(65536)
    assert b"\x1b[1m" in shown and b"\\u001b[2J" in shown and is_clean(shown.decode())
