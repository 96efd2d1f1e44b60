"""A rules engine for Axis & Allies-family board games."""

from grandfront.errors import GrandfrontError, IllegalAction, OutOfDice
from grandfront.engine.actions import Action
from grandfront.play.decision import Decision
from grandfront.engine.events_old import Event
from grandfront.play.game import Game, open_game
from grandfront.play.rules import Rules, load
from grandfront.play.view import View
from grandfront.engine.dice import Dice
from grandfront.odds.result import Odds

__all__ = [
    "Action",
    "Decision",
    "Dice",
    "Event",
    "Game",
    "GrandfrontError",
    "IllegalAction",
    "Odds",
    "OutOfDice",
    "Rules",
    "View",
    "load",
    "open_game",
]
