"""Allies' soil, lend-lease, the calendar, and the clauses of Britain and China: 2.1, 2.2, 3.1, 8.1 and 9.11."""

from collections.abc import Iterator

from grandfront.basegame import Ban
from grandfront.plugin import Power, Space, SpaceSet, State
from grandfront_waw.common import Objection, allies, capital, in_play, nation, number, only, place, team, western
from grandfront_waw.war import date_key, too_early

_CLAUSES = {
    "germany_on_ussr": "6.7",
    "japan_on_ussr": "7.2",
    "britain_on_japan": "8.1",
    "us_on_germany": "9.1",
    "us_on_japan": "9.1",
    "ussr_on_germany": "10.1",
    "ussr_on_japan": "10.1",
}


def calendar(state: State, power: Power, target: Power) -> Objection | None:
    objection, clause = too_early(state, power, target), _CLAUSES.get(date_key(state, power, target))
    return (
        Objection(objection.code, "calendar", f"under clause {clause}, {objection.reason}")
        if objection and clause
        else None
    )


def _no_stay(state: State, power: Power, hosts: tuple[Power, ...], rule: str) -> Iterator[Ban]:
    if hosts:
        reason = (
            f"units of {power} may not end the noncombat move in {{space}}, which {' or '.join(map(str, hosts))} holds"
        )
        yield Ban(state.territories(hosts), rule, reason, combat=False, evicts=True)


def soviet_soil(state: State, power: Power) -> Iterator[Ban]:
    return _no_stay(state, power, team(state, "USSR") if power in western(state) else (), "2.1-soviet-soil")


def axis_soil(state: State, power: Power) -> Iterator[Ban]:
    germans, japanese = team(state, "Germany"), team(state, "Japan")
    return _no_stay(
        state, power, japanese if power in germans else germans if power in japanese else (), "2.2-axis-soil"
    )


def lend_lease_loss(state: State, amount: int, die: int) -> int:
    if die == 1:
        return max(0, amount - number(state, "lend_lease_arrives_on_1"))
    if die >= 6:
        return number(state, "lend_lease_lost_on_6")
    return -(-amount // max(1, number(state, f"lend_lease_loss_divisor_{die}")))


def spare_neutrals(state: State, power: Power, space: Space) -> Objection | None:
    berlin = capital(state, "Germany")
    fallen = state["has_fallen", berlin] or state["owner", berlin] in allies(state) or not in_play(state, "Germany")
    if fallen and power in state.team(nation(state, "Britain")):
        return Objection("not-allowed", "8.1-neutrals", f"Germany has fallen, so {power} may not attack {space}")
    return None


def with_tibet(state: State, spaces: SpaceSet) -> SpaceSet:
    return spaces | only(state, place(state, "Tibet"))
