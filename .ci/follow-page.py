"""Does what a page of the docs says, in an empty folder, with the commands that are on the path.

A `sh` block is run. A `text` block after it is its output, where ... stands for anything, and FAILED for an exit
status of 1. Any other block is saved under the name in its first line.
"""

import doctest
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def run(script: str, shown: str, folder: str) -> None:
    ran = subprocess.run(["bash", "-ec", script], cwd=folder, capture_output=True, text=True, check=False)
    as_shown = doctest.OutputChecker().check_output(shown, ran.stdout, doctest.ELLIPSIS)
    if ran.returncode != ("FAILED" in shown) or not as_shown:
        sys.exit(f"{script}exits {ran.returncode} with:\n{ran.stdout}{ran.stderr}\nThe page shows:\n{shown}")


def follow(page: Path) -> None:
    blocks = re.findall(r"```(\w+)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    with TemporaryDirectory() as folder:
        for (language, text), following in zip(blocks, [*blocks[1:], ("", "")], strict=True):
            if language == "sh":
                run(text, following[1] if following[0] == "text" else "...", folder)
            elif language != "text":
                Path(folder, text.splitlines()[0].removeprefix("# ")).write_text(text, encoding="utf-8")
    print(f"{page} works as written.")


if __name__ == "__main__":
    follow(Path(sys.argv[1]))
