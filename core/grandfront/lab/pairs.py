"""A seed played from both sides by two bots, A and B: who sits where, and what each game gave A."""

from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from grandfront import GrandfrontError, Rules
from grandfront.lab.runner import Record
from grandfront.lab.scores import Scores

A, B = "A", "B"


class Outcome(NamedTuple):
    """A's share of each, from 0 to 1."""

    score: float
    production: float
    unit_value: float


def outcome_of(record: Record, sides: Collection[str]) -> Outcome:
    """What a game gave the bot that played those sides."""

    def share(amounts: Mapping[str, int]) -> float:
        total = sum(amounts.values())
        return sum(amounts[side] for side in sides) / total if total else 0.5

    score = float(record["winner"] in sides) if record["winner"] else 0.5
    return Outcome(score, share(record["production"]), share(record["unit_value"]))


class Outcomes:
    """Independent ones: of pairs, or of games from one side."""

    def __init__(self) -> None:
        self.score, self.production, self.unit_value = Scores(), Scores(), Scores()

    def add(self, outcome: Outcome) -> None:
        for scores, value in zip((self.score, self.production, self.unit_value), outcome, strict=True):
            scores.add(value)

    def result(self, sequential: bool) -> dict[str, Any]:
        """The usual intervals hold only if the number of games did not depend on how they went."""
        interval = self.score.sequential_interval() if sequential else self.score.padded_interval()
        shares = {
            key: {"mean": own.mean, "interval": own.sequential_interval() if sequential else own.student_interval()}
            for key, own in (("production", self.production), ("unit_value", self.unit_value))
        }
        return {"score": self.score.mean, "interval": interval} | shares


class Pairing:
    """One bot takes the game's first side, and the other all the rest. An arm is named for what A plays in it."""

    def __init__(self, rules: Rules) -> None:
        powers = [power for power in rules._ruleset.world.powers if not power.side.neutral]
        names = [side.name for side in rules._ruleset.world.contenders if any(p.side is side for p in powers)]
        if len(names) < 2:
            raise GrandfrontError(f"a match needs two sides that can win, and {rules.game} has {len(names)}")
        self.sides = {" and ".join(own): own for own in (names[:1], names[1:])}
        self.seats = {
            arm: {power.name: A if power.side.name in own else B for power in powers} for arm, own in self.sides.items()
        }

    def outcome(self, records: Sequence[Record]) -> Outcome:
        """The mean over some games, none of which has failed."""
        games = [outcome_of(record, self.sides[record["arm"]]) for record in records]
        return Outcome(*map(fmean, zip(*games, strict=True)))
