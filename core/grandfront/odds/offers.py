"""What the calculator may be asked under some rules, so that a form need offer nothing that would be refused."""

from typing import Any

from grandfront.odds.armies import told_flags
from grandfront.odds.idle_options import idle_choices
from grandfront.odds.options import read_policy
from grandfront.rules.battle.compiler import FOUGHT_OUT
from grandfront.rules.ruleset import Ruleset

_IN_A_RAID = ("attack_order", "defend_order")


def _choices(rules: Ruleset, kind: str) -> list[str]:
    """The keywords for what the players do, less those that would change nothing."""
    order = [rules.world.unit_types[0].name]
    every = {
        "attack_order": order,
        "defend_order": order,
        "keep_land": True,
        "attack_submerge": "always",
        "defend_submerge": "always",
        "retreat_after": 1,
        "retreat_below": 1,
        "retreat_air_only": True,
        "retreat_chance": 0.5,
    }
    idle = dict(idle_choices(rules, kind, read_policy(rules.world, every)))
    return [keyword for keyword in (_IN_A_RAID if kind == "raid" else every) if keyword not in idle]


def offers_json(rules: Ruleset) -> dict[str, Any]:
    """A unit is listed if it qualifies for any power, or with any one tech."""
    world = rules.world
    tables = [*map(world.table, (None, *world.powers)), *(world.table(None, [tech]) for tech in world.techs)]

    def having(stat: str, more_than: int = 0) -> set[str]:
        return {stats.name for table in tables for stats in table if getattr(stats, stat, 0) > more_than}

    def battle(kind: str) -> dict[str, Any]:
        flags = told_flags(rules) & rules.battles.flags.get(kind, frozenset())
        return {"keywords": _choices(rules, kind), "flags": sorted(flags)}

    return {
        "round": any(change.reads_round for change in rules.changes),
        "attacking": sorted(having("combat_move")),
        "bombarding": sorted(having("bombard")),
        "damageable": sorted(having("hit_points", 1) | having("max_damage")),
        "battles": {kind: battle(kind) for kind in (*FOUGHT_OUT, "raid")},
    }
