"""The methods that start, list, save and close games, and that say who plays them."""

import json

from grandfront.errors import GrandfrontError
from grandfront.lab.seats import powers_named
from grandfront.play import saves
from grandfront.play.game import Game, resume
from grandfront.play.rules import DEFAULT_MAX_ROUNDS, Rules
from grandfront.play.standing_orders import StandingOrders
from grandfront.protocol.faults import Code, Fault
from grandfront.protocol.history import Settings
from grandfront.protocol.lobby import Lobby
from grandfront.protocol.registry import Json, Names, method, news_json, progress_json
from grandfront.rules.loading.discovery import find
from grandfront.rules.world import World
from grandfront.support.files import TomlText
from grandfront.support.names import listed

MOST_SETTING = 16_384  # characters of JSON; settings are written again with each action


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
        return {"id": table.id, "commitment": game.commitment} | progress_json(table)


@method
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


@method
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


@method
def games(lobby: Lobby, /) -> Json:
    if lobby.store.path is None:  # such a server may be passing on the messages of players, unread
        raise Fault(Code.FORBIDDEN, "only a server with a store lists its games")
    shown = ("game", "variants", "round", "winner", "changed", "step", "revision", "waiting_for")
    found = [{"id": id} | {key: summary[key] for key in shown} for id, summary in lobby.store.summaries().items()]
    return {"games": sorted(found, key=lambda each: each["changed"], reverse=True)}


@method
def status(lobby: Lobby, /, *, id: str) -> Json:
    handle = lobby[id]
    table, settings = handle.table, handle.table.history.settings
    told: Json = {"powers": handle.powers, "bots": settings.bots, "free_undo": settings.free_undo}
    told |= {"real_dice": handle.game.seed is None, "commitment": handle.game.commitment}
    if handle.powers is None:
        told |= {"notes": settings.notes, "seats": [{"id": id, "powers": held} for id, held in table.seats.items()]}
    return told | progress_json(table)


@method
def configure(lobby: Lobby, /, *, id: str, bots: Json | None = None, notes: Json | None = None) -> Json:
    table = lobby[id].as_host("change the players")
    table.configure(_with_players(table.history.settings, table.world, bots, notes))
    return progress_json(table)


@method
def seat(lobby: Lobby, /, *, id: str, powers: Names) -> Json:
    table = lobby[id].as_host("give out seats")
    held = _powers(table.world, powers)
    return {"id": lobby.add_seat(table, held), "powers": held}


@method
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
    return {"orders": shown} | news_json(handle, records)


@method
def save(lobby: Lobby, /, *, id: str) -> Json:
    return {"save": saves.to_text(lobby[id].as_host("save the game").history.game._saved())}


@method
def close(lobby: Lobby, /, *, id: str) -> Json:
    lobby.close(id)
    return {"closed": True}
