"""What a bot would not think of by itself. It reads the unit table, so it serves a variant's units and techs too."""

from collections.abc import Callable, Iterator

from grandfront.plugin import Advice, Power, State, View
from grandfront_flames.advice import development, logistics, shopping
from grandfront_flames.advice.worth import Hint
from grandfront_flames.nuclear import unarmed

_LIKELY_TO_FALL = 0.7
_TRIALS = 100


def _bombs(state: State, power: Power) -> Iterator[Hint]:
    for bomber in unarmed(state, power) if state.rules.uses("nuclear-weapons") else ():
        yield {"do": "arm", "in": bomber.space.name}, 20


_HINTS: dict[str, Callable[[State, Power], Iterator[Hint]]] = {
    "research": development.hints,
    "purchase": shopping.hints,
    "combat-move": _bombs,
    "noncombat-move": logistics.hints,
    "placement": logistics.launches,
}


def advise(view: View) -> Iterator[Advice]:
    """Only the best hint that is legal is given, since a bot asks again after each action."""
    decision = view.decision
    assert decision is not None
    if decision.kind == "scorch":
        has_fallen = view.owner(decision.space or "") != decision.power
        chance = 1 if has_fallen else view.odds_at(decision.space, trials=_TRIALS, seed=0).captures
        yield Advice("scorch", chance - _LIKELY_TO_FALL)
    elif decision.kind in _HINTS:
        hints = sorted(_HINTS[decision.kind](view.state, view.state.world.power(decision.power)), key=lambda h: -h[1])
        for action, worth in hints:
            if worth > 0 and decision.allows(action):
                yield Advice(action, worth, first=True)
                return
