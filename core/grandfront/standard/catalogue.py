"""Puts the shared rules together: the turn, the battles, and the named rules that both editions have."""

from importlib.resources import files

from grandfront.engine.reach import Movement
from grandfront.plugin import Aim, Modifier, Option, Remove, Retreat, Rule, RulesBuilder, Units, Volley, enemy
from grandfront.standard.air import carriers
from grandfront.standard.air.landing_plan import crash_unlanded
from grandfront.standard.air.stranded import Stranded
from grandfront.standard.bombing import raids
from grandfront.standard.combat import amphibious, capture, odds_handlers
from grandfront.standard.combat.engagement import STANCES, Engagement
from grandfront.standard.combat.phase import Combat, conclude
from grandfront.standard.economy import bids, income
from grandfront.standard.economy.factories import set_purchases_aside
from grandfront.standard.economy.placement import Placement
from grandfront.standard.economy.purchase import Purchase
from grandfront.standard.invariants import audit, check_occupation
from grandfront.standard.movement import transports
from grandfront.standard.movement.canals import canals
from grandfront.standard.movement.phases import CombatMove, NoncombatMove
from grandfront.standard.movement.ranges import Ranges
from grandfront.standard.victory import victory_cities

DATA = files("grandfront.standard") / "standard.toml"
PRINTED = files("grandfront.standard") / "printed.toml"
AIRCRAFT = Units(domain="air")
DETECTED = enemy(Units(having="detects"))
# Dice for a volley that has one for each target, however many there are.
ENOUGH_DICE = 20_000

_FLAGS = ("halted", "fought", "loaded", "landed", "invading", "raiding", "aloft", "submerged", "new")
_EVENTS = (
    *("passable", "watched", "bill", "strike-dice", "plunder", "depots"),
    *("paralysed", "purchased", "closed-borders", "promised-berths", "raid-targets", "damage-dice", "raid-damage"),
    *("raid-cost", "odds-interceptors"),
    *("move-bans", "move-duty", "transit", "havens", "impulse-begins", "units-travelled"),
    *("shipmates", "no-return", "raid-begins", "stationed"),
    *("purchase-limits", "production-lines", "placement-limits"),
    *(
        "battle-order",
        "before-battle",
        "captor",
        "captured",
        "factory-output",
        "placement-berths",
        "unplaced",
        "income",
    ),
)
_PHASES = {
    "purchase": Purchase(),
    "combat-move": CombatMove(),
    "engagement": Engagement(),
    "combat": Combat(),
    "stranded": Stranded(),
    "noncombat-move": NoncombatMove(),
    "placement": Placement(),
    "income": income.Collection(),
}


def _declare_state(rules: RulesBuilder) -> None:
    for flag in _FLAGS:
        rules.declare_flag(flag)
    for event in _EVENTS:
        rules.declare_event(event)
    rules.declare_slot("bought", per=["unit_type"], lasts="turn")
    rules.declare_slot("bought_by_partner", per=["power", "unit_type"], lasts="turn")
    rules.declare_slot("impulses_played", lasts="turn")
    rules.declare_slot("taken_this_turn", per=["space"], lasts="turn")
    rules.declare_slot("stance", per=["space"], holds=STANCES, lasts="turn")
    rules.declare_slot("fought_over", per=["space"], lasts="turn")
    rules.declare_slot("beachhead", per=["space"], lasts="phase")
    rules.declare_slot("front", holds="space", lasts="phase")
    rules.declare_list("crossings", ["number", "space"], lasts="phase")


def _declare_battles(rules: RulesBuilder) -> None:
    for kind in ("land", "sea", "raid", "flyover"):
        rules.declare_battle(kind)
    for kind in ("land", "sea"):
        battle = rules.battle(kind)
        battle.add("opening-losses", Remove(Units(domain="sea")) if kind == "sea" else Remove())
        battle.add("attack", Volley(~Units(flag="offshore"), side="attacker", salvo="general"))
        battle.add("defence", Volley(side="defender", salvo="general"))
        battle.add("losses", Remove())


