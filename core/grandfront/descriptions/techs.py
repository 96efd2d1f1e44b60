"""What a tech does, in full, and how it is come by."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from grandfront.descriptions.words import listing, sentence, unit_changes
from grandfront.engine.state import State
from grandfront.rules.world import Tech, World


def _changes(world: World, techs: Iterable[Tech]) -> list[str]:
    settings, additions = defaultdict[str, dict[str, Any]](dict), defaultdict[str, Counter[str]](Counter)
    for entry in (world.tree["techs"][tech.name] for tech in sorted(techs, key=lambda tech: tech.index)):
        for kind, stats in entry.get("units", {}).items():
            settings[kind] |= stats
        for kind, stats in entry.get("add", {}).items():
            additions[kind].update(stats)
    return unit_changes(world, settings, additions)


def tech_text(state: State, tech: Tech) -> str:
    """All that a tech does. Its changes to stats are read from the data, so they hold under any variant."""
    world = state.world
    told = [*map(sentence, state.refine("describe-tech", [tech.summary], tech)), *(own := _changes(world, [tech]))]
    included = world._in_force([tech]) - {tech}
    if (whole := _changes(world, {tech, *included})) != own:
        told.append(f"In all, with what it includes: {' '.join(whole)}")
    elif included:
        told.append(f"It includes {listing(world.tree['techs'][tech.name]['includes'])}.")
    if tech.replaces:
        told.append(f"It replaces {listing(tech.replaces)}.")
    return " ".join(filter(None, told))


def tech_json(state: State, tech: Tech) -> dict[str, Any]:
    terms = [f"Only for {listing(tech.powers)}"] * bool(tech.powers) + state.gather("describe-research", tech)
    return {
        "name": tech.name,
        "summary": tech.summary,
        "text": tech_text(state, tech),
        "terms": " ".join(map(sentence, terms)),
    }
