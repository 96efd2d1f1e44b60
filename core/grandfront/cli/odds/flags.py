"""The flags of `odds` and `cheapest`. A flag that is not given stays None, and leaves its keyword out."""

import argparse
from typing import Any

from grandfront.odds.options import ATTACKERS_KEYWORDS


class _ForThisWave(argparse.Action):
    """An attacker's flag belongs to the last `--wave` before it, or else to the first attack."""

    def __call__(self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, *_: Any) -> None:
        waves = getattr(args, "waves", None)
        (waves[-1] if waves else vars(args))[self.dest] = self.const if self.nargs == 0 else value


def _add(group: Any, flag: str, metavar: str | None, text: str, value: bool = True) -> None:
    """A flag with no `metavar` is a switch, which sets `value`."""
    dest = flag.removeprefix("--").removeprefix("no-").replace("-", "_")
    action = _ForThisWave if dest in ATTACKERS_KEYWORDS else "store" if metavar else "store_const"
    shape = {"metavar": metavar} if metavar else {"const": value} | ({"nargs": 0} if action is _ForThisWave else {})
    group.add_argument(flag, dest=dest, action=action, help=text, **shape)


def _add_battle(command: argparse.ArgumentParser, keeps_land: bool) -> None:
    sides, players, sampling = map(command.add_argument_group, ("the battle", "what the players do", "sampling"))
    for role, person in (("attack", "attacker"), ("defend", "defender")):
        _add(sides, f"--{person}", "POWER", "for its national traits")
        _add(sides, f"--{role}-tech", "TECHS", "comma-separated; for one ally, as 'USA: jets'")
        _add(players, f"--{role}-order", "UNITS", "order of loss, first lost first")
        _add(players, f"--{role}-submerge", "WHEN", "never (the default), always or against-air")
    _add(sides, "--bombard", "ARMY", "ships that support a landing")
    _add(sides, "--amphibious", None, "the land units come by sea")
    _add(sides, "--where", "SPACE", "by default, at sea if either side has a ship")
    _add(sides, "--round", "N", "the round of the game, where the rules go by it")
    _add(sides, "--low-luck", None, "fight with Low Luck")
    if keeps_land:
        _add(players, "--no-keep-land", None, "lose the last land unit in its turn, like any other", False)
    _add(players, "--keep-land", None, "keep one land unit to capture with" + " (the default)" * keeps_land)
    _add(players, "--retreat-after", "ROUNDS", "by default it is fought to the end")
    _add(players, "--retreat-below", "UNITS", "retreat with fewer units than this")
    _add(players, "--retreat-air-only", None, "retreat when only aircraft are left")
    _add(players, "--retreat-chance", "CHANCE", "retreat when the chance of winning is below this, as 0.4 or 40%%")
    _add(sampling, "--trials", "N", "sample this many battles instead of solving")
    _add(sampling, "--seed", "S", "the same seed gives the same result")
    _add(sampling, "--threads", "N", "the result is the same on any number")


def add_odds(odds: argparse.ArgumentParser) -> None:
    odds.add_argument("--attack", metavar="ARMY", help="such as '3 infantry, 1 tank' or '1 damaged battleship'")
    odds.add_argument("--defend", metavar="ARMY", help="allies as 'UK: 3 inf; USA: 2 fighters'")
    odds.add_argument(
        "--wave",
        dest="waves",
        metavar="ARMY",
        action="append",
        type=lambda army: {"attack": army},
        help="a further attack on the survivors; the attacker's flags after it are that wave's (repeatable)",
    )
    _add(odds, "--raid", None, "a bombing raid on --where")
    _add(odds, "--plot", "FILE", "draw the result as .png, .svg or .pdf")
    _add(odds, "--batch", "FILE", "a CSV file of battles, with the columns attack, defend and any flags")
    _add_battle(odds, keeps_land=False)
    board = odds.add_argument_group("a battle on the board, in --where")
    _add(board, "--resume", "FILE", "a save")
    _add(board, "--position", "FILE", "a TOML position")
    board.add_argument("--as", dest="viewer", metavar="POWER", help="whose knowledge; by default, whoever must decide")


def add_cheapest(cheapest: argparse.ArgumentParser) -> None:
    cheapest.add_argument("--defend", required=True, metavar="ARMY", help="such as '6 infantry, 1 fighter'")
    cheapest.add_argument("--chance", default="90%", help="of capturing, or at sea of winning (default 90%%)")
    _add(cheapest, "--units", "UNITS", "the types to choose from, or the army at hand; by default any")
    _add(cheapest, "--attack", "ARMY", "units that are there already")
    _add_battle(cheapest, keeps_land=True)
