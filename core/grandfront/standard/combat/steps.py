"""The battle rules that the printed games share."""

from grandfront.plugin import Aim, Modifier, Retreat, RulesBuilder, Units, enemy
from grandfront.rules.battle.steps import ALWAYS, Condition

AIRCRAFT = Units(domain="air")
DETECTED = enemy(Units(having="detects"))
# Dice for a volley that has one for each target, however many there are.
ENOUGH_DICE = 20_000


def retreat(rules: RulesBuilder, *, pinned: Units, when: Condition = ALWAYS) -> None:
    """On land, the `pinned` units must stay, and the others may go only `when` that holds."""
    free = ~Units(flag="cornered")
    rules.battle("land").add("retreat", Retreat(free & ~pinned, when=when))
    rules.battle("sea").add("retreat", Retreat(free))


def artillery_support(rules: RulesBuilder) -> None:
    support = Modifier(Units(having="supported"), side="attacker", add=1, per=Units(having="supports"))
    rules.battle("land").add("artillery-support", support)


def submarine_targets(rules: RulesBuilder) -> None:
    rules.battle("sea").add("submarine-targets", Aim(Units(having="torpedoes"), never=AIRCRAFT))
