"""The whole process of `grandfront odds`, beside the imports that a program of its kind would start with."""

import os
import subprocess
import sys

from .peers import require_numpy
from .timing import Work

IMPORTS = "import numpy, pluggy, importlib.metadata"
ARMIES = ["--attack", "10 inf, 3 art, 4 tanks, 2 fighters, 1 bomber", "--defend", "12 inf, 2 art, 2 tanks, 2 fighters"]


def test_odds_command(race, tmp_path):
    # Both run from bytecode, as pip leaves a package, even in a checkout where Python is told to write none.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(tmp_path), "PYTHONDONTWRITEBYTECODE": ""}

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True).stdout

    def imports():
        require_numpy()
        python("-c", IMPORTS)

    def odds():
        return python("-m", "grandfront", "odds", "1942", *ARMIES)

    assert b"71.4" in race(odds, f"`{IMPORTS}`", Work.calling(imports), at_most=1.5)
