"""Tells a rule's own records from the rest of a position. To keep them is no use of the rule; to act on them is."""

from grandfront.engine.state import State
from grandfront.kernels.position.buffer import wipe
from grandfront.rules.ruleset import Ruleset


class Bookkeeping:
    """The slots, lists and flags that a rule declares, or that its variant does for all of its rules."""

    def __init__(self, rules: Ruleset, rule: str) -> None:
        own = [
            key
            for key, author in rules.declarers.items()
            if author.name == rule or (author.name == rule.partition(":")[0] and not author.base)
        ]
        self._slots, self._lists, self._flags = (
            [name for kind, name in own if kind == wanted] for wanted in ("slot", "list", "flag")
        )
        # That a unit could have gone further changes nothing by itself.
        self._flags += ["halted"] * ("halted" in rules.shape.flags)

    def _rest(self, state: State) -> bytes:
        state = state.copy()
        wipe(state, self._slots, self._lists)
        for flag in self._flags:
            for unit in state.units(flag=flag):
                unit.unmark(flag)
        return state.to_bytes()

    def differs_otherwise(self, one: State, other: State) -> bool:
        return one.to_bytes() != other.to_bytes() and self._rest(one) != self._rest(other)
