"""How the standard rules tell of units."""

from collections.abc import Sequence

from grandfront.engine.events import report_move as report_move
from grandfront.plugin import Unit, army_of, army_text


def whereabouts(units: Sequence[Unit]) -> str:
    return f"{army_text(army_of(units))} in {' and '.join(dict.fromkeys(str(unit.space) for unit in units))}"
