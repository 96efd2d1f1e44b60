"""The commands and their flags."""

import argparse
import os
from collections.abc import Iterable
from typing import Any, NoReturn

from grandfront import Game, GrandfrontError, Rules, load, open_game
from grandfront.cli import lab_flags
from grandfront.cli.odds.flags import add_cheapest, add_odds
from grandfront.play.saves import same_rules
from grandfront.rules.ruleset import Ruleset
from grandfront.support.files import TomlText
from grandfront.support.names import brief, fold, listed


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments: ") and " -" not in message:
            message += '; put a value that has spaces in quotes, as "3 inf, 1 tank"'
        self.exit(2, f"{self.prog}: {message}\nSee: {self.prog} --help\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print("grandfront", version("grandfront"))
        parser.exit()


def _add_ruleset(command: argparse.ArgumentParser, optional: bool) -> None:
    command.add_argument(
        "game",
        metavar="GAME",
        nargs="?" if optional else None,
        help="revised, 1942, another installed game or a game file",
    )
    for flag, dest, metavar, text in (
        ("--with", "variants", "VARIANT", "add a variant, VARIANT:RULE or a TOML file"),
        ("--without", "without", "RULE", "switch a rule off"),
        ("--set", "options", "OPTION=VALUE", "set an option"),
    ):
        command.add_argument(flag, dest=dest, metavar=metavar, action="append", default=[], help=f"{text} (repeatable)")


def _add_games(command: argparse.ArgumentParser, rounds: int = 30, *, seated: bool = False) -> None:
    """A command whose bots are `seated` already takes --bot only to say why it cannot be used."""
    command.add_argument("--seed", metavar="S", help="the same seed gives the same result")
    command.add_argument("--max-rounds", metavar="R", help=f"stop unfinished after this round (default {rounds})")
    said = argparse.SUPPRESS if seated else "a side's or power's bot (default general)"
    command.add_argument("--bot", metavar="SIDE=NAME", action="append", default=[], help=said)


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="grandfront", description="Play, and work out the odds of, Axis & Allies-family games.")
    root.add_argument("--version", action=_Version, nargs=0, help="show the version")
    commands = root.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, run: str, summary: str, ruleset: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if ruleset:
            _add_ruleset(added, optional=name in ("play", "odds", "board"))
        added.add_argument("--json", action="store_true", help="print one JSON document")
        added.set_defaults(run=run)
        return added

    command("list", "catalogue:installed", "list the installed games, variants and bots", ruleset=False)
    command("rules", "catalogue:rules", "show each rule and option, the unit table and the steps of battles")
    board = command("board", "board:board", "show the spaces and the set-up")
    board.add_argument("--svg", metavar="FILE", nargs="?", const="-", help="draw it, in FILE or on standard output")
    board.add_argument("--around", metavar="SPACE", action="append", default=[], help="draw a close-up (repeatable)")
    board.add_argument("--resume", metavar="FILE", help="show the position of a save, as a spectator sees it")
    reach = command("reach", "board:reach", "show where a unit may go")
    reach.add_argument("space", metavar="SPACE")
    reach.add_argument("unit", metavar="UNIT")
    reach.add_argument("--phase", help="combat or noncombat; by default, every space that it can get to")
    reach.add_argument("--power", help="by default, whoever has such a unit there")
    add_odds(command("odds", "odds.command:odds", "work out the chances of a battle"))
    add_cheapest(command("cheapest", "odds.command:cheapest", "find the cheapest army that wins a battle"))
    play = command("play", "play:play", "play one game; bots take the powers that people do not")
    _add_games(play)
    play.add_argument("--human", metavar="POWER", action="append", default=[], help="a power or side (repeatable)")
    play.add_argument("--save", metavar="FILE", help="keep the game in this file")
    play.add_argument("--resume", metavar="FILE", help="carry on from a save")
    for each in (board, reach, play):
        each.add_argument("--position", metavar="FILE", help="start from a TOML position")
    replay = command("replay", "play:replay", "play a save again from its log, and verify it", ruleset=False)
    replay.add_argument("file", metavar="FILE")
    verify = command("verify", "play:verify", "check a game's dice against its commitment", ruleset=False)
    verify.add_argument("file", metavar="SAVE")
    verify.add_argument("--commitment", metavar="HASH", help="the one that was published at the start of the game")
    for each in (play, replay):
        each.add_argument("--verbose", action="store_true", help="tell of every move and die")
    simulate = command("simulate", "lab:simulate", "play many games between bots")
    compare = command("compare", "lab:compare", "find what variants, rules or options do to games between bots")
    rank = command("rank", "lab:rank", "rank techs or rules by their worth in games between bots")
    balance = command("balance", "lab:balance", "find the bid that makes a game between bots even")
    sweep = command("sweep", "lab:sweep", "play games between bots at each value of a number or an option")
    for each, games, precision in (
        (simulate, "default 20", "points"),
        (compare, "in each arm (default 100)", "points"),
        (rank, "default 500", ""),
        (balance, "over all bids (default 200)", "of money"),
        (sweep, "at each value (default 50)", "points"),
    ):
        _add_games(each)
        lab_flags.add_run(each, games, precision)
    lab_flags.add_balance(balance)
    lab_flags.add_sweep(sweep)
    lab_flags.add_duel(command("duel", "lab:duel", "fight each type of unit against each other at equal cost, exactly"))
    lab_flags.add_compare(compare)
    lab_flags.add_rank(rank)
    match = command("match", "lab:match", "find which of two bots is stronger, playing each seed from both sides")
    lab_flags.add_match(match)
    _add_games(match, seated=True)
    lab_flags.add_run(match, "an even number (default: until the answer is clear, and at most 400)")
    bench = command("bench", "lab:bench", "time each rule, as a ratio to the same rules without it")
    _add_games(bench, rounds=2)
    lab_flags.add_bench(bench)
    lab_flags.add_rerun(command("rerun", "lab:rerun", "play one game of a run again, and save it", ruleset=False))
    new = command("new-variant", "authoring:new_variant", "start a plugin, with a rule and its test", ruleset=False)
    new.add_argument("name", metavar="NAME", help="in lower case, with hyphens, as war-chest")
    new.add_argument("--game", metavar="GAME", required=True, help="the installed game that it is for")
    new.add_argument("--into", metavar="DIR", default=".", help="it goes in DIR/NAME (default: here)")
    check = command("check", "authoring:check", "test a plugin, a variant file or a game file", ruleset=False)
    check.add_argument("path", metavar="DIR", help="the folder of its pyproject.toml, or a TOML file")
    check.add_argument("--seed", metavar="S", default="0", help="another seed tries other games and battles")
    check.add_argument("--max-rounds", metavar="R", default="3", help="of each game that is played (default 3)")
    serve = command("serve", "embedding:serve", "answer the JSON-RPC protocol", ruleset=False)
    way = serve.add_mutually_exclusive_group(required=True)
    way.add_argument("--stdio", action="store_true", help="one message a line, on standard input and output")
    way.add_argument("--schema", action="store_true", help="print the protocol's JSON Schema")
    serve.add_argument("--store", metavar="FILE", help="keep games and seats in this SQLite file")
    web = command("web", "embedding:web", "serve a board to a browser, here or on other computers", ruleset=False)
    web.add_argument("--port", metavar="N", default="8642", help="0 for any free port (default 8642)")
    web.add_argument("--host", metavar="ADDRESS", default="127.0.0.1", help="listen there; 0.0.0.0 lets friends in")
    web.add_argument("--public-url", metavar="URL", help="the address that friends use, such as that of a TLS proxy")
    web.add_argument("--store", metavar="FILE", help="keep games in this SQLite file (default: in your data folder)")
    web.add_argument("--open", action="store_true", help="open the board in the default browser")
    build = command("build-c", "embedding:build_c", "build the C library and its header", ruleset=False)
    build.add_argument("--out", metavar="DIR", required=True, help="the folder to put them in")
    convert = command("import-triplea", "importing:triplea", "turn a TripleA game into a game file", ruleset=False)
    convert.add_argument("file", metavar="FILE", help="the game's XML")
    convert.add_argument("--out", metavar="F", required=True, help="the game file to write, which then works as GAME")
    return root


