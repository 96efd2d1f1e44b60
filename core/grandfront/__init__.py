"""A rules engine for Axis & Allies-family board games."""

from grandfront.engine.actions import Action
from grandfront.engine.dice import Dice
from grandfront.engine.events import Event
from grandfront.errors import GrandfrontError, IllegalAction, OutOfDice
from grandfront.odds.result import Odds
from grandfront.play.decision import Decision
from grandfront.play.game import Game, loads, open_game
from grandfront.play.rules import Rules, load
from grandfront.play.standing_orders import StandingOrders
from grandfront.play.verification import verify
from grandfront.play.view import View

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
    "StandingOrders",
    "View",
    "load",
    "loads",
    "open_game",
    "verify",
]
