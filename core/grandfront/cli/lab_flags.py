"""The flags of the lab's commands. Every command builds them, so this imports nothing of the lab."""

from argparse import ArgumentParser


def add_reports(command: ArgumentParser) -> None:
    command.add_argument("--html", metavar="FILE", help="write a page with charts")
    command.add_argument("--csv", metavar="FILE", help="write the findings as a table")
    command.add_argument("--charts", metavar="FOLDER", help="write the charts as SVG files")


def add_run(command: ArgumentParser, games: int | None) -> None:
    add = command.add_argument
    said = f"default {games}" if games else "an even number (default: until the answer is clear, and at most 400)"
    add("--games", metavar="N", default=games, help=said)
    add("--jobs", metavar="J", default=1, help="processes to play in; the result is the same")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster; the result is the same")
    add("--results", metavar="FILE", help="keep each game in this file, and resume from it")
    add("--failures", metavar="FOLDER", help="for saves of games that fail (default grandfront-failures)")
    add_reports(command)
    add("--games-csv", metavar="FILE", help="write a row for each game, with its seed")


def add_compare(command: ArgumentParser) -> None:
    add = command.add_argument
    for flag, metavar in (("with", "VARIANT"), ("without", "RULE"), ("set", "OPTION=VALUE")):
        add(f"--both-{flag}", metavar=metavar, action="append", default=[], help=f"as --{flag}, for the baseline too")
    add("--side", help="whose win rate is reported (default: the game's first side)")
    add("--unpaired", action="store_true", help="give the two arms different seeds")
    add("--bid-games", metavar="N", help="further games, to find the offsetting bid (default: as --games; 0 for none)")
    add("--bid-to", metavar="POWER", action="append", default=[], help="who takes a side's bid (default: its first)")
    add("--max-bid", metavar="N", default=96, help="the highest bid to try (default 96)")


def add_only(command: ArgumentParser) -> None:
    command.add_argument("--only", metavar="NAME", action="append", default=[], help="only these (repeatable)")


def add_rank(command: ArgumentParser) -> None:
    command.add_argument("--by", metavar="techs|rules", help="what to rank (default: techs, if there are any to rank)")
    add_only(command)
    command.add_argument("--side", help="for whom a rule's worth is given (default: the game's first side)")


def add_match(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--bots", metavar="A,B", action="append", required=True, help="the two bots; the score is A's")
    add("--stop-early", action="store_true", help="stop short of --games once the answer is clear")


def add_bench(command: ArgumentParser) -> None:
    add_only(command)
    command.add_argument("--repeats", metavar="N", default=11, help="timings of each case (default 11)")
    add_reports(command)


def add_rerun(command: ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a results file, or what --json printed")
    command.add_argument("--seed", metavar="S", required=True, help="the game's own seed")
    command.add_argument(
        "--arm", help="for compare: baseline, changed or one with a bid; for match: the first bot's side"
    )
    command.add_argument("--save", metavar="FILE", required=True, help="where to write the save")
    command.add_argument(
        "--allow-bot", metavar="PATH", action="append", default=[], help="let the run load this bot written in C"
    )
