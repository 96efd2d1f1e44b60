"""A TripleA game as its file gives it, and the list of what the import leaves behind."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from grandfront_triplea.attachments import Attachment, Attachments
from grandfront_triplea.markup import Element, brief, parse

MOST_SPACES = 5000
MOST_PLAYERS = 99  # one more may be needed for units with no owner
MOST_UNIT_TYPES = 500
MONEY = "PUs"
NULL_PLAYER = "Neutral"

_OLD_PROPERTIES = {
    f"{who} repair at {moment} of round": f"units repair hits {now} turn"
    for who in ("battleships", "units")
    for moment, now in (("end", "end"), ("beginning", "start"))
}


def checked_name(element: Element, attribute: str) -> str:
    name = element[attribute]
    if len(name) > 90 or not name.isprintable() or not any(map(str.isalnum, name)):
        raise element.error(f"{brief(name)} cannot be a name: it needs a letter or digit, and at most 90 characters")
    return name


class Declared(dict[str, Element]):
    """The territories, players or unit types, by name."""

    def __init__(self, kind: str, elements: Iterable[Element], most: int) -> None:
        self._kind = kind
        for element in elements:
            name = checked_name(element, "name")
            if name in self:
                raise element.error(f"the {kind} {brief(name)} is already declared on line {self[name].line}")
            if len(self) == most:
                raise element.error(f"this {kind} is one too many: a game may have at most {most:,}")
            self[name] = element

    def check(self, name: str, element: Element) -> str:
        if name not in self:
            close = get_close_matches(name[:100], self, n=1)
            raise element.error(
                f"unknown {self._kind} {brief(name)}." + "".join(f" Did you mean {n!r}?" for n in close)
            )
        return name

    def named_by(self, element: Element, attribute: str) -> str:
        return self.check(element[attribute], element)


class Properties:
    """It remembers which were asked for, so that the rest can be reported."""

    def __init__(self, root: Element) -> None:
        self._given: dict[str, tuple[Element, str]] = {}
        self._asked: set[str] = set()
        for element in (each for each in root.all("propertyList", "property") if each.get("name")):
            inner = "".join(text for child in element.all("value") for text in child.text).strip()
            key = element["name"].lower()
            self._given[_OLD_PROPERTIES.get(key, key)] = element, element.get("value") or inner

    def has(self, name: str) -> bool:
        return bool(self._given.get(name.lower(), (None, ""))[1])

    def _ask(self, name: str) -> tuple[Element, str] | None:
        self._asked.add(name.lower())
        return self._given[name.lower()] if self.has(name) else None

    def switch(self, name: str) -> bool:
        found = self._ask(name)
        return found is not None and found[0].switch(name, found[1])

    def peek(self, name: str) -> bool:
        """Whether a switch is on, without taking it off the list of what is not played."""
        return self.has(name) and self._given[name.lower()][1].lower() == "true"

    def number(self, name: str, default: int = 0) -> int:
        found = self._ask(name)
        return found[0].number(name, found[1]) if found else default

    def unread(self) -> list[str]:
        return [
            element["name"] + ("" if value.lower() == "true" else f" = {brief(value).strip(chr(39))}")
            for key, (element, value) in self._given.items()
            if key not in (*self._asked, "notes", "mapname") and not re.fullmatch(r"false|0|", value.lower())
        ]


class Document:
    def __init__(self, path: Path) -> None:
        self.root = root = parse(path)
        if root.tag != "game":
            raise root.error(f"this is not a TripleA game: it starts with <{root.written}>, not <game>")
        self.territories = Declared("territory", root.all("map", "territory"), MOST_SPACES)
        self.players = Declared("player", root.all("playerList", "player"), MOST_PLAYERS)
        self.units = Declared("unit", root.all("unitList", "unit"), MOST_UNIT_TYPES)
        for section, declared in (("map", self.territories), ("playerList", self.players), ("unitList", self.units)):
            if not declared:
                raise next(root.all(section), root).error(f"the game needs a <{section}> that is not empty")
        self.properties = Properties(root)
        self.attachments = Attachments(root)
        self.attached: list[tuple[str, Attachment]] = []
        self._notes: dict[str, dict[str, None]] = {}

    def note(self, what: str, *subjects: object) -> None:
        """Record something that is ignored or approximated. Notes with the same words share a line."""
        self._notes.setdefault(what, {}).update(dict.fromkeys(map(str, subjects)))

    def notes(self) -> list[str]:
        return [f"{what}: {', '.join(subjects)}" if subjects else what for what, subjects in self._notes.items()]

    def options_of(self, kind: str, declared: Declared) -> dict[str, Attachment]:
        """All the options of each unit, territory or player. Whichever of them are never read are reported."""
        merged = {name: Attachment(element, name, []) for name, element in declared.items()}
        for attachment in self.attachments.of(kind):
            merged[declared.check(attachment.target, attachment.element)].options += attachment.options
        self.attached += [(kind, attachment) for attachment in merged.values()]
        return merged

    def player_or_nobody(self, name: str, element: Element) -> str | None:
        return (
            None
            if not name or (name == NULL_PLAYER and name not in self.players)
            else self.players.check(name, element)
        )

    def within(self, value: int, low: int, high: int, what: str, subject: str) -> int:
        if not low <= value <= high:
            self.note(f"{what} is brought within {low} to {high:,}", subject)
        return max(low, min(value, high))
