"""A run of many games: it plays those that its results file lacks, and deals with the ones that fail."""

import hashlib
import json
import os
import pickle
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from importlib import metadata
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypedDict

from grandfront import GrandfrontError, Rules
from grandfront.bots.discovery import Maker, find_maker, is_library
from grandfront.engine.dice import read_seed
from grandfront.engine.snapshot import fingerprint
from grandfront.lab.cluster import Cluster
from grandfront.lab.code_fingerprints import code_of
from grandfront.lab.plans import described, stored, ticket_of
from grandfront.lab.progress import progress_of
from grandfront.lab.results_file import ResultsFile, path_of
from grandfront.lab.runner import GameRunner, Record, Task, Ticket
from grandfront.lab.seats import Player, Seats, bots_by_power, checked_maker
from grandfront.lab.workers import Processes, Workers
from grandfront.odds.options import check_keywords
from grandfront.play.game import read_max_rounds
from grandfront.play.rules import DEFAULT_MAX_ROUNDS
from grandfront.rules.loading.discovery import entry_points
from grandfront.rules.world import Side
from grandfront.support.names import brief, fold, whole_number

FAILURES_FOLDER = "grandfront-failures"
MOST_FAILURES_KEPT = 100
MOST_GAMES = 1_000_000

File = str | os.PathLike[str]
Records = Generator[Record, None, None]


class WorkSettings(TypedDict, total=False):
    jobs: int
    scheduler: str | None
    results: File | None
    progress: bool


class RunSettings(WorkSettings, total=False):
    max_rounds: int
    failures: File | None
    on_game: Callable[[Record], None] | None


class Settings(RunSettings, total=False):
    """For a run in which each power has the same bot throughout."""

    bots: Mapping[str, str] | None


def read_rules(rules: Any) -> Rules:
    if not isinstance(rules, Rules):
        raise GrandfrontError(f"expected rules from grandfront.load, got {brief(rules)}")
    return rules


def read_side(rules: Rules, name: str | None) -> Side:
    world = rules._ruleset.world
    side = world.contenders[0] if name is None else world.side(name)
    if side.neutral:
        raise GrandfrontError(f"the side {side} is neutral, and cannot win")
    return side


def read_bots(arms: Iterable[Rules], chosen: Any) -> dict[str, str]:
    """Each power's bot. A power or side need only be in one of the arms."""
    if not isinstance(chosen, Mapping) or not all(isinstance(name, str) for name in chosen):
        raise GrandfrontError(f"bots must map sides or powers to the names of bots, not {brief(chosen)}")
    worlds, bots = [rules._ruleset.world for rules in arms], dict[str, str]()
    known = [{name for name in chosen if world.power.get(name) or world.side.get(name)} for world in worlds]
    for world, own in zip(worlds, known, strict=True):
        elsewhere = set().union(*known) - own
        bots |= bots_by_power(world, {name: find_maker(chosen[name]).name for name in chosen if name not in elsewhere})
    Seats(bots)
    return bots


def _own_makers(players: Iterable[Player], settings: Settings) -> dict[str, Maker]:
    """The bots that a program makes for itself, by name. A result keeps only that name, so it must be no other's."""
    makers: dict[str, Maker] = {}
    for maker in (player for player in players if isinstance(player, Maker)):
        name = maker.name
        if not (isinstance(name, str) and name and callable(maker.make)):
            raise GrandfrontError(f"a Maker takes a name and a function that makes a bot, not {brief(maker[:2])}")
        installed = {fold(prefix + each) for each in entry_points("bot") for prefix in ("", "grandfront-")}
        if makers.setdefault(name, maker) != maker or fold(name) in installed or is_library(name):
            raise GrandfrontError(f"{name} is the name of another bot; give the Maker a name of its own")
        if settings.get("results") is not None:
            raise GrandfrontError(f"a results file cannot tell whether {name} has changed, since it is not installed")
        if settings.get("scheduler") is not None or settings.get("jobs", 1) != 1:
            try:
                pickle.dumps(maker)
            except Exception as failure:
                raise GrandfrontError(f"the bot {name} cannot be sent to the workers: {failure}") from None
    return makers


