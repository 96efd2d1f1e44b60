"""Variables, and the attachments that `foreach` repeats."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from grandfront_triplea.markup import Element, brief

MOST_EXPANSIONS = 500_000
MOST_CHARACTERS = 20_000_000

Binding = Mapping[str, str]
_LIST = re.compile(r"\$([^$:]+)\$")
_ITEM = re.compile(r"@([^@:]+)@")


class Variables:
    """Everything that is expanded is paid for first, out of one allowance for the whole file."""

    def __init__(self, root: Element) -> None:
        self._lists: dict[str, list[str]] = {}
        self._sizes: dict[str, int] = {}
        self._expansions = self._characters = 0
        for variable in root.all("variableList", "variable"):
            items: list[str] = []
            for element in variable.all("element"):
                spliced = _LIST.fullmatch(element.get("name"))
                more = self._list(spliced[1], element) if spliced else [element.get("name")]
                self._spend(element, len(more), self._sizes[spliced[1]] if spliced else 0)
                items += more
            self._lists[variable["name"]] = items
            self._sizes[variable["name"]] = sum(map(len, items)) + len(items)

    def _spend(self, element: Element, expansions: int, characters: int) -> None:
        self._expansions += expansions
        self._characters += characters
        if self._expansions > MOST_EXPANSIONS or self._characters > MOST_CHARACTERS:
            limits = f"{MOST_EXPANSIONS:,} items and {MOST_CHARACTERS:,} characters"
            raise element.error(f"variables and foreach may expand to at most {limits}")

    def _list(self, name: str, element: Element) -> list[str]:
        if name not in self._lists:
            raise element.error(f"the variable {brief(name)} is not declared before this")
        return self._lists[name]

    def _in_step(self, text: str, attachment: Element) -> list[Binding]:
        names = [part.strip().strip("$") for part in text.split(":")]
        lists = [self._list(name, attachment) for name in names]
        if len(set(map(len, lists))) > 1:
            raise attachment.error(f"foreach walks {brief(text)} in step, but they differ in length")
        self._spend(attachment, len(lists) * len(lists[0]), 0)
        return [dict(zip(names, items, strict=True)) for items in zip(*lists, strict=True)]

    def bindings(self, attachment: Element) -> Iterator[Binding]:
        """The value of each loop variable, for every repeat of an attachment."""
        if not attachment.get("foreach"):
            yield {}
            return
        sides = attachment["foreach"].split("^")
        if len(sides) > 2:
            raise attachment.error("foreach may have at most one ^")
        outer = self._in_step(sides[0], attachment)
        inner = self._in_step(sides[1], attachment) if sides[1:] else [{}]
        repeats, width = len(outer) * len(inner), attachment["foreach"].count(":") + 1
        written = sum(len(text) for each in (attachment, *attachment.children) for text in each.attributes.values())
        self._spend(attachment, repeats * (width + len(attachment.children)), repeats * written)
        for first, second in product(outer, inner):
            yield {**first, **second}

    def fill(self, text: str, binding: Binding, element: Element) -> str:
        def item(found: re.Match[str]) -> str:
            self._spend(element, 0, len(binding.get(found[1], "")))
            return binding.get(found[1], found[0])

        def whole_list(found: re.Match[str]) -> str:
            items = self._list(found[1], element)
            self._spend(element, 0, self._sizes[found[1]])
            return ":".join(items)

        return _LIST.sub(whole_list, _ITEM.sub(item, text))


def mentions_empty(text: str, binding: Binding) -> bool:
    return any(binding.get(name) == "" for name in _ITEM.findall(text))
