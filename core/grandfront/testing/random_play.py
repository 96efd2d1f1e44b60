"""Plays random games, and checks at each step what must hold under any rules."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from grandfront import Action, Event, Game, Rules, open_game
from grandfront.bots.random_bot import RandomBot
from grandfront.engine.loop import settle
from grandfront.engine.set_up import faults
from grandfront.engine.state import State

MOST_ACTIONS_A_TURN = 5000
# The share of actions that get each of the slower checks. A battle's decisions are rarer and harder to save.
UNDO_SHARE, ANSWERS_SHARE, SAVE_SHARE, BATTLE_SAVE_SHARE = 0.1, 0.02, 0.001, 0.01


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise AssertionError(problem)


def _holdings(state: State) -> Counter[tuple[str, str]]:
    held = Counter((unit.owner.name, unit.type.name) for unit in state.units())
    for power in state.world.powers:
        held.update({(power.name, resource.name): state.cash(power, resource) for resource in state.world.resources})
    return held


def _book(ledger: Counter[tuple[str, str]], events: Iterable[Event]) -> None:
    for event in events:
        if event.kind == "money":
            ledger[event.data["power"], event.data["resource"]] += event.data["change"]
        elif event.kind == "units":
            ledger.update({(event.data["power"], kind): count for kind, count in event.data["change"].items()})


def _check_undo(game: Game, before: Game, action: Action) -> None:
    again = game.copy()
    again.pop()
    _require(again._state.to_bytes() == before._state.to_bytes(), "undo does not restore the position")
    again.push(str(action))
    _require(again._state.to_bytes() == game._state.to_bytes(), "the action as text, after undo, has another result")


def _check_answers(game: Game) -> None:
    decision = game.decision
    assert decision is not None
    json.dumps(game.view(decision.power).to_json())
    _require(bool(decision.answers), "the decision lists no answer")
    _require(decision.allows(decision.default), f"the default, {decision.default}, is refused")
    asked_again = game._state.copy()
    settle(asked_again, game.max_rounds)
    _require(asked_again.to_bytes() == game._state.to_bytes(), "asking for the decision again changes the position")


def _check_save(game: Game, before: Game, action: Action, path: Path) -> None:
    before.save(path)
    opened = open_game(path)
    _require(opened.digest() == before.digest(), "a save opens to another position")
    _require(opened.decision == before.decision, "a save opens to another decision")
    opened.push(action)
    _require(opened.digest() == game.digest(), "a save plays on differently")


def _play(game: Game, rng: Random, path: Path) -> None:
    bot, ledger, in_turn = RandomBot(), _holdings(game._state), 0
    while game.decision:
        before = game.copy()
        if rng.random() < ANSWERS_SHARE:
            _check_answers(game)
        action = bot.choose(game.view(game.decision.power), rng)
        events = game.push(action)
        _book(ledger, events)
        held = _holdings(game._state)
        unbooked = {key: held[key] - ledger[key] for key in held.keys() | ledger.keys() if held[key] != ledger[key]}
        _require(not unbooked, f"units or money changed with no event: {unbooked}")
        found = faults(game._state)
        _require(not found, "; ".join(found))
        if rng.random() < UNDO_SHARE:
            _check_undo(game, before, action)
        if rng.random() < (BATTLE_SAVE_SHARE if before._state["battle_kind"] else SAVE_SHARE) or not game.decision:
            _check_save(game, before, action, path)
        in_turn = 0 if any(event.kind == "turn" for event in events) else in_turn + 1
        _require(in_turn < MOST_ACTIONS_A_TURN, "the turn does not end")


def check_random_play(
    rules: Rules,
    *,
    games: int = 3,
    seed: int = 0,
    max_rounds: int = 10,
    position: str | os.PathLike[str] | Mapping[str, Any] | None = None,
) -> int:
    """Play games with the seeds `seed`, `seed + 1` and so on, and return the number of actions checked.

    Raises AssertionError, naming the seed, on a crash, a dead end, a listed answer that is refused, units or money
    that change with no event, an impossible position, or an undo or save that does not round-trip.
    """
    actions = 0
    with TemporaryDirectory() as folder:
        for number in range(seed, seed + games):
            game = rules.new_game(number, max_rounds=max_rounds, position=position)
            try:
                _play(game, Random(number), Path(folder, "game.json"))
            except Exception as failure:
                last = f"after action {len(game.log)} ({game.log[-1]})" if game.log else "at the start"
                where = f"seed {number}, round {game.round}, {last}"
                raise AssertionError(
                    f"random play failed with {where}: {type(failure).__name__}: {failure}"
                ) from failure
            actions += game._length
    return actions
