"""Names and stats as players read them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from grandfront.rules.world import World

_SHORT_WORDS = ("in", "to", "us", "go", "do", "no", "of", "at", "on", "up")


def spoken(name: object) -> str:
    """`aa_gun` as "AA gun". A name with capitals is meant for people already."""
    text = str(name)
    if text != text.lower():
        return text
    first, gap, rest = (re.sub(r"[_-]+", " ", text).strip() or text).partition(" ")
    is_initials = not re.search("[aeiouy]", first) or (len(first) == 2 and first not in _SHORT_WORDS)
    return (first.upper() if is_initials else first) + gap + rest


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return capitalised(text) + "." * bool(text and text[-1] not in ".?!")


def listing(names: Iterable[object], last: str = "and") -> str:
    """ "A, B and C", each as players read it."""
    *others, final = [*map(spoken, names)] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def label_of(world: World, stat: str) -> str:
    return world.tree["stats"][stat].get("label") or spoken(stat)


def switch_text(world: World, stat: str, value: bool) -> str:
    entry, label = world.tree["stats"][stat], label_of(world, stat)
    if value:
        return sentence(entry.get("summary") or label)
    meaning = f" ({entry['summary'].rstrip('.')})" if entry.get("summary") else ""
    return sentence(entry.get("otherwise") or f"It lacks {label}{meaning}")


def change_text(world: World, settings: Mapping[str, Any], additions: Mapping[str, float]) -> str:
    """Such as "cost 4, attack +1. It can be hit."; empty if nothing changes."""
    switches = {stat: value for stat, value in settings.items() if isinstance(value, bool)}
    figures = [
        f"{label_of(world, stat)} {value + additions.get(stat, 0):g}"
        for stat, value in settings.items()
        if stat not in switches
    ]
    figures += [f"{label_of(world, stat)} {n:+g}" for stat, n in additions.items() if n and stat not in settings]
    told = [switch_text(world, stat, value) for stat, value in switches.items()]
    return " ".join([f"{', '.join(figures)}."] * bool(figures) + told)


def unit_changes(world: World, settings: Mapping[str, Any], additions: Mapping[str, Any]) -> list[str]:
    """From tables by unit type. Types that change alike share a sentence."""
    alike: dict[str, list[str]] = {}
    for kind in {**settings, **additions}:
        if text := change_text(world, settings.get(kind, {}), additions.get(kind, {})):
            alike.setdefault(text, []).append(kind)
    return [f"{capitalised(listing(kinds))}: {text}" for text, kinds in alike.items()]
