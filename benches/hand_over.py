"""A position between two turns, in the form in which it passes between Grandfront and TripleA."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from grandfront import Game, Rules

from .bot_matches import OutOfStep


class Unit(NamedTuple):
    id: int
    type: str
    owner: str
    space: str
    aboard: int


@dataclass
class Position:
    """All that lasts from one turn to the next, under Grandfront's names."""

    owners: dict[str, str] = field(default_factory=dict)
    cash: dict[str, int] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    damage: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, game: Game) -> Self:
        view = game.view().to_json()
        cargo = {u["id"]: u.get("aboard", 0) for u in view["units"] if u["type"] != "fighter"}  # decks are not kept
        return cls(
            {name: space["owner"] for name, space in view["spaces"].items() if space["owner"]},
            {name: power["cash"] for name, power in view["powers"].items()},
            [Unit(u["id"], u["type"], u["owner"], u["space"], cargo.get(u["id"], 0)) for u in view["units"]],
            {space: amount for space, amount in view["state"].get("factory_damage", {}).items() if amount},
        )

    def game(self, rules: Rules, seed: int, round_: int, power: str) -> Game:
        """A game at the start of that power's turn."""
        spaces: dict[str, dict[str, Any]] = {space: {"owner": owner} for space, owner in self.owners.items()}
        for unit in sorted(self.units, key=lambda unit: unit.type == "infantry"):  # heavy cargo is stowed first
            army = spaces.setdefault(unit.space, {}).setdefault("units", {}).setdefault(unit.owner, {})
            army[unit.type] = army.get(unit.type, 0) + 1
        start = {"round": round_, "power": power, "clear": True, "spaces": spaces}
        start["powers"] = {name: {"cash": cash} for name, cash in self.cash.items()}
        if self.damage:
            start["state"] = {"factory_damage": self.damage}
        game = rules.new_game(seed, position=start, max_rounds=round_ + 1)
        self.must_equal(Position.of(game))
        return game

    def _facts(self) -> Counter[tuple[Any, ...]]:
        facts = Counter((unit.space, unit.owner, unit.type, "afloat" if unit.aboard else "") for unit in self.units)
        for kind in ("owners", "cash", "damage"):
            facts.update((kind, *item) for item in getattr(self, kind).items())
        return facts

    def must_equal(self, other: "Position") -> None:
        ours, theirs = self._facts(), other._facts()
        if ours != theirs:
            raise OutOfStep(f"the hand-over lost {dict(ours - theirs)} and gained {dict(theirs - ours)}")
