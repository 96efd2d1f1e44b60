"""The position of a game, with the questions and changes that rules make of it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeVar

from grandfront.errors import IllegalAction, RulesError
from grandfront.engine import changes
from grandfront.kernels.position.buffer import Unit
from grandfront.engine.state import Situation
from grandfront.engine.events import army_of as army_of
from grandfront.rules.unit_stats import DOMAINS
from grandfront.engine.units import relocate
from grandfront.engine.events_old import Event
from grandfront.engine.supply import Supply
from grandfront.support.names import Names, brief
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.world import Power, Resource, Space, Tech, UnitType, World

T = TypeVar("T")
# A trial of an action rolls these, so that it tells nothing of the game's own dice.
TRIAL_DICE = Supply(seed=0)
SPARE_DICE = Supply(seed=1)  # for the trials of a game that has that very seed
# Each mix of techs adds to a ruleset's memo, which a long run of games would otherwise grow without end.
MOST_REMEMBERED = 20_000


def select(
    units: Iterable[Unit], army: Mapping[UnitType, int], named: Collection[int] | None = None
) -> list[Unit] | None:
    """The first units of each type that make up an army, with all that are named by id; None if there are too few."""
    ids = set(named or ())
    ordered = sorted(units, key=lambda unit: unit.id not in ids)
    found = [unit for kind, count in army.items() for unit in [each for each in ordered if each.type is kind][:count]]
    return found if len(found) == sum(army.values()) and ids <= {unit.id for unit in found} else None


class State(Situation):
    """Slots are read and written as `state["cash", power, resource]`. The busiest methods are in `Situation`."""

    rules: Ruleset
    world: World
    events: list[Event]
    supply: Supply | None  # the game's dice, only while an action is pushed
    _event_type, _trial_dice = Event, TRIAL_DICE  # for the kernels

    @classmethod
    def blank(cls, rules: Ruleset) -> "State":
        state = cls(rules.shape.layout, rules)
        state.refresh_tables()
        return state

    def keep(self, key: Any, value: T) -> T:
        """Put whatever follows from the position in `memo`, unless the position could still change."""
        if self.frozen:
            self.memo[key] = value
        return value

    def pass_turn_to(self, power: Power) -> None:
        """Let another power of a shared turn act."""
        changes.pass_turn_to(self, power)

    def _power(self, given: Any) -> Power:
        """From a power of this game, or its name."""
        if isinstance(given, str):
            return self.world.power(given)
        if given not in self.world.powers:
            raise RulesError(f"expected a power of this game, or its name, got {brief(given)}")
        return given

    # Techs and money

    def techs(self, power: Power) -> list[Tech]:
        """What a power holds, openly or not. A view's state has only the secrets that its power knows."""
        power, techs, size = self._power(power), self.world.techs, 4 * len(self.world.techs)
        row = slice(power.index * size, (power.index + 1) * size)
        open_row, secret_row = (memoryview(self.raw(name)[row]).cast("i") for name in ("tech", "secret_tech"))
        return [tech for tech, shown, hidden in zip(techs, open_row, secret_row, strict=True) if shown or hidden]

    def techs_in_force(self, power: Power) -> frozenset[Tech]:
        """Those that it holds and all that they include, less any that are replaced."""
        return self.tables[self._power(power).index].techs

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

    def cash(self, power: Power, resource: Resource | None = None) -> int:
        return self["cash", power, resource or self.world.resources[0]]

    def earn(self, power: Power, amount: int, why: str, resource: Resource | None = None) -> None:
        """Add to a treasury, or take from it. `why` ends the sentence, as in "for repairs"."""
        changes.earn(self, power, amount, why, resource or self.world.resources[0])

    def pay(self, power: Power, amount: int, why: str, resource: Resource | None = None) -> None:
        self.earn(power, -amount, why, resource)

    # Units

    def _kinds(self, powers: tuple[Power, ...], having: str | None, domain: str | None) -> bytes:
        """For `units_of` and `spaces_with`: which types of which powers are meant."""
        if domain not in (None, *DOMAINS):
            raise RulesError(f"unknown domain {brief(domain)}. Choose from: {', '.join(DOMAINS)}.")
        if having is not None and powers and not hasattr(self.tables[0][0], str(having)):
            raise RulesError(
                f"unknown stat {brief(having)}.{Names('stat', self.world.tree['stats']).hint(str(having))}"
            )
        return b"".join(
            bytes(domain in (None, s.domain) and (having is None or bool(getattr(s, having))) for s in table)
            if table.power in powers
            else bytes(len(table))
            for table in self.tables
        )

    def add_units(self, army: Mapping[UnitType, int], owner: Power, space: Space) -> list[Unit]:
        if any(count < 0 for count in army.values()):
            raise RulesError("add_units takes no negative count; use remove_units")
        return changes.add_units(self, army, owner, space)

    def remove_units(self, units: Iterable[Unit], why: str = "") -> None:
        """Destroy units, and their cargo with them."""
        changes.remove_units(self, units, why)

    def transform(self, units: Iterable[Unit], *, owner: Power | None = None, into: UnitType | None = None) -> None:
        """Hand units to another power, or turn them into another type."""
        changes.transform(self, list(units), owner, into)

    def relocate(self, unit: Unit, space: Space) -> None:
        """Put a unit and its cargo in another space."""
        relocate(self, unit, space)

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
        return changes.draw(self, count, sides, purpose)

    def refusal(self, code: str, rule: str, reason: str) -> IllegalAction:
        """The error to raise for an illegal action. Whatever the action had changed is thrown away."""
        return IllegalAction(code, self.rules.full_name(rule), reason)

    def added_verbs(self, decision: str) -> list[Any]:
        """The verbs that rules have added to a kind of decision."""
        entries = self.rules.verbs.get(decision)
        return [entry.item for entry in entries] if entries else []
