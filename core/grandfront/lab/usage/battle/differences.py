"""The ways in which two readings of one moment of a battle can differ."""

from collections.abc import Callable
from itertools import dropwhile

from grandfront.lab.usage.battle.interpret import Moment, Reading
from grandfront.rules.battle.steps import Destroy, Remove, Volley
from grandfront.rules.battle.unit_states import sides_of

Check = Callable[[Reading, Reading, Moment], bool]


def fires_differently(real: Reading, other: Reading, moment: Moment) -> bool:
    return any(real.shots(name, side) != other.shots(name, side) for name, side, _ in moment.pools)


def harms_differently(real: Reading, other: Reading, moment: Moment) -> bool:
    scoring = (pool for pool in moment.pools if pool[2] and isinstance(other.steps.get(pool[0]), Volley))
    return any(real.harm(*pool) != other.harm(*pool) for pool in scoring) or real.conversions() != other.conversions()


def is_kept_from_running(real: Reading, other: Reading, _moment: Moment) -> bool:
    """Whether some step would run in this round only in the other reading."""
    for name, step in other.steps_of(Volley, Destroy, Remove).items():
        for side in sides_of(step):
            if isinstance(step, Volley):
                if other.shots(name, side) and not real.shots(name, side):
                    return True
            elif other.selected(step, side) and not real.selected(real.steps.get(name), side):
                return True
    return False


def acts_differently(real: Reading, other: Reading, moment: Moment) -> bool:
    name, side, step = moment.step, moment.side, real.steps[moment.step]
    if isinstance(step, Remove):
        return any(_silences(real, other, name, each) for each in sides_of(step))
    return name not in other.steps or real.selected(step, side) != other.selected(other.steps[name], side)


def _silences(real: Reading, other: Reading, name: str, side: int) -> bool:
    """Whether any unit that a step removes would still fire in the other reading."""
    removed = set(real.selected(real.steps[name], side))
    following = next((each for each in dropwhile(name.__ne__, real.steps) if each in other.steps), None)
    for later in dropwhile(lambda each: each != following, other.steps):
        if isinstance(other.steps[later], Remove):
            removed -= set(other.selected(other.steps[later], side))
        elif removed and any(shot[0] in removed for shot in other.shots(later, side)):
            return True
    return False


CHECKS: tuple[Check, ...] = (fires_differently, harms_differently, is_kept_from_running)  # those for a salvo
