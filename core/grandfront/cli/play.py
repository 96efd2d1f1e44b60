"""`play`, `replay` and `verify`."""

import sys
from argparse import Namespace
from dataclasses import asdict
from typing import Any

from grandfront import Game, GrandfrontError, open_game
from grandfront.cli.arguments import pairs, resumed_game, rules_of
from grandfront.cli.narration import Narrator, verdict
from grandfront.cli.prompt import Prompt, Quit, may_write
from grandfront.cli.screen import Screen
from grandfront.engine.dice import read_seed
from grandfront.errors import SaveError
from grandfront.lab.seats import Seats, bots_by_power, powers_named
from grandfront.play import verification
from grandfront.play.commitment import read_hex
from grandfront.play.rules import DEFAULT_MAX_ROUNDS
from grandfront.play.saves import damaged_if_failing
from grandfront.support.names import listed

_NOT_COVERED = (
    "This does not show that the host never looked at the coming dice, chose the seed or took back a move, or that the"
    " log is the game that you played: `grandfront replay --verbose` tells it, to compare with what you saw."
)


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

    if args.save and not may_write(args.save, args.resume, out):
        raise GrandfrontError(f"{args.save} is left as it is; go on with it by --resume, or name another file")
    if humans:
        screen = Screen(out, args.verbose, humans, game)
        # A person's moves are never thrown away: a resumed game goes back to its file.
        prompt = Prompt(game, humans, screen, args.save or args.resume)
        kept = _play_with_people(prompt, game, humans, seats, screen)
    else:
        kept = _play_bots(game, seats, Narrator(out, args.verbose, game), args.save)
    print(f"\n{verdict(game)} Seed {game.seed}." + f" Saved to {kept}" * bool(kept), file=out)
    return outcome(game)


def _play_bots(game: Game, seats: Seats, narrator: Narrator, file: str | None) -> str | None:
    if file:
        game.save(file)  # a path that cannot be written is found before the game, not after it
    try:
        narrator.tell(game.events)
        while game.decision:
            narrator.tell(seats.move(game))
    finally:
        if file:
            game.save(file)
    return file


def _play_with_people(prompt: Prompt, game: Game, humans: list[str], seats: Seats, screen: Screen) -> str | None:
    """Nothing is told until it is in the file, so that killing the process takes back no dice that were seen."""
    untold = list(game.events)

    def catch_up() -> None:
        prompt.keep()
        screen.tell(untold)
        untold.clear()

    prompt.save()  # a path that cannot be written is found before the game, not after it
    try:
        while game.decision:
            if game.decision.power in humans:
                catch_up()
                length = game._length
                untold += prompt.ask()
                if game._length < length:  # what the bots planned has been taken back
                    seats.reseat()
                catch_up()
            else:
                untold += seats.move(game)
                if not prompt.file or any(event.kind == "turn" for event in game.events):
                    catch_up()
    except Quit:
        pass
    finally:
        screen.share()
        prompt.save()
        screen.tell(untold)
    return prompt.file


def replay(args: Namespace) -> dict[str, Any]:
    game = open_game(args.file)
    narrator = Narrator(None if args.json else sys.stdout, args.verbose, game)
    with damaged_if_failing(args.file):
        partings = game._replay(lambda so_far: narrator.tell(so_far.events))._checkpoints
        # These very rules wrote it, so no correction of theirs can be the cause.
        if own := [each for each in partings if not each.is_foreign]:
            raise SaveError(own[0].complaint)
    if partings:
        args.status = 1
        for each in partings:
            print(f"grandfront: {args.file}: {each.complaint}", file=sys.stderr)
        print("The save still opens from its position, and can be played on with play --resume.", file=sys.stderr)
    elif not args.json:
        print(f"\n{verdict(game)}\nVerified {len(game.log)} actions. Digest {game.digest()}")
    listed_partings = [{"packages": each.packages, "step": each.step, "reason": each.parting} for each in partings]
    return outcome(game) | {"actions": len(game.log), "partings": listed_partings}


def verify(args: Namespace) -> dict[str, Any]:
    published = None if args.commitment is None else read_hex(args.commitment, "--commitment")
    game = open_game(args.file)
    with damaged_if_failing(args.file):
        found = verification.verify(game, published)
    args.status = 0 if found else 1
    for problem in found.problems:
        print(f"grandfront: {args.file}: not verified: {problem}", file=sys.stderr)
    if found and not args.json:
        print(f"Verified: the committed seed rolls the dice of all {len(game.log)} actions. {verdict(game)}")
        print(f"Commitment {found.commitment}\nSeed {found.seed}\nSalt {found.salt}")
        print(*(f"Note: {warning}." for warning in found.warnings), _NOT_COVERED, sep="\n")
    return outcome(game) | {"verified": bool(found), "actions": len(game.log)} | asdict(found)
