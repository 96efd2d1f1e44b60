"""The protocol's methods. A signature's keywords are the parameters that a request may give."""

from collections.abc import Callable
from typing import Any

from grandfront.errors import GrandfrontError, IllegalAction
from grandfront.lab.seats import DEFAULT_BOT, powers_named
from grandfront.odds.options import KEYWORDS, PLAY_KEYWORDS, check_keywords
from grandfront.odds.result import document
from grandfront.play import saves
from grandfront.play.game import Game, resume
from grandfront.play.rules import DEFAULT_MAX_ROUNDS, Rules
from grandfront.protocol.description import installed_json, ruleset_json
from grandfront.protocol.faults import refusal_json
from grandfront.protocol.history import Record
from grandfront.protocol.lobby import Lobby
from grandfront.protocol.seats import Handle, Table
from grandfront.support.files import TomlText
from grandfront.support.names import listed, whole_number

Json = dict[str, Any]
Names = list[Any] | str
MOST_STEPS = 1000
MOST_TRIALS = 10_000_000
METHODS: dict[str, Callable[..., Json | None]] = {}


def _method(function: Callable[..., Json | None]) -> Callable[..., Json | None]:
    METHODS[function.__name__.removesuffix("_")] = function
    return function


def _progress(table: Table, game: Game | None = None) -> Json:
    game = game or table.history.game
    waiting_for = game.decision.power if game.decision else None
    return {"step": game._length, "revision": table.history.revision, "waiting_for": waiting_for}


def _action(record: Record) -> Json:
    return {"power": record.power, "action": record.action, "text": str(record.action)}


def _played(handle: Handle, record: Record) -> Json:
    return _action(record) | {"events": handle.heard(record.events)} | _progress(handle.table)


def _rules(lobby: Lobby, id: str | None, game: str | int | Json | None, *changes: Any) -> Rules:
    if id is not None and (game is not None or any(changes)):
        raise GrandfrontError("an open game keeps its rules: give id, or game with its variants, but not both")
    if id is not None:
        return lobby[id].table.rules
    if game is None:
        raise GrandfrontError("the parameter game, or the id of an open one, is missing")
    return lobby.rules(game, *changes)


@_method
def describe(
    lobby: Lobby,
    /,
    *,
    id: str | None = None,
    game: str | int | Json | None = None,
    variants: Names | None = None,
    without: Names | None = None,
    options: Json | None = None,
) -> Json:
    asked = (id, game, variants, without, options)
    return installed_json() if all(each is None for each in asked) else ruleset_json(_rules(lobby, *asked))


@_method
def new_game(
    lobby: Lobby,
    /,
    *,
    game: str | int | Json,
    variants: Names | None = None,
    without: Names | None = None,
    options: Json | None = None,
    seed: int | str | None = None,
    max_rounds: int = DEFAULT_MAX_ROUNDS,
    position: Json | str | None = None,
    dice: list[int] | None = None,
    free_undo: bool = False,
) -> Json:
    rules = lobby.rules(game, variants, without, options)
    if isinstance(position, str) and not (position := TomlText.typed("the position", position).parse()):
        raise GrandfrontError("the position is empty")
    started = rules.new_game(seed, position=position, dice=dice, max_rounds=max_rounds)  # type: ignore[arg-type]
    table = Table(rules, started, free_undo)
    return {"id": lobby.add_game(table)} | _progress(table)


@_method
def open_(lobby: Lobby, /, *, save: str, max_rounds: int | None = None, free_undo: bool = False) -> Json:
    label = "cannot open"
    game = resume(saves.from_text(save.removeprefix("\ufeff"), label), label, max_rounds)
    table = Table(Rules(game._state.rules), game, free_undo)
    return {"id": lobby.add_game(table)} | _progress(table)


@_method
def seat(lobby: Lobby, /, *, id: str, powers: Names) -> Json:
    table = lobby[id].as_host("give out seats")
    named = (power.name for name in listed(powers, "powers") for power in powers_named(table.world, str(name)))
    held = tuple(dict.fromkeys(named))
    return {"id": lobby.add_seat(table, held), "powers": held}


@_method
def decision(lobby: Lobby, /, *, id: str, public: bool = False) -> Json | None:
    handle = lobby[id]
    pending = handle.game.decision
    if pending is None:
        return None
    if handle.holds(pending.power) and (shown := handle.game._public_decision() if public else pending):
        return shown.to_json()
    return {"power": pending.power, "kind": pending.kind, "prompt": "", "space": None, "answers": [], "default": None}


