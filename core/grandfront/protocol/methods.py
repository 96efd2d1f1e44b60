"""The methods that play a game and ask about it. With those of `hosting`, they fill `METHODS`."""

from typing import Any

from grandfront.engine.actions import Edit
from grandfront.errors import GrandfrontError, IllegalAction
from grandfront.odds.armies import TechsByPower
from grandfront.odds.offers import offers_json
from grandfront.odds.on_board.current import armies_at
from grandfront.odds.options import KEYWORDS, PLAY_KEYWORDS, check_keywords
from grandfront.odds.result import document
from grandfront.play.decision import Decision
from grandfront.play.rules import Rules
from grandfront.play.saves import rules_json
from grandfront.protocol import hosting  # noqa: F401
from grandfront.protocol.description import installed_json, ruleset_json
from grandfront.protocol.faults import refusal_json
from grandfront.protocol.lobby import Lobby
from grandfront.protocol.records import Record
from grandfront.protocol.registry import METHODS, Json, Names, method, news_json, progress_json
from grandfront.protocol.seats import Handle
from grandfront.support.files import TomlText
from grandfront.support.names import listed, whole_number

__all__ = ["LOCKING_ITSELF", "METHODS"]

MOST_STEPS = 1000
MOST_TRIALS = 10_000_000
LOCKING_ITSELF = {"odds", "cheapest"}  # they may be slow, so they hold their game only to take the position


def _action(record: Record) -> Json:
    return {"power": record.power, "action": record.action, "text": str(record.action)}


def _played(handle: Handle, records: list[Record]) -> Json:
    first = records[0]
    action = _action(first) if handle.holds(first.power) else {"power": first.power}  # it may be a secret
    return action | news_json(handle, records)


def _rules(lobby: Lobby, id: str | None, game: str | int | Json | None, *changes: Any) -> Rules:
    if id is not None and (game is not None or any(changes)):
        raise GrandfrontError("an open game keeps its rules: give id, or game with its variants, but not both")
    if id is not None:
        with lobby.holding(id) as handle:
            return handle.table.rules
    if game is None:
        raise GrandfrontError("the parameter game, or the id of an open one, is missing")
    return lobby.rules(game, *changes)


def _request(rules: Rules) -> Json:
    """The parameters that load these rules again."""
    stored, variants = rules_json(rules._ruleset), list[Json | str]()

    def file(entry: Json) -> Json:
        return {"file": entry["file"], "toml": entry["toml"]}

    for each in stored["variants"]:
        names = [f"{each['name']}:{rule}" for rule in each.get("rules", ())] or [each["name"]]
        variants += [file(each)] if "toml" in each else names
    game = stored["game"]
    return stored | {"game": game if isinstance(game, str) else file(game), "variants": variants}


def _trials(trials: int | None) -> int | None:
    return None if trials is None else whole_number(trials, "trials", 1, MOST_TRIALS)


def _held_techs(rules: Rules, techs: Json | None) -> Json:
    """As keywords of the calculator."""
    if techs is None:
        return {}
    world = rules._ruleset.world
    held = TechsByPower(
        (world.power(power), frozenset(map(world.tech, listed(names, "a power's techs"))))
        for power, names in techs.items()
    )
    return {"attack_tech": held, "defend_tech": held}


@method
def describe(
    lobby: Lobby,
    /,
    *,
    id: str | None = None,
    game: str | int | Json | None = None,
    variants: Names | None = None,
    without: Names | None = None,
    options: Json | None = None,
    layout: bool = False,
    calculator: bool = False,
) -> Json:
    asked = (id, game, variants, without, options)
    if not (layout or calculator) and all(each is None for each in asked):
        return installed_json()
    rules = _rules(lobby, *asked)
    offers = offers_json(rules._ruleset) if calculator else None
    return ruleset_json(rules, layout) | {"request": _request(rules), "calculator": offers}


@method
def decision(lobby: Lobby, /, *, id: str, public: bool = False) -> Json | None:
    handle = lobby[id]
    pending = handle.game.decision
    if pending is None:
        return None
    if handle.holds(pending.power) and (shown := handle.game._public_decision() if public else pending):
        return shown.to_json()
    return {"power": pending.power, "kind": pending.kind, "prompt": "", "space": None, "answers": [], "default": None}


@method
def allows(lobby: Lobby, /, *, id: str, action: Json | str) -> Json:
    try:
        cost = lobby[id].own_decision()._cost(action)
    except IllegalAction as refusal:
        return {"allowed": False, "refusal": refusal_json(refusal)}
    return {"allowed": True} | ({"cost": cost} if cost else {})


@method
def preview(lobby: Lobby, /, *, id: str, action: Json | str, public: bool = False) -> Json:
    handle = lobby[id]
    try:
        pending: Decision | None = handle.own_decision()
        if (pending := handle.game._public_decision() if public else pending) is None:
            raise GrandfrontError("this decision cannot be shown in public")
        return {"allowed": True} | pending.preview(action).to_json()
    except IllegalAction as refusal:
        return {"allowed": False, "refusal": refusal_json(refusal)}


@method
def push(
    lobby: Lobby, /, *, id: str, action: Json | str, revision: int | None = None, dice: list[int] | None = None
) -> Json:
    handle = lobby[id]
    handle.check_revision(revision)
    handle.own_decision()
    table = handle.as_host("supply dice") if dice else handle.table
    return _played(handle, table.push(action, dice))


@method
def edit(
    lobby: Lobby, /, *, id: str, changes: Json | str, revision: int | None = None, dice: list[int] | None = None
) -> Json:
    handle = lobby[id]
    table = handle.as_host("edit the position")
    handle.check_revision(revision)
    read = TomlText.typed("the edit", changes).parse() if isinstance(changes, str) else changes  # never a path
    return _played(handle, table.push(Edit(do="edit", position=read), dice))