def configure(rules: RulesBuilder) -> None:
    """What no rule can switch off."""
    _declare_state(rules)
    _declare_battles(rules)
    for name, phase in _PHASES.items():
        rules.phases.add(name, phase)
    rules.on("set-up").add("cargo", transports.stow_at_set_up)
    rules.on("set-up").add("occupation", check_occupation)
    rules.on("audit").add("units", audit)
    rules.on("odds-next-turn").add("unlanded-aircraft", crash_unlanded)
    rules.on("odds-approach").add("fronts", odds_handlers.approach)
    rules.on("odds-line-up").add("fronts", odds_handlers.line_up)
    rules.on("odds-bombs").add("raids", odds_handlers.bombs)
    rules.on("raid-cost").add("cash", odds_handlers.cash_lost)
    rules.on("reach").add("movement", Movement(Ranges))
    rules.on("turn-begins").add("allied-aircraft", carriers.embark_allies)
    rules.on("turn-ends").add("unlanded-aircraft", crash_unlanded)
    rules.on("mover-changes").add("purchases", set_purchases_aside)
    rules.on("turn-ends").add("carried-aircraft", carriers.release_aircraft)
    rules.on("turn-ends").add("unseated-aircraft", carriers.ditch_unseated)
    rules.on("before-battle").add("landing", amphibious.disembark)
    rules.on("battle-ends").add("capture", conclude)
    rules.on("income").add("territories", income.from_territories)


def retreat(rules: RulesBuilder, pinned_by: str) -> None:
    """`pinned_by` is the flag of the units that a landing commits."""
    free = ~Units(flag="cornered")
    rules.battle("land").add("retreat", Retreat(free & ~Units(flag=pinned_by)))
    rules.battle("sea").add("retreat", Retreat(free))


def _artillery_support(rules: RulesBuilder) -> None:
    support = Modifier(Units(having="supported"), side="attacker", add=1, per=Units(having="supports"))
    rules.battle("land").add("artillery-support", support)


def _submarine_targets(rules: RulesBuilder) -> None:
    rules.battle("sea").add("submarine-targets", Aim(Units(having="torpedoes"), never=AIRCRAFT))


RULES = (
    Rule("artillery-support", "Each attacking artillery raises one infantry's attack by 1.", _artillery_support),
    Rule("submarine-targets", "A submarine's hits cannot fall on aircraft.", _submarine_targets),
    Rule("canals", "Ships use a canal only if their side has held its land since the turn began.", canals),
    Rule("raids", "Bombers may raid an enemy factory instead of attacking.", raids.raids),
    Rule("liberation", "An ally's territory goes back to it, once it holds its capital.", capture.liberation),
    Rule("capitals", "A power that loses its capital loses its cash, and neither collects nor buys.", capture.capitals),
    Rule(
        "victory-cities",
        "A side that holds enough victory cities at the end of a round wins.",
        victory_cities,
        options=[Option("victory_cities", 0, "Cities that either side needs; 0 for the edition's own targets.")],
    ),
    Rule(
        "low-luck",
        "Each volley adds up its strength: every full 6 is a hit, and one die settles the rest.",
        lambda rules: rules.merge({"pooled_dice": True}),
        options=[Option("low_luck", False, "Fight battles with Low Luck.")],
        switch="low_luck",
    ),
    Rule(
        "low-luck-raids",
        "A damage die counts 3 on 1-3, and 4 on 4-6.",
        raids.low_luck_raids,
        options=[Option("low_luck_raids", False, "Roll raid and rocket damage with Low Luck.")],
        switch="low_luck_raids",
    ),
    Rule(
        "bids", "Powers buy and place extra units before the first turn.", bids.bids, options=bids.OPTIONS, switch="bid"
    ),
)
