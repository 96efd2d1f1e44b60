"""The weapons that depend on where a power's homeland lies."""

from collections.abc import Iterator

from grandfront.plugin import Income, Modifier, Power, RulesBuilder, Space, State, Units, UnitType, rounds

_LAST_STANDS = {
    "Japan": ("Japan", "Okinawa", "Caroline Islands", "Wake Island"),
    "UK": ("United Kingdom", "Australia", "New Zealand"),
}
_STRONGHOLDS = {
    "UK": ("Eastern Canada", "Western Canada"),
    "USA": ("Western United States", "Sinkiang", "China"),
    "USSR": ("Karelia S.S.R.",),
}
_TRUE_HOMES = {"West Russia": "USSR", "Belorussia": "USSR", "Kwangtung": "USA"}
_NO_LEVIES = {
    "Japan": ("French Indochina", "Borneo", "New Guinea", "Philippine Islands", "Kwangtung"),
    "Germany": ("Belorussia", "West Russia"),
}
_ALL_OF_IT = 1_000_000  # a loss on a space is capped at what the space yields


def _is_listed(table: dict[str, tuple[str, ...]], space: Space, power: Power | None) -> bool:
    """Odds that name no power take it to be the one that starts with the space."""
    return space.name in table.get(str(power or space.original_owner), ())


def _near_capital(space: Space, power: Power | None) -> bool:
    power = power or space.original_owner
    return power is not None and power.capital in (space, *space.neighbours)


def _attacks_near_capital(space: Space, power: Power | None) -> bool:
    """Odds that name no attacker take it to be an enemy of the space's first owner whose capital is next door."""
    side = space.original_owner and space.original_owner.side
    neighbours = (near.original_owner for near in space.neighbours)
    attackers = [power] if power else [each for each in neighbours if each and each.side is not side]
    return any(_near_capital(space, each) for each in attackers)


def _last_stand(space: Space, power: Power | None) -> bool:
    return _is_listed(_LAST_STANDS, space, power)


def _at_home(space: Space, power: Power | None) -> bool:
    return _near_capital(space, power) or _last_stand(space, power) or _is_listed(_STRONGHOLDS, space, power)


def home_defence(rules: RulesBuilder) -> None:
    land, first_round = rules.battle("land"), rounds(1, 1)
    home, last, near = (
        Units("infantry", tech="fanaticism", where=test) for test in (_at_home, _last_stand, _attacks_near_capital)
    )
    land.add("home-defence", Modifier(home, side="defender", add=1))
    land.add("last-stand", Modifier(last, side="defender", add=1, when=first_round))
    land.add("home-attack", Modifier(near, side="attacker", add=1, cap=2, when=first_round))


def _withheld(state: State, power: Power) -> Iterator[Income]:
    fanatics = [enemy.name for enemy in state.enemies(power) if state.has_tech(enemy, "fanaticism")]
    for space in state.territories(power) if fanatics else ():
        garrison = (unit for unit in state.units(space) if unit.owner in state.friends(power))
        home = _TRUE_HOMES.get(space.name, str(space.original_owner))
        if home in fanatics and not any(unit.type.name == "infantry" for unit in garrison):
            yield Income(-_ALL_OF_IT, "to resistance", space=space)


def resistance(rules: RulesBuilder) -> None:
    rules.on("income").add("resistance", _withheld)


def _levies(state: State, power: Power) -> Iterator[tuple[Space, UnitType]]:
    for space in state.territories(power) if state.has_tech(power, "war-mobilization") else ():
        if space.original_owner is power and not _is_listed(_NO_LEVIES, space, power):
            yield space, state.world.unit_type("infantry")


def levies(rules: RulesBuilder) -> None:
    rules.on("depots").add("war-mobilization", _levies)
