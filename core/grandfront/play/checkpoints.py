"""The points at which a game was opened from a save, and where its log parts from the present rules."""

from importlib import metadata
from typing import Any, NamedTuple

from grandfront.engine.snapshot import snapshot
from grandfront.engine.state import State
from grandfront.rules.ruleset import Ruleset

_MOST_NAMED = 4


def packages_of(rules: Ruleset) -> dict[str, str]:
    return {"grandfront": metadata.version("grandfront")} | dict(s.package for s in rules.sources if s.package)


class Checkpoint(NamedTuple):
    """The position after `step` actions. `packages` played those since the checkpoint before.

    `parting` says why they do not lead here under the present rules, once a replay has found that they do not.
    """

    step: int
    position: State
    packages: dict[str, str]
    parting: str = ""

    @property
    def is_foreign(self) -> bool:
        """Whether other versions wrote it, whose rules may have differed."""
        return self.packages != packages_of(self.position.rules)

    @property
    def complaint(self) -> str:
        here = packages_of(self.position.rules)
        other = [
            f"{name} {version} (here {here.get(name, 'not in use')})"
            for name, version in self.packages.items()
            if here.get(name) != version
        ]
        writer = " and ".join(other) or f"grandfront {here['grandfront']}, as here,"
        return f"the log was written with {writer} and parts from the present rules: {self.parting}"


def _parts(state: State) -> dict[str, Any]:
    stored = snapshot(state)
    units: dict[str, Any] = {}
    for unit in stored["units"]:
        units.setdefault(f"the units in {unit['space']}", []).append(unit)
    return units | stored["slots"] | stored["lists"]


def difference(one: State, other: State) -> str:
    """What sets two positions apart, in words. It is empty if nothing does."""
    ours, theirs = _parts(one), _parts(other)
    names = [name for name in ours | theirs if ours.get(name) != theirs.get(name)]
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
