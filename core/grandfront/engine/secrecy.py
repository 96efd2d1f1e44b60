"""Keeps secrets: what each power may know, and when a secret tech comes out.

Rules need not say when a tech is used. Each action is also played without the secret techs, and any that the public
result depends on is revealed. So a game shows its opponents just what it would show if the others did not exist.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from grandfront.engine.action_reader import answer
from grandfront.engine.actions import Action
from grandfront.engine.dice import Supply
from grandfront.engine.loop import settle
from grandfront.engine.questions import Question
from grandfront.engine.resuming import GO_ON
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError, OutOfDice
from grandfront.kernels.position.buffer import filled_keys, is_blank
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Power, Tech

Secret = tuple[Power, Tech]


@dataclass(slots=True)
class Advanced:
    """Where an action has led: the state, the next question, and the action as the log keeps it."""

    state: State
    question: Question | None
    action: Any


@dataclass(slots=True)
class Trial:
    """An action that was accepted: the states before and just after it, and the action as the log keeps it."""

    before: State
    after: State
    action: Action


def has_secrets(rules: Ruleset) -> bool:
    """Whether any rule keeps a secret. A position may give a power secret techs all the same."""
    return any(slot != "secret_tech" for slot in rules.shape.secrets)


def known_to(state: State, viewer: Power | None) -> State:
    """The state itself if it hides nothing from the viewer, or else a frozen copy without those secrets."""
    shape = state.rules.shape
    if is_blank(state, shape.secrets):
        return state
    if masked := state.memo.get((known_to, viewer)):
        return masked
    trusted = state.friends(viewer) if viewer else ()
    hidden = [(name, *keys) for name in shape.secrets for keys in filled_keys(state, name) if keys[0] not in trusted]
    if not hidden:
        return state
    masked = state.copy()
    for key in hidden:
        masked[key] = None if shape.slots[key[0]].holds else 0
    masked.refresh_tables()
    masked.freeze()
    return state.keep((known_to, viewer), masked)


def as_asked(state: State, question: Question, max_rounds: int) -> tuple[State, Question]:
    """The position as the power that must answer knows it, and the question as it follows from that."""
    known = known_to(state, question.power)
    return (state, question) if known is state else as_known(known, state, question, max_rounds)


def as_known(known: State, state: State, question: Question, max_rounds: int) -> tuple[State, Question]:
    """What is known of a position, and the question as it follows from that."""
    is_same = known is state or question.kind == GO_ON.name
    return known, question if is_same else settle(known.copy(), max_rounds) or question


def _in_public(played: Advanced) -> tuple[Any, ...]:
    state, question = played.state.copy(), played.question
    for name in state.rules.shape.secrets:
        state.clear(name)
    events = [event for event in played.state.events if event.audience is None]
    return state.to_bytes(), events, question and (question.power, question.kind)


def _without(state: State, secrets: Sequence[Secret]) -> State:
    state = state.copy()
    for power, tech in secrets:
        state["secret_tech", power, tech] = 0
    state.refresh_tables()
    return state


def _used(secrets: Sequence[Secret], unused: list[Secret], is_same: Callable[[list[Secret]], bool]) -> list[Secret]:
    """Halve the secrets until each part can go, with all that went before, or is a single one that cannot."""
    if is_same([*unused, *secrets]):
        unused += secrets
        return []
    if len(secrets) == 1:
        return list(secrets)
    half = len(secrets) // 2
    return _used(secrets[:half], unused, is_same) + _used(secrets[half:], unused, is_same)


def _play(
    start: State, supply: Supply, max_rounds: int, act: tuple[Question, Any] | None, trial: Trial | None
) -> Advanced:
    action: Any
    is_same = trial and (trial.before is start or trial.before.to_bytes() == start.to_bytes())
    if trial and is_same and not trial.after.has_drawn:  # a trial's dice are not the game's
        state, action, act = trial.after, trial.action, None
    else:
        state, action = start.copy(), None
    state.supply = supply
    try:
        if act:
            action = answer(state, *act)
        return Advanced(state, settle(state, max_rounds), action)
    except OutOfDice as shortage:
        roller = act[0].power if act and action is None else state.power  # a verb's dice are its player's
        shortage.power, shortage.events = shortage.power or roller.name, tuple(state.events)
        raise


def advance(
    start: State,
    supply: Supply,
    max_rounds: int,
    act: tuple[Question, Any] | None = None,
    trial: Trial | None = None,
) -> Advanced:
    """Answer a question on a copy of `start`, play on to the next question, and reveal what was used on the way.

    A `trial` stands in for the action wherever that would be taken on the very same position.
    """
    played = _play(start, supply, max_rounds, act, trial)
    if not (secrets := filled_keys(start, "secret_tech")):
        return played
    spare = [trial] if trial and trial.after is not played.state else []
    seen = _in_public(played)

    def is_same(without: list[Secret]) -> bool:
        try:
            state = _without(start, without)
            taken = spare.pop() if spare and spare[0].before.to_bytes() == state.to_bytes() else None
            return _in_public(_play(state, supply, max_rounds, act, taken)) == seen
        except (GrandfrontError, LookupError):  # the second, from a battle that cannot be resumed without them
            return False

    used = _used(secrets, [], is_same)
    if not used:
        return played
    state, story = played.state, played.state.events
    state.events = []
    for power, tech in used:
        state.grant_tech(power, tech)
        state.emit("reveal", f"{power} reveals {tech}.", power=power, tech=tech)
    # With fewer secrets left, the pending question may no longer need asking.
    onward = advance(state, supply, max_rounds)
    onward.state.events[:0] = [*state.events, *story]
    onward.action = played.action
    return onward
