"""All that a plugin imports. See docs/plugins.md."""

from grandfront.descriptions.techs import tech_text
from grandfront.descriptions.words import spoken
from grandfront.engine.answers import Answer, Army, Number, OneOf
from grandfront.engine.battle.driver import start_battle
from grandfront.engine.battle.result import BattleResult
from grandfront.engine.income_line import Income
from grandfront.engine.notes import Note
from grandfront.engine.outcomes import Outcome, Proposal, Remark
from grandfront.engine.politics import collapse, enter_play, hand_over, hand_over_units, set_relation
from grandfront.engine.questions import DONE, Order, Phase, Question, Verb
from grandfront.engine.state import State
from grandfront.engine.units import army_of, select
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.position.buffer import Unit
from grandfront.play.view import View
from grandfront.rules.battle.steps import (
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
from grandfront.rules.builder import RulesBuilder
from grandfront.rules.data.derived import DataFault
from grandfront.rules.loading.hookspecs import Advice, Option, Plugin, Rule, hookimpl
from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Power, Space, Tech, UnitType
from grandfront.support.matching import best_assignment
from grandfront.support.names import army_text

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
    "Note",
    "Number",
    "OneOf",
    "Option",
    "Order",
    "Outcome",
    "Phase",
    "Plugin",
    "Power",
    "Proposal",
    "Question",
    "Ram",
    "Remark",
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
    "spoken",
    "start_battle",
    "tech_text",
]
