"""The odds of a battle that needs no position."""

from grandfront.rules.odds.result import Odds as Odds  # stored pickles look for it here
