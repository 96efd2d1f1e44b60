"""A bot that plays any legal answer."""

from random import Random

from grandfront import Action, View

# Without a pull towards the default, a phase would end only when nothing was left to move.
DEFAULT_SHARE = 0.1


class RandomBot:
    def choose(self, view: View, rng: Random) -> Action:
        assert view.decision is not None
        return view.decision.default if rng.random() < DEFAULT_SHARE else view.decision.sample(rng)
