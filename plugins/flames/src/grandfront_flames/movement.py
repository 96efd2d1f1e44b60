"""Whose land and ships a nation may use, and the aircraft's second flight."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from grandfront.basegame import Ban
from grandfront.plugin import Phase, Power, Question, RulesBuilder, Space, State, Stats, Unit

RULE = "national-land"


def _closed_hosts(state: State, power: Power) -> list[Power]:
    sharing = (*state.team(power), *(state.world.field(power, "shares_land_with") or ()))
    return [ally for ally in state.friends(power) if ally not in sharing]


def _is_troops(stats: Stats) -> bool:
    return stats.domain == "land"


def _unwelcome(welcome: Callable[[Stats], bool], stats: Stats) -> bool:
    return not welcome(stats)


def _bans(state: State, power: Power) -> Iterator[Ban]:
    hosts, reason = [], f"{{space}} is an ally's, and {power} keeps to its own land"
    for host in _closed_hosts(state, power):
        if welcome := state.first("welcome", power, host):
            yield Ban(state.territories(host), RULE, reason, units=partial(_unwelcome, welcome), crossing=True)
        else:
            hosts.append(host)
    land = state.territories(tuple(hosts))
    # Land that is liberated on this turn stays open for the rest of the combat move.
    held = land & state.territories(tuple(hosts), at_start=True) if power in state.movers else land
    yield Ban(held, RULE, reason)
    yield Ban(held, RULE, reason, units=_is_troops, crossing=True)
    yield Ban(land - held, RULE, reason, units=_is_troops, combat=False, crossing=True)


def _havens(state: State, room: dict[Space, int], _space: Space, power: Power) -> dict[Space, int]:
    closed = _closed_hosts(state, power)
    return {space: count for space, count in room.items() if state["owner", space] not in closed}


def national_land(rules: RulesBuilder) -> None:
    rules.on("move-bans").add(RULE, _bans)
    rules.on("havens").add(RULE, _havens)


def national_ships(rules: RulesBuilder) -> None:
    rules.on("shipmates").add("national-ships", lambda _state, _friends, power: (power,))


def _may_fly(unit: Unit) -> bool:
    return unit.type.domain == "air" and not (unit.aboard or unit.has("committed"))


@dataclass(frozen=True)
class _SecondFlight(Phase):
    """The noncombat move again, for aircraft alone."""

    move: Phase

    def begin(self, state: State) -> None:
        for unit in state.units(owner=state.power):
            if _may_fly(unit):
                unit.moved, unit.origin = 0, None
                unit.unmark("halted")
            else:
                unit.mark("committed")
        self.move.begin(state)

    def decide(self, state: State) -> Question | None:
        if not any(map(_may_fly, state.units_of(state.power, domain="air"))):
            return None
        question = self.move.decide(state)
        return question and replace(question, kind="second-flight", prompt="Each aircraft may fly once more.")


def second_flight(rules: RulesBuilder) -> None:
    rules.phases.add("second-flight", _SecondFlight(rules.phases["noncombat-move"]), after="noncombat-move")
