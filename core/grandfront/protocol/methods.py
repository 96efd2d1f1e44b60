"""The protocol's methods. A signature's keywords are the parameters that a request may give."""

import json
from collections.abc import Callable
from typing import Any

from grandfront.engine.actions import Edit
from grandfront.errors import GrandfrontError, IllegalAction
from grandfront.lab.seats import powers_named
from grandfront.odds.options import KEYWORDS, PLAY_KEYWORDS, check_keywords
from grandfront.odds.result import document
from grandfront.play import saves
from grandfront.play.game import Game, resume
from grandfront.play.rules import DEFAULT_MAX_ROUNDS, Rules
from grandfront.play.standing_orders import StandingOrders
from grandfront.protocol.description import installed_json, ruleset_json
from grandfront.protocol.faults import Code, Fault, refusal_json
from grandfront.protocol.history import Settings, progress
from grandfront.protocol.lobby import Lobby
from grandfront.protocol.records import Record
from grandfront.protocol.seats import Handle
from grandfront.protocol.table import Table
from grandfront.rules.loading.discovery import find
from grandfront.rules.world import World
from grandfront.support.files import TomlText
from grandfront.support.names import listed, whole_number

Json = dict[str, Any]
Names = list[Any] | str
MOST_STEPS = 1000
MOST_TRIALS = 10_000_000
MOST_SETTING = 16_384  # characters of JSON; settings are written again with each action
LOCKING_ITSELF = {"odds"}  # it may be slow, so it holds its game only to take the position
METHODS: dict[str, Callable[..., Json | None]] = {}


def _method(function: Callable[..., Json | None]) -> Callable[..., Json | None]:
    METHODS[function.__name__.removesuffix("_")] = function
    return function


def _progress(table: Table, game: Game | None = None) -> Json:
    return progress(game or table.history.game) | {"revision": table.history.revision}


def _action(record: Record) -> Json:
    return {"power": record.power, "action": record.action, "text": str(record.action)}


def _news(handle: Handle, records: list[Record]) -> Json:
    return {"events": handle.heard(event for record in records for event in record.events)} | _progress(handle.table)


def _played(handle: Handle, records: list[Record]) -> Json:
    first = records[0]
    action = _action(first) if handle.holds(first.power) else {"power": first.power}  # it may be a secret
    return action | _news(handle, records)


def _powers(world: World, names: Names) -> tuple[str, ...]:
    return tuple(
        dict.fromkeys(power.name for name in listed(names, "powers") for power in powers_named(world, str(name)))
    )


def _within_limit(setting: Json, what: str) -> Json:
    if len(json.dumps(setting)) > MOST_SETTING:
        raise GrandfrontError(f"{what} may hold at most {MOST_SETTING:,} characters of JSON")
    return setting


def _with_players(settings: Settings, world: World, bots: Json | None, notes: Json | None) -> Settings:
    if notes is not None:
        settings = settings._replace(notes=_within_limit(notes, "notes"))
    if bots is not None:
        seated: dict[str, str] = {}
        for name in sorted(bots, key=lambda name: world.power.get(name) is not None):  # a power's own entry wins
            seated |= {power.name: find("bot", str(bots[name])).name for power in powers_named(world, name)}
        settings = settings._replace(bots=seated)
    return settings


def _opened(lobby: Lobby, rules: Rules, game: Game, free_undo: bool, bots: Json | None, notes: Json | None) -> Json:
    table = lobby.add_game(rules, game, _with_players(Settings(free_undo), game._state.world, bots, notes))
    with lobby.holding(table.id):
        return {"id": table.id, "commitment": game.commitment} | _progress(table)


def _rules(lobby: Lobby, id: str | None, game: str | int | Json | None, *changes: Any) -> Rules:
    if id is not None and (game is not None or any(changes)):
        raise GrandfrontError("an open game keeps its rules: give id, or game with its variants, but not both")
    if id is not None:
        with lobby.holding(id) as handle:
            return handle.table.rules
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
    bots: Json | None = None,
    notes: Json | None = None,
) -> Json:
    rules = lobby.rules(game, variants, without, options)
    if isinstance(position, str) and not (position := TomlText.typed("the position", position).parse()):
        raise GrandfrontError("the position is empty")
    started = rules.new_game(seed, position=position, dice=dice, max_rounds=max_rounds)  # type: ignore[arg-type]
    return _opened(lobby, rules, started, free_undo, bots, notes)


@_method
def open_(
    lobby: Lobby,
    /,
    *,
    save: str,
    max_rounds: int | None = None,
    free_undo: bool = False,
    bots: Json | None = None,
    notes: Json | None = None,
) -> Json:
    label = "cannot open"
    game = resume(saves.from_text(save.removeprefix("\ufeff"), label, lobby.saved_rules), label, max_rounds)
    return _opened(lobby, Rules(game._state.rules), game, free_undo, bots, notes)


@_method
def games(lobby: Lobby, /) -> Json:
    if lobby.store.path is None:  # such a server may be passing on the messages of players, unread
        raise Fault(Code.FORBIDDEN, "only a server with a store lists its games")
    shown = ("game", "variants", "round", "winner", "changed", "step", "revision", "waiting_for")
    found = [{"id": id} | {key: summary[key] for key in shown} for id, summary in lobby.store.summaries().items()]
    return {"games": sorted(found, key=lambda each: each["changed"], reverse=True)}


@_method
def status(lobby: Lobby, /, *, id: str) -> Json:
    handle = lobby[id]
    table, settings = handle.table, handle.table.history.settings
    told: Json = {"powers": handle.powers, "bots": settings.bots, "free_undo": settings.free_undo}
    told |= {"real_dice": handle.game.seed is None, "commitment": handle.game.commitment}
    if handle.powers is None:
        told |= {"notes": settings.notes, "seats": [{"id": id, "powers": held} for id, held in table.seats.items()]}
    return told | _progress(table)


