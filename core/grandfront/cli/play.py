"""`play` and `replay`."""

import sys
from argparse import Namespace
from typing import Any

from grandfront import Game, GrandfrontError, open_game
from grandfront.cli.arguments import pairs, resumed_game, rules_of
from grandfront.cli.narration import Narrator, verdict
from grandfront.cli.prompt import Prompt, Quit
from grandfront.lab.seats import Seats, bots_by_power, powers_named
from grandfront.play.loading import DEFAULT_MAX_ROUNDS
from grandfront.play.saves import damaged_if_failing
from grandfront.rules.dice import read_seed
from grandfront.rules.names import listed


def _resumed(args: Namespace) -> Game:
    game = resumed_game(args, args.max_rounds)
    if args.seed is not None and read_seed(args.seed) != game.seed:
        raise GrandfrontError("a save keeps its own seed; leave out --seed")
    return game


def _started(args: Namespace) -> Game:
    if args.game is None:
        raise GrandfrontError("name a game, as in `grandfront play 1942`, or give --resume FILE")
    limit = DEFAULT_MAX_ROUNDS if args.max_rounds is None else args.max_rounds
    return rules_of(args).new_game(args.seed, position=args.position, max_rounds=limit)


def outcome(game: Game) -> dict[str, Any]:
    return {
        "winner": game.winner,
        "leader": game.leader,
        "rounds": game.round,
        "over": game.decision is None,
        "seed": game.seed,
        "digest": game.digest(),
    }


def play(args: Namespace) -> dict[str, Any]:
    game = _resumed(args) if args.resume else _started(args)
    world, out = game._state.world, sys.stderr if args.json else sys.stdout
    named = [name for given in args.human for name in listed(given, "--human")]
    humans = [power.name for name in named for power in powers_named(world, name)]
    seats = Seats(bots_by_power(world, pairs(args.bot, "--bot")))

    # A person's moves are never thrown away: a resumed game goes back to its file.
    prompt = Prompt(game, humans, out, args.save or args.resume) if humans else None
    narrator = Narrator(out, args.verbose, humans)

    def keep() -> str | None:
        if file := prompt.file if prompt else args.save:
            game.save(file)
        return file

    keep()  # a path that cannot be written is found before the game, not after it
    try:
        narrator.tell(game.events)
        while game.decision:
            if prompt and game.decision.power in humans:
                keep()
                length = game._length
                narrator.tell(prompt.ask())
                if game._length < length:  # what the bots planned has been taken back
                    seats.reseat()
            else:
                narrator.tell(seats.move(game))
    except Quit:
        pass
    finally:
        kept = keep()
    print(f"\n{verdict(game)} Seed {game.seed}." + f" Saved to {kept}" * bool(kept), file=out)
    return outcome(game)


def replay(args: Namespace) -> dict[str, Any]:
    game = open_game(args.file)
    narrator = Narrator(None if args.json else sys.stdout, args.verbose)
    with damaged_if_failing(args.file):
        game._replayed(lambda so_far: narrator.tell(so_far.events))
    if not args.json:
        print(f"\n{verdict(game)}\nVerified {len(game.log)} actions. Digest {game.digest()}")
    return outcome(game) | {"actions": len(game.log)}
