"""The weapons that are in a game."""

from dataclasses import dataclass

from grandfront.plugin import Power, RulesBuilder, State, Tech

# Each weapon, and the letters of its parts if it has any.
PARTS = {
    "heavy-bombers": "",
    "long-range-aircraft": "",
    "improved-fighters": "abc",
    "rockets": "",
    "super-subs": "abc",
    "fleet-train": "ab",
    "gunnery": "abcd",
    "radar": "abcd",
    "heavy-tanks": "",
    "intelligence": "",
    "railroad-grid": "abc",
    "production-technology": "",
    "fanaticism": "abcd",
    "blitzkrieg": "ab",
    "war-mobilization": "abc",
    "atomic-bomb": "",
}


def parts_of(*weapons: str) -> list[str]:
    """The ids of their rules."""
    return [name for weapon in weapons for name in [f"{weapon}-{part}" for part in PARTS[weapon]] or [weapon]]


@dataclass(frozen=True)
class Deck:
    """A weapon is in the deck while any of its parts is on."""

    names: tuple[str, ...]
    secret: bool

    @classmethod
    def of(cls, rules: RulesBuilder) -> "Deck":
        return cls(tuple(weapon for weapon in PARTS if any(map(rules.uses, parts_of(weapon)))), rules.uses("secrecy"))

    def weapons(self, state: State) -> list[Tech]:
        return list(map(state.world.tech, self.names))

    def tell(self, state: State, power: Power, kind: str, deed: str, what: str, weapon: Tech) -> None:
        """Tell everyone of a deed, and the power's side which weapon it concerns."""
        if self.secret:
            state.emit(kind, f"{power} {deed} {what}.", power=power)
        text = f"It is {weapon}." if self.secret else f"{power} {deed} {what}: {weapon}."
        state.emit(
            "card" if self.secret else kind, text, secret_of=power if self.secret else None, power=power, tech=weapon
        )

    def give(self, state: State, power: Power, weapon: Tech) -> None:
        state.grant_tech(power, weapon, secret=self.secret)
        self.tell(state, power, "weapon", "gains", "a weapon", weapon)
