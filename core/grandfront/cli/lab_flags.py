"""The flags of the lab's commands. Every command builds them, so this imports nothing of the lab."""

from argparse import SUPPRESS, ArgumentParser


def add_reports(command: ArgumentParser) -> None:
    command.add_argument("--html", metavar="FILE", help="write a page with charts")
    command.add_argument("--markdown", metavar="FILE", help="write the findings as Markdown, for a forum")
    command.add_argument("--csv", metavar="FILE", help="write the findings as a table")
    command.add_argument("--charts", metavar="FOLDER", help="write the charts as SVG files")


def _add_work(command: ArgumentParser, what: str) -> None:
    add = command.add_argument
    add("--jobs", metavar="J", default=1, help="processes to work in; the result is the same")
    add("--scheduler", metavar="ADDRESS", help="work on this Dask cluster; the result is the same")
    add("--results", metavar="FILE", help=f"keep each {what} in this file, and resume from it")
    add_reports(command)


def add_run(command: ArgumentParser, games: str, precision: str = "") -> None:
    """`games` is the help for that flag. `precision` is the unit of that one, if the command has it."""
    add = command.add_argument
    add("--games", metavar="N", help=games)
    if precision:
        add("--precision", metavar="P", help=f"stop once the answer is known to within P {precision}, or at --games")
    _add_work(command, "game")
    add("--failures", metavar="FOLDER", help="for saves of games that fail (default grandfront-failures)")
    add("--games-csv", metavar="FILE", help="write a row for each game, with its seed")


def _add_measures(command: ArgumentParser) -> None:
    command.add_argument("--side", help="whose win rate is reported (default: the game's first side)")
    command.add_argument("--lead-round", metavar="R", help="the round after which the lead is measured (default 5)")


def _add_bids(command: ArgumentParser, bidder: str, most: int) -> None:
    add = command.add_argument
    add(
        "--bid-to",
        metavar="POWER",
        action="append",
        default=[],
        help=f"the power or side that takes a bid (default: {bidder})",
    )
    add("--max-bid", metavar="N", help=f"the highest bid to try (default {most})")
    add("--second-bot", metavar="NAME", help="repeat the games with this bot, and say whether it agrees")


def add_compare(command: ArgumentParser) -> None:
    add = command.add_argument
    for flag, metavar in (("with", "VARIANT"), ("without", "RULE"), ("set", "OPTION=VALUE")):
        add(f"--both-{flag}", metavar=metavar, action="append", default=[], help=f"as --{flag}, for the baseline too")
    _add_measures(command)
    add("--unpaired", action="store_true", help="give the two arms different seeds")
    add("--bid-games", metavar="N", help="further games, to find the offsetting bid (default: as --games; 0 for none)")
    _add_bids(command, "a side's first power", 96)


def add_balance(command: ArgumentParser) -> None:
    _add_bids(command, "the whole side", 200)


def add_sweep(command: ArgumentParser) -> None:
    said = "a key of a variant file, or an option, and its values: as in units.cruiser.cost=8..12, =8..20:4 or =8,10,15"
    command.add_argument("--vary", metavar="KEY=VALUES", action="append", required=True, help=said)
    _add_measures(command)


def add_duel(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--budget", metavar="N", help="what each army may cost (default 60)")
    for role in ("attacker", "defender"):
        add(f"--{role}", metavar="POWER", help=f"whose prices and units the {role} has")
    add("--games", metavar="N", help="how often to sample a duel that is too large to solve")
    add("--seed", metavar="S", help="for those that are sampled (default 1)")
    _add_work(command, "duel")
    for flag in ("--max-rounds", "--failures", "--games-csv"):  # taken only to say why they cannot be used
        add(flag, help=SUPPRESS)
    add("--bot", action="append", default=[], help=SUPPRESS)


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
    command.add_argument("--arm", help="as the results name it: such as baseline, Allies+12, a sweep's value or a side")
    command.add_argument("--save", metavar="FILE", required=True, help="where to write the save")
    command.add_argument(
        "--allow-bot", metavar="PATH", action="append", default=[], help="let the run load this bot written in C"
    )
