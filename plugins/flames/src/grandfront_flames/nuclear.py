"""Bomb points, and the bombers that they arm."""

from collections.abc import Iterator

from grandfront.plugin import (
    Answer,
    Note,
    OneOf,
    Order,
    Phase,
    Power,
    Remark,
    RulesBuilder,
    State,
    Unit,
    Units,
    Verb,
    Volley,
    rounds,
)
from grandfront_flames.battles import TENTHS
from grandfront_flames.common import facilities_of
from grandfront_flames.raids import OBJECTIVES

RULE = "nuclear-weapons"


class _Enrichment(Phase):
    def begin(self, state: State) -> None:
        power = state.power
        if points := sum(unit.stats.bomb_points_per_level * unit.stats.level for unit in facilities_of(state, power)):
            state["bomb_points", power] += points
            text = f"{power} now has {state['bomb_points', power]} bomb points."
            state.emit("bomb-points", text, power=power, change=points)


def unarmed(state: State, power: Power) -> list[Unit]:
    """The bombers that are out on a raid, the likeliest to get through first."""
    raiders = state.units(owner=power, flag="raiding")
    bombers = [unit for unit in raiders if unit.stats.raid_dice and not unit.has("armed")]
    return sorted(bombers, key=lambda unit: -unit.stats.hit_points)


def _arm(state: State, power: Power, order: Order) -> None:
    space, price, points = order["in"], state.world.numbers["bomb_points"], state["bomb_points", power]
    if points < price:
        raise state.refusal("cannot-afford", RULE, f"a bomb takes {price} bomb points, and {power} has {points}")
    bomber = next((unit for unit in unarmed(state, power) if unit.space is space), None)
    if bomber is None:
        raise state.refusal("not-enough-units", RULE, f"no unarmed bomber of {power} is raiding {space}")
    state["bomb_points", power] -= price
    bomber.mark("armed")
    state.emit("bomb-points", f"{power} arms a {bomber.type} over {space}.", power=power, change=-price)


def _answers(state: State, power: Power) -> Iterator[Answer]:
    if state["bomb_points", power] >= state.world.numbers["bomb_points"]:
        yield Answer({"in": OneOf(dict.fromkeys(unit.space for unit in unarmed(state, power)))})


def _notes(state: State) -> Iterator[Note]:
    price, damage = state.world.numbers["bomb_points"], state.world.numbers["bomb_damage"]
    for power in state.world.powers:
        if points := state["bomb_points", power]:
            yield Note(f"Bomb points: {points}. A bomb takes {price}, and does {damage} damage.", power=power)
    for unit in state.units(flag="armed"):
        yield Note(f"A bomber of {unit.owner} carries a nuclear bomb.", space=unit.space)


def _stock(state: State, power: Power) -> Iterator[Remark]:
    if points := state["bomb_points", power]:
        text = (
            f"{power} has {points} bomb points. It takes {state.world.numbers['bomb_points']} to arm a raiding bomber."
        )
        yield Remark(text, closed=not any(_answers(state, power)))


def nuclear_weapons(rules: RulesBuilder) -> None:
    rules.declare_slot("bomb_points", per=["power"])
    rules.declare_flag("armed")
    rules.on("describe-state").add("bombs", _notes)
    rules.phases.add("enrichment", _Enrichment(), after="income")
    summary = "Spend bomb points on one of the bombers that are raiding a territory."
    rules.verbs("combat-move").add(
        "arm", Verb("arm", summary, _arm, fields={"in": "space"}, answers=_answers, notes=_stock)
    )
    blast = Volley(
        Units(flag="armed"),
        side="attacker",
        when=rounds(1, 1),
        at=OBJECTIVES,
        strength=TENTHS,
        dice="bomb_damage",
        pooled=True,
        die=TENTHS,
        spends=False,
        chosen_by="firer",
        verb="hit",
    )
    rules.battle("raid").add("nuclear-bomb", blast, before="bombing")
