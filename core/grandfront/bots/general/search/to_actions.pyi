from collections.abc import Iterable
from typing import final

from grandfront.bots.general.action_queue import Attempt
from grandfront.bots.general.search.plan import Plan
from grandfront.plugin import Space, State, UnitType

@final
class PlannedUnit:
    id: int
    type: UnitType
    space: Space
    mission: Space | None

def planned_units(state: State, plan: Plan) -> list[PlannedUnit]: ...
def army(units: Iterable[PlannedUnit]) -> dict[str, int]: ...
def attack_orders(state: State, plan: Plan) -> list[Attempt]: ...
def boarders(state: State, plan: list[PlannedUnit]) -> dict[PlannedUnit, Space]: ...
def march_orders(state: State, plan: Plan) -> list[Attempt]: ...
def placing_orders(plan: list[PlannedUnit]) -> list[Attempt]: ...
