"""Finds the C compiler and Python's own files, and runs the compiler. cffi would need setuptools for that."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

from grandfront import GrandfrontError

LINES_OF_COMPLAINT = 20


def compiler() -> list[str]:
    if chosen := os.environ.get("CC", "").strip():
        try:
            command = [chosen] if shutil.which(chosen) else shlex.split(chosen)
        except ValueError:
            command = [chosen]
        if not shutil.which(command[0]):
            raise GrandfrontError(f"the C compiler that CC names, {command[0]}, was not found")
        return command
    for name in ("cc", "gcc", "clang"):
        if shutil.which(name):
            return [name]
    raise GrandfrontError("no C compiler was found; install gcc or clang, or name one in CC")


def python_headers() -> list[str]:
    folders = list(dict.fromkeys(sysconfig.get_path(name) for name in ("include", "platinclude")))
    if not Path(folders[0], "Python.h").is_file():
        raise GrandfrontError(f"Python.h is not in {folders[0]}; install Python's headers (on Debian, python3-dev)")
    return folders


def libpython() -> Path:
    """Conda's and uv's Pythons have one that their recorded settings do not name, so the usual place is tried too."""
    setting = sysconfig.get_config_var
    for folder in filter(None, [setting("LIBDIR"), Path(sys.base_prefix, "lib")]):
        for name in (setting("INSTSONAME") or "", f"libpython{setting('LDVERSION')}.so"):
            if ".so" in name and Path(folder, name).is_file():
                return Path(folder, name)
    raise GrandfrontError(
        f"{sys.executable} has no shared libpython; install it (on Debian, python3-dev), "
        "or use a Python that was built with --enable-shared"
    )


def run(command: Sequence[str | Path]) -> None:
    try:
        ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as failure:
        raise GrandfrontError(f"cannot run the C compiler {command[0]}: {failure.strerror}") from None
    if ran.returncode:
        complaint = ran.stderr.splitlines()[:LINES_OF_COMPLAINT]
        raise GrandfrontError(
            "\n".join([f"the C compiler {command[0]} failed with status {ran.returncode}", *complaint])
        )