@_method
def allows(lobby: Lobby, /, *, id: str, action: Json | str) -> Json:
    try:
        cost = lobby[id].own_decision()._cost(action)
    except IllegalAction as refusal:
        return {"allowed": False, "refusal": refusal_json(refusal)}
    return {"allowed": True} | ({"cost": cost} if cost else {})


@_method
def push(lobby: Lobby, /, *, id: str, action: Json | str) -> Json:
    handle = lobby[id]
    handle.own_decision()
    return _played(handle, handle.table.push(action))


@_method
def bot(lobby: Lobby, /, *, id: str, name: str = DEFAULT_BOT) -> Json:
    handle = lobby[id]
    return _played(handle, handle.table.play_bot(handle.own_decision().power, name))


@_method
def undo(lobby: Lobby, /, *, id: str) -> Json:
    handle = lobby[id]
    step = handle.step_to_undo()
    record = handle.table.history.record(step)
    handle.table.rewind(step - 1)
    return _action(record) | _progress(handle.table)


@_method
def view(lobby: Lobby, /, *, id: str, power: str | None = None, at: int | None = None) -> Json:
    handle = lobby[id]
    game = handle.game if at is None else handle.table.history.at(at)
    standing = {"round": game.round, "max_rounds": game.max_rounds, "leader": game.leader}
    return handle.view(game, power).to_json() | standing | _progress(handle.table, game)


@_method
def events(lobby: Lobby, /, *, id: str, since: int = 0, until: int | None = None) -> Json:
    handle = lobby[id]
    history, first = handle.table.history, whole_number(since, "since")
    last = min(history.step, first + MOST_STEPS - 1, history.step if until is None else whole_number(until, "until"))
    steps = []
    for step in range(first, last + 1):
        record = history.record(step)
        logged = {} if record.logged is None else {"logged": handle.read(record.logged)}
        steps.append({"step": step, "power": record.power, "events": handle.heard(record.events)} | logged)
    return {"steps": steps} | _progress(handle.table)


@_method
def reach(
    lobby: Lobby, /, *, id: str, space: str, unit: str, phase: str | None = None, power: str | None = None
) -> Json:
    return {"spaces": dict(lobby[id].knowledge().reach(space, unit, phase=phase, power=power))}


@_method
def odds(
    lobby: Lobby,
    /,
    *,
    id: str | None = None,
    game: str | int | Json | None = None,
    variants: Names | None = None,
    without: Names | None = None,
    options: Json | None = None,
    attack: Json | str | None = None,
    defend: Json | str | None = None,
    space: str | None = None,
    trials: int | None = None,
    **keywords: Any,
) -> Json:
    rules = _rules(lobby, id, game, variants, without, options)
    check_keywords(keywords, KEYWORDS - {"threads"} | {"attack", "defend", "space", "game", "variants"}, "parameter")
    keywords["trials"] = None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS)
    if id is not None and defend is None:
        check_keywords(keywords, PLAY_KEYWORDS | {"attacker", "raid"}, "parameter for a battle on the board")
        return document(lobby[id].knowledge().odds_at(space, attack, **keywords))
    if space is not None:
        raise GrandfrontError("space goes with id and without defend; for two armies, name the place with where")
    if attack is None or (defend is None and not keywords.get("raid")):
        raise GrandfrontError("the parameters attack and defend are both needed")
    calculator = rules if id is None else lobby[id].view(lobby[id].game)
    return document(calculator.odds(attack, defend or "", **keywords))


@_method
def add_dice(lobby: Lobby, /, *, id: str, dice: list[int]) -> Json:
    table = lobby[id].as_host("supply dice")
    table.history.add_dice(dice)
    return _progress(table)


@_method
def save(lobby: Lobby, /, *, id: str) -> Json:
    return {"save": saves.to_text(lobby[id].as_host("save the game").history.game._saved())}


@_method
def digest(lobby: Lobby, /, *, id: str) -> Json:
    return {"digest": lobby[id].as_host("read the digest").history.game.digest()}


@_method
def close(lobby: Lobby, /, *, id: str) -> Json:
    lobby.close(id)
    return {"closed": True}