@_method
def configure(lobby: Lobby, /, *, id: str, bots: Json | None = None, notes: Json | None = None) -> Json:
    table = lobby[id].as_host("change the players")
    table.configure(_with_players(table.history.settings, table.world, bots, notes))
    return _progress(table)


@_method
def seat(lobby: Lobby, /, *, id: str, powers: Names) -> Json:
    table = lobby[id].as_host("give out seats")
    held = _powers(table.world, powers)
    return {"id": lobby.add_seat(table, held), "powers": held}


@_method
def standing_orders(lobby: Lobby, /, *, id: str, orders: Json | None = None, powers: Names | None = None) -> Json:
    handle = lobby[id]
    table, settings, records = handle.table, handle.table.history.settings, []
    if orders is not None and powers is None and handle.powers is None:
        raise GrandfrontError("the host must say whose orders these are, with powers")
    whose = _powers(table.world, powers) if powers is not None else handle.powers
    if others := [power for power in whose or () if not handle.holds(power)]:
        raise Fault(Code.FORBIDDEN, f"this seat does not play {others[0]}")
    if orders is not None:
        if not whose:
            raise Fault(Code.FORBIDDEN if handle.powers == () else Code.BAD_PARAMETER, "orders need a power to be for")
        read = _within_limit(StandingOrders(table.rules, orders).to_json(), "standing orders")
        given = {power: each for power, each in {**settings.orders, **dict.fromkeys(whose, read)}.items() if each}
        records = table.configure(settings := settings._replace(orders=given))
    shown = {power: each for power, each in settings.orders.items() if whose is None or power in whose}
    return {"orders": shown} | _news(handle, records)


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
def push(
    lobby: Lobby, /, *, id: str, action: Json | str, revision: int | None = None, dice: list[int] | None = None
) -> Json:
    handle = lobby[id]
    handle.check_revision(revision)
    handle.own_decision()
    table = handle.as_host("supply dice") if dice else handle.table
    return _played(handle, table.push(action, dice))


@_method
def edit(
    lobby: Lobby, /, *, id: str, changes: Json | str, revision: int | None = None, dice: list[int] | None = None
) -> Json:
    handle = lobby[id]
    table = handle.as_host("edit the position")
    handle.check_revision(revision)
    read = TomlText.typed("the edit", changes).parse() if isinstance(changes, str) else changes  # never a path
    return _played(handle, table.push(Edit(do="edit", position=read), dice))


@_method
def bot(lobby: Lobby, /, *, id: str, name: str | None = None, revision: int | None = None) -> Json:
    handle = lobby[id]
    handle.check_revision(revision)
    return _played(handle, handle.table.play_bot(*handle.bot_to_play(name)))


@_method
def undo(lobby: Lobby, /, *, id: str, revision: int | None = None) -> Json:
    handle = lobby[id]
    handle.check_revision(revision)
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
    for step, record in enumerate(history.records(first, last) if first <= last else (), first):
        logged = {} if record.logged is None else {"logged": handle.read(record.logged)}
        standing = {"standing": True} if record.standing else {}
        steps.append({"step": step, "power": record.power, "events": handle.heard(record.events)} | logged | standing)
    return {"steps": steps} | _progress(handle.table)


@_method
def summary(
    lobby: Lobby,
    /,
    *,
    id: str,
    turn: int | None = None,
    power: str | None = None,
    dice: bool = False,
    picture: bool = False,
) -> Json:
    handle = lobby[id]
    # It is meant for a forum, so even a seat is told what a spectator would be, unless it names its power.
    turns = handle.table.history.turns(None if power is None else handle.view(handle.game, power).power)
    if not turns:
        raise GrandfrontError("no turn has been played")
    latest = max((number for number, each in enumerate(turns) if each.finished), default=0)
    chosen = turns[number := latest if turn is None else whole_number(turn, "turn", 0, len(turns) - 1)]
    told = {"turn": number, "text": chosen.to_text(dice=dice), "markdown": chosen.to_markdown(dice=dice)}
    keys = ("title", "round", "power", "finished", "first_step", "last_step")
    listing = {"turns": [{key: getattr(each, key) for key in keys} for each in turns]}
    return told | ({"svg": chosen.to_svg()} if picture else {}) | listing | _progress(handle.table)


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
        with lobby.holding(id) as handle:
            knowledge = handle.knowledge()
        return document(knowledge.odds_at(space, attack, **keywords))
    if space is not None:
        raise GrandfrontError("space goes with id and without defend; for two armies, name the place with where")
    if attack is None or (defend is None and not keywords.get("raid")):
        raise GrandfrontError("the parameters attack and defend are both needed")
    if id is None:
        return document(rules.odds(attack, defend or "", **keywords))
    with lobby.holding(id) as handle:
        seen = handle.view(handle.game)
    return document(seen.odds(attack, defend or "", **keywords))


@_method
def add_dice(lobby: Lobby, /, *, id: str, dice: list[int]) -> Json:
    table = lobby[id].as_host("supply dice")
    table.amend(lambda game: game.add_dice(dice))
    return _progress(table)


@_method
def take_back_dice(lobby: Lobby, /, *, id: str, count: int | None = None) -> Json:
    table, taken = lobby[id].as_host("take back dice"), list[int]()
    table.amend(lambda game: taken.extend(game.take_back_dice(count)))
    return {"dice": taken} | _progress(table)


@_method
def position(lobby: Lobby, /, *, id: str) -> Json:
    return {"position": lobby[id].as_host("read the position").history.game.position()}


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
