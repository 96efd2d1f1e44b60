"""The lead: how far a side is ahead, in money, at the end of a fixed round. It is less noisy than the winner."""

from collections.abc import Iterable
from typing import Any

from grandfront import Rules
from grandfront.engine.state import State
from grandfront.play.standing import forces, production

LEAD_ROUND = 5
INCOME_TURNS = 3  # what production counts for; from 1 to 6, the lead predicts the winner equally well

Standing = dict[str, dict[str, Any]]


def standing_of(state: State) -> Standing:
    units = forces(state)
    return {side: {"production": value, "units": dict(units[side])} for side, value in production(state).items()}


class Lead:
    """Every arm's units count at the prices of the first arm that has them, so a new price alone moves nothing."""

    def __init__(self, side: str, arms: Iterable[Rules]) -> None:
        self._side = side
        self._prices = {name: unit["cost"] for rules in reversed([*arms]) for name, unit in rules.units.items()}

    def __call__(self, standing: Standing) -> int:
        worths = {
            side: INCOME_TURNS * own["production"] + sum(self._prices[kind] * n for kind, n in own["units"].items())
            for side, own in standing.items()
        }
        return 2 * worths[self._side] - sum(worths.values())
