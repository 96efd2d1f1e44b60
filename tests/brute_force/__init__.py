"""A slow, exact solver of small battles, written from the rules alone. It shares no code with the engine."""

from .attacks import odds
from .raids import raid
from .results import OUTCOMES
from .units import UNITS

__all__ = ["OUTCOMES", "UNITS", "odds", "raid"]
