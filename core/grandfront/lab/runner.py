"""Plays one game between bots, and writes its record."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from grandfront import Event, Game, GrandfrontError, Rules
from grandfront.bots.discovery import Maker
from grandfront.lab.lead import standing_of
from grandfront.lab.seats import DEFAULT_BOT, Player, Seats, checked_maker, name_of
from grandfront.lab.usage import UsageCounter
from grandfront.lab.watchdog import NoAnswer, watchdog
from grandfront.play.saves import rules_from_json
from grandfront.play.standing import production, unit_value

MOST_ACTIONS_IN_A_TURN = 10_000
MOST_RULESETS = 32
GAMES_TO_A_RULESET = 250  # then it is compiled afresh, since it keeps tables for each mix of techs and units
LONGEST_MESSAGE = 500

Record = dict[str, Any]


class Ticket(NamedTuple):
    """All that decides a game. `rules` is JSON text, and `techs` are what powers are given at the start."""

    arm: str
    seed: int
    rules: str
    bots: Mapping[str, Player]
    max_rounds: int
    techs: Mapping[str, list[str]]
    watched: str  # whose uses are counted: "rules", "techs" or nobody's
    lead_round: int = 0  # the round after which the record keeps the `standing`, if it does

    def play(self, runner: "GameRunner") -> Record:
        return runner.play(self)[0]


class Task(Protocol):
    """What a worker is given: a game's ticket, or other work under a ruleset."""

    @property
    def arm(self) -> str: ...

    @property
    def seed(self) -> int: ...

    def play(self, runner: "GameRunner") -> Record: ...


def position_with(rules: Rules, techs: Mapping[str, list[str]]) -> dict[str, Any] | None:
    """The usual start, with more techs."""
    usual = rules._ruleset.world.tree["powers"]
    powers = {power: {"techs": [*usual[power].get("techs", ()), *names]} for power, names in techs.items()}
    return {"opening": True, "powers": powers} if powers else None


def failed(ticket: Task, message: str, game: Game | None = None) -> Record:
    """Its `log` is for the save, and is not kept."""
    power = game.decision.power if game and game.decision else None
    bot = name_of(ticket.bots[power]) if isinstance(ticket, Ticket) and power and power in ticket.bots else None
    failure = {"power": power, "bot": bot, "round": game.round if game else None}
    return {
        "arm": ticket.arm,
        "seed": ticket.seed,
        "digest": game.digest() if game else "",
        "failure": failure | {"message": " ".join(message.split())[:LONGEST_MESSAGE]},
        "log": [dict(action) for action in game.log] if game else [],
    }


class _Ledger:
    """What each power collects and buys."""

    def __init__(self, game: Game) -> None:
        self.income: dict[str, list[int]] = {}
        self.purchases: dict[str, Counter[str]] = {}
        self.actions_this_turn, self._round = 0, 1
        self.note(game.events)

    def note(self, events: Iterable[Event]) -> None:
        self.actions_this_turn += 1
        for event in events:
            if event.kind == "turn":
                self.actions_this_turn, self._round = 0, event.data["round"]
            elif event.kind == "income":
                curve = self.income.setdefault(event.data["power"], [])
                curve += [0] * (self._round - len(curve))
                curve[-1] += event.data["amount"]
            elif event.kind == "purchase":
                self.purchases.setdefault(event.data["power"], Counter()).update(event.data["units"])


@dataclass
class _LoadedRules:
    rules: Rules
    counter: UsageCounter | None = None
    games: int = 0


class GameRunner:
    """It serves one run in one thread, and keeps the rulesets compiled."""

    def __init__(self, compiled: Mapping[str, Rules] = {}) -> None:
        self._loaded = {stored: _LoadedRules(rules) for stored, rules in compiled.items()}
        self._makers: dict[str, Maker] = {}

    def _maker(self, player: Player) -> Maker:
        """Looking for an installed bot takes longer than a short game, so it is done once."""
        if isinstance(player, Maker):
            return player
        if player not in self._makers:
            self._makers[player] = checked_maker(player)
        return self._makers[player]

    def _load(self, stored: str) -> _LoadedRules:
        if stored not in self._loaded or self._loaded[stored].games >= GAMES_TO_A_RULESET:
            if self._loaded.pop(stored, None) is None and len(self._loaded) >= MOST_RULESETS:
                del self._loaded[next(iter(self._loaded))]
            self._loaded[stored] = _LoadedRules(Rules(rules_from_json(json.loads(stored))))
        return self._loaded[stored]

    def rules(self, stored: str) -> Rules:
        return self._load(stored).rules

    def start(self, ticket: Ticket, new_game: Callable[..., Game] | None = None) -> Game:
        rules = self.rules(ticket.rules)
        position = position_with(rules, ticket.techs)
        return (new_game or rules.new_game)(ticket.seed, position=position, max_rounds=ticket.max_rounds)

    def play(self, ticket: Ticket) -> tuple[Record, Game]:
        loaded = self._load(ticket.rules)
        powers = loaded.rules._ruleset.world.powers
        bots = {power.name: self._maker(ticket.bots.get(power.name, DEFAULT_BOT)) for power in powers}
        if ticket.watched and loaded.counter is None:
            loaded.counter = UsageCounter(loaded.rules, only_techs=ticket.watched == "techs")
        counter = loaded.counter if ticket.watched else None
        game = self.start(ticket, counter.new_game if counter else None)
        loaded.games += 1
        ledger, push, standing = _Ledger(game), counter.push if counter else Game.push, None
        try:
            seats = Seats(bots)
            with watchdog(lambda: game._length):
                while game.decision:
                    if ledger.actions_this_turn >= MOST_ACTIONS_IN_A_TURN:
                        raise NoAnswer(f"did not end a turn in {MOST_ACTIONS_IN_A_TURN:,} actions")
                    ledger.note(seats.move(game, push))
                    if not standing and 0 < ticket.lead_round < game.round:
                        standing = standing_of(game._state)
        except NoAnswer as failure:
            assert game.decision is not None
            power = game.decision.power
            return failed(ticket, f"the bot {bots[power].name} {failure} for {power}", game), game
        except GrandfrontError as failure:
            return failed(ticket, str(failure), game), game
        except Exception as failure:
            return failed(ticket, f"an action broke the rules' code: {type(failure).__name__}: {failure}", game), game
        record = {
            "arm": ticket.arm,
            "seed": ticket.seed,
            "winner": game.winner,
            "leader": game.leader,
            "rounds": game.round,
            "digest": game.digest(),
            "production": production(game._state),
            "unit_value": unit_value(game._state),
            "income": ledger.income,
            "purchases": {power: dict(units) for power, units in ledger.purchases.items()},
        }
        if ticket.lead_round:
            record["standing"] = standing or standing_of(game._state)
        if counter:
            record |= {"rule_uses": dict(+counter.rule_uses), "tech_uses": dict(+counter.tech_uses)}
        return record, game
