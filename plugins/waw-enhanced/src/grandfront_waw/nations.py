"""Rules of one nation each: Germany's impulses and its plot, the Soviet purges and internments, and China's limits."""

from collections.abc import Iterator

from grandfront.basegame import Ban
from grandfront.plugin import (
    Answer,
    Army,
    Income,
    Order,
    Power,
    Proposal,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    Verb,
    army_of,
    army_text,
    enter_play,
    select,
)
from grandfront_waw.common import Objection, nation, number, once_held_by, percent, plain_verb, roll, western
from grandfront_waw.falls import forfeit
from grandfront_waw.war import at_war


def opening_impulses(state: State, count: int) -> int:
    opening = state["round"] == 1 and nation(state, "Germany") in state.movers
    return number(state, "first_round_impulses") if opening else count


def _no_plot(state: State, power: Power) -> Objection | None:
    if power is not nation(state, "Germany") or state["plot_tried"]:
        return Objection("not-allowed", "plot-against-hitler", "only Germany has this plot, and only once")
    return None


def _plot(state: State, power: Power) -> None:
    die, state["plot_tried"] = roll(state, "the plot against Hitler"), 1
    outcome, text = "nothing", "The plot against Hitler comes to nothing."
    if die <= number(state, "plot_succeeds_up_to"):
        outcome, text = "success", "The plot against Hitler succeeds."
        state["plot_succeeded"] = 1
    elif die >= number(state, "plot_backfires_from"):
        outcome, text = "revenge", "The plot against Hitler fails, and the army is purged."
        forfeit(state, number(state, "plot_infantry_lost"))
        forfeit(state, number(state, "plot_tanks_lost"), "tank")
    state.emit("plot", text, power=power, outcome=outcome)


def plot(rules: RulesBuilder) -> None:
    def bonus(state: State, power: Power) -> Iterator[Income]:
        if power is nation(state, "Germany") and state["plot_succeeded"]:
            yield Income(number(state, "plot_income"), "under its new government")

    def stakes(state: State, proposal: Proposal) -> Iterator[str]:
        if proposal.verb == "plot":
            lost = f"{number(state, 'plot_infantry_lost')} infantry and {number(state, 'plot_tanks_lost')} tanks"
            yield f"Success adds {number(state, 'plot_income')} to each income. A purge costs {lost}. There is one try."

    rules.on("preview").add("plot", stakes)
    rules.declare_slot("plot_tried")
    rules.declare_slot("plot_succeeded")
    rules.verbs("politics").add(
        "plot", plain_verb("plot", "Roll for the plot against Hitler.", _no_plot, _plot, "Germany")
    )
    rules.announce("plot", "The plot against Hitler")
    rules.on("income").add("plot", bonus)


def end_purges(state: State) -> None:
    ussr = nation(state, "USSR")
    if ussr in state.movers and at_war(state, ussr) and not state.has_tech(ussr, "army_reforms"):
        state.grant_tech(ussr, state.world.tech("army_reforms"))
        state.emit("reform", "Soviet armour recovers from the purges.", power=ussr)


def _guests(state: State, power: Power, space: Space) -> list[Unit]:
    hosting = power is nation(state, "USSR") and state["owner", space] is power
    return [unit for unit in state.units(space) if hosting and unit.owner in western(state)]


def _intern(state: State, power: Power, order: Order) -> None:
    units = select(_guests(state, power, order["in"]), order["units"], order["using"])
    if units is None:
        reason = f"{power} can remove {army_text(army_of(_guests(state, power, order['in'])))} from {order['in']}"
        raise state.refusal("not-enough-units", "soviet-internment", reason)
    worth = sum(percent(state, unit.stats.cost, "interned_percent") for unit in units)
    state.remove_units(units, f"interned by {power}")
    state.earn(power, worth, "for interned units")


def internment(rules: RulesBuilder) -> None:
    def answers(state: State, power: Power) -> Iterator[Answer]:
        for space in state.territories(power) & state.spaces_with(western(state)):
            yield Answer({"units": Army(army_of(_guests(state, power, space))), "in": space})

    fields, summary = (
        {"units": "army", "in": "space", "using": "ids?"},
        "Remove Western units from Soviet land, for half their price.",
    )
    rules.verbs("politics").add("intern", Verb("intern", summary, _intern, fields=fields, answers=answers))


def chinese_land(state: State) -> SpaceSet:
    return state.refine("chinese-land", once_held_by(state, "China"))


def _chinese_bounds(state: State, power: Power) -> Iterator[Ban]:
    if power is nation(state, "China"):
        yield Ban(
            state.world.passable - chinese_land(state),
            "china",
            "Chinese units stay in China, and {space} is outside it",
            crossing=True,
        )


def _chinese_invasions(state: State, power: Power, space: Space) -> Objection | None:
    if power is nation(state, "China") and space not in chinese_land(state):
        return Objection("not-allowed", "china", f"China may not attack {space}")
    return None


def _chinese_fortunes(state: State) -> None:
    china = nation(state, "China")
    landless = not state.territories(china)
    if landless and not state["out_of_play", china]:
        state["out_of_play", china] = 1
        state.emit("collapse", "China holds no territory, and is out of play until it does.", power=china, heir=None)
    elif not landless and state["out_of_play", china]:
        enter_play(state, china, "China is back in the war.")


def china(rules: RulesBuilder) -> None:
    rules.on("move-bans").add("china", _chinese_bounds, first=True)
    rules.on("may-invade").add("china", _chinese_invasions)
    rules.on("pending").add("china", _chinese_fortunes)


def china_alone(state: State, power: Power) -> Iterator[Ban]:
    if power is nation(state, "China") and power in state.movers:
        partners = tuple(each for each in state.movers if each is not power)
        beaches = state.world.set_of(unit.target for unit in state.units_of(partners, domain="land") if unit.target)
        fronts = (state.spaces_with(partners, without=["raiding"]) | beaches) & state.territories(state.enemies(power))
        yield Ban(fronts, "china-attacks-alone", "China attacks alone, and the US is attacking {space}", combat=True)
