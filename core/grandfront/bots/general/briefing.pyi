from collections.abc import Sequence

from grandfront.bots.general.theatre import Theatre
from grandfront.plugin import Power, State
from grandfront.standard.factories import Line

def brief(state: State, power: Power, lines: Sequence[Line], *, combat: bool = ..., moving: bool = ...) -> Theatre: ...
