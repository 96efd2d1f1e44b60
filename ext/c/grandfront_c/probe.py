"""Tells the C library what an interpreter is. The library holds this text, and runs it with `python -c`."""

import sys

if __name__ == "__main__":
    sys.path[:] = filter(None, sys.path)  # the host's working folder is no part of the environment

import os
from importlib.util import find_spec


def installation() -> str:
    """Environments with the same installation share a libpython and a standard library."""
    return f"Python {sys.version_info[0]}.{sys.version_info[1]}{sys.abiflags} in {os.path.realpath(sys.base_prefix)}"


if __name__ == "__main__":
    lacks = "cffi" if not find_spec("_cffi_backend") else ""
    lacks = "grandfront" if not find_spec("grandfront") else lacks
    # The first field is for whatever a start-up script has printed.
    fields = ["", installation(), os.path.realpath(sys.prefix), sys.executable, lacks, ""]
    sys.stdout.flush()
    os.write(1, os.fsencode("\0".join(fields)))
