"""The position of a game, with the questions and changes that rules make of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from grandfront.errors import IllegalAction, RulesError
from grandfront.kernels.position import Layout, Position, Unit
from grandfront.kernels.sets import SpaceSet
from grandfront.play.events import Event, plain
from grandfront.play.supply import Supply
from grandfront.rules.names import army_text
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Power, Resource, Space, Stats, Tech, UnitType

T = TypeVar("T")
Powers = Power | tuple[Power, ...]
# A trial of an action rolls these, so that it tells nothing of the game's own dice.
TRIAL_DICE = Supply(seed=0)
# Each mix of techs adds to a ruleset's memo, which a long run of games would otherwise grow without end.
MOST_REMEMBERED = 20_000


def army_of(units: Iterable[Unit]) -> dict[UnitType, int]:
    """Counts by type, in the order of the unit table."""
    return dict(sorted(Counter(unit.type for unit in units).items(), key=lambda entry: entry[0].index))


def select(
    units: Iterable[Unit], army: Mapping[UnitType, int], named: Collection[int] | None = None
) -> list[Unit] | None:
    """The first units of each type that make up an army, with all that are named by id; None if there are too few."""
    ids = set(named or ())
    ordered = sorted(units, key=lambda unit: unit.id not in ids)
    found = [unit for kind, count in army.items() for unit in [each for each in ordered if each.type is kind][:count]]
    return found if len(found) == sum(army.values()) and ids <= {unit.id for unit in found} else None


class State(Position):
    """Slots are read and written as `state["cash", power, resource]`."""

    def __init__(self, layout: Layout, rules: Ruleset) -> None:
        self.rules, self.world = rules, rules.world
        self.events: list[Event] = []
        self.supply, self.has_drawn = TRIAL_DICE, False
        self.memo: dict[Any, Any] = {}  # for whatever follows from a frozen position

    @classmethod
    def blank(cls, rules: Ruleset) -> "State":
        state = cls(rules.shape.layout, rules)
        state.refresh_tables()
        return state

    def copy(self) -> "State":
        """A copy that can be changed, with no events and no access to the game's dice."""
        twin = State(self.layout, self.rules)
        twin.assign(self)
        return twin

    def keep(self, key: Any, value: T) -> T:
        """Put a value in `memo`, unless the position could still change."""
        if self.frozen:
            self.memo[key] = value
        return value

    @property
    def power(self) -> Power:
        """Whose turn it is. In a shared turn, the power that is playing its part."""
        return self["turn"]

    def team(self, power: Power) -> tuple[Power, ...]:
        """The powers that share a power's turn, with itself, the senior first."""
        key = self.raw("plays_with"), power, "team"
        if key not in self.rules.memo:
            senior = self["plays_with", power] or power
            juniors = (each for each in self.world.turn_order if self["plays_with", each] is senior)
            self.rules.memo[key] = (senior, *juniors)
        return self.rules.memo[key]

    @property
    def movers(self) -> tuple[Power, ...]:
        """The powers in play that share this turn."""
        key = self.raw("plays_with"), self.raw("out_of_play"), self["turn"]
        if key not in self.rules.memo:
            self.rules.memo[key] = tuple(each for each in self.team(self["turn"]) if not self["out_of_play", each])
        return self.rules.memo[key]

    def pass_turn_to(self, power: Power) -> None:
        """Let another power of a shared turn act."""
        earlier, self["turn"] = self["turn"], power
        if earlier is not power:
            self.notify("mover-changes", earlier)

    def rows(self, name: str) -> list[tuple[Any, ...]]:
        """The rows of a declared list."""
        shape, words = self.rules.shape, self.get_list(name)
        columns = shape.lists[name].columns
        cells = [
            word if column in ("number", "flags") else shape.members(column)[word]
            for word, column in zip(words, columns * (len(words) // len(columns)), strict=True)
        ]
        return [tuple(cells[at : at + len(columns)]) for at in range(0, len(cells), len(columns))]

    def set_rows(self, name: str, rows: Iterable[Sequence[Any]]) -> None:
        shape = self.rules.shape
        self.set_list(
            name,
            [
                cell if column in ("number", "flags") else shape.members(column).index(cell)
                for row in rows
                for cell, column in zip(row, shape.lists[name].columns, strict=True)
            ],
        )

    # Powers and their territory

    def _related(self, power: Power, *relations: str) -> tuple[Power, ...]:
        key = self.raw("relations"), power, relations
        if key not in self.rules.memo:
            self.rules.memo[key] = tuple(p for p in self.world.powers if self["relations", power, p] in relations)
        return self.rules.memo[key]

    def friends(self, power: Power) -> tuple[Power, ...]:
        """The power and its allies."""
        return self._related(power, "allied")

    def enemies(self, power: Power, *, at_sea: bool = False) -> tuple[Power, ...]:
        return self._related(power, "war") if at_sea else self._related(power, "war", "skirmish")

    def territories(self, powers: Powers, *, at_start: bool = False) -> SpaceSet:
        """What the powers control now, or controlled when this turn began."""
        return self.spaces_where("owner_at_start" if at_start else "owner", _several(powers))

    def techs(self, power: Power) -> list[Tech]:
        """What a power holds, openly or not. A view's state has only the secrets that its power knows."""
        techs, size = self.world.techs, 4 * len(self.world.techs)
        row = slice(power.index * size, (power.index + 1) * size)
        open_row, secret_row = (memoryview(self.raw(name)[row]).cast("i") for name in ("tech", "secret_tech"))
        return [tech for tech, shown, hidden in zip(techs, open_row, secret_row, strict=True) if shown or hidden]

    def techs_in_force(self, power: Power) -> frozenset[Tech]:
        """Those that it holds and all that they include, less any that are replaced."""
        return self.tables[power.index].techs

    def has_tech(self, power: Power, tech: str) -> bool:
        return self.world.tech(tech) in self.techs_in_force(power)

    def grant_tech(self, power: Power, tech: Tech, *, secret: bool = False) -> None:
        """Give a power a tech, or reveal one that it held in secret."""
        self["secrets_held", power] += secret - self["secret_tech", power, tech]
        self["tech", power, tech], self["secret_tech", power, tech] = not secret, secret
        self.refresh_tables()

    def revoke_tech(self, power: Power, tech: Tech) -> None:
        self.grant_tech(power, tech)  # it may have been a secret
        self["tech", power, tech] = 0
        self.refresh_tables()

    def refresh_tables(self) -> None:
        key, memo = (self.raw("tech"), self.raw("secret_tech")), self.rules.memo
        if key not in memo:
            if len(memo) > MOST_REMEMBERED:
                memo.clear()
            memo[key] = tuple(self.world.table(power, self.techs(power)) for power in self.world.powers)
        self.tables = memo[key]

    def stats(self, power: Power, unit_type: UnitType) -> Stats:
        return self.tables[power.index][unit_type.index]

    def cash(self, power: Power, resource: Resource | None = None) -> int:
        return self["cash", power, resource or self.world.resources[0]]

    def earn(self, power: Power, amount: int, why: str, resource: Resource | None = None) -> None:
        """Add to a treasury, or take from it. `why` ends the sentence, as in "for repairs"."""
        resource = resource or self.world.resources[0]
        if amount:
            self["cash", power, resource] += amount
            text = f"{power} {'collects' if amount > 0 else 'pays'} {abs(amount)} {resource} {why}."
            self.emit("money", text, power=power, resource=resource, change=amount)

    def pay(self, power: Power, amount: int, why: str, resource: Resource | None = None) -> None:
        self.earn(power, -amount, why, resource)

    # Units

    def _kinds(self, powers: Powers, having: str | None, domain: str | None) -> bytes:
        key = self.tables, powers, having, domain
        if key not in self.rules.memo:
            self.rules.memo[key] = b"".join(
                bytes(domain in (None, s.domain) and (having is None or bool(getattr(s, having))) for s in table)
                if table.power in _several(powers)
                else bytes(len(table))
                for table in self.tables
            )
        return self.rules.memo[key]

    def units_of(self, powers: Powers, *, having: str | None = None, domain: str | None = None) -> list[Unit]:
        """The powers' units, or only those with a stat or of a domain."""
        return self.units_among(self._kinds(powers, having, domain))

    def spaces_with(
        self, powers: Powers, *, having: str | None = None, domain: str | None = None, without: Iterable[str] = ()
    ) -> SpaceSet:
        """Where `units_of` stand, leaving out cargo and units with a flag in `without`."""
        return self.spaces_among(self._kinds(powers, having, domain), without)

    def add_units(self, army: Mapping[UnitType, int], owner: Power, space: Space) -> list[Unit]:
        text = f"{owner} places {army_text(army)} in {space}."
        self.emit("units", text, power=owner, space=space, change=army)
        return [self.create_unit(kind, owner, space) for kind, count in army.items() for _ in range(count)]

    def remove_units(self, units: Iterable[Unit], why: str = "") -> None:
        """Destroy units, and their cargo with them."""
        lost = dict.fromkeys(each for unit in units for each in (unit, *self.units(aboard=unit)))
        self._report(lost, -1, "{power} loses {army} in {space}{why}.", f": {why}" if why else "")
        for unit in lost:
            self.delete_unit(unit)

    def transform(self, units: Sequence[Unit], *, owner: Power | None = None, into: UnitType | None = None) -> None:
        """Hand units to another power, or turn them into another type."""
        reduced = any(into is unit.type.reduces_to for unit in units) if into else False
        self._report(units, -1, "")
        for unit in units:
            unit.owner, unit.type = owner or unit.owner, into or unit.type
        self._report(units, 1, f"{{power}} {'is left with' if reduced else 'gains'} {{army}} in {{space}}.")

    def _report(self, units: Iterable[Unit], sign: int, text: str, why: str = "") -> None:
        groups: dict[tuple[Power, Space], list[Unit]] = {}
        for unit in units:
            groups.setdefault((unit.owner, unit.space), []).append(unit)
        for (power, space), group in groups.items():
            army = army_of(group)
            told = text.format(power=power, army=army_text(army), space=space, why=why)
            self.emit("units", told, power=power, space=space, change={kind: sign * n for kind, n in army.items()})

    def relocate(self, unit: Unit, space: Space) -> None:
        """Put a unit and its cargo in another space."""
        for each in (unit, *self.units(aboard=unit)):
            each.space = space

    # Dice, events and refusals

    def roll(self, count: int, purpose: str, space: Space | None = None, *, secret: bool = False) -> list[int]:
        """Roll the game's dice and, unless they are `secret`, tell the players."""
        counter = ("rolls_at", space) if space else "rolls"
        self[counter] += 1
        rolls = list(self.draw(count, self.world.die, space, self[counter], purpose))
        if rolls and not secret:
            text = f"Dice for {purpose}: {' '.join(map(str, rolls))}."
            self.emit("roll", text, purpose=purpose, space=space, dice=rolls)
        return rolls

    def draw(self, count: int, sides: int, *purpose: Any) -> bytes:
        moment = self["round"], self.power, self["phase"]
        rolls, supplied = self.supply.roll(self["supplied_dice_used"], count, sides, (*moment, *purpose))
        self["supplied_dice_used"] += supplied
        self.has_drawn = True
        return rolls

    def emit(self, kind: str, text: str, /, *, secret_of: Power | None = None, **data: Any) -> None:
        """Report an event. With `secret_of`, only that power and its allies learn of it."""
        audience = None if secret_of is None else tuple(plain(self.friends(secret_of)))
        text = text[:-1] if text.endswith("..") else text  # a sentence may end with a name such as "Karelia S.S.R."
        self.events.append(Event(kind, text, plain(data), audience))

    def refusal(self, code: str, rule: str, reason: str) -> IllegalAction:
        """The error to raise for an illegal action. Whatever the action had changed is thrown away."""
        return IllegalAction(code, self.rules.full_name(rule), reason)

    def added_verbs(self, decision: str) -> list[Any]:
        """The verbs that rules have added to a kind of decision."""
        return [entry.item for entry in self.rules.verbs.get(decision, ())]

    def _handlers(self, event: str) -> Iterator[Any]:
        if event not in self.rules.handlers:
            raise RulesError(f"no rule declares the event {event!r}")
        return (entry.item for entry in self.rules.handlers[event])

    def notify(self, event: str, *arguments: Any) -> None:
        """Call every handler of an event."""
        for handler in self._handlers(event):
            handler(self, *arguments)

    def gather(self, event: str, *arguments: Any) -> list[Any]:
        """Everything that the handlers yield."""
        return [found for handler in self._handlers(event) for found in handler(self, *arguments)]

    def first(self, event: str, *arguments: Any) -> Any:
        """The first answer other than None. Later handlers are not called."""
        answers = (handler(self, *arguments) for handler in self._handlers(event))
        return next((answer for answer in answers if answer is not None), None)

    def refine(self, event: str, value: Any, *arguments: Any) -> Any:
        """Pass a value through each handler in turn."""
        for handler in self._handlers(event):
            value = handler(self, value, *arguments)
        return value


def _several(powers: Powers) -> tuple[Power, ...]:
    return powers if isinstance(powers, tuple) else (powers,)
