"""What players are told of techs, of research that is under way, and of what each territory is good for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from grandfront.plugin import Note, Power, RulesBuilder, Space, State, Tech, spoken
from grandfront_flames.common import listing, transports_in
from grandfront_flames.production import barred
from grandfront_flames.research import earliest_round, track_of

_RESOURCES = {
    "PU": "PUs are money.",
    "MP": "MPs are manpower, for infantry.",
    "RP": "RPs pay for techs.",
    "EU": "EUs pay for techs and facilities.",
}


def _names(things: Iterable[object], last: str = "and") -> str:
    return listing([spoken(thing) for thing in things], last)


def _uses(state: State, told: list[str], tech: Tech) -> list[str]:
    world, field, fields = state.world, state.world.field, state.world.data.fields
    told = list(told)
    if opened := [kind for kind in field(tech, "opens") or () if field(kind, "built_by") is not None]:
        told.append(f"It lets its holder build: {_names(opened)}.")
    if "converts_with" in fields["units"]:
        kinds = (kind for kind in world.unit_types if field(kind, "converts_with") is tech)
        told += [f"It converts {spoken(kind)} to {spoken(field(kind, 'converts_to'))}." for kind in kinds]
    if "transfers" in fields["techs"] and field(tech, "transfers"):
        told.append(f"It must be one that {field(tech, 'transfers_from')} has, of: {_names(field(tech, 'transfers'))}.")
    if loss := field(tech, "scorches"):
        told.append(f"Its value falls by {loss} for good, to no less than {world.numbers['scorched_floor']}.")
    levels, is_inert = track_of(state, tech), world.tree["techs"][tech.name].keys().isdisjoint(("units", "add"))
    onward = levels[levels.index(tech) + 1 :][:1] if levels and is_inert else []
    if onward := onward + [each for each in world.techs if tech in (field(each, "needs") or ())]:
        told.append(
            f"{'It changes no unit, but' if is_inert and not told[1:] else 'It'} is needed for {_names(onward)}."
        )
    return told


def _terms(state: State, tech: Tech) -> Iterator[str]:
    world, field = state.world, state.world.field
    if not (price := field(tech, "price")):
        return
    extra = [f"{n} {world.resources[0]} for each {spoken(kind)} owned" for kind, n in field(tech, "per_unit").items()]
    yield f"It costs {listing([*(f'{n} {resource}' for resource, n in price.items()), *extra])}."
    levels = track_of(state, tech)
    if needed := [*(levels[: levels.index(tech)][-1:] if levels else ()), *(field(tech, "needs") or ())]:
        yield f"It needs {_names(needed)}."
    if kind := field(tech, "needs_unit"):
        yield f"{_names(field(tech, 'needs_unit_for') or ['A nation'])} must hold the {spoken(kind)}."
    by_round = defaultdict(list)
    for power in (power for power in world.turn_order if not tech.barred_for(power)):
        by_round[earliest_round(state, power, tech)[0]].append(power)
    for first, powers in by_round.items():
        if first > 1:
            yield f"From round {first}" + f" for {_names(powers)}" * (len(by_round) > 1)


def _lane(state: State, space: Space, key: str) -> str:
    owner, zones = state["owner", space], state.world.field(space, key)
    empty = [zone for zone in zones if not owner or not transports_in(state, zone, owner)]
    return f"a transport of its owner in {_names(zones)}. " + (f"There is none in {_names(empty)}." if empty else "")


def _of_space(state: State, space: Space) -> Iterator[tuple[str, str]]:
    """By field. One whose rule is off says nothing."""
    field, uses, numbers = state.world.field, state.rules.uses, state.world.numbers
    if mps := field(space, "manpower"):
        room = mps * numbers["infantry_per_mp"]
        yield "manpower", f"It yields {mps} MP a turn to {space.original_owner}, who may place {room} infantry here."
    if field(space, "convoy"):
        yield "convoy", f"It pays only with {_lane(state, space, 'convoy')}" * uses("convoys")
    if coast := field(space, "convoy_coast"):
        yield "convoy_coast", f"It pays only while its owner holds {coast}." * uses("convoys")
    if field(space, "food"):
        yield "food", f"Its value falls for good each turn without {_lane(state, space, 'food')}" * uses("food")
    if field(space, "goal"):
        yield "goal", "A side needs it in order to win." * uses("victory")


def _of_power(state: State, power: Power) -> Iterator[Note]:
    held = state.territories(power)
    if unpaid := [space for space in held - state.refine("paying", held, power) if state["value", space]]:
        yield Note(f"With no convoy, nothing comes from {_names(unpaid)}.", power=power, topic="income")
    for kind in barred(state, power):
        yield Note(f"{power} may not buy it now.", power=power, unit=kind)


def _notes(state: State) -> Iterator[Note]:
    world = state.world
    yield Note(" ".join(_RESOURCES.get(resource.name, "") for resource in world.resources).strip())
    if state.rules.uses("lend-lease"):
        text = "One PU for an ally. Load it at a complex this turn, and unload it at the ally's; or it is refunded."
        yield Note(text, unit=world.unit_type("lend_lease"))
    for power in world.powers:
        yield from _of_power(state, power)
    for power, tech in state.rows("researched"):
        if tech not in state.techs_in_force(power):
            text = f"It has researched {spoken(tech)}, which takes effect when this turn ends."
            yield Note(text, power=power, tech=tech, topic="research")
    for space in state.world.spaces:
        yield from (Note(text.strip(), space=space, topic=key) for key, text in _of_space(state, space))


def configure(rules: RulesBuilder) -> None:
    rules.on("describe-tech").add("uses", _uses)
    rules.on("describe-state").add("flames", _notes)
    if rules.uses("research"):
        rules.on("describe-research").add("prices", _terms)
