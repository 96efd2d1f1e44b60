"""Learns the USSR's first turn of 1942 by policy gradient, with NumPy alone. Usage: python learn.py [EPISODES]"""

import sys
from random import Random

import numpy as np
from numpy.typing import NDArray

import grandfront
import grandfront_rl
from grandfront import Action, View

Numbers = NDArray[np.float64]
RULES = grandfront.load("1942")
PRICES = {name: unit["cost"] for name, unit in RULES.units.items()}
SEEN = ["sea", "value", "own land", "hostile land", "own units", "hostile units"]
BATCH, PACE, TRIALS = 10, 0.03, 60


class Passive:
    """The other powers only defend themselves, so the score is the USSR's doing."""

    def choose(self, view: View, rng: Random) -> Action:
        assert view.decision
        return view.decision.default


def lead(view: View) -> float:
    """What the USSR's units cost, less Germany's, and three turns of the income of its land."""
    state = view.state
    ussr, germany = state.world.power("USSR"), state.world.power("Germany")
    ours, theirs = (sum(PRICES[unit.type.name] for unit in state.units(owner=power)) for power in (ussr, germany))
    return ours - theirs + 3 * sum(state["value", space] for space in state.territories(ussr))


others = {power: Passive() for power in RULES.powers if power != "USSR"}
env = grandfront_rl.env(RULES, bots=others, score=lead, max_rounds=1)
columns = [env.encoder.space_features.index(name) for name in SEEN]
stack = env.encoder.space_features.index("stack")
contexts = [at for at, name in enumerate(env.encoder.game_features) if name.startswith(("decision", "field"))]
picks, first_space = len(env.action_names), env.encoder.picks.ranges["space"].start
rng = np.random.default_rng(0)


def episode(weights: Numbers) -> tuple[float, Numbers]:
    """The score that it gains, and the gradient of the logarithm of its chance.

    A pick's weight depends on the decision and the field, on where the units stand, and on the space that it names.
    """
    env.reset(seed=int(rng.integers(2**32)))
    total, gradient = 0.0, np.zeros_like(weights)
    for _ in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        total += reward
        if terminated or truncated:
            env.step(None)
            continue
        offered = np.flatnonzero(observation["action_mask"])
        spaces, game = env.encoder.split(observation["observation"])
        sources = len(contexts) + np.flatnonzero(spaces[:, stack])
        rows = np.concatenate([np.flatnonzero(game[contexts]), sources])
        features = np.zeros((len(offered), picks + len(SEEN)))
        features[range(len(offered)), offered] = 1
        is_space = offered >= first_space
        features[is_space, picks:] = np.log1p(spaces[offered[is_space] - first_space][:, columns])
        logits = features @ weights[rows].sum(axis=0)
        chances = np.exp(logits - logits.max())
        chances /= chances.sum()
        chosen = rng.choice(len(offered), p=chances)
        gradient[rows] += features[chosen] - chances @ features
        env.step(offered[chosen])
    return total, gradient


def report(name: str, weights: Numbers) -> None:
    scores = [episode(weights)[0] for _ in range(TRIALS)]
    print(f"{name}: {np.mean(scores):.1f} ± {2 * np.std(scores) / np.sqrt(TRIALS):.1f}", flush=True)


weights = np.zeros((len(contexts) + len(env.encoder.spaces), picks + len(SEEN)))
report("Untrained", weights)
for _ in range(int(sys.argv[1] if sys.argv[1:] else 4000) // BATCH):
    scores, gradients = zip(*(episode(weights) for _ in range(BATCH)), strict=True)
    advantages = (np.array(scores) - np.mean(scores)) / (np.std(scores) + 1e-9)
    weights += PACE * np.tensordot(advantages, gradients, 1) / np.sqrt(BATCH)
report("Trained", weights)
