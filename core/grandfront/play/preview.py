"""What an action would cost and bring about, from what the power that must answer knows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from grandfront.engine.actions import Action, action
from grandfront.engine.events import Event, plain
from grandfront.engine.headlines import headline
from grandfront.engine.outcomes import Outcome, Proposal, Rehearsal, heard_by, rehearse
from grandfront.engine.questions import Verb
from grandfront.engine.state import State
from grandfront.support.names import army_text

MOST_OUTCOMES = 12
_ECHOES = ("move", "choice", "leave", "aim", "retreat", "intercept")


@dataclass(frozen=True)
class Preview:
    """`cost` is what is paid for the `action` whatever the dice show, by resource."""

    action: Action
    cost: Mapping[str, int]
    outcomes: tuple[Outcome, ...]

    @property
    def grave(self) -> bool:
        return any(outcome.grave for outcome in self.outcomes)

    def to_json(self) -> dict[str, Any]:
        outcomes = [outcome.to_json() for outcome in self.outcomes]
        return {"action": dict(self.action), "cost": dict(self.cost), "outcomes": outcomes}


def _is_payment(event: Event, proposal: Proposal) -> bool:
    data = event.data
    return event.kind == "money" and data.get("power") == proposal.power.name and data.get("change", 0) < 0


def _with_exchanges(events: Iterable[Event]) -> Iterator[Event]:
    """Units that change type are lost in silence, and then gained. Told alone, the gain would seem free."""
    given_up: Mapping[str, Any] = {}
    for event in events:
        data = event.data if event.kind == "units" else {}
        if given_up and event.text and all(data.get(key) == given_up[key] for key in ("power", "space")):
            old = army_text({kind: -count for kind, count in given_up["change"].items()})
            text = f"{data['power']} turns {old} into {army_text(data['change'])} in {data['space']}."
            event = Event(event.kind, text, data, event.audience)
        given_up = {} if event.text or min(data.get("change", {}).values(), default=0) >= 0 else data
        yield event


def _news(events: Iterable[Event], proposal: Proposal) -> list[Event]:
    """Less those that only repeat the order, or tell hit by hit what a choice of casualties sums up."""
    army = plain(proposal.order.get("units")) or {}

    def is_echo(event: Event) -> bool:
        change = event.data.get("change") if event.kind == "units" else None
        is_hit = event.kind in ("damage", "units") and bool(proposal.after["battle_kind"])
        return is_hit or event.kind in _ECHOES or bool(change and change.items() <= army.items())

    return [event for event in heard_by(proposal.power, _with_exchanges(events)) if not is_echo(event)]


def _left_to_chance(rehearsal: Rehearsal, proposal: Proposal) -> Iterator[Outcome]:
    """Rolls that are told in the same words are one outcome."""
    if (roll := rehearsal.first_roll) is None:
        return
    ways: dict[str, list[tuple[int, ...]]] = {}
    for dice, events in rehearsal.falls.items():
        text = " ".join(event.text for event in _news(events, proposal))
        ways.setdefault(text or "Nothing comes of the roll.", []).append(dice)
    if not 0 < len(ways) <= MOST_OUTCOMES:
        yield Outcome(f"Dice are rolled for {roll.purpose or 'it'}.", grave=True)
        return
    for text, rolls in ways.items():
        faces = tuple(dice[0] for dice in rolls) if all(len(dice) == 1 for dice in rolls) else ()
        yield Outcome(text, min(1.0, sum(roll.sides ** -len(dice) for dice in rolls)), faces=faces, grave=True)


def preview(state: State, verb: Verb, proposal: Proposal) -> Preview:
    """The verb is rehearsed, and rules add what that cannot show. Chances that they state replace those found."""
    power, order = proposal.power, proposal.order
    said = [*(verb.preview(state, power, order) if verb.preview else ()), *state.gather("preview", proposal)]
    stated = [each if isinstance(each, Outcome) else Outcome(each) for each in said]
    rehearsal = rehearse(state, lambda copy: verb.perform(copy, power, dict(order)))
    cost = Counter[str]()
    for event in heard_by(power, rehearsal.opening):
        if _is_payment(event, proposal):
            cost[event.data["resource"]] -= event.data["change"]
    certain = [
        Outcome(event.text, grave=event.kind != "capture" and bool(headline(proposal.after, event)))
        for event in _news(rehearsal.opening, proposal)
        if not _is_payment(event, proposal)
    ]
    rolled = () if any(each.chance is not None for each in stated) else _left_to_chance(rehearsal, proposal)
    return Preview(action(verb.name, order), dict(cost), tuple(dict.fromkeys([*certain, *rolled, *stated])))
