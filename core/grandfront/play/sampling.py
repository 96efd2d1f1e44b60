"""Makes a playable game out of a view."""

from random import Random

from grandfront.engine.dice import Supply
from grandfront.engine.resuming import GO_ON
from grandfront.engine.secrecy import has_secrets
from grandfront.engine.secret_sampling import draw_secrets, unknown_powers
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError, RulesError
from grandfront.play.game import Game
from grandfront.play.origin import Origin
from grandfront.play.view import View

MOST_DRAWS = 50


def _started(view: View, state: State, seed: int) -> Game:
    state["supplied_dice_used"] = 0  # it would tell of the real game's dice
    state.events = list(view.events)
    state.freeze()
    return Game(Origin(state, Supply(seed), view._max_rounds))


def _fits(game: Game, view: View) -> bool:
    """A tech that would have changed the pending decision, or the battle so far, cannot be one of the secrets."""
    if view._pending == GO_ON.name:  # the real game is waiting for dice, and this one has them
        return True
    asked = (game.decision.power, game.decision.kind) if game.decision else (None, None)
    return asked == (view.waiting_for, view._pending) and game._state.to_bytes() == game._origin.start.to_bytes()


def sample_game(view: View, seed: int) -> Game:
    known = view.state
    powers = unknown_powers(known, known.world.power(view.power) if view.power else None)
    if not powers and not has_secrets(known.rules):
        return _started(view, known.copy(), seed)
    rng, cause = Random(f"secrets/{seed}"), None
    for draws_left in reversed(range(MOST_DRAWS)):
        try:
            # The last draw leaves the techs blank, since a game in public is just as it would be without them.
            game = _started(view, draw_secrets(known, powers, rng, techs=draws_left > 0), seed)
        except (GrandfrontError, LookupError, AttributeError, TypeError) as failure:  # the rules cannot go on from it
            cause = failure
        else:
            if _fits(game, view):
                return game
    raise RulesError(
        "no secrets could be drawn that fit this view; a rule with a secret slot must fill it in at the event "
        "sample-secrets" + (f" ({type(cause).__name__}: {cause})" if cause else "")
    ) from cause
