"""Many games between bots."""

from typing import Any, Unpack

from grandfront import Rules
from grandfront.lab import caveats
from grandfront.lab.command_line import command_line
from grandfront.lab.plans import ONLY_ARM, seed_of
from grandfront.lab.precision import Precision
from grandfront.lab.runs import Run, Settings, read_rules
from grandfront.lab.tally import Tally

USUAL_GAMES = 20


def simulate(
    rules: Rules,
    games: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    **settings: Unpack[Settings],
) -> dict[str, Any]:
    """Wins, lengths, incomes and purchases. See docs/lab.md."""
    length, tally, played = Precision(games, USUAL_GAMES, precision), Tally(read_rules(rules)), 0
    with Run("simulate", {ONLY_ARM: rules}, seed, settings) as run:
        wanted = ((ONLY_ARM, seed_of(run.seed, number)) for number in range(length.games))
        for played, record in enumerate(run.play(wanted, length.games), 1):
            tally.add(record)
            if length.wanted and length.is_reached(played, tally.widest()):
                break
        found = tally.result() | {"precision": length.result(), "warnings": [*caveats.imprecise(length)]}
        return run.result(played, found | {"command_line": command_line(run.plan, rules, {"games": played})})
