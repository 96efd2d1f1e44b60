"""The standard turn, for a plugin that brings a whole game. See docs/base-games.md."""

from grandfront.plugin import Rule
from grandfront.standard import catalogue
from grandfront.standard.air import new_carriers
from grandfront.standard.air.landing_plan import check_landings, doomed_aircraft
from grandfront.standard.bombing.raids import strike
from grandfront.standard.catalogue import configure
from grandfront.standard.combat import amphibious
from grandfront.standard.combat.capture import capture
from grandfront.standard.combat.pending_battles import Front, attackers_in, defenders_in
from grandfront.standard.combat.phase import retreat_routes
from grandfront.standard.constraints import Ban, Duty, Limit
from grandfront.standard.economy import refunds
from grandfront.standard.economy.factories import Line, bought, homeland
from grandfront.standard.impulses import Impulses
from grandfront.standard.movement.execute import fly_units
from grandfront.standard.movement.reports import report_move
from grandfront.standard.movement.steps import steps_left
from grandfront.standard.movement.terrain import Terrain
from grandfront.standard.movement.transports import stow

__all__ = [
    "DATA",
    "Ban",
    "Duty",
    "Front",
    "Impulses",
    "Limit",
    "Line",
    "Terrain",
    "attackers_in",
    "bought",
    "capture",
    "check_landings",
    "configure",
    "defenders_in",
    "doomed_aircraft",
    "fly_units",
    "homeland",
    "report_move",
    "retreat_routes",
    "standard_rule",
    "steps_left",
    "stow",
    "strike",
]

DATA = (catalogue.DATA,)
_BOMBARDMENT = Rule(
    "bombardment",
    "Ships support a landing with one shot, unless they fought at sea. Their victims fire back.",
    amphibious.bombardment(victims_fire_back=True),
)


def standard_rule(name: str) -> Rule:
    """One of the named rules that the printed games use, to declare as a game's own."""
    return {rule.id: rule for rule in (*catalogue.RULES, *refunds.RULES, new_carriers.RULE, _BOMBARDMENT)}[name]
