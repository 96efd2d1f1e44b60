"""The language in which rules describe a battle. Everything here is data; the compiler turns it into tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, dataclass_transform

from grandfront.rules.unit_stats import Stats
from grandfront.rules.world import Power, Space, Table, UnitType

T = TypeVar("T")
Sides = Literal["attacker", "defender", "both"]


class Cell(NamedTuple):
    """Units that a battle cannot tell apart: those of one side, owner and type, with the same damage and flags.

    A battle is a count for each cell, and whatever happens to a unit moves it to another cell.
    """

    side: int
    table: Table
    type: UnitType
    damage: int = 0
    flags: frozenset[str] = frozenset()

    @property
    def stats(self) -> Stats:
        return self.table.of(self.type, self.damage, self.flags)


class Units:
    """Selects the units that match everything given. Combine selectors with `&`, `|` and `~`.

    `where` is asked, as a battle is compiled, about its space and the unit's power, which odds may leave None.
    `damaged` may be a number, for at least so much damage.
    """

    def __init__(
        self,
        *types: str,
        domain: str | None = None,
        having: str | None = None,
        flag: str | None = None,
        damaged: int | None = None,
        tech: str | None = None,
        power: str | None = None,
        where: Callable[[Space, Power | None], bool] | None = None,
    ) -> None:
        self._types, self._domain, self._having, self._flag = types, domain, having, flag
        self._damaged, self._tech, self._power, self._where = damaged, tech, power, where
        self._change: str | None = None
        self._operator = ""
        self._parts: tuple[Units, ...] = ()

    @classmethod
    def _under(cls, change: str) -> "Units":
        """Those for which a `StatChange` is in force."""
        units = cls()
        units._change = change
        return units

    def _combined(self, operator: str, *others: "Units") -> "Units":
        result = Units()
        result._operator, result._parts = operator, (self, *others)
        return result

    def __and__(self, other: "Units") -> "Units":
        return self._combined("and", other)

    def __or__(self, other: "Units") -> "Units":
        return self._combined("or", other)

    def __invert__(self) -> "Units":
        return self._combined("not")

    def _has_tech(self, cell: Cell) -> bool:
        return self._tech is None or any(tech.name == self._tech for tech in cell.table.techs)

    def _matches(self, cell: Cell, space: Space | None) -> bool:
        return self._evaluate(lambda units: units._matches_state(cell) and units._matches_kind(cell, space))

    def _evaluate(self, test: Callable[["Units"], bool]) -> bool:
        """Whether it holds, given a test of each plain selector in it."""
        if self._operator == "not":
            return not self._parts[0]._evaluate(test)
        if self._operator:
            return (all if self._operator == "and" else any)(part._evaluate(test) for part in self._parts)
        return test(self)

    def _matches_state(self, cell: Cell) -> bool:
        """The part of a plain selector that a battle can change."""
        if self._damaged is not None and (cell.damage < self._damaged if self._damaged else cell.damage):
            return False
        return self._flag is None or self._flag in cell.flags

    def _matches_type(self, kind: UnitType) -> bool:
        return (not self._types or kind.name in self._types) and self._domain in (None, kind.domain)

    def _matches_kind(self, cell: Cell, space: Space | None) -> bool:
        """The rest of a plain selector: the type, the owner and the place."""
        stats = cell.table.of(cell.type, cell.damage, cell.flags, space)
        return (
            self._matches_type(cell.type)
            and (self._having is None or bool(getattr(stats, self._having)))
            and (self._change is None or self._change in stats._changes)
            and self._has_tech(cell)
            and self._power in (None, cell.table.power and cell.table.power.name)
            and (self._where is None or (space is not None and self._where(space, cell.table.power)))
        )


ALL = Units()


@dataclass(frozen=True)
class Condition:
    """A test, from the point of view of the side that a step is for. Combine with `&`, `|` and `~`."""

    _operator: str = "always"
    _parts: tuple[Any, ...] = ()

    def __and__(self, other: "Condition") -> "Condition":
        return other if self == ALWAYS else self if other == ALWAYS else Condition("and", (self, other))

    def __or__(self, other: "Condition") -> "Condition":
        return Condition("or", (self, other))

    def __invert__(self) -> "Condition":
        return Condition("not", (self,))


ALWAYS = Condition()


def own(units: Units = ALL, at_least: int = 1) -> Condition:
    """This side has so many of the units in the battle. Units that are hit count until they are removed."""
    return Condition("count", (((1, units, False),), at_least))


def enemy(units: Units = ALL, at_least: int = 1, *, screened_by: Units | None = None) -> Condition:
    """The other side has so many of the units in the battle, after each of its `screened_by` has hidden one."""
    screens = ((-1, screened_by, True),) if screened_by else ()
    return Condition("count", (((1, units, True), *screens), at_least))


def enemy_began_with(units: Units) -> Condition:
    """The other side had any of the units when the battle began."""
    return Condition("roster", (units, True))


def began_with(units: Units) -> Condition:
    """This side had any of the units when the battle began."""
    return Condition("roster", (units, False))


def rounds(first: int, last: int | None = None) -> Condition:
    """The round is from `first` to `last`, or is any from `first` on."""
    return Condition("rounds", (first, last))


def can_hit(units: Units = ALL) -> Condition:
    """This side could still hit one of these enemy units. Not for volleys, aims or modifiers."""
    return Condition("threat", (units, False))


def can_be_hit(units: Units = ALL) -> Condition:
    """The enemy could still hit one of these units of this side. Not for volleys, aims or modifiers."""
    return Condition("threat", (units, True))


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
def _step(cls: type[T]) -> type[T]:
    """A frozen dataclass that shares the methods of `Step`. Generating them for each class slows every start."""
    return dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)


@_step
class Step:
    units: Units = field(default=ALL, kw_only=False)
    side: Sides = "both"
    when: Condition = ALWAYS

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"


@_step
class Volley(Step):
    """The units roll. Their victims fire on until a Remove step."""

    at: Units = ALL
    strength: str | int | None = None  # a stat or a number; by default attack or defence
    dice: str | int | None = None  # for each firer; by default attack_dice or defence_dice with that strength, else 1
    one_per_target: bool = False  # never more dice than targets
    each_type: bool = False  # roll apart against each type of target
    spends: bool = True  # this is the unit's one shot of the round
    salvo: str = ""  # neighbouring volleys with the same salvo fire at the same moment
    chosen_by: Literal["owner", "firer"] = "owner"
    hit: str = "hit"  # the kind of hit, for Convert
    marks_targets: bool | Units = False  # victims, or such of them, get the flag "targeted" for the round
    pooled: bool = False  # add up the strengths: each full die is a hit, and one roll settles the rest
    die: int | None = None
    confirm: int | str = 0  # each pooled hit is rolled again, and stands on this or less
    confirm_die: int | str | None = None
    hits_per: int | str = 1  # so many pooled hits count as one, and the rest are lost
    damage: int | str = 1  # the hit points that each hit takes from one unit
    verb: str = "lose"  # the answer that says where the hits fall


class Barrage(Volley):
    """The units roll one after another, each with no more dice than there are targets not yet hit."""


@_step
class Snipe(Volley):
    """Each unit names one target before any rolls, and scores at most one hit on it. Aims do not bind it.

    By default they take one target each, the dearest first, wrapping round.
    """

    cover: Units | None = None  # each of these must be named before any other is
    screened_by: Units | None = None  # each of these enemies leaves one target fewer to name


@_step
class Ram(Snipe):
    """Each unit names one target, which first fires alone at those that named it. Each of them that lives hits it.

    `return_fire` names an earlier pooled volley, which is fired in this way and not in its own place.
    """

    return_fire: str
    strength: str | int | None = 255  # no die has more sides
    dice: str | int | None = 1


@_step
class Choose(Step):
    """The owner may give up to `most` of the units the flag "chosen" for this round, for later steps to select.

    By default it is as many as may be, or one for each enemy that `one_per` counts.
    """

    verb: str
    summary: str
    most: int | Condition | None = None  # a condition allows one for each unit that it counts
    one_per: Condition | None = None  # made by `enemy` or `own`
    usual: bool = True  # if not, the default is to choose none
    whole: bool = False  # all of them, or none
    by: Literal["owner", "enemy"] = "owner"  # by default the enemy picks as it would with its hits


class Forget(Step):
    """The units lose the flags "chosen" and "targeted", so that later steps of the round can give them afresh."""


@_step
class RoundLimit(Step):
    """The battle goes round after round, but ends after this one."""

    last: int | str


class Remove(Step):
    """Those of the units that were hit leave the battle."""


@_step
class Destroy(Step):
    """The units are lost without dice."""

    why: str = "defenceless"


@_step
class Leave(Step):
    """The owner may take any of the units out of the battle. They stay in the space and get `flag`."""

    verb: str = "withdraw"
    flag: str | None = None
    forced: bool = False  # all of them leave, and nobody is asked


@_step
class Retreat(Step):
    """The attacker may pull out all of the units together."""

    side: Literal["attacker"] = "attacker"


@_step
class Aim(Step):
    """Where the units' hits go, in every volley. Hits are assigned in the order of their aims, unaimed ones last."""

    never: Units | None = None
    first: Units | None = None
    last: Units | None = None
    apart: bool = True  # pooled dice are set apart even while no unit that they may `never` hit is there
    volleys: Sequence[str] = ()  # it binds them in these alone


