"""Many games between bots."""

from collections.abc import Callable, Mapping
from typing import Any

from grandfront import GrandfrontError, Rules
from grandfront.kernels.dice import stream_key
from grandfront.lab.seats import Seats, bots_by_power
from grandfront.play.snapshot import fingerprint

SEED_BITS = 53  # what JSON readers in any language hold exactly


def seed_of(seed: int, number: int) -> int:
    return stream_key(seed, number) >> 64 - SEED_BITS


def simulate(
    rules: Rules, games: int, seed: int, max_rounds: int, bots: Mapping[str, str], progress: Callable[[int], None]
) -> dict[str, Any]:
    world = rules._ruleset.world
    names = bots_by_power(world, bots)
    wins, leads = ({side.name: 0 for side in world.sides} for _ in range(2))
    rounds, signature = 0, ""
    for number in range(games):
        game, seats = rules.new_game(seed_of(seed, number), max_rounds=max_rounds), Seats(names)
        try:
            while game.decision:
                seats.move(game)
        except GrandfrontError as failure:
            raise GrandfrontError(f"in the game with seed {game.seed}, {failure}") from failure
        if game.winner:
            wins[game.winner] += 1
        elif game.leader:
            leads[game.leader] += 1
        rounds += game.round
        signature = fingerprint([signature, game.digest()])
        progress(number + 1)
    return {
        "games": games,
        "seed": seed,
        "bots": names,
        "wins": wins,
        "unfinished": games - sum(wins.values()),
        "unfinished_leaders": leads,
        "rounds_total": rounds,
        "signature": signature,
    }
