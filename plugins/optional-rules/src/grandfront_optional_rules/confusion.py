"""The initial confusion of the USSR."""

from dataclasses import dataclass
from typing import Any

from grandfront.plugin import Phase, Question, RulesBuilder, State, Units, Weaken

RULE, TECH = "initial-confusion", "initial_confusion"
_MOVES = ("combat-move", "noncombat-move", "second-flight")


@dataclass(frozen=True)
class _UnlessFrozen(Phase):
    move: Phase

    def _is_frozen(self, state: State) -> bool:
        return state.power.name == "USSR" and state["round"] <= state.world.numbers["frozen_rounds"]

    def begin(self, state: State) -> None:
        if self._is_frozen(state):
            state.emit("confusion", f"In its confusion, the USSR skips the {state['phase']} phase.", power=state.power)
        else:
            self.move.begin(state)

    def decide(self, state: State) -> Question | None:
        return None if self._is_frozen(state) else self.move.decide(state)


def _confuse(tree: dict[str, Any]) -> None:
    tree["techs"][TECH]["held_by"] = ("USSR",) if tree["numbers"]["confused_rounds"] else ()


def _recover(state: State, round_to_come: int) -> None:
    ussr = state.world.power("USSR")
    if round_to_come > state.world.numbers["confused_rounds"] and state.has_tech(ussr, TECH):
        state.revoke_tech(ussr, state.world.tech(TECH))
        state.emit("confusion", "The USSR is over its confusion.", power=ussr)


def _recover_at_set_up(state: State) -> None:
    if state["round"] > state.world.numbers["confused_rounds"]:
        state.revoke_tech(state.world.power("USSR"), state.world.tech(TECH))


def initial_confusion(rules: RulesBuilder) -> None:
    rules.derivations.add(RULE, _confuse, before="techs")
    for name in (name for name in _MOVES if name in rules.phases):
        rules.phases.replace(name, _UnlessFrozen(rules.phases[name]))
    for kind in ("land", "sea", "raid"):
        rules.battle(kind).add(RULE, Weaken(Units(tech=TECH), percent="confused_percent"))
    rules.on("set-up").add(RULE, _recover_at_set_up)
    rules.on("round-ends").add(RULE, lambda state: _recover(state, state["round"] + 1))
