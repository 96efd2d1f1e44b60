"""A slower and stronger bot. For each move it has several generals plan, and plays each plan forward."""

from collections.abc import Mapping
from random import Random
from typing import Any

from grandfront.bots.general import GeneralBot
from grandfront.bots.marshal.candidates import SEARCHES, Search, best_weights
from grandfront.play.view import View


class MarshalBot:
    """One general plays the whole turn. The marshal chooses its weights as each move begins."""

    def __init__(self, searches: Mapping[str, Search] = SEARCHES) -> None:
        self._searches, self._general = searches, GeneralBot()
        self._move: tuple[Any, ...] = ()

    def choose(self, view: View, rng: Random) -> str | Mapping[str, Any]:
        decision, state = view.decision, view.state
        assert decision is not None
        move = state["round"], state.power, state["phase"]
        if decision.kind in self._searches and move != self._move:
            self._move = move
            self._general.adopt(best_weights(view, rng, self._searches[decision.kind]))
        elif decision.kind == "purchase":
            self._general.adopt({})
        return self._general.choose(view, rng)
