"""Bounds the work of a call. It is counted, not timed, so that every machine refuses the same calls.

A step takes about a nanosecond: it is one unit in one trial of a linear battle.
"""

from grandfront.errors import GrandfrontError

MOST_STEPS = 25_000_000_000
OVERHEAD = 20  # a trial takes as long as so many more units
# The steps for each unit in a trial.
LINEAR, GENERAL, RAID = 1, 10, 500
ESTIMATE_TRIALS = 50  # the battles that `retreat_chance` fights within each trial, where it cannot solve them
MULTIPLICATIONS_A_STEP = 2


def trial_steps(units: int, weight: int) -> int:
    return (units + OVERHEAD) * weight


def position_steps(units: int) -> int:
    """What it takes to put one ending of a battle of so many units on the board."""
    return 300_000 + 4_000 * units


def fitting(trials: int, steps: int) -> int:
    """A default number of trials, cut down to leave half of the budget for the attempt at an exact answer."""
    return max(1, min(trials, MOST_STEPS // 2 // max(1, steps)))


def check_trials(trials: int, steps: int) -> None:
    if trials * steps > MOST_STEPS:
        raise GrandfrontError(
            f"{trials:,} trials of so many units would take too long; ask for at most {MOST_STEPS // steps:,} trials"
        )


class Budget:
    """For a call that fights several battles. `remedy` says how to ask for less."""

    def __init__(self, remedy: str = "ask for fewer trials") -> None:
        self._left, self._remedy = MOST_STEPS, remedy

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise GrandfrontError(f"that would take too long for one call; {self._remedy}")
