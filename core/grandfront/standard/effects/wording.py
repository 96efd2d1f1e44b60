"""An effect in words, from its keys as the file gives them, for one whose author wrote no summary."""

from collections.abc import Mapping
from typing import Any

from grandfront.descriptions.words import capitalised, change_text, sentence, spoken
from grandfront.rules.world import World
from grandfront.support.names import fold

# The keys in the order of a sentence. `{}` stands for the value.
_WHAT = {
    "income": "income of {} a turn",
    "loss": "a loss of {} a turn",
    "cash": "cash of {}",
    "forbid": "no {}",
    "between": "across the border of {}",
    "limit": "a limit of {}",
    "builds": "may place {} a turn",
    "scramble": "up to {} may scramble",
    "into": "into {}",
    "treasury": "a treasury of its own, with {}",
    "place": "gains {}",
    "take": "takes the land",
    "mark": "become {}",
    "unmark": "are no longer {}",
    "repair": "are repaired",
    "become": "turn into {}",
    "destroy": "are destroyed",
    "war": "war with {}",
    "peace": "peace with {}",
    "grant": "gains {}",
    "win": "wins the game",
}
_TERMS = {
    "per": "for each {}",
    "paired_with": "when paired with {}",
    "serves": "of which each serves {}",
    "least": "to no less than {}",
    "most": "at most {}",
    "in": "in {}",
    "at": "at {}",
    "choice": "by choice",
    "cost": "for a price of {}",
    "roll": "on a roll of {} or less",
    "times": "at most {} times in a game",
    "lasts": "for the {}",
    "when": "when {}",
    "unless": "unless {}",
}
_CONDITIONS = {
    "every": "every {} rounds",
    "round": "it is round {}",
    "phase": "the phase is {}",
    "turn": "the turn is that of: {}",
    "holds": "it holds {}",
    "cash": "its cash is at least {}",
    "production": "its land is worth at least {}",
    "at_war": "at war with {}",
    "at_peace": "at peace with {}",
    "tech": "it has {}",
    "own": "it has {}",
    "friendly": "its side has {}",
    "enemy": "an enemy has {}",
    "anyone": "anyone has {}",
}
# How the keys of a value's own table read, where not as they are written.
_CLAUSES = {
    "when": _CONDITIONS,
    "unless": _CONDITIONS,
    "per": {"holds": "of {} that it holds"},
    "units": {"type": "{}"},
    "treasury": {"capital": "its capital in {}", "cash": "{} at the start"},
    "limit": {"bought": "{} bought a turn", "owned": "{} owned", "spent": "{} spent a turn", "placed": "{} a space"},
}


def _text(value: Any, clauses: Mapping[str, str]) -> str:
    if isinstance(value, Mapping):
        return ", ".join(_clause(key, each, clauses) for key, each in value.items())
    if isinstance(value, list | tuple):
        return (", " if all(isinstance(each, str) for each in value) else " or ").join(_text(v, clauses) for v in value)
    return spoken(value) if isinstance(value, str) and value[:1].isalpha() else str(value)


def _clause(key: str, value: Any, clauses: Mapping[str, str]) -> str:
    name = key.replace("_", " ")
    if isinstance(value, bool):
        return name if value else f"not {name}"
    text = f"({_text(value, {})})" if isinstance(value, Mapping) else _text(value, {})
    return clauses[key].format(text) if key in clauses else f"{name} {text}"


def effect_text(world: World, name: str, written: Mapping[str, Any], given: Mapping[str, Any]) -> str:
    """Its name and what it does. `given` is what was read from the `written` table."""
    heading, folded = capitalised(spoken(name)), {fold(key): value for key, value in written.items()}
    if given.get("summary"):
        return f"{heading}: {sentence(given['summary'])}"

    def phrases(table: Mapping[str, str]) -> list[str]:
        keys = (key for key in table if fold(key) in folded)
        return [table[key].format(_text(folded[fold(key)], _CLAUSES.get(key, {}))) for key in keys]

    stats = change_text(world, given.get("set", {}), given.get("add", {})).rstrip(".")
    once = [f"once a {given['once']}"] if "once" in given else []
    told = ", ".join([stats] * bool(stats) + phrases(_WHAT) + phrases(_TERMS) + once)
    whose = "; ".join(phrases({"for": "{}", "units": "{}"}))
    return f"{heading}{f' ({whose})' * bool(whose)}: {told}."