@method
def bot(lobby: Lobby, /, *, id: str, name: str | None = None, revision: int | None = None) -> Json:
    handle = lobby[id]
    handle.check_revision(revision)
    return _played(handle, handle.table.play_bot(*handle.bot_to_play(name)))


@method
def undo(lobby: Lobby, /, *, id: str, revision: int | None = None) -> Json:
    handle = lobby[id]
    handle.check_revision(revision)
    step = handle.step_to_undo()
    record = handle.table.history.record(step)
    handle.table.rewind(step - 1)
    return _action(record) | progress_json(handle.table)


@method
def can_undo(lobby: Lobby, /, *, id: str) -> Json:
    handle = lobby[id]
    try:
        handle.step_to_undo()
    except GrandfrontError as obstacle:
        return {"allowed": False, "reason": str(obstacle)}
    return {"allowed": True}


@method
def view(lobby: Lobby, /, *, id: str, power: str | None = None, at: int | None = None, describe: bool = False) -> Json:
    handle = lobby[id]
    game = handle.game if at is None else handle.table.history.at(at)
    standing = {"round": game.round, "max_rounds": game.max_rounds, "leader": game.leader}
    seen = handle.view(game, power)
    words = {"description": seen.describe()} if describe else {}
    return seen.to_json() | words | standing | progress_json(handle.table, game)


@method
def events(lobby: Lobby, /, *, id: str, since: int = 0, until: int | None = None) -> Json:
    handle = lobby[id]
    history, first = handle.table.history, whole_number(since, "since")
    last = min(history.step, first + MOST_STEPS - 1, history.step if until is None else whole_number(until, "until"))
    steps = []
    for step, record in enumerate(history.records(first, last) if first <= last else (), first):
        logged = {} if record.logged is None else {"logged": handle.read(record.logged)}
        standing = {"standing": True} if record.standing else {}
        steps.append({"step": step, "power": record.power, "events": handle.heard(record.events)} | logged | standing)
    return {"steps": steps} | progress_json(handle.table)


@method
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
    return told | ({"svg": chosen.to_svg()} if picture else {}) | listing | progress_json(handle.table)


@method
def reach(
    lobby: Lobby, /, *, id: str, space: str, unit: str, phase: str | None = None, power: str | None = None
) -> Json:
    return {"spaces": dict(lobby[id].knowledge().reach(space, unit, phase=phase, power=power))}


@method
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
    techs: Json | None = None,
    trials: int | None = None,
    armies: bool = False,
    **keywords: Any,
) -> Json:
    rules = _rules(lobby, id, game, variants, without, options)
    check_keywords(keywords, KEYWORDS - {"threads"} | {"attack", "defend", "space", "game", "variants"}, "parameter")
    keywords["trials"] = _trials(trials)
    if id is not None and defend is None:
        if techs is not None:
            raise GrandfrontError("techs goes with two armies; a battle on the board has the techs of its game")
        check_keywords(keywords, PLAY_KEYWORDS | {"attacker", "raid"}, "parameter for a battle on the board")
        with lobby.holding(id) as handle:
            knowledge, seen = handle.knowledge(), handle.view(handle.game)
        found = document(knowledge.odds_at(space, attack, **keywords))
        if armies:
            found["armies"] = armies_at(seen.state, space, attack, keywords.get("attacker"), keywords.get("raid"))
        return found
    if armies:
        raise GrandfrontError("armies goes with id and without defend: it lists who is in a battle on the board")
    if space is not None:
        raise GrandfrontError("space goes with id and without defend; for two armies, name the place with where")
    if attack is None or (defend is None and not keywords.get("raid")):
        raise GrandfrontError("the parameters attack and defend are both needed")
    keywords = _held_techs(rules, techs) | keywords
    if id is None:
        return document(rules.odds(attack, defend or "", **keywords))
    with lobby.holding(id) as handle:
        seen = handle.view(handle.game)
    return document(seen.odds(attack, defend or "", **keywords))


@method
def cheapest(
    lobby: Lobby,
    /,
    *,
    id: str | None = None,
    game: str | int | Json | None = None,
    variants: Names | None = None,
    without: Names | None = None,
    options: Json | None = None,
    defend: Json | str,
    chance: float | int | str = 0.9,
    units: Json | Names | None = None,
    attack: Json | str | None = None,
    techs: Json | None = None,
    trials: int | None = None,
    **keywords: Any,
) -> Json:
    rules = _rules(lobby, id, game, variants, without, options)
    check_keywords(keywords, KEYWORDS - {"threads", "raid", "waves"} | {"attack", "chance", "units"}, "parameter")
    keywords = _held_techs(rules, techs) | keywords | {"trials": _trials(trials)}
    best = rules.cheapest_army(defend, chance, units=units, attack=attack, **keywords)
    return vars(best) | {"odds": document(best.odds)}


@method
def add_dice(lobby: Lobby, /, *, id: str, dice: list[int]) -> Json:
    table = lobby[id].as_host("supply dice")
    table.amend(lambda game: game.add_dice(dice))
    return progress_json(table)


@method
def take_back_dice(lobby: Lobby, /, *, id: str, count: int | None = None) -> Json:
    table, taken = lobby[id].as_host("take back dice"), list[int]()
    table.amend(lambda game: taken.extend(game.take_back_dice(count)))
    return {"dice": taken} | progress_json(table)


@method
def position(lobby: Lobby, /, *, id: str) -> Json:
    return {"position": lobby[id].as_host("read the position").history.game.position()}


@method
def digest(lobby: Lobby, /, *, id: str) -> Json:
    return {"digest": lobby[id].as_host("read the digest").history.game.digest()}
