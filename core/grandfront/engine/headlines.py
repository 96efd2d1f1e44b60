"""Which events are great. A headline is looked up as an event is shown, so play pays nothing for it."""

from grandfront.engine.events import Event
from grandfront.engine.state import State
from grandfront.rules.builder import RulesBuilder

_RELATIONS = {"war": "War", "skirmish": "War", "neutral": "Peace", "allied": "Alliance"}


def headline(state: State, event: Event) -> str | None:
    """A few words to announce an event with, if some rule holds it to be great."""
    return state.first("headline", event) or None if event.text else None


def _capital(state: State, event: Event) -> str | None:
    data, world = event.data, state.world
    winner, loser = (data.get(key) and world.power.get(data[key]) for key in ("power", "loser"))
    if not (winner and loser) or winner.side is loser.side:
        return None
    if loser.capital and loser.capital.name == data.get("space") and not winner.side.neutral:
        return f"The capital of {loser} falls"
    return f"The capital of {winner} is freed" if winner.capital and winner.capital.name == data.get("space") else None


def announce_politics(rules: RulesBuilder) -> None:
    rules.announce("relation", lambda _state, event: _RELATIONS.get(event.data.get("relation")))
    rules.announce("collapse", "{power} leaves the war")
    rules.announce("enter-play", "{power} joins the war")
    rules.announce("capture", _capital)
