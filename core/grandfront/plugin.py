"""All that a plugin imports. See docs/plugins.md."""

from grandfront.kernels.position import Unit
from grandfront.kernels.sets import SpaceSet
from grandfront.play.answers import Answer, Army, Number, OneOf
from grandfront.play.battle import BattleResult, start_battle
from grandfront.play.income import Income
from grandfront.play.questions import DONE, Order, Phase, Question, Verb
from grandfront.play.state import State
from grandfront.play.view import View
from grandfront.rules.builder import RulesBuilder
from grandfront.rules.matching import best_assignment
from grandfront.rules.spec import Advice, Option, Plugin, Rule, hookimpl
from grandfront.rules.steps import (
    Aim,
    Convert,
    Destroy,
    Leave,
    Modifier,
    Remove,
    Retreat,
    Units,
    Volley,
    can_be_hit,
    can_hit,
    enemy,
    own,
    rounds,
)
from grandfront.rules.world import Power, Space, UnitType

__all__ = [
    "DONE",
    "Advice",
    "Aim",
    "Answer",
    "Army",
    "BattleResult",
    "Convert",
    "Destroy",
    "Income",
    "Leave",
    "Modifier",
    "Number",
    "OneOf",
    "Option",
    "Order",
    "Phase",
    "Plugin",
    "Power",
    "Question",
    "Remove",
    "Retreat",
    "Rule",
    "RulesBuilder",
    "Space",
    "SpaceSet",
    "State",
    "Unit",
    "UnitType",
    "Units",
    "Verb",
    "View",
    "Volley",
    "best_assignment",
    "can_be_hit",
    "can_hit",
    "enemy",
    "hookimpl",
    "own",
    "rounds",
    "start_battle",
]