def pairs(given: Iterable[str], flag: str) -> dict[str, str]:
    table: dict[str, str] = {}
    for each in given:
        key, equals, value = each.partition("=")
        if not (equals and key.strip() and value.strip()):
            raise GrandfrontError(f"{flag} takes NAME=VALUE, not {brief(each)}")
        if table.setdefault(key.strip(), value.strip()) != value.strip():
            raise GrandfrontError(f"{flag} gives {brief(key.strip())} two different values")
    return table


def rules_of(args: argparse.Namespace) -> Rules:
    without = [name for given in args.without for name in listed(given, "--without")]
    return load(args.game, args.variants, without, pairs(args.options, "--set"))


def resumed_game(args: argparse.Namespace, max_rounds: Any = None) -> Game:
    """The game of `--resume`. Other flags may repeat its rules, but not change them."""
    game = open_game(args.resume, max_rounds=max_rounds)
    saved = game._state.rules
    if args.position:
        raise GrandfrontError("a save keeps its own position; leave out --position")
    if args.game is not None:
        _check_same_game(args.game, saved, args.resume)
    args.game = saved.game
    if args.variants or args.without or args.options:
        asked = argparse.Namespace(**vars(args) | {"game": saved.file.toml if saved.file else saved.game})
        if not same_rules(rules_of(asked)._ruleset, saved):
            raise GrandfrontError(
                f"{args.resume} has other rules, and keeps them; leave out --with, --without and --set"
            )
    return game


def _check_same_game(named: str, saved: Ruleset, save: str) -> None:
    """A save holds its game file, so the file may have gone since. One that is still there must not have changed."""
    file = saved.file
    if file and os.path.isfile(named):
        if TomlText.read(named).text != file.toml.text:
            raise GrandfrontError(f"{named} is not the game file that {save} holds, and keeps; leave out GAME")
    elif fold(named) != fold(saved.game) and not (file and os.path.basename(named) == file.toml.label):
        raise GrandfrontError(f"{save} is a game of {saved.game}, not {named}")
