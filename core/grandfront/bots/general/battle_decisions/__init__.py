"""Decisions in and about a battle. Each answer is tried on a copy, and judged by the real odds of what follows."""

from collections.abc import Iterator
from typing import Any

from grandfront.bots.general.action_queue import Attempt
from grandfront.bots.general.battle_decisions.battle import Battle
from grandfront.bots.general.battle_decisions.losses import other_losses
from grandfront.bots.general.battle_decisions.retreats import retreats
from grandfront.bots.general.evaluation.weights import Weights
from grandfront.bots.general.search.plan import Plan
from grandfront.engine.answers import largest_army
from grandfront.errors import GrandfrontError
from grandfront.play.decision import Decision
from grandfront.plugin import View

ABOUT_BATTLES = ("engagement", "interception", "scramble", "landing", "bombardment")
BETTER = 0.1  # the default stands unless another answer gains this much


def _other_verbs(decision: Decision) -> list[Any]:
    """Those besides the default's, each with all of the units that it may name."""
    usual = decision.default["do"]
    return [
        {"do": answer["do"], **{key: largest_army(values) for key, values in answer["fields"].items()}}
        for answer in decision.answers
        if answer["do"] != usual and answer["fields"].keys() <= {"units"}
    ]


def _best(battle: Battle, others: list[Any]) -> Iterator[Attempt]:
    if others := list(filter(battle.decision.allows, others)):
        worths = [battle.worth_after(answer) for answer in others]
        if max(worths) > battle.worth_after(battle.decision.default) + BETTER:
            yield Attempt(others[worths.index(max(worths))])


def attempts(view: View, weights: Weights, plan: Plan | None) -> Iterator[Attempt]:
    """None, if the default is as good as any or the decision is of another kind. `plan` is that of the combat move."""
    decision, under_way = view.decision, view.state["battle_kind"]
    if not (decision and decision.space and (under_way or decision.kind in ABOUT_BATTLES)):
        return
    battle, in_combat = Battle(view, weights, plan), under_way in ("land", "sea")
    try:
        if decision.kind == "retreat" and in_combat:
            yield from retreats(battle)
        elif decision.kind == "casualties":
            yield from _best(battle, other_losses(battle) if in_combat else [])
        else:
            yield from _best(battle, _other_verbs(decision))
    except GrandfrontError:  # a plugin's battle may have no odds
        return
