"""Small random changes to text, and to data as JSON and TOML hold it."""

import copy
import json
import re
from xml.etree import ElementTree

ODD_TEXT = [
    *" ,;:.#\"'\\{}[]<>&=+-*/%_\0\t\r\n",
    *("\ufeff", "\u00a0", "\u00b2", "\u0663", "\u2212", "\u00df", "\u0130", "\u0301", "\ud800", "\U0001f600"),
    *("0", "-1", "1e9", "1.5", "1/2", "5000", "2147483648", "9" * 30, "9" * 5000, "nan", "inf", "true", " and ", " x "),
]
ODD_VALUES = [None, True, False, 0, 1, 2, -1, 7, 255, 5000, 2**31 - 1, 2**31, 2**64, 0.5, 1e300, "", " ", [], {}, [[]]]


def mutated_text(rng, text, others):
    """Pieces are dropped, doubled, or replaced by odd ones or by those of `others`."""
    pieces = re.findall(r"\w+|\W", text) or [""]
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        at, span = rng.randrange(len(pieces) + 1), rng.choice([0, 1, 1, 1, 2, 9])
        borrowed = re.findall(r"\w+|\W", rng.choice(others)[:5000]) or [""]
        start = rng.randrange(len(borrowed))
        choices = [[], pieces[at : at + span] * 2, [rng.choice(ODD_TEXT)], borrowed[start : start + max(1, span)]]
        pieces[at : at + span] = rng.choice(choices)
    return "".join(pieces)


def _keys(container):
    return list(container) if isinstance(container, dict) else range(len(container))


def _somewhere(rng, tree):
    """A container and one of its keys, by a random way down, so that a long list does not draw all the changes."""
    container = tree
    while True:
        key = rng.choice(_keys(container))
        if not (isinstance(container[key], dict | list) and container[key]) or rng.random() < 0.12:
            return container, key
        container = container[key]


def _like(rng, tree, value):
    """Another value of the tree, of the same type if one turns up: it gets further than an odd one."""
    for _ in range(30):
        container, key = _somewhere(rng, tree)
        if type(found := container[key] if rng.random() < 0.7 else key) is type(value):
            break
    return copy.deepcopy(found)


def mutated_tree(rng, original):
    tree = copy.deepcopy(original)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        if not tree:
            break
        container, key = _somewhere(rng, tree)
        value, change = container[key], rng.randrange(7)
        if change == 0:
            del container[key]
        elif change == 1:
            container[key] = copy.deepcopy(rng.choice(ODD_VALUES))
        elif change == 2 and isinstance(container, dict):
            other = str(_like(rng, tree, key))
            container[other] = container.pop(key) if rng.random() < 0.5 else copy.deepcopy(value)
        elif change == 2:
            container.insert(key, copy.deepcopy(value))
        elif change == 3 and isinstance(value, str):
            container[key] = mutated_text(rng, value, [value])
        elif change == 3 and type(value) is int:
            container[key] = value + rng.choice([-2, -1, 1, 2, 100])
        else:
            container[key] = _like(rng, tree, value)
    return tree


def mutated_xml(rng, text):
    """It stays well formed: elements are dropped or doubled, and attributes get odd values or those of their kin."""
    root = ElementTree.fromstring(text)
    for _ in range(rng.choice([1, 1, 2, 4, 8])):
        parent, element = rng.choice([(parent, child) for parent in root.iter() for child in parent])
        change, key = rng.randrange(8), rng.choice([*element.attrib] or ["name"])
        if change == 0:
            parent.remove(element)
        elif change == 1:
            parent.append(copy.deepcopy(element))
        elif change == 2:
            element.set(key, mutated_text(rng, element.get(key, ""), [text]))
        elif change == 3 and element.get(key):  # everywhere, so that a name stays in step with its uses
            old, new = element.get(key), mutated_text(rng, element.get(key), [text])
            for each in root.iter():
                each.attrib.update({name: new for name, value in each.items() if value == old})
        else:
            element.set(key, rng.choice([kin.get(key, "") for kin in root.iter(element.tag)]))
    return ElementTree.tostring(root, encoding="unicode")


def toml_text(table):
    def inline(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {inline(each)}" for key, each in value.items()) + "}"
        return (
            f"[{', '.join(map(inline, value))}]"
            if isinstance(value, list)
            else json.dumps("" if value is None else value)
        )

    return "".join(f"{json.dumps(key)} = {inline(value)}\n" for key, value in table.items())
