"""Keys that a plugin adds to spaces, powers, units or techs, as in `fields.spaces.manpower = "number"`."""

from collections.abc import Callable, Mapping
from typing import Any

from grandfront.errors import RulesError
from grandfront.rules.data.schema import Each, Shape, boolean, label_key, number, text, texts
from grandfront.support.names import MOST_MONEY, brief

OPEN_SECTIONS = ("spaces", "powers", "units", "techs")
_PLAIN = ("number", "numbers", "switch", "text", "texts", "purse", "armies")
KINDS = (*_PLAIN, *OPEN_SECTIONS, *(s[:-1] for s in OPEN_SECTIONS), *(f"number by {s[:-1]}" for s in OPEN_SECTIONS))
_AMOUNT = number(0, MOST_MONEY)


def _amounts(value: Any) -> tuple[int, ...]:
    if not isinstance(value, list | tuple):
        raise RulesError(f"expected a list such as [1, 2], got {brief(value)}")
    return tuple(map(_AMOUNT, value))


def shape_of(kind: str, names: Callable[[str], Callable[[Any], str]], armies: Shape) -> Shape:
    """How a file gives such a field. `names` finds the proper spellings of a section."""
    if kind in _PLAIN:
        shapes = _AMOUNT, _amounts, boolean, text, texts, Each(label_key, _AMOUNT), armies
        return shapes[_PLAIN.index(kind)]
    find = names(kind.rpartition(" ")[2].removesuffix("s") + "s")
    if kind in OPEN_SECTIONS:
        return lambda value: tuple(dict.fromkeys(map(find, texts(value))))
    if kind.startswith("number"):
        return Each(lambda typed, _: find(typed), _AMOUNT)
    return lambda value: find(value) if text(value) else None


def resolved(kind: str, value: Any, finders: Mapping[str, Callable[[Any], Any]]) -> Any:
    """A field's value with things in place of their names. One that is not given is empty, or None."""
    if kind == "armies":
        unit, power = finders["unit"], finders["power"]
        return {power(name): {unit(k): n for k, n in army.items()} for name, army in (value or {}).items()}
    if kind == "purse" or kind.startswith("number by"):
        find = finders[kind.rpartition(" ")[2]]
        return {find(name): amount for name, amount in (value or {}).items()}
    if value is None or kind in _PLAIN:
        return value
    return tuple(map(finders[kind[:-1]], value)) if kind in OPEN_SECTIONS else finders[kind](value)
