from random import Random

import pytest

from grandfront.bots import make_bot


@pytest.fixture
def turn():
    """Let the general finish the mover's turn in a scene, or play up to a kind of decision. Return its actions."""

    def turn(scene, until=None):
        bot, rng, power, actions = make_bot("general"), Random(0), scene.game.view().state.power, []
        while scene.game.decision and scene.view.state.power is power and scene.decision.kind != until:
            action = bot.choose(scene.game.view(scene.decision.power), rng)
            scene.play(action)
            actions.append(scene.game.log[-1])
        return actions

    return turn
