"""The CPU time of a full round of Revised, with one bot in every seat, beside TripleA's AIs.

Every game has a new seed and new bots, and is played to its end. Both programs first play games that are not timed.
"""

from contextlib import closing
from itertools import count
from random import Random
from time import process_time

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.lab.seats import DEFAULT_BOT

from .conftest import MISSING, RATIOS
from .peers import MissingPeer, TripleAAtPlay
from .timing import duration, figure

TARGETS = {"Fast": 400, "Easy": None}
WARM_UP_SECONDS, SECONDS = 5, 10


class SelfPlay:
    def __init__(self, bot):
        self.rules, self.seeds = grandfront.load("revised"), count()
        self.bot, self.powers = type(make_bot(bot)), self.rules.new_game(0).view().to_json()["powers"]

    def game(self, max_rounds=30):
        """Play one, and return its CPU seconds and its rounds."""
        start, seed = process_time(), next(self.seeds)
        game, rng = self.rules.new_game(seed, max_rounds=max_rounds), Random(seed)
        bots = {power: self.bot() for power in self.powers}
        while decision := game.decision:
            game.push(bots[decision.power].choose(game.view(decision.power), rng))
        return process_time() - start, game.round

    def seconds_a_round(self, seconds):
        games = [self.game()]
        while sum(spent for spent, _ in games) < seconds:
            games.append(self.game())
        return sum(spent for spent, _ in games) / sum(rounds for _, rounds in games)


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    with closing(TripleAAtPlay(tmp_path_factory.mktemp("triplea-at-play"))) as peer:
        yield peer


@pytest.mark.parametrize("bot", dict.fromkeys([DEFAULT_BOT, "greedy"]))
def test_self_play(benchmark, peer, bot):
    ours = SelfPlay(bot)
    seconds, rounds = benchmark.pedantic(ours.game, [2])
    assert rounds == 2
    try:
        peer.require()
        if not benchmark.stats:  # it has none while benchmarks are disabled
            return
        theirs = {ai: peer.seconds_a_round(ai) for ai in TARGETS}
    except MissingPeer as missing:
        MISSING.add(str(missing))
        RATIOS.append(f"self_play[{bot}]: {duration(seconds / rounds)} a round, cold; not compared, for want of a peer")
        return
    ours.seconds_a_round(WARM_UP_SECONDS)
    seconds = ours.seconds_a_round(SECONDS)
    for ai, target in TARGETS.items():
        speed = benchmark.extra_info[f"speed_ratio_{ai.lower()}"] = theirs[ai] / seconds
        line = f"self_play[{bot}]: {duration(seconds)} of CPU a round against {duration(theirs[ai])}, "
        line += f"{figure(speed)} times the speed of TripleA's {ai} AI"
        if target and bot == DEFAULT_BOT:
            line += f" (target {target}: {'met' if speed >= target else 'MISSED'})"
        RATIOS.append(line)
