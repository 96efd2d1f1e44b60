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
# The chance that the attacker wins each of limit.c's battles. A peer that disagrees is not fighting the same battle.
ATTACKER_WINS = {"small": 0.775984053, "medium": 0.714356490, "large": 0.243648247}


class MissingPeer(Exception):
    """Says which peer cannot be timed, and why."""


def require_numpy():
    if find_spec("numpy") is None:
        raise MissingPeer("NumPy is missing: pip install numpy")


class Driver:
    """A process that reads lines of "task repeats", and answers each with the seconds taken and its mean result."""

    name: str

    def __init__(self, folder):
        self.folder, self._process, self._missing = folder, None, None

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
        errors, pipe = self.folder / "errors.txt", subprocess.PIPE
        if self._process is None:
            command = self.build()
            with errors.open("w") as log:
                self._process = subprocess.Popen(
                    command, cwd=self.folder, stdin=pipe, stdout=pipe, stderr=log, text=True
                )
        share_cores(self._process.pid)
        with suppress(BrokenPipeError):
            print(task, repeats, file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise MissingPeer(f"{self.name} is missing: it stopped with: {errors.read_text().strip()[:300]}")
        seconds, result = map(float, answer.split())
        return seconds, result

    def close(self):
        if self._process:
            self._process.kill()
            self._process.communicate()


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


class Java(Driver):
    """A class of ours that drives Debian's TripleA 1.9."""

    name = "TripleA"

    def require(self):
        if not TRIPLEA_JAR.is_file():
            raise MissingPeer("TripleA is missing: apt-get install triplea default-jdk-headless")
        if not (shutil.which("javac") and shutil.which("java")):
            raise MissingPeer("TripleA is missing a JDK: apt-get install default-jdk-headless")

    def command(self, main, game, heap):
        self.require()
        folder = self.folder
        self.compile("javac", "-nowarn", "-cp", TRIPLEA_JAR, "-d", folder, HERE / f"{main}.java")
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
        return ["java", *flags, "-cp", f"{TRIPLEA_JAR}{os.pathsep}{folder}", main, game]


class TripleA(Java):
    """Its map search and odds calculator, on a game made from our own Revised board and units."""

    WARM_UP_SECONDS = (("search", 4), ("battle", 25))  # for the JIT compiler

    def __init__(self, folder):
        super().__init__(folder)
        self._cold = dict(self.WARM_UP_SECONDS)

    def build(self):
        (self.folder / "game.xml").write_text(game_xml(grandfront.load("revised")), encoding="utf-8")
        return self.command("TripleADriver", "game.xml", "1g")

    def _run(self, task, repeats):
        while self._cold[task] > 0:
            self._cold[task] -= self.ask(task, 1000 if task == "search" else 100)[0]
        seconds, result = self.ask(task, repeats)
        assert result > 20 if task == "search" else abs(result - ATTACKER_WINS["medium"]) < 3 / repeats**0.5
        return seconds

    def work(self, task):
        return Work(partial(self._run, task), fewest=1000 if task == "search" else 100)


class TripleAAtPlay(Java):
    """Its AIs, on its own file for Revised, which is not ours to ship."""

    VARIABLE = "TRIPLEA_REVISED_XML"
    ROUNDS = MappingProxyType({"Easy": 4, "Fast": 3})

    def __init__(self, folder):
        super().__init__(folder)
        self._game, self._warm = Path(os.environ.get(self.VARIABLE, "")).resolve(), set()

    def require(self):
        super().require()
        if not self._game.is_file():
            raise MissingPeer(f"TripleA is missing its Revised game: set {self.VARIABLE} to the path of ww2v2.xml")

    def build(self):
        return self.command("TripleASelfPlay", self._game, "2g")

    def seconds_a_round(self, ai):
        """The CPU time of one further game, after one for the JIT compiler."""
        rounds = self.ROUNDS[ai]
        if ai not in self._warm:
            self.ask(ai, rounds)
            self._warm.add(ai)
        seconds, units = self.ask(ai, rounds)
        assert units > 100
        return seconds / rounds
