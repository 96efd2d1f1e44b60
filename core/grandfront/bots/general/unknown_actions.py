"""Finds a use for an action that it has never seen, by trying it out on a copy of the position."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

from grandfront.bots.general.action_queue import Attempt
from grandfront.bots.general.evaluation.weights import WEIGHTS
from grandfront.engine.action_reader import answer
from grandfront.engine.actions import Action, action
from grandfront.engine.questions import verbs_of
from grandfront.errors import GrandfrontError
from grandfront.play.decision import Decision
from grandfront.plugin import Power, State, View

KNOWN = {"done", "buy", "move", "land", "recall", "place", "raid", "repair", "board"}
FAMILIES = 6  # tried for each verb
PATIENCE = 2  # a verb that brings nothing so many times is dropped, until the power's techs change


def offers_unknown(decision: Decision) -> bool:
    verbs = (*decision._question.verbs, *decision._state.added_verbs(decision.kind))
    return not KNOWN.issuperset([verb.name for verb in verbs])


def _gain(before: State, decision: Decision, given: Action) -> float:
    """What an action at once adds to the money, units and land of the side, and takes from the enemy's."""
    after, world, question = before.copy(), before.world, decision._question
    after.supply = decision._trial_dice
    try:
        answer(after, question, given)
    except GrandfrontError:
        return 0

    def sign(power: Power | None) -> int:
        return (power in before.friends(question.power)) - (power in before.enemies(question.power))

    gain = 0.0
    for event in after.events:
        if event.kind == "money" and event.data["resource"] == world.resources[0].name:
            gain += sign(world.power(event.data["power"])) * event.data["change"]
        elif event.kind == "effect":
            gain += sign(world.power(event.data["power"])) * event.data.get("worth", 0)
        elif event.kind == "units":
            power = world.power(event.data["power"])
            costs = (before.stats(power, world.unit_type(name)).cost * n for name, n in event.data["change"].items())
            gain += sign(power) * sum(costs)
    for space in world.land if before.raw("owner") != after.raw("owner") else ():
        gain += (
            (sign(after["owner", space]) - sign(before["owner", space])) * after["value", space] * WEIGHTS["holding"]
        )
    return gain


class UnknownActions:
    def __init__(self) -> None:
        self._fruitless: Counter[tuple[Any, ...]] = Counter()

    def best(self, view: View, rng: Random) -> Iterator[Attempt]:
        """The untried action that brings most, if any brings more than the default."""
        decision = view.decision
        assert decision is not None
        state, question, gains = view.state, decision._question, []
        for verb in verbs_of(state, question).values():
            if verb.name in KNOWN:
                continue
            key = verb.name, question.kind, state.tables[question.power.index]
            if self._fruitless[key] >= PATIENCE:
                continue
            families = islice(filter(None, verb.answers(state, question.power)), FAMILIES) if verb.answers else [None]
            fields = ({name: each.sample(rng) for name, each in f.fields.items()} if f else {} for f in families)
            tried = [(_gain(state, decision, given), given) for given in (action(verb.name, each) for each in fields)]
            self._fruitless[key] += bool(tried) and all(gain <= 0 for gain, _ in tried)
            gains += tried
        if not gains:
            return
        gain, given = max(gains, key=lambda each: each[0])
        if gain > 0 and gain > _gain(state, decision, decision.default):
            yield Attempt(given)
