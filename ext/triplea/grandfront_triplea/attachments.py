"""Attachments: the options that a file hangs on its units, territories and players."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from grandfront_triplea.markup import Element, respelt
from grandfront_triplea.variables import Binding, Variables, mentions_empty

# The classes that are read. Any other is only counted.
_READ = ("unit", "territory", "canal", "unitsupport", "tech", "relationshiptype")
_OLD_OPTIONS = {
    "isimpassible": "isImpassable",
    "occupiedterrof": "originalOwner",
    "isparatroop": "isAirTransportable",
    "isinfantry": "isLandTransportable",
    "ismechanized": "isLandTransportable",
    "turns": "rounds",
}


class Option(NamedTuple):
    name: str
    value: str
    element: Element


class Attachment:
    """It remembers which options were asked for, so that the rest can be reported."""

    def __init__(self, element: Element, target: str, options: list[Option]) -> None:
        self.element, self.target, self.options = element, target, options
        self._asked: set[str] = set()

    def every(self, *names: str) -> list[Option]:
        wanted = {name.lower() for name in names}
        self._asked |= wanted
        return [option for option in self.options if option.name.lower() in wanted]

    def last(self, *names: str) -> Option | None:
        return next(reversed(self.every(*names)), None)

    def text(self, name: str) -> str:
        option = self.last(name)
        return option.value if option else ""

    def items(self, name: str) -> list[str]:
        return [item.strip() for option in self.every(name) for item in option.value.split(":") if item.strip()]

    def number(self, *names: str, default: int = 0) -> int:
        option = self.last(*names)
        return option.element.number(option.name, option.value) if option else default

    def switch(self, *names: str) -> bool:
        """With several names, the last one that is written wins: a bundle, or one of its parts."""
        option = self.last(*names)
        return option is not None and option.element.switch(option.name, option.value)

    def report(self, *names: str) -> None:
        """These were looked at, but have no effect after all."""
        self._asked -= {name.lower() for name in names}

    def unread(self) -> Iterator[str]:
        """The options that nothing has asked for, apart from those that are switched off."""
        for option in self.options:
            if option.name.lower() not in self._asked and option.value.lower() not in ("", "false"):
                yield option.name


def _options(attachment: Element, variables: Variables, binding: Binding) -> Iterator[Option]:
    for option in attachment.all("option"):
        name, value = option["name"], option.get("value")
        value = f"{option['count']}:{value}" if option.get("count") else value
        if not (mentions_empty(name, binding) or mentions_empty(value, binding)):
            name = variables.fill(name, binding, option)
            name = _OLD_OPTIONS.get(name.lower(), name[:1].lower() + name[1:])
            yield Option(name, variables.fill(value, binding, option), option)


class Attachments:
    def __init__(self, root: Element) -> None:
        variables = Variables(root)
        self.skipped: Counter[str] = Counter()
        self._by_class: dict[str, dict[tuple[str, str], Attachment]] = {kind: {} for kind in _READ}
        for element in root.all("attachmentList", "attachment"):
            written = element["javaClass"].rpartition(".")[2]
            kind = respelt(written).removesuffix("attachment")
            if kind not in _READ:
                self.skipped[written.replace("Attatch", "Attach")] += 1
                continue
            for binding in variables.bindings(element):
                name, target = (variables.fill(element[key], binding, element) for key in ("name", "attachTo"))
                options = list(_options(element, variables, binding))
                self._by_class[kind][respelt(name), target] = Attachment(element, target, options)

    def of(self, kind: str) -> list[Attachment]:
        return list(self._by_class[kind.lower()].values())
