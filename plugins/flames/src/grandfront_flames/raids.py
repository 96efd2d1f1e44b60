"""Strategic bombing: of treasuries and territories in Original, and of facilities in Advanced."""

from grandfront import basegame
from grandfront.basegame import Front
from grandfront.plugin import (
    BattleResult,
    Leave,
    Power,
    Remove,
    Retreat,
    RoundLimit,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    Units,
    enemy,
    own,
)
from grandfront_flames.battles import AIRCRAFT, TENTHS, pool

OBJECTIVES = Units(flag="objective")


def _raids_first(_state: State, fronts: list[Front]) -> list[Front]:
    return [front for front in fronts if front.kind == "raid"] or fronts


def _configure(rules: RulesBuilder) -> None:
    standard = basegame.standard_rule("raids").configure
    assert standard is not None
    standard(rules)
    rules.on("battle-order").add("raids-first", _raids_first)
    guns = pool(rules, Units(domain="fixed"), "air", AIRCRAFT, side="defender")
    rules.battle("raid").add("facility-fire", guns, before="losses")


def _raiders(state: State, space: Space) -> list[Unit]:
    """Raids come before other battles, so any of the movers' aircraft that has fought there was raiding."""
    units = (unit for power in state.movers for unit in state.units(space, power))
    return [unit for unit in units if unit.type.domain == "air" and unit.has("raiding", "fought")]


def _hits(state: State, rolls: list[int], _space: Space, _kind: str) -> list[int]:
    return [roll <= state.world.numbers["raid_hit_on"] for roll in rolls]


def _bomb(state: State, space: Space, hits: list[int]) -> bool:
    owner, value = state["owner", space], state["value", space]
    bombing = sum(unit.stats.bombing for unit in _raiders(state, space)) // TENTHS
    state.pay(owner, min(bombing, value, state.cash(owner)), f"for the raid on {space}")
    if lost := min(value, sum(hits) * state.world.numbers["raid_value_loss"]):
        state["value", space] -= lost
        state.emit("value", f"Bombs lower the value of {space} to {value - lost}.", space=space, change=-lost)
    return True


def original(rules: RulesBuilder) -> None:
    _configure(rules)
    rules.on("raid-targets").replace("factories", lambda state, found, power: found | _enemy_land(state, power))
    rules.on("damage-dice").add("hits", _hits)
    rules.on("raid-damage").add("bombing", _bomb)
    rules.on("raid-cost").add("value", lambda state, cost, space: cost - state["value", space])


def _enemy_land(state: State, power: Power) -> SpaceSet:
    return state.territories(state.enemies(power))


def _with_facilities(state: State, found: SpaceSet, power: Power) -> SpaceSet:
    return found | (_enemy_land(state, power) & state.spaces_with(state.enemies(power), domain="fixed"))


def _buildings(state: State, space: Space) -> list[Unit]:
    return [unit for unit in state.units(space) if unit.type.domain == "fixed"]


def _expose(state: State, space: Space) -> None:
    for unit in _buildings(state, space):
        unit.mark("objective")


def _all_clear(state: State, result: BattleResult) -> None:
    for unit in _buildings(state, result.space) if result.kind == "raid" else ():
        unit.damage = 0
        unit.unmark("objective")


def _levels_lost(state: State, cost: int, space: Space) -> int:
    """Destroying a facility counts as its last level."""
    for unit in _buildings(state, space):
        kind = unit.type
        while kind:
            cost, kind = cost - 1, kind.reduces_to
    return cost


def advanced(rules: RulesBuilder) -> None:
    _configure(rules)
    rules.declare_flag("objective")
    rules.on("raid-targets").replace("factories", _with_facilities)
    rules.on("raid-begins").add("objectives", _expose)
    rules.on("strike-dice").add("none", lambda _state, _count, _unit: 0)
    rules.on("battle-ends").add("all-clear", _all_clear)
    rules.on("raid-cost").add("levels", _levels_lost)
    raid = rules.battle("raid")
    raid.add("bombing", pool(rules, AIRCRAFT, "bombing", OBJECTIVES, side="attacker"))
    raid.add("ruins", Remove())
    over = ~own(Units(having="bombing")) | ~enemy(OBJECTIVES)
    raid.add("nothing-to-bomb", Leave(side="attacker", when=over, forced=True))
    raid.add("break-off", Retreat())
    raid.add("round-limit", RoundLimit(last="raid_rounds"))
