"""What every standard game has, whichever named rules it takes: its state, events, phases and plain battles."""

from importlib.resources import files

from grandfront.engine.reach import Movement
from grandfront.plugin import Remove, RulesBuilder, Units, Volley
from grandfront.standard import editing
from grandfront.standard.air import carriers
from grandfront.standard.air.landing_plan import crash_unlanded
from grandfront.standard.air.stranded import Stranded
from grandfront.standard.combat import amphibious, odds_handlers
from grandfront.standard.combat.engagement import STANCES, Engagement
from grandfront.standard.combat.phase import Combat, conclude
from grandfront.standard.economy import income
from grandfront.standard.economy.factories import set_purchases_aside
from grandfront.standard.economy.placement import Placement
from grandfront.standard.economy.purchase import Purchase
from grandfront.standard.invariants import audit, check_occupation
from grandfront.standard.movement import transports
from grandfront.standard.movement.phases import CombatMove, NoncombatMove
from grandfront.standard.movement.ranges import Ranges

DATA = files("grandfront.standard") / "standard.toml"

_FLAGS = ("halted", "fought", "loaded", "landed", "invading", "raiding", "aloft", "submerged", "new")
_EVENTS = (
    *("passable", "watched", "bill", "strike-dice", "plunder", "depots"),
    *("paralysed", "purchased", "closed-borders", "promised-berths", "raid-targets", "damage-dice", "raid-damage"),
    *("raid-cost", "odds-interceptors"),
    *("move-bans", "move-duty", "transit", "havens", "impulse-begins", "units-travelled"),
    *("shipmates", "no-return", "raid-begins", "stationed", "victory-terms"),
    *("purchase-limits", "production-lines", "placement-limits"),
    *("battle-order", "before-battle", "captor", "captured"),
    *("factory-output", "placement-berths", "unplaced", "income"),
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
    """Set up the standard turn. No named rule can switch any of it off."""
    _declare_state(rules)
    _declare_battles(rules)
    for name, phase in _PHASES.items():
        rules.phases.add(name, phase)
    rules.on("set-up").add("cargo", transports.stow_at_set_up)
    rules.on("set-up").add("occupation", check_occupation)
    rules.on("edit").add("cargo", editing.put_aboard)
    rules.on("edit").add("occupation", editing.check_edit)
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
