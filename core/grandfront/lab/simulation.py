"""Many games between bots."""

from typing import Any, Unpack

from grandfront import Rules
from grandfront.lab.plans import ONLY_ARM, seed_of
from grandfront.lab.runs import MOST_GAMES, Run, Settings, read_rules
from grandfront.lab.tally import Tally
from grandfront.support.names import whole_number


def simulate(rules: Rules, games: int = 20, seed: int | None = None, **settings: Unpack[Settings]) -> dict[str, Any]:
    """Wins, lengths, incomes and purchases. See docs/lab.md."""
    games, tally = whole_number(games, "games", 1, MOST_GAMES), Tally(read_rules(rules))
    with Run("simulate", {ONLY_ARM: rules}, seed, settings) as run:
        for record in run.play(((ONLY_ARM, seed_of(run.seed, number)) for number in range(games)), games):
            tally.add(record)
        return run.result(games, tally.result())
