"""How a lost territory is followed up: liberation, forfeited units and new capitals."""

from collections.abc import Iterator

from grandfront.plugin import (
    Answer,
    Army,
    Number,
    Order,
    Power,
    Question,
    RulesBuilder,
    Space,
    SpaceSet,
    State,
    Unit,
    UnitType,
    Verb,
)
from grandfront_waw.common import Objection, choice_verb, nation, once_held_by, only, place

THEATRES = ("anywhere", "east")


def liberation(state: State, conqueror: Power, space: Space) -> Power:
    ally = space.original_owner
    if ally not in state.friends(conqueror):
        return conqueror
    return conqueror if state["out_of_play", ally] and ally is not nation(state, "China") else ally


def _note_capture(state: State, space: Space, conqueror: Power, loser: Power | None) -> None:
    if loser and not loser.side.neutral and loser.side is not conqueror.side:
        state["fell_to", space], state["fell_from", space] = conqueror, loser
    owner = state["owner", space]
    if space is owner.capital:
        state.notify("capital-freed", owner)
        state["new_capital", owner] = None


def _follow_up(state: State) -> None:
    """The handlers of "fallen" get the space, its captor, the loser, and whether this is its first fall."""
    for space in state.spaces_where("fell_to", state.world.powers):
        captor, loser = state["fell_to", space], state["fell_from", space]
        state["fell_to", space] = state["fell_from", space] = None
        at_home = space.original_owner is not None and space.original_owner.side is loser.side
        first = at_home and not state["has_fallen", space]
        state["has_fallen", space] |= at_home
        state.notify("fallen", space, captor, loser, first)


def forfeit(state: State, count: int, unit: str = "infantry", theatre: str = "anywhere") -> None:
    """Germany must remove so many units, or as many as it has."""
    state["losses_owed", theatre, state.world.unit_type(unit)] += count


def _forfeitable(state: State, theatre: str, kind: UnitType, space: Space | None = None) -> list[Unit]:
    spaces: SpaceSet = state.world.land
    if theatre == "east":
        spaces = once_held_by(state, "USSR") | only(state, place(state, "Balkans"))
    return [unit for unit in state.units(space, nation(state, "Germany"), type=kind) if unit.space in spaces]


def _removal(theatre: str, kind: UnitType) -> Verb:
    def remove(state: State, _power: Power, order: Order) -> None:
        count, owed = order["units"].get(kind, 0), state["losses_owed", theatre, kind]
        units = _forfeitable(state, theatre, kind, order["in"])
        if list(order["units"]) != [kind] or count > min(owed, len(units)):
            rule = "forfeits" if theatre == "anywhere" else state.world.set_by("numbers", "eastern_infantry_lost")
            where = "" if theatre == "anywhere" else " from once-Soviet land or the Balkans"
            raise state.refusal(
                "bad-casualty", rule, f"Germany must remove {owed} {kind}{where}; {order['in']} offers {len(units)}"
            )
        state["losses_owed", theatre, kind] -= count
        state.remove_units(units[:count], "disbanded")

    def answers(state: State, _power: Power) -> Iterator[Answer]:
        for space in dict.fromkeys(unit.space for unit in _forfeitable(state, theatre, kind)):
            here = {kind: len(_forfeitable(state, theatre, kind, space))}
            yield Answer({"units": Army(here, total=Number(1, state["losses_owed", theatre, kind])), "in": space})

    return Verb(
        "remove", "Take these units off the board.", remove, fields={"units": "army", "in": "space"}, answers=answers
    )


def _ask_for_forfeits(state: State) -> Question | None:
    for theatre in reversed(THEATRES):
        for kind in map(state.world.unit_type, ("infantry", "tank")):
            if not (owed := state["losses_owed", theatre, kind]):
                continue
            units = _forfeitable(state, theatre, kind)
            spaces = [unit.space for unit in units]
            if len(units) > owed and len(set(spaces)) > 1:
                largest = max(spaces, key=spaces.count)
                usual = {"do": "remove", "units": {kind.name: min(owed, spaces.count(largest))}, "in": largest.name}
                return Question(
                    nation(state, "Germany"), "forfeit", f"Remove {owed} {kind}.", [_removal(theatre, kind)], usual
                )
            state["losses_owed", theatre, kind] = 0
            state.remove_units(units[:owed], "disbanded")
    return None


def _seats(state: State, power: Power) -> SpaceSet:
    held = state.territories(power)
    return held & state.world.regions["british_capitals"] if power is nation(state, "Britain") else held


def _no_seat(state: State, power: Power, space: Space) -> Objection | None:
    if space in _seats(state, power):
        return None
    return Objection("bad-place", "new-capitals", f"the capital may go to {', '.join(map(str, _seats(state, power)))}")


def _name_capital(state: State, power: Power, space: Space) -> None:
    state["capital_due", power], state["new_capital", power] = 0, space
    state.emit("capital", f"{power} moves its capital to {space}.", power=power, space=space)
    state.notify("capital-named", power, space)


CAPITAL = choice_verb("capital", "Name the new capital.", "space", _seats, _no_seat, _name_capital)


def _ask_for_capital(state: State) -> Question | None:
    for power in (power for power in state.world.powers if state["capital_due", power]):
        seats = sorted(_seats(state, power), key=lambda space: -state["value", space])
        if len(seats) > 1:
            return Question(
                power, "capital", "Name a new capital.", [CAPITAL], {"do": "capital", "space": seats[0].name}
            )
        state["capital_due", power] = 0
        if seats:
            _name_capital(state, power, seats[0])
    return None


def configure(rules: RulesBuilder) -> None:
    rules.announce("capital", "A new capital")
    rules.on("captured").add("falls", _note_capture)
    rules.on("pending").add("falls", _follow_up)
    rules.on("pending").add("forfeits", _ask_for_forfeits)
    rules.on("pending").add("capitals", _ask_for_capital)
