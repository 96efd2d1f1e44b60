"""Each power's treasuries, and its income with the parts of it."""

from typing import Any

from grandfront.engine.notes import Account
from grandfront.engine.state import State
from grandfront.rules.world import Power, World


def _account_json(world: World, account: Account) -> dict[str, Any]:
    parts: list[dict[str, Any]] = [
        {"amount": line.amount, "resource": (line.resource or world.resources[0]).name, "why": line.why}
        for line in sorted(account.income or (), key=lambda line: line.resource.index if line.resource else 0)
        if line.amount
    ]
    told = [
        f"{part['amount']:+} {part['resource'] + ' ' if world.resources[1:] else ''}{part['why']}" for part in parts
    ]
    return {
        "name": account.name,
        "funds": {resource.name: amount for resource, amount in account.funds.items()},
        "income": {
            resource.name: sum(part["amount"] for part in parts if part["resource"] == resource.name)
            for resource in world.resources
        },
        "parts": parts,
        "text": "It cannot collect as things stand." if account.income is None else ", ".join(told),
    }


def treasuries_json(state: State, power: Power) -> list[dict[str, Any]]:
    """The power's own comes first."""
    own = Account("", {resource: state.cash(power, resource) for resource in state.world.resources}, ())
    return [_account_json(state.world, account) for account in state.gather("accounts", power) or [own]]


def income_text(treasury: dict[str, Any]) -> str:
    """The total, such as "43" or "31 PU, 13 MP"."""
    (_, main), *others = income = list(treasury["income"].items())
    return ", ".join(f"{amount} {resource}" for resource, amount in income if amount) or "0" if others else str(main)


def treasury_title(power: Power, treasury: dict[str, Any]) -> str:
    return f"{power} ({treasury['name']})" if treasury["name"] else power.name
