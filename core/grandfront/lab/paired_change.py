"""What differs between two arms that are played on the same seeds, for one side."""

from array import array
from typing import Any

from grandfront.lab.lead import Lead
from grandfront.lab.runner import Record
from grandfront.lab.stats import Mean, PairedMeans, PairedShares


class PairedChange:
    def __init__(self, side: str, lead: Lead) -> None:
        self._side, self._lead = side, lead
        self.won, self._unfinished = PairedShares(), PairedShares()
        self._length, self._lead_change = Mean(), PairedMeans()
        self.diverged, self.wins_before, self.wins_after = 0, 0, 0
        self._leads, self._wins = array("q"), array("b")

    def add(self, before: Record, after: Record) -> bool:
        """Whether the pair counts, which it does not if a game failed."""
        if "failure" in before or "failure" in after:
            return False
        wins = before["winner"] == self._side, after["winner"] == self._side
        self.won.add(*wins)
        self.wins_before, self.wins_after = self.wins_before + wins[0], self.wins_after + wins[1]
        self._unfinished.add(not before["winner"], not after["winner"])
        self._length.add(after["rounds"] - before["rounds"])
        self.diverged += before["digest"] != after["digest"]
        if "standing" in before and "standing" in after:  # the results files of 0.4.0 have none
            leads = self._lead(before["standing"]), self._lead(after["standing"])
            self._lead_change.add(*leads)
            self._leads.extend(leads)
            self._wins.extend(wins)
        return True

    def result(self, certain: bool = False) -> dict[str, Any]:
        """It is `certain` that nothing differs if the arms have the same rules and seeds."""
        from grandfront.lab.prediction import prediction  # it loads NumPy and SciPy

        won, unfinished, exact = self.won, self._unfinished, {"interval": [0.0, 0.0]} if certain else {}
        return {
            **{"difference": won.difference, "interval": won.interval()} | exact,
            "lead_change": self._lead_change.result() | (exact if self._leads else {}),
            "lead_predicts": prediction(self._leads, self._wins),
            "pairs": {"counted": won.pairs, "gained": won.gained, "lost": won.lost, "diverged": self.diverged},
            "unfinished_change": {"mean": unfinished.difference, "interval": unfinished.interval()} | exact,
            "length_change": self._length.result(),
        }
