"""What the fall of each capital costs, who surrenders, and who wins."""

from collections.abc import Callable
from functools import partial

from grandfront.plugin import Power, RulesBuilder, Space, State, collapse
from grandfront_waw.common import (
    allies,
    at_turn_end,
    axis,
    capital,
    in_play,
    nation,
    number,
    only,
    percent,
    place,
    team,
    transfer,
)
from grandfront_waw.economy import income
from grandfront_waw.falls import forfeit
from grandfront_waw.war import are_at_war


def surrender(state: State, *powers: Power) -> None:
    for power in powers:
        if not state["out_of_play", power]:
            collapse(state, power, None, f"{power} surrenders.")


def axis_holds(state: State, space: Space) -> bool:
    return state["owner", space] in axis(state)


def indemnity(name: str, share: str) -> Callable[[State, Space, Power, Power, bool], None]:
    def pay(state: State, space: Space, captor: Power, loser: Power, _first: bool) -> None:
        payer = nation(state, name)
        if space is payer.capital and loser.side is payer.side:
            transfer(state, payer, captor, percent(state, state.cash(payer), share), f"as {space} falls")

    return pay


def italy_falls(state: State, space: Space, captor: Power, _loser: Power, first: bool) -> None:
    if first and space is place(state, "Italy"):
        transfer(state, nation(state, "Germany"), captor, number(state, "italy_indemnity"), f"as {space} falls")
        forfeit(state, number(state, "italy_infantry_lost"))


def _rumania_counts(state: State, space: Space, first: bool) -> bool:
    return first and space is place(state, "Rumania") and are_at_war(state, "Germany", "USSR")


def rumanian_indemnity(state: State, space: Space, captor: Power, _loser: Power, first: bool) -> None:
    if _rumania_counts(state, space, first):
        transfer(state, nation(state, "Germany"), captor, number(state, "rumania_indemnity"), f"as {space} falls")


def rumanian_infantry(state: State, space: Space, _captor: Power, _loser: Power, first: bool) -> None:
    if _rumania_counts(state, space, first):
        forfeit(state, number(state, "rumania_infantry_lost"))


def germany_falls(rules: RulesBuilder) -> None:
    def lose_infantry(state: State, space: Space, _captor: Power, loser: Power, _first: bool) -> None:
        if space is capital(state, "Germany") and loser in axis(state):
            forfeit(state, number(state, "germany_infantry_lost"))

    def check_beaten(state: State) -> None:
        if not axis_holds(state, capital(state, "Germany")) and not axis_holds(state, place(state, "Italy")):
            surrender(state, *team(state, "Germany"))

    rules.on("fallen").add("german-indemnity", indemnity("Germany", "germany_indemnity_percent"))
    rules.on("fallen").add("german-infantry", lose_infantry)
    rules.on("pending").add("germany-beaten", check_beaten, after="falls")


def last_chance(name: str, state: State) -> None:
    """A power that ends its turn without its capital surrenders, with its partners."""
    if nation(state, name) in state.movers and not axis_holds(state, capital(state, name)):
        surrender(state, *team(state, name))


def japan_falls(rules: RulesBuilder) -> None:
    at_turn_end(rules, "japan-surrenders", partial(last_chance, "Japan"))


def _needs_capital(name: str, state: State, space: Space, _captor: Power, loser: Power, _first: bool) -> None:
    power = nation(state, name)
    if space is power.capital and loser is power and state["new_capital", power] is None:
        state["capital_due", power] = 1


def _commonwealth_lost(state: State) -> None:
    britain = nation(state, "Britain")
    homes = state.world.regions["commonwealth"] | only(state, capital(state, "Britain"))
    if britain in state.movers and not state.territories(britain) & homes:
        surrender(state, britain)


def britain_falls(rules: RulesBuilder) -> None:
    rules.on("fallen").add("british-capital", partial(_needs_capital, "Britain"))
    at_turn_end(rules, "britain-surrenders", _commonwealth_lost)


def _raise_value(name: str, bonus: str, state: State, power: Power, space: Space) -> None:
    if power is nation(state, name):
        state["value", space] += number(state, bonus)


def _restore_value(name: str, bonus: str, state: State, power: Power) -> None:
    if power is nation(state, name) and (space := state["new_capital", power]):
        state["value", space] = max(space.value, state["value", space] - number(state, bonus))


