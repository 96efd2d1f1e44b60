"""The shell blocks of the pages are run as they stand, beside a copy of the examples."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GAME = "revised --with wonder-weapons --seed 7 --max-rounds 2"


@pytest.fixture
def follow(tmp_path):
    """Run the shell block under a heading, and return the last line that it prints."""
    clone = tmp_path / "a clone"
    shutil.copytree(ROOT / "ext/c/examples", clone / "ext/c/examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def follow(page, heading):
        section = (ROOT / "docs" / page).read_text(encoding="utf-8").split(f"\n## {heading}\n")[1]
        block = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
        return subprocess.check_output(["sh", "-ec", block], cwd=clone, env=environment, text=True).splitlines()[-1]

    return follow


@pytest.fixture(scope="module")
def digest():
    pytest.importorskip("grandfront_wonder_weapons")
    command = [sys.executable, "-m", "grandfront", "play", *GAME.split(), "--json"]
    return json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))["digest"]


def test_python_gives_the_digest_of_the_command_line(follow, digest):
    assert follow("embedding.md", "Python") == digest


def test_node_gives_it_over_stdio(follow, digest, tool):
    tool("node")
    assert follow("embedding.md", "Node") == digest


def test_c_gives_it_through_the_library(follow, digest, cc, embeddable):
    assert follow("embedding.md", "C") == digest


def test_the_bot_in_c_plays(follow, cc):
    assert follow("bots.md", "A bot in C").startswith("Unfinished after round 2")


def test_the_page_shows_the_headers_as_they_are():
    for page, header in [("embedding.md", "grandfront.h"), ("bots.md", "grandfront_bot.h")]:
        (block,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
        declared = (ROOT / "ext/c/grandfront_c" / header).read_text(encoding="utf-8")
        assert [line for line in block.splitlines() if line not in declared] == []
