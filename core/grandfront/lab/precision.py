"""How many games a run plays, and how many more a clear answer would need."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import Any

from grandfront import GrandfrontError
from grandfront.lab.runs import MOST_GAMES
from grandfront.lab.stats import Z, half_width, sign_of
from grandfront.support.names import brief, whole_number

USUAL_LIMIT = 5_000  # games, for a run that is given a precision alone
FEWEST_GAMES = 20  # before that, an interval may be narrow by luck
_POWER = 0.8416  # the standard errors that give four chances in five


class Precision:
    """A run plays `games`, or stops sooner once its intervals reach no further than `precision` each way."""

    def __init__(self, games: Any, usual: int, precision: Any, unit: str = "percentage points") -> None:
        self.wanted, self.reached = None if precision is None else _read(precision, unit), False
        usual = USUAL_LIMIT if self.wanted else usual
        self.games = usual if games is None else whole_number(games, "games", 1, MOST_GAMES)

    def is_reached(self, played: int, reach: float) -> bool:
        self.reached = played >= FEWEST_GAMES and reach <= (self.wanted or 0)
        return self.reached

    def result(self) -> dict[str, Any] | None:
        return {"wanted": self.wanted, "reached": self.reached} if self.wanted else None


def _read(precision: Any, unit: str) -> float:
    try:
        value = float(str(precision).strip().removeprefix("±").removesuffix("%"))
    except ValueError:
        value = 0
    if not 1 <= value <= 50:
        raise GrandfrontError(f"precision is in {unit}, from 1 to 50, not {brief(precision)}")
    return int(value) if value.is_integer() else value


def in_points(interval: Sequence[float]) -> float:
    """How far the interval of a share reaches each way."""
    return 100 * half_width(interval)


def games_for(played: int, reach: float, wanted: float) -> int | None:
    """The further games, to two figures, that would narrow an interval to this reach. None if no run is so long."""
    more = played * (reach / wanted) ** 2 - played if wanted else MOST_GAMES + 1
    if not 0 < more <= MOST_GAMES:
        return 0 if more <= 0 else None
    step = 10 ** max(0, floor(log10(more)) - 1)
    return ceil(more / step) * step


def games_to_show(played: int, mean: float | None, interval: Sequence[float] | None) -> int | None:
    """The further games that would show a change four times in five, if it is as large as it looks."""
    if mean is None or interval is None:
        return None
    return 0 if sign_of(interval) else games_for(played, half_width(interval), abs(mean) * Z / (Z + _POWER))