def _richer_capital(rules: RulesBuilder, name: str, bonus: str) -> None:
    rules.on("capital-named").add(bonus, partial(_raise_value, name, bonus))
    rules.on("capital-freed").add(bonus, partial(_restore_value, name, bonus))


def _give_factory(state: State, power: Power, space: Space) -> None:
    if not any(unit.stats.produces for unit in state.units(space)):
        state.add_units({state.world.unit_type("factory"): 1}, power, space)


def british_exile(rules: RulesBuilder) -> None:
    def free_factory(state: State, power: Power, space: Space) -> None:
        if power is nation(state, "Britain"):
            _give_factory(state, power, space)

    rules.on("fallen").add("british-indemnity", indemnity("Britain", "britain_indemnity_percent"))
    rules.on("capital-named").add("british-factory", free_factory)
    _richer_capital(rules, "Britain", "british_capital_bonus")


def _plunder(state: State, payer: Power, captor: Power, space: Space) -> None:
    transfer(state, payer, captor, state.cash(payer), f"as {space} falls")


def russia_falls(rules: RulesBuilder) -> None:
    def second_capital(state: State, space: Space, captor: Power, loser: Power, _first: bool) -> None:
        if loser is nation(state, "USSR") and space is state["new_capital", loser]:
            _plunder(state, loser, captor, space)

    def paralysed(state: State, power: Power) -> bool | None:
        seat = state["new_capital", power] if power is nation(state, "USSR") else None
        return True if seat and state["owner", seat] is not power else None

    rules.on("fallen").add("soviet-indemnity", indemnity("USSR", "ussr_indemnity_percent"))
    rules.on("fallen").add("second-capital", second_capital)
    rules.on("fallen").add("soviet-capital", partial(_needs_capital, "USSR"))
    rules.on("paralysed").add("soviet-capital", paralysed)


def scorched_earth(rules: RulesBuilder) -> None:
    def scorch(state: State, space: Space, _captor: Power, loser: Power, _first: bool) -> None:
        if loser is nation(state, "USSR") and space is loser.capital:
            state["value", space] = number(state, "scorched_russia_value")
            factories = [unit for unit in state.units(space) if unit.stats.produces]
            state["factory_evacuated"] = bool(factories)
            state.remove_units(factories, "evacuated")

    def rebuild(state: State, power: Power, space: Space) -> None:
        if power is nation(state, "USSR") and state["factory_evacuated"]:
            _give_factory(state, power, space)

    def recover(state: State, space: Space, _conqueror: Power, _loser: Power | None) -> None:
        if space is capital(state, "USSR") and not axis_holds(state, space):
            state["value", space] = space.value

    rules.declare_slot("factory_evacuated", lasts="turn")
    rules.on("fallen").add("scorched-earth", scorch)
    rules.on("capital-named").add("soviet-factory", rebuild)
    rules.on("captured").add("scorched-earth", recover)
    _richer_capital(rules, "USSR", "soviet_capital_bonus")


def us_falls(rules: RulesBuilder) -> None:
    def plunder(state: State, space: Space, captor: Power, loser: Power, _first: bool) -> None:
        if loser is nation(state, "US") and space is loser.capital:
            _plunder(state, loser, captor, space)

    def paralysed(state: State, power: Power) -> bool | None:
        return True if power is nation(state, "US") and state["owner", capital(state, "US")] is not power else None

    rules.on("fallen").add("us-capital", plunder)
    rules.on("paralysed").add("us-capital", paralysed)


def _axis_victory(state: State) -> str:
    joint, has_russia = income(state, *axis(state)), axis_holds(state, capital(state, "USSR"))
    if joint >= number(state, "victory_income") or (
        has_russia and joint >= number(state, "victory_income_with_russia")
    ):
        return f"with an income of {joint}"
    taken = sum(axis_holds(state, capital(state, name)) for name in ("USSR", "Britain", "US"))
    at_home = all(axis_holds(state, capital(state, name)) for name in ("Germany", "Japan"))
    return f"with {taken} Allied capitals" if at_home and taken >= number(state, "victory_capitals") else ""


def victory(state: State) -> None:
    side, how = axis(state)[0].side, _axis_victory(state)
    if not in_play(state, "Germany") and not in_play(state, "Japan"):
        side, how = allies(state)[0].side, "as Germany and Japan are beaten"
    if how:
        state["winner"] = side
        state.emit("victory", f"Victory for the {side}, {how}.", side=side)
