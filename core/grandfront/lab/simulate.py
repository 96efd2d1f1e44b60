"""Many games between bots."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any

from grandfront import GrandfrontError, Rules
from grandfront.kernels.dice import stream_key
from grandfront.lab.seats import Seats, bots_by_power
from grandfront.play.saves import rules_from_json, rules_json
from grandfront.play.snapshot import fingerprint

SEED_BITS = 53  # what JSON readers in any language hold exactly
Result = tuple[str | None, str | None, int, str]  # winner, leader, rounds, digest


def seed_of(seed: int, number: int) -> int:
    return stream_key(seed, number) >> 64 - SEED_BITS


def _play(rules: Rules, bots: Mapping[str, str], max_rounds: int, seed: int) -> Result:
    game, seats = rules.new_game(seed, max_rounds=max_rounds), Seats(bots)
    try:
        while game.decision:
            seats.move(game)
    except GrandfrontError as failure:
        raise GrandfrontError(f"in the game with seed {seed}, {failure}") from failure
    return game.winner, game.leader, game.round, game.digest()


@cache
def _rules_from(stored: str) -> Rules:
    return Rules(rules_from_json(json.loads(stored)))


def _play_elsewhere(stored: str, bots: Mapping[str, str], max_rounds: int, seed: int) -> Result:
    return _play(_rules_from(stored), bots, max_rounds, seed)


def _results(
    rules: Rules, bots: Mapping[str, str], max_rounds: int, seeds: Iterable[int], jobs: int
) -> Iterator[Result]:
    """In the order of the seeds, so that the number of jobs changes nothing."""
    if jobs == 1:
        yield from map(partial(_play, rules, bots, max_rounds), seeds)
        return
    pool = ProcessPoolExecutor(jobs)
    try:
        yield from pool.map(partial(_play_elsewhere, json.dumps(rules_json(rules._ruleset)), bots, max_rounds), seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def simulate(
    rules: Rules,
    games: int,
    seed: int,
    max_rounds: int,
    bots: Mapping[str, str],
    jobs: int,
    progress: Callable[[int], None],
) -> dict[str, Any]:
    world = rules._ruleset.world
    names = bots_by_power(world, bots)
    Seats(names)  # an unknown bot is refused before any game starts
    wins, leads = ({side.name: 0 for side in world.contenders} for _ in range(2))
    rounds, signature = 0, ""
    results = _results(rules, names, max_rounds, (seed_of(seed, number) for number in range(games)), min(jobs, games))
    for played, (winner, leader, length, digest) in enumerate(results, 1):
        if winner:
            wins[winner] += 1
        elif leader:
            leads[leader] += 1
        rounds += length
        signature = fingerprint([signature, digest])
        progress(played)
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
