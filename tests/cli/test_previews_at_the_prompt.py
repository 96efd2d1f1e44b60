"""The terminal tells what the board does of a choice, and of a great event."""

import subprocess
import sys


def test_notes_previews_and_headlines():
    command = [sys.executable, "-m", "grandfront", "play", "waw", "--human", "Germany", "--seed", "1"]
    typed = "options\npreview plot\nplot\nquit\n"
    shown = subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout
    assert "influence, not on offer: Germany cannot influence Iraq: Germany must hold Egypt." in shown
    assert "33.3%, on 1, 2: The plot against Hitler succeeds." in shown
    assert "*** The plot against Hitler ***" in shown
