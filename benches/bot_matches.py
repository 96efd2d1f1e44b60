"""What the matches against other programs share: their flags, the order of the games, and the results file."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Protocol

from grandfront import GrandfrontError
from grandfront.lab.seats import DEFAULT_BOT, checked_maker

from .match_summary import EDITIONS, SIDES, Record, game_text, print_summary
from .peers import MissingPeer, PeerStopped

Fixture = tuple[int, str, str]  # a seed, an edition and our bot's side


class OutOfStep(Exception):
    """The two engines no longer hold the same position."""


class Opponent(Protocol):
    def play(self, seed: int, edition: str, side: str) -> Record:
        """The `winner`, `rounds`, `production` and `unit_value`, and each program's CPU `seconds` and `turns`."""

    def close(self) -> None:
        """End its process. Another game starts a new one."""


def parser(module: str, about: str | None, games: int, rounds: int) -> ArgumentParser:
    flags = ArgumentParser(prog=f"python -m benches.{module}", description=about, allow_abbrev=False)
    add = flags.add_argument
    add("--results", type=Path, required=True, help="each game is added to this file; use a new one for a changed bot")
    add("--games", type=int, default=games, help=f"further games to play (default {games}); 0 only sums up the file")
    add("--bot", default=DEFAULT_BOT, help=f"our bot (default {DEFAULT_BOT})")
    add("--rounds", type=int, default=rounds, help=f"the round limit (default {rounds})")
    add("--editions", nargs="+", choices=EDITIONS, default=EDITIONS)
    add("--sides", nargs="+", choices=SIDES, default=SIDES, help="of our bot")
    add("--seed", type=int, default=1, help="the first seed (default 1); games that the file has are passed over")
    add("--jobs", type=int, default=1, help="games to play at once")
    return flags


def checked(flags: ArgumentParser) -> Namespace:
    args = flags.parse_args()
    for name, least in (("games", 0), ("rounds", 1), ("seed", 0), ("jobs", 1)):
        if getattr(args, name) < least:
            flags.error(f"--{name} must be at least {least}")
    try:
        args.bot = checked_maker(args.bot).name
        args.results.touch()
    except (GrandfrontError, OSError) as failure:
        flags.error(str(failure))
    return args


def read_games(path: Path, heading: Record) -> dict[Fixture, Record]:
    """Those of one match. A file may hold several, and a game that is there twice counts once."""
    games = {}
    for number, line in enumerate(path.read_text(encoding="utf-8", errors="replace").splitlines(), 1):
        try:
            game = json.loads(line)
            if all(game[key] == value for key, value in heading.items()):
                games[game["seed"], game["edition"], game["side"]] = game
        except (ValueError, LookupError, TypeError):
            sys.exit(f"{path}: line {number} is not a game of a match; delete it, or name another file")
    return games


def _play(opponent: Opponent, fixture: Fixture) -> Record:
    record: dict[str, Any] = dict(zip(("seed", "edition", "side"), fixture, strict=True))
    try:
        return record | opponent.play(*fixture)
    except (GrandfrontError, OutOfStep, PeerStopped) as failure:
        opponent.close()
        return record | {"failure": " ".join(str(failure).split())}


_own_opponent: Opponent  # of a worker. Its process ends with the worker, when its input does.


def _start_worker(make: Callable[[Path], Opponent], folder: str) -> None:
    global _own_opponent
    _own_opponent = make(Path(mkdtemp(dir=folder)))


def _play_in_worker(fixture: Fixture) -> Record:
    return _play(_own_opponent, fixture)


def _records(make: Callable[[Path], Opponent], fixtures: list[Fixture], jobs: int) -> Iterator[Record]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if jobs == 1:
            with closing(make(Path(folder))) as opponent:
                yield from (_play(opponent, fixture) for fixture in fixtures)
            return
        pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(make, folder))
        try:
            yield from (done.result() for done in as_completed([pool.submit(_play_in_worker, f) for f in fixtures]))
        finally:
            pool.shutdown(cancel_futures=True)


def run(args: Namespace, name: str, make: Callable[[Path], Opponent], note: str) -> None:
    """Play the next games against the opponent that `make` sets up in a folder, and sum up all that the file has."""
    heading = {"bot": args.bot, "opponent": name, "max_rounds": args.rounds}
    played = read_games(args.results, heading)
    editions, sides = dict.fromkeys(args.editions), dict.fromkeys(args.sides)
    every = ((seed, edition, side) for seed in count(args.seed) for edition in editions for side in sides)
    fixtures = list(islice((fixture for fixture in every if fixture not in played), args.games))
    try:
        for record in _records(make, fixtures, args.jobs):
            with args.results.open("a", encoding="utf-8") as file:
                file.write(json.dumps(heading | record) + "\n")
            print(game_text(record), file=sys.stderr, flush=True)
    except MissingPeer as missing:
        sys.exit(str(missing))
    except KeyboardInterrupt:
        print("Interrupted. These are the games so far.", file=sys.stderr)
    print(f"{args.bot} against {name}, to round {args.rounds} at most\n")
    print_summary(list(read_games(args.results, heading).values()), note)
