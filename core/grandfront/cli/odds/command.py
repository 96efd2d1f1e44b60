"""`odds` and `cheapest`."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError, Odds
from grandfront.cli.arguments import resumed_game, rules_of
from grandfront.cli.odds.text import describe, print_odds
from grandfront.odds.options import KEYWORDS, PLAY_KEYWORDS
from grandfront.odds.result import document
from grandfront.support.names import army_text


def _keywords(args: Namespace) -> dict[str, Any]:
    return {key: value for key, value in vars(args).items() if key in KEYWORDS and value is not None}


def _refuse(given: list[str], reason: str) -> None:
    if given:
        flag = {"waves": "wave", "viewer": "as"}.get(given[0], given[0].replace("_", "-"))
        raise GrandfrontError(f"--{flag} does not go with {reason}")


def _given(args: Namespace, *names: str) -> list[str]:
    return [name for name in names if getattr(args, name) is not None]


def _on_the_board(args: Namespace) -> Odds:
    keywords = _keywords(args)
    placed = sorted(keywords.keys() - PLAY_KEYWORDS - {"where", "attacker", "raid"})
    _refuse(_given(args, "waves"), "a battle on the board; give both armies instead")
    _refuse([*_given(args, "defend"), *placed], "a battle on the board: the position says that")
    game = resumed_game(args) if args.resume else rules_of(args).new_game(0, position=args.position)
    viewer = args.viewer or (game.decision.power if game.decision else None)
    return game.view(viewer).odds_at(keywords.pop("where", None), args.attack, **keywords)


def _between_armies(args: Namespace) -> Odds:
    _refuse(_given(args, "viewer"), "armies alone: give --resume or --position")
    if args.attack is None or (args.defend is None and not args.raid):
        raise GrandfrontError("give --attack and --defend, as in --attack '3 infantry, 1 tank' --defend '4 infantry'")
    return rules_of(args).odds(args.attack, args.defend or "", **_keywords(args))


def _title(args: Namespace) -> str:
    first = args.attack or ("The raid" if args.raid else "The attack")
    if args.attack and (args.resume or args.position):
        first = f"The {'raid' if args.raid else 'attack'} with {args.attack}"
    waves = [{"attack": first, "bombard": args.bombard}, *(args.waves or ())]
    title = ", then ".join(
        wave["attack"] + f" with {wave.get('bombard')} bombarding" * bool(wave.get("bombard")) for wave in waves
    )
    if args.defend or not (args.defend is None or args.raid):
        title += f" against {args.defend or 'nothing'}"
    if args.where:
        title += f" {'over' if args.raid else 'in'} {args.where}"
    return f"{title} ({', '.join(Path(name).name for name in (args.game, *args.variants))})"


def odds(args: Namespace) -> dict[str, Any] | None:
    if args.game is None and not args.resume:
        raise GrandfrontError("name a game, as in `grandfront odds 1942`, or give --resume FILE")
    if args.batch is not None:
        from grandfront.cli.odds.batch import run_batch

        _refuse(_given(args, "attack", "defend", "plot", "resume", "position", "viewer"), "--batch")
        run_batch(rules_of(args), args.batch, _keywords(args), args.json)
        return None
    plot = None
    if args.plot is not None:
        from grandfront.cli.odds.plot import plotter

        plot = plotter(args.plot)
    result = _on_the_board(args) if args.resume or args.position else _between_armies(args)
    if plot:
        plot(result, _title(args))
    if not args.json:
        print_odds(result, sys.stdout)
    return document(result) if args.json else {}


def cheapest(args: Namespace) -> dict[str, Any]:
    best = rules_of(args).cheapest_army(
        args.defend, args.chance, units=args.units, attack=args.attack, **_keywords(args)
    )
    if args.json:
        return vars(best) | {"odds": document(best.odds)}
    if best.units:
        print(f"{'Add ' * bool(args.attack)}{army_text(best.units)}, for {best.cost}")
        print("No cheaper army will do." if best.proven else "This is the cheapest found; a cheaper one may exist.")
    else:
        print("The units that are there are enough.")
    print(f"\n{describe(best.odds)}")
    return {}
