from typing import final

from grandfront.bots.general.search.plan import Plan

@final
class Basket:
    def __init__(self, plan: Plan, prices: list[list[int]], most: list[int], purse: list[int]) -> None: ...
    def choose(self, with_navy: bool) -> list[int]: ...
