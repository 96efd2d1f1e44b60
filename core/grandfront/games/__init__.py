"""The printed games. Each is a list of rules from the standard library, with its board and its units."""

from importlib.resources import files

from grandfront.plugin import Plugin
from grandfront.standard import base_rules

SHARED_RULES = (
    *("artillery-support", "submarine-targets", "canals", "raids", "liberation", "capitals", "victory-cities"),
    *("low-luck", "low-luck-raids", "bids"),
)
SHARED_ABILITIES = ("blitz", "two-hit-battleships", "aa-noncombat", "destroyer-detection", "submarine-passing")


def describe(package: str, summary: str) -> Plugin:
    own = files(package)
    data = [base_rules.DATA, files(__name__) / "printed.toml", own / "rules.toml", own / "board.toml"]
    credit = "Designed by Larry Harris; published by Avalon Hill."
    return Plugin(summary, credit=credit, data=data, outlines=own / "outlines.toml")
