"""The CPU time of a full round of Revised, with one bot in every seat, beside TripleA's AIs.

Every game has a new seed and new bots, and is played to its end. Both programs first play games that are not timed.
"""

from contextlib import closing
from itertools import count
from random import Random
from statistics import fmean
from time import process_time

import pytest

import grandfront
from grandfront.bots import make_bot
from grandfront.lab.seats import DEFAULT_BOT

from .conftest import MISSING, RATIOS
from .peers import MissingPeer, TripleAAtPlay
from .timing import duration, figure, one_core

GAMES = {"Fast": 4, "Easy": 5}  # of TripleA's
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

    def games_for(self, seconds):
        games = [self.game()]
        while sum(spent for spent, _ in games) < seconds:
            games.append(self.game())
        return games


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    with closing(TripleAAtPlay(tmp_path_factory.mktemp("triplea-at-play"))) as peer:
        yield peer


def in_turns(ours, peer, ai):
    """The seconds a round of each. Other load comes and goes, so ours play after each of the peer's games."""
    theirs, games = [], []
    for _ in range(GAMES[ai]):
        theirs.append(peer.seconds_a_round(ai))
        games += ours.games_for(SECONDS / GAMES[ai])
    return sum(spent for spent, _ in games) / sum(rounds for _, rounds in games), fmean(theirs)


def test_self_play(benchmark, peer):
    ours = SelfPlay(DEFAULT_BOT)
    seconds, rounds = benchmark.pedantic(ours.game, [2])
    assert rounds == 2
    try:
        peer.require()
        if not benchmark.stats:  # it has none while benchmarks are disabled
            return
        with one_core():
            ours.games_for(WARM_UP_SECONDS)
            times = {ai: in_turns(ours, peer, ai) for ai in GAMES}
    except MissingPeer as missing:
        MISSING.add(str(missing))
        RATIOS.append(f"self_play: {duration(seconds / rounds)} a round, cold; not compared, for want of a peer")
        return
    for ai, (seconds, theirs) in times.items():
        speed = benchmark.extra_info[f"speed_ratio_{ai.lower()}"] = theirs / seconds
        line = f"self_play: {duration(seconds)} of CPU a round against {duration(theirs)}, "
        line += f"{figure(speed)} times the speed of TripleA's {ai} AI"
        RATIOS.append(line)
