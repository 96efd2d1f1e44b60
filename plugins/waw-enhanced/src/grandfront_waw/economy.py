"""Income, the limits of peace-time, and lend-lease."""

from collections.abc import Collection, Iterator

from grandfront.basegame import Limit, bought
from grandfront.plugin import Answer, Income, Number, Order, Power, RulesBuilder, SpaceSet, State, UnitType, Verb
from grandfront_waw.common import Objection, nation, number, percent, refuse, roll, rule_of
from grandfront_waw.war import at_war


def _revenue(state: State, power: Power) -> SpaceSet:
    return (
        state.world.nowhere if state["out_of_play", power] else state.refine("revenue", state.territories(power), power)
    )


def income(state: State, *powers: Power) -> int:
    """The sum of the values that the powers collect, which thresholds and victory go by."""
    return sum(state["value", space] for power in powers for space in _revenue(state, power))


def _collect(state: State, power: Power) -> Iterator[Income]:
    for space in _revenue(state, power):
        why = "from its territories" if state["owner", space] is power else f"from {space}"
        yield Income(state["value", space], why, space=space)


def configure(rules: RulesBuilder) -> None:
    rules.on("income").replace("territories", _collect)


def us_peace(state: State, power: Power) -> Iterator[Income]:
    early = state["round"] < number(state, "us_peace_ends_round")
    if power is nation(state, "US") and early and not at_war(state, power):
        full = income(state, power)
        yield Income(percent(state, full, "us_peace_percent", up=True) - full, "back, for peace-time production")


def soviet_limit(
    state: State, power: Power, most: int, rule: str, exempt: Collection[UnitType] = ()
) -> Iterator[Limit]:
    if power is nation(state, "USSR") and state["phase"] == "purchase" and not at_war(state, power):
        spent = sum(state.stats(power, kind).cost for kind in bought(state) if kind not in exempt)
        reason = (
            f"until it is at war, {power} may spend only {most} a turn on {'military units' if exempt else 'units'}"
        )
        yield Limit(most - spent, rule, reason, exempt=exempt)


def soviet_peace(state: State, power: Power) -> Iterator[Limit]:
    most = percent(state, income(state, power), "soviet_peace_percent", up=True)
    return soviet_limit(state, power, most, "soviet-peace-spending")


def lendable(state: State, power: Power) -> int:
    most = number(state, "british_lend_lease") if power is nation(state, "Britain") else 0
    if power is nation(state, "US"):
        most = percent(state, income(state, power), "us_lend_lease_percent")
    return min(most - state["lent", power], state.cash(power))


def loan_objection(state: State, power: Power, recipient: Power) -> Objection | None:
    if power is nation(state, "Britain"):
        welcome = recipient in state.team(power)
    else:
        welcome = (
            power is nation(state, "US")
            and recipient.side is power.side
            and bool(state.enemies(recipient, at_sea=True))
        )
    if recipient is power or not welcome or state["out_of_play", recipient]:
        reason = f"{power} cannot send money to {recipient}: the US sends to Allies at war, and Britain to France"
        return Objection("not-allowed", "lend-lease", reason)
    if state["lent_to", recipient]:
        return Objection("too-late", "lend-lease", f"{recipient} has had its shipment this turn")
    return None


def _lend(state: State, power: Power, order: Order) -> None:
    amount, recipient = order["amount"], order["to"]
    refuse(state, loan_objection(state, power, recipient))
    if not 1 <= amount <= lendable(state, power):
        rule = rule_of(
            state, "us_lend_lease_percent" if power is nation(state, "US") else "british_lend_lease", "lend-lease"
        )
        raise state.refusal(
            "over-limit", rule, f"{power} can send up to {lendable(state, power)} more this turn, not {amount}"
        )
    state["lent", power] += amount
    state["lent_to", recipient] = 1
    state.pay(power, amount, f"as lend-lease to {recipient}")
    arrived = amount - min(amount, state.first("lend-lease-loss", amount, roll(state, "lend-lease")))
    state.emit(
        "lend-lease", f"Of {amount} sent, {arrived} arrive.", power=power, to=recipient, sent=amount, arrived=arrived
    )
    state.earn(recipient, arrived, f"as lend-lease from {power}")


def _loans(state: State, power: Power) -> Iterator[Answer]:
    for recipient in state.world.powers:
        if not loan_objection(state, power, recipient):
            yield Answer({"amount": Number(1, lendable(state, power)), "to": recipient})


def _allowance(state: State, power: Power) -> Iterator[str]:
    if any(_loans(state, power)):
        yield f"{power} can send up to {lendable(state, power)} more this turn, in one shipment to each ally."


def _loss(state: State, amount: int, die: int) -> int:
    if die <= number(state, "lend_lease_all_lost_up_to"):
        return amount
    partly = die <= number(state, "lend_lease_part_lost_up_to")
    return percent(state, amount, "lend_lease_part_lost_percent", up=True) if partly else 0


def lend_lease(rules: RulesBuilder) -> None:
    rules.declare_slot("lent", per=["power"], lasts="turn")
    rules.declare_slot("lent_to", per=["power"], lasts="turn")
    fields = {"amount": "number", "to": "power"}
    rules.verbs("politics").add(
        "lend", Verb("lend", "Send money to an ally.", _lend, fields=fields, answers=_loans, notes=_allowance)
    )
    rules.on("lend-lease-loss").add("convoys", _loss)
