"""Makes up the secrets that a viewer does not know, from nothing but what it does."""

from random import Random

from grandfront.engine.state import State
from grandfront.rules.world import Power


def unknown_powers(known: State, viewer: Power | None) -> list[Power]:
    """Those that may be hiding something from the viewer."""
    trusted = known.friends(viewer) if viewer else ()
    has_own_secrets = bool(known.rules.handlers["sample-secrets"])
    others = (power for power in known.world.powers if power not in trusted)
    return [power for power in others if has_own_secrets or known["secrets_held", power]]


def draw_secrets(known: State, powers: list[Power], rng: Random, *, techs: bool = True) -> State:
    """A copy in which each of the powers has as many secret techs as it is seen to hold, and its plugins' secrets."""
    state = known.copy()
    for power in powers:
        if techs and (count := state["secrets_held", power]):
            allowed = [tech for tech in state.world.techs if not (state["tech", power, tech] or tech.barred_for(power))]
            possible = state.refine("possible-secrets", allowed, power)
            for tech in rng.sample(possible, min(count, len(possible))):
                state["secret_tech", power, tech] = 1
        state.notify("sample-secrets", power, rng)
    state.refresh_tables()
    return state
