"""Random masked play in the learning environment, beside the same loop on PettingZoo's chess."""

from time import perf_counter

import numpy as np
import pytest

import grandfront

from .timing import Work

chess = pytest.importorskip("pettingzoo.classic.chess.chess")  # chess_v6
grandfront_rl = pytest.importorskip("grandfront_rl")


def steps_of(env):
    """Episode after episode, resets included. Each step yields whether it has completed an order."""
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    while True:
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
                continue
            game, offered = getattr(env.unwrapped, "game", None), np.flatnonzero(observation["action_mask"])
            decision = game and game.decision
            env.step(offered[rng.integers(len(offered))])
            yield game is None or game.decision is not decision
        env.reset()


def playing(env, fewest, whole_orders=False):
    steps = filter(None, steps_of(env)) if whole_orders else steps_of(env)

    def run(repeats):
        start = perf_counter()
        for _ in range(repeats):
            next(steps)
        return perf_counter() - start

    return Work(run, fewest)


@pytest.mark.parametrize("unit", ["step", "order"])
@pytest.mark.parametrize("sweep", [True, False], ids=["sweep", "free"])
def test_learning(race, sweep, unit):
    env = grandfront_rl.env(grandfront.load("1942"), sweep=sweep)
    # A sample spans several turns, since the phases differ in cost.
    ours = playing(env, 2000) if unit == "step" else playing(env, 400, whole_orders=True)
    target = 10 if sweep and unit == "step" else None
    assert race(ours, "a step of `chess_v6`", playing(chess.env(), 200), target) > 0
