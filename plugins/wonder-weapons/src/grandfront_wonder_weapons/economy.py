"""The weapons that change prices and income."""

from collections.abc import Iterator, Mapping

from grandfront.plugin import Income, Note, Power, RulesBuilder, State, UnitType


def _pair_discount(state: State, bill: int, power: Power, army: Mapping[UnitType, int]) -> int:
    """Pairs are counted over the whole turn, so it makes no difference how a purchase is split."""
    if not state.has_tech(power, "production-technology"):
        return bill
    infantry = state.world.unit_type("infantry")
    earlier = state["bought", infantry]
    return bill - ((earlier + army.get(infantry, 0)) // 2 - earlier // 2)


def _pair_price(state: State) -> Iterator[Note]:
    infantry = state.world.unit_type("infantry")
    for power in (power for power in state.world.powers if state.has_tech(power, "production-technology")):
        price = 2 * state.stats(power, infantry).cost - 1
        yield Note(f"With production technology, two cost {price}.", power=power, unit=infantry)


def infantry_in_pairs(rules: RulesBuilder) -> None:
    rules.on("describe-state").add("infantry-in-pairs", _pair_price)
    rules.on("bill").add("infantry-in-pairs", _pair_discount)


def _mobilized(state: State, power: Power) -> Iterator[Income]:
    if state.has_tech(power, "war-mobilization"):
        for space in state.territories(power) & state.spaces_with(power, having="produces"):
            first = space.original_owner
            if not (first in state.enemies(power) and state.has_tech(first, "war-mobilization")):
                yield Income(state["value", space], "from war mobilization", space=space)


def double_income(rules: RulesBuilder) -> None:
    rules.on("income").add("war-mobilization", _mobilized)


def scorched_treasury(rules: RulesBuilder) -> None:
    rules.on("plunder").add("fanaticism", lambda state, cash, loser: 0 if state.has_tech(loser, "fanaticism") else cash)
