"""Rolls the dice of a salvo, and tells the players."""

from collections.abc import Sequence
from typing import Any

from grandfront.play.field import Field
from grandfront.play.targeting import strike_targets
from grandfront.rules.cells import SIDES
from grandfront.rules.steps import Barrage, Snipe

Shot = tuple[int, int, int]  # cell, strength, dice


def _as_listed(shots: Sequence[Shot], rolls: bytes, order: Sequence[int]) -> bytes:
    """Hand out dice to the shots in `order`, and line them up as the kernel lists the shots."""
    dealt, used = [b""] * len(shots), 0
    for at in order:
        dealt[at], used = rolls[used : used + shots[at][2]], used + shots[at][2]
    return b"".join(dealt)


def _roll(field: Field, number: int) -> bytes:
    state, played, pool, rolled, turn = field.state, field.played, field.compiled.pools[number], b"", 0
    purpose = field.space, state["rolls_at", field.space], played.round, pool.key
    while dice := played.more_dice(number, rolled):
        confirms = pool.confirm_die and (rolled or not played.strength(number) % pool.die)
        rolled += state.draw(dice, pool.confirm_die if confirms else pool.die, *purpose, *([turn] if turn else ()))
        turn += 1
    return rolled


def _tell(field: Field, number: int, rolled: bytes, shots: Sequence[Shot], hits: int, strength: int) -> None:
    pool = field.compiled.pools[number]
    entry, side = pool.entry, SIDES[pool.side]
    dice = f"rolls {' '.join(map(str, rolled))}" if rolled else "needs no dice"
    if pool.confirm_die and strength % pool.die and rolled[1:]:
        dice = f"rolls {rolled[0]}, then {' '.join(map(str, rolled[1:]))}"
    pooled: dict[str, Any] = {"pool": strength} if entry.item.pooled else {}
    dice = f"pools {round(strength / pool.die, 2):g} and {dice}" if pooled else dice
    dice += f", at one hit for each {entry.item.hits_per}" * (entry.item.hits_per != 1)
    heavy = f" of {entry.item.damage} damage" * (entry.item.damage != 1)
    field.state.emit(
        "volley",
        f"Round {field.played.round}, {entry.name}: the {side} {dice}, {hits} hit{'s' * (hits != 1)}{heavy}.",
        space=field.space,
        round=field.played.round,
        step=entry.name,
        rule=entry.author.name,
        side=side,
        shots=[{"unit": field.cells[cell].type, "strength": strength, "dice": dice} for cell, strength, dice in shots],
        dice=rolled,
        hits=hits,
        **pooled,
    )


def fire(field: Field) -> None:
    rolls, shown, strengths = {}, {}, {}
    for number, _, shots in field.played.volleys():
        pool, rolled = field.compiled.pools[number], _roll(field, number)
        strengths[number] = field.played.strength(number)
        if len(shots) == 1 or pool.pooled or isinstance(pool.entry.item, (Barrage, Snipe)):
            rolls[number], shown[number] = rolled, (rolled, shots)
        else:
            order = sorted(range(len(shots)), key=lambda at: (field.cells[shots[at][0]].type.index, -shots[at][1]))
            rolls[number], shown[number] = _as_listed(shots, rolled, order), (rolled, [shots[at] for at in order])
    scored, spent = field.played.fire(rolls)
    if field.state.rules.observer:
        field.state.rules.observer(field, {number: scored[number] for number in shown})
    field.change_all(spent)
    for number, (rolled, shots) in shown.items():
        hits = scored[number]
        _tell(field, number, rolled, shots, sum(hits) if isinstance(hits, list) else hits, strengths[number])
        if isinstance(hits, list):
            strike_targets(field, number, hits)
    field.state.set_list("battle_targets", ())
