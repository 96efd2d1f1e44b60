"""Lays out an observation: a row of features for each space, and then those of the game as a whole."""

from itertools import product
from math import prod
from typing import Any, NamedTuple

from grandfront.errors import GrandfrontError
from grandfront.learning.picks import Picks, Vocabulary
from grandfront.rules.builder import Dimension
from grandfront.rules.ruleset import Ruleset

MOST_FEATURES = 50_000_000
_DECISIONS = (
    *("bid", "research", "purchase", "combat-move", "rockets", "engagement", "interception", "battle", "landing"),
    *("bombardment", "casualties", "targeting", "submerge", "retreat", "stranded", "noncombat-move", "placement"),
)
_KEYS = ("do", "from", "in", "units", "to", "via", "using", "count", "points", "power", "tech")
# State that only the game loop reads.
_INTERNAL = ("rolls", "rolls_at", "supplied_dice_used", "battle_answered", "battle_aiming", "battle_roster")
_INTERNAL_LISTS = ("battle_targets", "battle_hits")


class Place(NamedTuple):
    """A column of the spaces' rows, or else a feature of the whole game."""

    in_rows: bool
    number: int


class Cell(NamedTuple):
    """Where a number of the position is written. One that stands for an item marks `place` plus so many `steps`."""

    place: Place
    row: int
    steps: str  # "" for a number, "set" to mark the place itself, "columns" or "rows"


class Features:
    def __init__(self, rules: Ruleset, picks: Picks) -> None:
        world, self._shape = rules.world, rules.shape
        self.rows = len(world.spaces)
        self.space_names: list[str] = []
        self.game_names: list[str] = []
        self.decisions, self.keys = Vocabulary([*_DECISIONS, *rules.verbs], 16), Vocabulary(_KEYS, 4)
        # What never changes, and how each space and unit stands to the viewer
        self.printed = self._add(True, ["sea", "impassable", "city"], [f"capital {power}" for power in world.powers])
        self.owned = self._add(True, ["own land", "friendly land", "hostile land"])
        self.forces = self._add(True, ["own units", "friendly units", "hostile units"])
        self.units = self._add(True, [f"units {power} {kind}" for power in world.powers for kind in world.unit_types])
        self.moved, self.aboard, self.damage = (
            self._add(True, [f"{what} {kind}" for kind in world.unit_types]) for what in ("moved", "aboard", "damage")
        )
        self.targeted = self._add(True, ["units bound here"])
        self.flags = self._add(True, [f"flag {flag}" for flag in self._shape.flags])
        self.viewer = self._add(False, [f"viewer {power}" for power in world.powers])
        self.waiting_for = self._add(False, [f"waiting for {power}" for power in world.powers])
        self.rounds_left = self._add(False, ["rounds left"])
        # The order that is being made
        self.decision = self._add(False, [f"decision {name}" for name in self.decisions.names])
        self.decision_space = self._add(True, ["decision"])
        self.key = self._add(False, [f"field {name}" for name in self.keys.names])
        self.picked = self._add(False, [f"picked {name}" for name in picks.names[: picks.ranges["space"].start]])
        self.picked_space = self._add(True, ["picked first", "picked later"])
        self.stack = self._add(False, [f"stack {kind}" for kind in world.unit_types])
        self.stack_space = self._add(True, ["stack"])
        self.number = self._add(False, ["number so far"])
        # Whatever the rules keep
        self.slots = {name: self._slot(name) for name in self._shape.slots if name not in _INTERNAL}
        lists = {name: spec for name, spec in self._shape.lists.items() if name not in _INTERNAL + _INTERNAL_LISTS}
        self.lists = {
            name: [
                self._cell(f"{name} {at}", None, None if each == "number" else each) for at, each in enumerate(columns)
            ]
            for name, (columns, _) in lists.items()
        }
        self.width = len(self.space_names)
        self.size = self.rows * self.width + len(self.game_names)

    def _add(self, in_rows: bool, *groups: list[str]) -> Place:
        names = self.space_names if in_rows else self.game_names
        place = Place(in_rows, len(names))
        names += (name for group in groups for name in group)
        self._check(self.rows * len(self.space_names) + len(self.game_names))
        return place

    @staticmethod
    def _check(size: int) -> None:
        if size > MOST_FEATURES:
            raise GrandfrontError(f"an observation of these rules would hold more than {MOST_FEATURES:,} numbers")

    def _cell(self, name: str, row: int | None, holds: Dimension | None) -> Cell:
        if holds is None or holds == "flags":
            return Cell(self._add(row is not None, [name]), row or 0, "" if holds is None else "set")
        if holds == "space":
            return Cell(self._add(True, [name]), row or 0, "rows" if row is None else "set")
        names = [f"{name} {member}" for member in self._shape.members(holds)]
        return Cell(self._add(row is not None, names), row or 0, "columns")

    def _slot(self, name: str) -> list[Cell]:
        """In the order of the slot's cells. The first axis of spaces, if it has one, gives the row."""
        spec, cells, made = self._shape.slots[name], [], dict[Any, Cell]()
        axes = [self._shape.members(axis) for axis in spec.per]
        self._check(prod(map(len, axes)))
        at = spec.per.index("space") if "space" in spec.per else None
        for keys in product(*axes):
            others = tuple(str(key) for axis, key in enumerate(keys) if axis != at)
            if others not in made:
                made[others] = self._cell(" ".join([name, *others]), None if at is None else 0, spec.holds)
            cells.append(made[others]._replace(row=0 if at is None else keys[at].index))
        return cells

    def index(self, place: Place, row: int = 0) -> int:
        return (row if place.in_rows else self.rows) * self.width + place.number
