"""Finds the keywords that the rules would ignore. Each finding is a keyword and why it changes nothing.

A keyword is idle if no army could bring it into play. One that is merely about a unit or an ally that is absent is not.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product

from grandfront.errors import IdleKeyword
from grandfront.odds.armies import Combatant
from grandfront.odds.options import Policy
from grandfront.rules.battle.compiler import FOUGHT_OUT
from grandfront.rules.battle.steps import Cell, Leave, Retreat, Snipe, selectors
from grandfront.rules.battle.unit_states import SIDES, sides_of, stat_of
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Tech, UnitType

Idle = Mapping[str, str]
ROLES = ("attack", "defend")
_ALSO_READ = ("cost", "combat_move")  # by the calculator, though by no step


def refuse(idle: Idle) -> None:
    for keyword, reason in idle.items():
        raise IdleKeyword(f"{keyword} would change nothing: {reason}")


def idle_choices(rules: Ruleset, kind: str, policy: Policy) -> Iterator[tuple[str, str]]:
    """Among the keywords for what the players do."""
    steps, place = rules.battles.steps(kind), f"in a {kind} battle of these rules"
    for side, role in enumerate(ROLES):
        volleys = rules.battles.volleys(kind, 1 - side)
        if not any(volley.chosen_by == "owner" and not isinstance(volley, Snipe) for volley in volleys):
            why = "the firer chooses the casualties" if volleys else f"nothing fires at the {SIDES[side]}"
            if policy.orders[side]:
                yield f"{role}_order", f"{place}, {why}; leave it out"
            if side == 0 and policy.orders.keep_land:
                yield "keep_land", f"{place}, {why}; leave it out"
        exits = [step for step in steps if isinstance(step, Leave) and side in sides_of(step) and not step.forced]
        if policy.leaving[side] and not exits:
            yield f"{role}_submerge", f"no unit of the {SIDES[side]} may submerge or leave {place}; leave it out"
    if policy.orders.keep_land and kind != "land":
        yield "keep_land", f"nothing is captured in a {kind} battle; leave it out, or ask about a battle on land"
    if not any(isinstance(step, Retreat) for step in steps):
        for keyword in ("retreat_after", "retreat_below", "retreat_air_only", "retreat_chance"):
            if getattr(policy, keyword):
                yield keyword, f"nobody may retreat {place}; switch on the rule that lets them"


def _bears_on(rules: Ruleset, techs: Iterable[Tech], battles: Iterable[str], kinds: Collection[UnitType]) -> bool:
    """Whether those battles read anything that the techs give to such units."""
    bare, held = rules.world.table(None), rules.world.table(None, techs)
    names = {tech.name for tech in held.techs}
    for battle in battles:
        stats = (*rules.battles.stats_read(battle), *_ALSO_READ)
        for kind, stat in product((kind for kind in kinds if bare[kind.index] is not held[kind.index]), stats):
            if getattr(bare[kind.index], stat) != getattr(held[kind.index], stat):
                return True
        for units in rules.battles.selectors.get(battle, ()):
            if units._tech in names and any(units._matches_type(kind) for kind in kinds):
                return True
    return False


def _rules_of(rules: Ruleset, tech: Tech) -> dict[str, bool]:
    """The rules that are named after a tech and have not been replaced, and whether each is on."""
    selection, named = rules.selection, rules.world.tech.get
    replaced = {other for each in selection.enabled for other in selection.related(each, "replaces")}
    own = [each for each in selection.choices if named(each.rule.group or each.rule.id) is tech]
    in_play = {each.source.name for each in own if not each.off}  # the game may have a namesake of a variant's tech
    own = [each for each in own if each.source.name in in_play] or own
    return {each.name: not each.off for each in own if each not in replaced}


def _why_unheeded(rules: Ruleset, tech: Tech, kind: str, kinds: Collection[UnitType]) -> str | None:
    """Why a tech that a player would expect to count does not."""
    if _bears_on(rules, [tech], [kind], kinds):
        return None
    known, world = rules.memo.setdefault("rules-of-techs", {}), rules.world
    own = known[tech] if tech in known else known.setdefault(tech, _rules_of(rules, tech))
    off = [name for name, on in own.items() if not on]
    # A raid's damage is left to handlers, which may read a tech for any rule that is on.
    if off and (kind != "raid" or len(off) == len(own)):
        return f"{tech} needs the rule {' or '.join(off)}, which is off"
    if not _bears_on(rules, [tech], [kind], world.unit_types):
        for other in world.techs:
            if tech.name in world.tree["techs"][other.name].get("includes", ()) and _bears_on(
                rules, [other], [kind], kinds
            ):
                return f"{tech} does nothing by itself between two armies; give {other}, or ask for the odds in a game"
    return None


def check_techs(rules: Ruleset, side: Combatant, kind: str, cells: Collection[Cell], placed: bool) -> None:
    """Refuse a tech whose effect on these units the odds would leave out."""
    steps = tuple(step for step in rules.battles.steps(kind) if side.number in sides_of(step))
    for tech in side.asked_for:
        holders = {cell.type for cell in cells if tech in cell.table.techs}
        for units in selectors(steps) if holders and not placed and kind in rules.battles.local_kinds else ():
            if units._where and units._tech == tech.name and any(units._matches_type(each) for each in holders):
                refuse({tech.name: "it depends on the place of the battle; give `where`"})
        if holders and (reason := _why_unheeded(rules, tech, kind, holders)):
            refuse({f"{ROLES[side.number]}_tech": reason})


def _raid_types(rules: Ruleset, side: Combatant) -> list[UnitType]:
    """The types that could fly a raid, or else meet one."""
    kinds, table = rules.world.unit_types, rules.world.table(None, side.asked_for)
    if side.number == 0:
        return [kind for kind in kinds if table[kind.index].raid_dice or table[kind.index].escorts]
    volleys = rules.battles.volleys("raid", 1)

    def fires(kind: UnitType) -> bool:
        return any(each.units._matches_type(kind) and all(stat_of(each, Cell(1, table, kind))) for each in volleys)

    return [kind for kind in kinds if kind.domain == "fixed" or (kind.domain != "sea" and fires(kind))]


def idle_techs(rules: Ruleset, side: Combatant, kind: str) -> Iterator[tuple[str, str]]:
    """For a raid this covers the steps alone. Its bombs are left to handlers, which may read any tech."""
    battles, reader = (["raid"], "this raid never") if kind == "raid" else (FOUGHT_OUT, "no battle on land or at sea")
    kinds = _raid_types(rules, side) if kind == "raid" and side.asked_for else rules.world.unit_types
    if side.asked_for and not _bears_on(rules, side.asked_for, battles, kinds):
        techs = " or ".join(f"{tech} ({tech.summary.rstrip('.')})" for tech in side.asked_for)
        yield f"{ROLES[side.number]}_tech", f"{reader} reads {techs}; leave it out"
