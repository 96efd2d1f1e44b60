"""Infantry that is hardened by its kills."""

from collections.abc import Iterable

from grandfront.basegame import attackers_in, defenders_in
from grandfront.plugin import BattleResult, RulesBuilder, Space, State, Unit

SIDES = ("attacker", "defender")


def _infantry(units: Iterable[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.stats.infantry_class]


def _count_heads(state: State, space: Space) -> None:
    for side, units in zip(SIDES, (attackers_in(state, space), defenders_in(state, space)), strict=True):
        state["infantry_engaged", side] = len(_infantry(units))


def _harden(state: State, result: BattleResult) -> None:
    if result.kind != "land":
        return
    holder, hardened = state["owner", result.space], state.world.unit_type("hardened_infantry")
    left = sorted(_infantry(result.survivors), key=lambda unit: unit.owner is not holder)
    attackers = [unit for unit in left if unit.owner in state.movers]
    defenders = [unit for unit in left if unit.owner not in state.movers]
    for own, side, enemies in ((attackers, "defender", defenders), (defenders, "attacker", attackers)):
        kills = state["infantry_engaged", side] - len(enemies)
        for power in dict.fromkeys(unit.owner for unit in own):
            if regulars := [unit for unit in own if unit.owner is power and unit.stats.hardens]:
                rate = regulars[0].stats.hardens
                veterans = regulars[: kills * rate]
                kills -= -(-len(veterans) // rate)
                state.transform(veterans, into=hardened)


def hardened_infantry(rules: RulesBuilder) -> None:
    rules.declare_slot("infantry_engaged", per=[SIDES], lasts="phase")
    rules.on("before-battle").add("hardened-infantry", _count_heads, after="landing")
    rules.on("battle-ends").add("hardened-infantry", _harden, first=True)
