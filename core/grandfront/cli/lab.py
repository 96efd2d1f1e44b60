"""The commands of the lab."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError, lab
from grandfront.cli.arguments import pairs, rules_of
from grandfront.cli.narration import verdict
from grandfront.cli.play import outcome
from grandfront.cli.tables import print_table
from grandfront.lab.replays import played_again
from grandfront.lab.reports import check_file
from grandfront.lab.reports.parts import Bullets, Command, Table
from grandfront.lab.reports.sheets import GAME_COLUMNS, game_line, line_of
from grandfront.lab.reports.summary import failure_text, summary_of, title_of
from grandfront.lab.results_file import path_of
from grandfront.lab.runner import Record
from grandfront.lab.runs import MOST_GAMES, check_folder
from grandfront.support.names import listed, printable, whole_number

_FILES = ("html", "markdown", "csv", "games_csv", "save")
_KEYWORDS = (  # the flags that go to the lab as they are, where a command has them
    *("games", "seed", "max_rounds", "jobs", "scheduler", "results", "failures", "side", "precision", "lead_round"),
    *("second_bot", "bid_games", "max_bid", "by", "budget", "attacker", "defender"),
)
_NUMBERS = {"games": (1, MOST_GAMES), "jobs": (1, 256), "bid_games": (0, MOST_GAMES), "max_bid": (1, 1000)}


def _check(args: Namespace) -> None:
    """Whatever would fail after the games is refused before them."""
    given = {key: value for key, value in vars(args).items() if value is not None}
    for key in (key for key in _NUMBERS if key in given):
        whole_number(given[key], f"--{key.replace('_', '-')}", *_NUMBERS[key])
    if "charts" in given:
        check_folder(path_of(args.charts, "the folder for charts"))
    folders = [Path(os.path.realpath(given[key])) for key in ("charts", "failures") if key in given]
    read = [*given.get("variants", ()), *given.get("both_with", ()), *filter(None, [given.get("file")])]
    taken = {os.path.realpath(name) for folder in folders for name in (folder, *folder.parents)}
    if given.get("results") and os.path.realpath(args.results) in taken:
        raise GrandfrontError(f"{args.results} is named twice, as the results file and as a folder")
    taken |= set(map(os.path.realpath, (*read, given.get("results", "."))))
    for key in (key for key in _FILES if key in given):
        if (path := os.path.realpath(check_file(given[key]))) in taken:
            raise GrandfrontError(f"{given[key]} is named twice; --{key.replace('_', '-')} would write over it")
        taken.add(path)


def _names(given: list[str], flag: str) -> list[str]:
    return [name for each in given for name in listed(each, flag)]


def _print(result: dict[str, Any]) -> None:
    print(title_of(result), end="\n\n")
    after_text = False
    for part in summary_of(result):
        print(end="\n" * (after_text and not isinstance(part, str)))
        if isinstance(part, Table):
            print_table(*part)
        elif isinstance(part, Bullets):
            print(f"{part.title}:", *(f"- {printable(line)}" for line in part.rows), sep="\n", end="\n\n")
        elif isinstance(part, Command):
            print(f"{part.title}:\n{printable(part.line)}", end="\n\n")
        else:
            print(part)
        after_text = isinstance(part, str)


def _finish(args: Namespace, result: dict[str, Any]) -> dict[str, Any]:
    try:
        if not args.json:
            _print(result)
    finally:  # a reader that leaves early, as `head` does, must not cost the files
        lab.report(result, html=args.html, markdown=args.markdown, csv=args.csv, charts=args.charts)
    return result


def _tell_failure(record: Record) -> None:
    if "failure" in record:
        print(failure_text(record["seed"], record["arm"], record["failure"]), file=sys.stderr)


@contextmanager
def _telling(file: str | None) -> Iterator[Callable[[Record], None]]:
    """Report each failure as it happens, and list the games. An older list is kept until the first game ends."""
    stream = None

    def tell(record: Record) -> None:
        nonlocal stream
        _tell_failure(record)
        try:
            if file and stream is None:
                stream = open(file, "wb", buffering=0)  # noqa: SIM115
                stream.write(line_of(GAME_COLUMNS).encode())
            if stream:
                stream.write(game_line(record).encode(errors="replace"))
        except OSError as failure:
            raise GrandfrontError(f"cannot write {file}: {failure.strerror}") from None

    try:
        yield tell
    finally:
        if stream:
            stream.close()


def _run(args: Namespace, command: Callable[..., dict[str, Any]], plays_games: bool = True) -> dict[str, Any]:
    _check(args)
    settings = {key: value for key in _KEYWORDS if (value := getattr(args, key, None)) is not None}
    if args.bot:
        settings["bots"] = pairs(args.bot, "--bot")
    try:
        with _telling(args.games_csv) as tell, redirect_stdout(sys.stderr):  # a bot may print
            result = command(**settings, progress=True, **({"on_game": tell} if plays_games else {}))
    except KeyboardInterrupt:
        if args.results:
            print(f"The games so far are in {args.results}. The same command carries on.", end="", file=sys.stderr)
        raise
    return _finish(args, result)


def simulate(args: Namespace) -> dict[str, Any]:
    return _run(args, partial(lab.simulate, rules_of(args)))


def compare(args: Namespace) -> dict[str, Any]:
    common = Namespace(game=args.game, variants=args.both_with, without=args.both_without, options=args.both_set)
    options = pairs(args.both_set, "--both-set") | pairs(args.options, "--set")
    changed = Namespace(
        game=args.game,
        variants=[*common.variants, *args.variants],
        without=[*common.without, *args.without],
        options=[f"{name}={value}" for name, value in options.items()],
    )
    own: dict[str, Any] = {"paired": not args.unpaired, "bid_to": _names(args.bid_to, "--bid-to")}
    return _run(args, partial(lab.compare, rules_of(changed), rules_of(common), **own))


def rank(args: Namespace) -> dict[str, Any]:
    return _run(args, partial(lab.rank, rules_of(args), only=_names(args.only, "--only")))


def balance(args: Namespace) -> dict[str, Any]:
    return _run(args, partial(lab.balance, rules_of(args), bid_to=_names(args.bid_to, "--bid-to")))


def sweep(args: Namespace) -> dict[str, Any]:
    if len(args.vary) > 1:
        raise GrandfrontError("a sweep varies one thing; give --vary once")
    return _run(args, partial(lab.sweep, rules_of(args), args.vary[0]))


def duel(args: Namespace) -> dict[str, Any]:
    for key in (key for key in ("bot", "max_rounds", "failures", "games_csv") if getattr(args, key) not in (None, [])):
        raise GrandfrontError(f"a duel has no bots and plays no games; leave out --{key.replace('_', '-')}")
    return _run(args, partial(lab.duel, rules_of(args)), plays_games=False)


def match(args: Namespace) -> dict[str, Any]:
    if args.bot:
        raise GrandfrontError("a match seats its two --bots on each side in turn; leave out --bot")
    bots = _names(args.bots, "--bots")
    return _run(args, partial(lab.match, rules_of(args), bots, stop_early=args.stop_early or None))


def bench(args: Namespace) -> dict[str, Any]:
    _check(args)
    given = {key: value for key in ("seed", "max_rounds", "repeats") if (value := getattr(args, key)) is not None}
    only, bots = _names(args.only, "--only"), pairs(args.bot, "--bot")
    with redirect_stdout(sys.stderr):
        result = lab.bench(rules_of(args), only=only, bots=bots, progress=True, **given)
    return _finish(args, result)


def rerun(args: Namespace) -> dict[str, Any]:
    _check(args)
    with redirect_stdout(sys.stderr):
        record, game = played_again(args.file, args.seed, args.arm, args.allow_bot)
    _tell_failure(record)
    game.save(args.save)
    if not args.json:
        print(f"{verdict(game)} Seed {game.seed}. Saved to {args.save}")
    return outcome(game)