@_step
class Modifier(Step):
    """Changes the units' strength in the named volleys, or else in those that use attack or defence."""

    add: int = 0
    cap: int | str | None = None
    per: Units | None = None  # serves only one unit for each of these on its side
    serves: int = 1  # or so many
    volleys: Sequence[str] = ()
    to: int | str | None = None  # sets the strength instead; this and `cap` may name one of the game's numbers


@_step
class Weaken(Step):
    """The units' stats count for so many percent in pooled volleys. Each pool is then rounded down."""

    percent: int | str


@_step
class Convert(Step):
    """The units become another type: in place of taking a hit of kind `on_hit`, or else when the round ends."""

    into: str
    on_hit: str | None = None


# These hold throughout a battle, wherever they stand in its list.
STANDING = (Aim, Modifier, Weaken, RoundLimit, Convert)


def may_select(units: Units, kind: UnitType) -> bool | None:
    """None where it depends on more than the type."""
    if units._operator:
        parts = [may_select(part, kind) for part in units._parts]
        if units._operator == "not":
            return None if parts[0] is None else not parts[0]
        decisive = units._operator == "or"
        return decisive if decisive in parts else None if None in parts else not decisive
    if not units._matches_type(kind):
        return False
    others = units._having, units._flag, units._damaged, units._tech, units._power, units._where, units._change
    return True if all(each is None for each in others) else None


def selectors(value: Any) -> Iterator[Units]:
    """Every plain selector inside a step, condition or selector."""
    if isinstance(value, Units) and not value._operator:
        yield value
    elif isinstance(value, Units | Condition):
        yield from selectors(value._parts)
    elif isinstance(value, Step):
        yield from selectors(tuple(vars(value).values()))
    elif isinstance(value, tuple):
        for part in value:
            yield from selectors(part)
