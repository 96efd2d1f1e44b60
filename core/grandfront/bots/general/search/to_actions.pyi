from collections.abc import Iterable
from typing import final

from grandfront.bots.general.action_queue import Attempt
from grandfront.bots.general.search.plan import Plan
from grandfront.plugin import Space, State, UnitType

@final
class Posting:
    id: int
    type: UnitType
    space: Space
    mission: Space | None

def postings(state: State, plan: Plan) -> list[Posting]: ...
def army(units: Iterable[Posting]) -> dict[str, int]: ...
def attack_orders(state: State, plan: Plan) -> list[Attempt]: ...
def boarders(state: State, plan: list[Posting]) -> dict[Posting, Space]: ...
def march_orders(state: State, plan: Plan) -> list[Attempt]: ...
def placing_orders(plan: list[Posting]) -> list[Attempt]: ...
