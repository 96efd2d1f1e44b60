"""All that a plugin imports. See docs/plugins.md."""

from grandfront.kernels.position import Unit
from grandfront.kernels.sets import SpaceSet
from grandfront.play.answers import Answer, Army, Number, OneOf
from grandfront.play.battle import start_battle
from grandfront.play.income import Income
from grandfront.play.outcomes import BattleResult
from grandfront.play.politics import collapse, enter_play, hand_over, hand_over_units, set_relation
from grandfront.play.questions import DONE, Order, Phase, Question, Verb
from grandfront.play.state import State, army_of, select
from grandfront.play.view import View
from grandfront.rules.builder import RulesBuilder
from grandfront.rules.derived import DataFault
from grandfront.rules.matching import best_assignment
from grandfront.rules.names import army_text
from grandfront.rules.spec import Advice, Option, Plugin, Rule, hookimpl
from grandfront.rules.steps import (
    Aim,
    Barrage,
    Choose,
    Convert,
    Destroy,
    Forget,
    Leave,
    Modifier,
    Ram,
    Remove,
    Retreat,
    RoundLimit,
    Snipe,
    Units,
    Volley,
    Weaken,
    began_with,
    can_be_hit,
    can_hit,
    enemy,
    enemy_began_with,
    own,
    rounds,
)
from grandfront.rules.world import Power, Space, Stats, Tech, UnitType

__all__ = [
    "DONE",
    "Advice",
    "Aim",
    "Answer",
    "Army",
    "Barrage",
    "BattleResult",
    "Choose",
    "Convert",
    "DataFault",
    "Destroy",
    "Forget",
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
    "Ram",
    "Remove",
    "Retreat",
    "RoundLimit",
    "Rule",
    "RulesBuilder",
    "Snipe",
    "Space",
    "SpaceSet",
    "State",
    "Stats",
    "Tech",
    "Unit",
    "UnitType",
    "Units",
    "Verb",
    "View",
    "Volley",
    "Weaken",
    "army_of",
    "army_text",
    "began_with",
    "best_assignment",
    "can_be_hit",
    "can_hit",
    "collapse",
    "enemy",
    "enemy_began_with",
    "enter_play",
    "hand_over",
    "hand_over_units",
    "hookimpl",
    "own",
    "rounds",
    "select",
    "set_relation",
    "start_battle",
]