def check_folder(folder: Path) -> None:
    """Refuse a folder in which no file could be made. It need not exist yet."""
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except (OSError, ValueError) as failure:
        raise GrandfrontError(f"cannot write in {folder}: {getattr(failure, 'strerror', failure)}") from None


def _packages(arms: Iterable[Rules], bots: Iterable[str]) -> dict[str, str]:
    plugins = dict(source.package for rules in arms for source in rules._ruleset.sources if source.package)
    makers = {dist.name: dist.version for name in sorted(set(bots)) if (dist := find_maker(name).package)}
    return {"grandfront": metadata.version("grandfront")} | plugins | makers


def _libraries(bots: Iterable[str]) -> dict[str, str]:
    """A bot written in C has no version, so its content stands for one."""
    paths = sorted(set(filter(is_library, bots)))
    return {path: hashlib.sha256(Path(path).read_bytes()).hexdigest()[:12] for path in paths}


class Run:
    """Making one checks every setting. Entering it, with its `design` filled in, takes the workers and the file."""

    note = "These results describe play between bots. People play differently."

    def __init__(
        self,
        command: str,
        arms: Mapping[str, Rules],
        seed: int | None,
        settings: Settings,
        players: Mapping[str, Player] | None = None,
        second_bot: str | None = None,
    ) -> None:
        """`players` stand in for the setting `bots`, where the design seats them. A `second_bot` repeats the run."""
        check_keywords(settings, Settings.__annotations__)
        if not ((on_game := settings.get("on_game")) is None or callable(on_game)):
            raise GrandfrontError(f"on_game must be a function, not {brief(on_game)}")
        self.design: dict[str, Any] = {}
        self._settings, self._stack = settings, ExitStack()
        self._jobs = whole_number(settings.get("jobs", 1), "jobs", 1, 256)
        if self._jobs > 1 and settings.get("scheduler") is not None:
            raise GrandfrontError("a scheduler has its own workers; leave out jobs")
        self._results = None if settings.get("results") is None else ResultsFile(settings["results"])
        self._folder = Path(FAILURES_FOLDER)
        if settings.get("failures") is not None:
            check_folder(folder := path_of(settings["failures"], "the folder for failures"))
            self._folder = folder
        if seed is None and self._results and self._results.run:
            seed = self._results.run["seed"]
        self._makers = _own_makers((players or {}).values(), settings)
        if players is not None:
            bots = {seat: checked_maker(player).name for seat, player in players.items()}
        else:
            bots = read_bots(arms.values(), settings.get("bots") or {})
        self._installed = [name for name in bots.values() if name not in self._makers]
        self.second_bot = None if second_bot is None else checked_maker(second_bot).name
        if {self.second_bot} == set(bots.values()):
            raise GrandfrontError(f"the second bot must be another than {self.second_bot}, which plays the run")
        self.plan: dict[str, Any] = {
            "command": command,
            "rules": {arm: stored(rules) for arm, rules in arms.items()},
            "seed": read_seed(seed),
            "max_rounds": read_max_rounds(settings.get("max_rounds", DEFAULT_MAX_ROUNDS)),
            "bots": bots,
            "design": self.design,
        }
        self._rulesets = {arm: described(rules) for arm, rules in arms.items()}
        self.seed: int = self.plan["seed"]
        self._packages = _packages(arms.values(), self._installed)
        self._arms = list(arms.values())
        self._runner = GameRunner({json.dumps(self.plan["rules"][arm]): rules for arm, rules in arms.items()})
        self._workers: Workers | None = None
        self._signature, self._failed, self._failures = "", 0, list[Record]()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if (address := self._settings.get("scheduler")) is not None:
                self._workers = Cluster(address, self._packages | _packages([], filter(None, [self.second_bot])))
            elif self._jobs > 1:
                self._workers = Processes(self._jobs)
            if self._workers:
                stack.callback(self._workers.close)
            if self._results:
                versions = self._packages | _libraries(self._installed)
                code = code_of(self._arms, self._installed)
                stack.enter_context(self._results.opened(self.plan, versions, code, self.note))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def stage(self, name: str, bot: str | None) -> str:
        """A results file does not vouch for a second bot, so its games are filed under its version and code."""
        if not bot:
            return name
        version = fingerprint([_packages([], [bot]), _libraries([bot]), code_of([], [bot])])[:6]
        return f"{name}, played by {bot} ({version})"

    def _save(self, ticket: Ticket, log: list[Any]) -> str | None:
        """Keep a failed game as it stood. A folder that cannot be written does not stop the run."""
        for folder in (self._folder, None) if len(self._failures) < MOST_FAILURES_KEPT else ():
            with suppress(OSError, GrandfrontError):
                game = self._runner.start(ticket)
                for action in log:
                    game.push(action)
                folder = folder or Path(tempfile.mkdtemp(prefix=f"{FAILURES_FOLDER}-"))
                folder.mkdir(parents=True, exist_ok=True)
                game.save(path := folder / f"{ticket.seed}-{fingerprint([self.plan, ticket.arm])[:6]}.json")
                return str(path)
        return None

    def task(self, arm: str, seed: int) -> Task:
        ticket = ticket_of(self.plan, arm, seed)
        return ticket._replace(bots={power: self._makers.get(str(bot), bot) for power, bot in ticket.bots.items()})

    def _records(self, stage: str, games: Iterator[tuple[str, int]]) -> Iterator[Record]:
        results = self._results
        for (line, record), game in zip(results.records(stage) if results else (), games, strict=False):
            if results and (record["arm"], record["seed"]) != game:
                raise GrandfrontError(f"{results.path}: line {line} is out of order; delete it and all after it")
            yield record
        if (first := next(games, None)) is None:
            return
        if results:
            results.check_versions()
        tasks = (self.task(*game) for game in chain([first], games))
        for record in self._workers.play(tasks) if self._workers else (task.play(self._runner) for task in tasks):
            record = {"stage": stage} | record
            if "failure" in record:
                task, log = self.task(record["arm"], record["seed"]), record.pop("log")
                saved = self._save(task, log) if isinstance(task, Ticket) else None
                record["failure"]["save"] = saved
            if results:
                results.append(record)
            yield record

    def play(self, games: Iterable[tuple[str, int]], total: int, stage: str = "games") -> Records:
        """The record of each game, given as an arm and a seed. A stage has the same games in every run of a plan.

        To leave a stage early for another, close it.
        """
        bar = progress_of(stage[0].upper() + stage[1:], total, self._settings.get("progress", False))
        with ExitStack() as shown:
            self._stack.callback(shown.close)  # an interrupt may leave this generator unfinished
            show = shown.enter_context(bar)
            for done, record in enumerate(self._records(stage, iter(games)), 1):
                self._signature = fingerprint([self._signature, record["digest"]])
                if "failure" in record:
                    self._failed += 1
                    if len(self._failures) < MOST_FAILURES_KEPT:
                        self._failures.append({"arm": record["arm"], "seed": record["seed"], **record["failure"]})
                if on_game := self._settings.get("on_game"):
                    on_game(record)
                show(done)
                yield record

    def result(self, games: int, findings: Mapping[str, Any]) -> dict[str, Any]:
        heading = {"command": self.plan["command"], "note": self.note, "rulesets": self._rulesets, "games": games}
        heading |= {key: self.plan[key] for key in ("seed", "max_rounds", "bots")}
        ending = {"failed": self._failed, "failures": self._failures, "signature": self._signature, "run": self.plan}
        return {**heading, **findings, **ending}
