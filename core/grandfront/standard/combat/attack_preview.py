"""What an attack would set off beyond its battle, such as a war. It is found by supposing the attack on a copy."""

from collections.abc import Iterator
from contextlib import suppress

from grandfront.engine.events import Event
from grandfront.engine.headlines import headline
from grandfront.engine.outcomes import Outcome, Proposal, heard_by, rehearse
from grandfront.errors import GrandfrontError
from grandfront.plugin import State
from grandfront.standard.combat.capture import capture
from grandfront.standard.combat.pending_battles import Front, attackers_in, defenders_in, pending_fronts
from grandfront.standard.movement.interruptions import meet_nothing


def _join_battle(state: State, front: Front) -> None:
    """Every handler is called, since a question that one of them would ask does not hold the others off for long."""
    state["phase"] = "combat"
    meet_nothing(state)
    state.notify("before-battle", front.space)


def _win(state: State, front: Front) -> None:
    _join_battle(state, front)
    if front.kind == "land" and any(unit.type.domain == "land" for unit in attackers_in(state, front.space)):
        state.remove_units([unit for unit in defenders_in(state, front.space) if unit.stats.casualty])
        capture(state, front.space, front.power)
        if "effects-due" in state.rules.handlers:
            state.notify("effects-due")


def _outcomes(proposal: Proposal, front: Front, is_new: bool) -> Iterator[Outcome]:
    after = proposal.after

    def of_note(events: list[Event]) -> list[Event]:
        return [each for each in heard_by(proposal.power, events) if each.kind == "effect" or headline(after, each)]

    begun = rehearse(after, lambda copy: _join_battle(copy, front)).opening
    for event in of_note(begun):
        yield Outcome(f"As the battle begins: {event.text}", grave=is_new and bool(headline(after, event)))
    if won := of_note(rehearse(after, lambda copy: _win(copy, front)).opening[len(begun) :]):
        told = (f"{headline(after, event)}." if event.kind == "capture" else event.text for event in won)
        starts_war = any(event.kind in ("relation", "war") for event in won)
        yield Outcome(f"If {front.space} is taken: {' '.join(told)}", grave=is_new and starts_war)


def preview_attack(state: State, proposal: Proposal) -> Iterator[Outcome]:
    """Only the order that opens a battle is grave, and not each one that joins it."""
    if state["phase"] not in ("combat-move", "engagement") or state["battle_kind"] or proposal.verb == "raid":
        return
    earlier = {(front.kind, front.space) for front in pending_fronts(state)}
    for front in pending_fronts(proposal.after):
        is_new = (front.kind, front.space) not in earlier
        if front.kind != "raid" and (is_new or front.space is proposal.order.get("to")):
            with suppress(GrandfrontError):  # a rule that cannot be asked so early adds nothing
                yield from _outcomes(proposal, front, is_new)
