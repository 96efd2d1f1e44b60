import re
import subprocess
import sys
from pathlib import Path

import grandfront

DOCS = Path(__file__).parents[2] / "docs"


def typed_at(save, lines):
    command = [sys.executable, DOCS / "examples/companion.py", "1942", save]
    return subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, text=True, check=True).stdout


def test_the_companion_plays_the_session_in_the_docs_and_takes_a_mistyped_die_back(tmp_path):
    shown = (DOCS / "real-table.md").read_text(encoding="utf-8").partition("```text\n")[2].partition("```")[0]
    prompts, lines = zip(*re.findall(r"^(.*?(?:>|\):)) (.*)$", shown, re.MULTILINE), strict=True)
    told = typed_at(save := tmp_path / "table.json", ["done", *lines])
    assert len(prompts) == 5 and all(prompt in told for prompt in prompts)
    assert grandfront.open_game(save).view().owner("West Russia") == "USSR"

    told = typed_at(save, ["undo", "done", "1", "7", "done", "6", "1", "summary"])
    assert "from 1 to 6, not 7" in told and "Round 1, defence: the defender rolls 1, 1 hit." in told
    assert grandfront.open_game(save).view().units("West Russia") == {"Germany": {"infantry": 1}}
