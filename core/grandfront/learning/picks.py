"""The picks of which orders are made: a fixed numbering for a ruleset."""

from collections.abc import Container, Iterable
from typing import Any
from zlib import crc32

from grandfront.engine.actions import field_readers
from grandfront.engine.events import plain
from grandfront.errors import RulesError
from grandfront.play.rules import Rules

_VERBS = (
    *("done", "buy", "repair", "research", "move", "raid", "fire", "recall", "fight", "ignore", "intercept", "bombard"),
    *("hold", "lose", "target", "submerge", "retreat", "stay", "land", "call-off", "place", "board"),
)
END, NEXT, FIRST_DIGIT = 0, 1, 2


class Vocabulary:
    """Numbers for names. A rule may make up a verb or a decision during play, so others share `spare` numbers."""

    def __init__(self, known: Iterable[str], spare: int) -> None:
        self._known = {name: number for number, name in enumerate(dict.fromkeys(known))}
        self._spare = spare
        self.names = (*self._known, *(f"other {number}" for number in range(spare)))

    def number(self, name: str, taken: Container[int] = ()) -> int:
        """A name always gets the same number, unless that is `taken`."""
        if name in self._known:
            return self._known[name]
        first = crc32(name.encode())
        for step in range(self._spare):
            if (number := len(self._known) + (first + step) % self._spare) not in taken:
                return number
        raise RulesError(f"a decision may have at most {self._spare} verbs of its own, and {name!r} is one more")


class Picks:
    """`names` says what each pick is. `ranges` has those of each kind, which follow the order of the game's tables."""

    def __init__(self, rules: Rules) -> None:
        ruleset, world = rules._ruleset, rules._ruleset.world
        added = [entry.item.name for entries in ruleset.verbs.values() for entry in entries]
        self._verbs = Vocabulary([*_VERBS, *added], 32)
        kinds: dict[str, Iterable[Any]] = {
            "end": [""],
            "next": [""],
            "digit": range(10),
            "verb": self._verbs.names,
            "unit_type": world.unit_types,
            "power": world.powers,
            "tech": world.techs,
            "space": world.spaces,
        }
        self._members: list[Any] = []
        self.names: list[str] = []
        self.ranges: dict[str, range] = {}
        for kind, members in kinds.items():
            first = len(self.names)
            self._members += members
            self.names += [f"{kind} {member}".strip() for member in members]
            self.ranges[kind] = range(first, len(self.names))
        first = self.ranges["unit_type"].start
        self._numbers = {member: number for number, member in enumerate(self._members) if number >= first}
        self._spellings = {member: (number,) for member, number in self._numbers.items()}
        self._readers = field_readers(world)
        self._fields: dict[Any, Any] = {}  # those of each verb, as `fields` makes them
        self._verb_picks: dict[tuple[str, ...], list[int]] = {}

    def __len__(self) -> int:
        return len(self.names)

    def _of(self, kind: str, value: Any) -> int:
        """A rule may list a space or a unit type by its name."""
        return self._numbers.get(value) or self._numbers[self._readers[kind](plain(value))]

    def _of_verbs(self, names: tuple[str, ...]) -> list[int]:
        if names not in self._verb_picks:
            numbers: list[int] = []
            for name in names:
                numbers.append(self._verbs.number(name, numbers))
            self._verb_picks[names] = [self.ranges["verb"].start + number for number in numbers]
        return self._verb_picks[names]
