"""The programs that the engine is measured against. Each is built and started only when it is first timed."""

import os
import shutil
import socket
import subprocess
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import MappingProxyType

import grandfront

from .timing import Work, share_cores
from .triplea_game import game_xml

HERE = Path(__file__).parent
TRIPLEA_JAR = Path("/usr/share/games/triplea/bin/triplea.jar")
# For each of TripleA's game files, which are not ours to ship: the variable that holds its path, and its name.
XML_VARIABLES = {"revised": ("TRIPLEA_REVISED_XML", "ww2v2.xml"), "1942": ("TRIPLEA_1942_XML", "WW2v5_1942_2nd.xml")}
# The chance that the attacker wins each of limit.c's battles. A peer that disagrees is not fighting the same battle.
ATTACKER_WINS = {"small": 0.775984053, "medium": 0.714356490, "large": 0.243648247}


class MissingPeer(Exception):
    """Says which peer cannot be timed, and why."""


class PeerStopped(MissingPeer):
    """It was built, but its process has ended."""


def require_numpy():
    if find_spec("numpy") is None:
        raise MissingPeer("NumPy is missing: pip install numpy")


class Driver:
    """A process that answers lines. To `ask` is to send "task repeats", and get the seconds and the mean result."""

    name: str

    def __init__(self, folder):
        self.folder, self._command, self._process, self._missing = folder, None, None, None

    def build(self):
        """Make the program in `folder`, and return the command that starts it."""
        raise NotImplementedError

    def compile(self, *command):
        built = subprocess.run(command, capture_output=True, text=True, check=False)
        if built.returncode:
            raise MissingPeer(f"{self.name} is missing: {command[0]} failed: {built.stderr.strip()[:300]}")

    def ask(self, task, repeats):
        if self._missing:
            raise self._missing
        try:
            return self._ask(task, repeats)
        except MissingPeer as missing:
            self._missing = missing
            raise

    def _ask(self, task, repeats):
        share_cores(self._started().pid)
        self.tell(f"{task} {repeats}")
        seconds, result = map(float, self.hear().split())
        return seconds, result

    def _started(self):
        if self._process is None:
            self._command, pipe = self._command or self.build(), subprocess.PIPE
            with (self.folder / "errors.txt").open("w") as log:
                self._process = subprocess.Popen(
                    self._command, cwd=self.folder, stdin=pipe, stdout=pipe, stderr=log, text=True
                )
        return self._process

    def tell(self, text):
        with suppress(BrokenPipeError):
            print(text, file=self._started().stdin, flush=True)

    def hear(self):
        if not (answer := self._process.stdout.readline()):
            said = (self.folder / "errors.txt").read_text(errors="replace")
            # A stack trace indents its frames. The other lines say what went wrong, and the last are the latest.
            causes = " ".join(line for line in said.splitlines() if not line[:1].isspace())
            raise PeerStopped(f"{self.name} stopped with: {causes[-300:]}")
        return answer.rstrip("\n")

    def close(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None


class Limit(Driver):
    """limit.c, single-purpose C built for this very CPU."""

    name = "limit.c"

    def build(self):
        if not (compiler := next(filter(shutil.which, ("cc", "gcc", "clang")), None)):
            raise MissingPeer("limit.c is missing: there is no C compiler")
        program = self.folder / "limit"
        self.compile(compiler, "-O3", "-march=native", "-ffast-math", HERE / "limit_driver.c", "-o", program)
        return [program]

    def _run(self, task, size, repeats):
        seconds, wins = self.ask(f"{task}-{size}", repeats)
        assert abs(wins - ATTACKER_WINS[size]) < (1e-9 if task == "solve" else 4 / repeats**0.5)
        return seconds

    def work(self, task, size):
        return Work(partial(self._run, task, size), fewest=1 if task == "solve" else 10_000)


class ReleasedListing(Driver):
    """listing.py, in the engine of an earlier release."""

    name = "The release"

    def build(self):
        if not (python := os.environ.get("GRANDFRONT_RELEASE_PYTHON")):
            raise MissingPeer("The release is missing: set GRANDFRONT_RELEASE_PYTHON to a Python that has it installed")
        return [python, "-I", "-B", HERE / "listing.py"]


class Java(Driver):
    """A class of ours that drives Debian's TripleA 1.9."""

    name = "TripleA"

    def require(self):
        if not TRIPLEA_JAR.is_file():
            raise MissingPeer("TripleA is missing: apt-get install triplea default-jdk-headless")
        if not (shutil.which("javac") and shutil.which("java")):
            raise MissingPeer("TripleA is missing a JDK: apt-get install default-jdk-headless")

    def command(self, main, heap, *arguments):
        self.require()
        folder = self.folder
        self.compile("javac", "-nowarn", "-cp", TRIPLEA_JAR, "-sourcepath", HERE, "-d", folder, HERE / f"{main}.java")
        (folder / "game_engine.properties").symlink_to(TRIPLEA_JAR.with_name("game_engine.properties"))
        # TripleA looks up this machine's name, which a hosts file of its own keeps off DNS, and writes to its home.
        (folder / "hosts").write_text(f"127.0.0.1 localhost {socket.gethostname()}\n")
        settings = {
            "jdk.net.hosts.file": folder / "hosts",
            "user.home": folder,
            "java.util.prefs.userRoot": folder,
            "java.awt.headless": "true",
        }
        flags = [f"-Xms{heap}", f"-Xmx{heap}", "-XX:+UseSerialGC", *(f"-D{k}={v}" for k, v in settings.items())]
        return ["java", *flags, "-cp", f"{TRIPLEA_JAR}{os.pathsep}{folder}", main, *arguments]


class TripleA(Java):
    """Its map search and odds calculator, on a game made from our own Revised board and units."""

    WARM_UP_SECONDS = (("search", 4), ("battle", 25))  # for the JIT compiler

    def __init__(self, folder):
        super().__init__(folder)
        self._cold = dict(self.WARM_UP_SECONDS)

    def build(self):
        (self.folder / "game.xml").write_text(game_xml(grandfront.load("revised")), encoding="utf-8")
        return self.command("TripleADriver", "1g", "game.xml")

    def _run(self, task, repeats):
        while self._cold[task] > 0:
            self._cold[task] -= self.ask(task, 1000 if task == "search" else 100)[0]
        seconds, result = self.ask(task, repeats)
        assert result > 20 if task == "search" else abs(result - ATTACKER_WINS["medium"]) < 3 / repeats**0.5
        return seconds

    def work(self, task):
        return Work(partial(self._run, task), fewest=1000 if task == "search" else 100)


class TripleAAtPlay(Java):
    """Its AIs, on its own file for Revised."""

    VARIABLE, FILE = XML_VARIABLES["revised"]
    ROUNDS = MappingProxyType({"Easy": 4, "Fast": 3, "Hard": 3})
    WARM_UP_ROUNDS = MappingProxyType({**ROUNDS, "Hard": 1})  # one slow round runs its code often enough

    def __init__(self, folder):
        super().__init__(folder)
        self._game, self._warm = Path(os.environ.get(self.VARIABLE, "")).resolve(), set()

    def require(self):
        super().require()
        if not self._game.is_file():
            raise MissingPeer(f"TripleA is missing its Revised game: set {self.VARIABLE} to the path of {self.FILE}")

    def build(self):
        return self.command("TripleASelfPlay", "2g", self._game)

    def seconds_a_round(self, ai):
        """The CPU time of one further game, after some play for the JIT compiler."""
        rounds = self.ROUNDS[ai]
        if ai not in self._warm:
            self.ask(ai, self.WARM_UP_ROUNDS[ai])
            self._warm.add(ai)
        seconds, units = self.ask(ai, rounds)
        assert units > 100
        return seconds / rounds
