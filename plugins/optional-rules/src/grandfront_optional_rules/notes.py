"""What players are told of the techs that change no stat."""

from grandfront.plugin import State, Tech

# Each is filled in with the game's numbers.
_TEXTS = {
    "initial_confusion": "Its combat values are {confused_percent}% until round {confused_rounds} ends, "
    "and it makes no move until round {frozen_rounds} ends.",
    "kamikaze": "As a sea battle begins, it names the aircraft that will. After the dogfight, each ship fires once at "
    "those that dive on it. Each that is left deals {kamikaze_damage} damage, and is lost. "
    "Its aircraft need no place to land in order to attack ships.",
    "guerrilla_warfare": "As China places its units, it puts {guerrilla_hits} hits on enemy units of its choice, "
    "in one Chinese territory that the Axis hold.",
    "mobile_factories": "Up to {levels_evacuated} may leave each IC in a turn, in the research phase.",
}


def figures(state: State, told: list[str], tech: Tech) -> list[str]:
    text = _TEXTS.get(tech.name)
    has_rule = text and state.rules.uses(f"optional-rules:{tech.name.replace('_', '-')}")
    return [*told, text.format_map(state.world.numbers)] if text and has_rule else told
