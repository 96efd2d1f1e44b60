"""Reads XML into elements that know their line. The parser is never shown a DTD, so it can expand no entity."""

import json
import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lxml import etree

from grandfront import GrandfrontError

MOST_BYTES = 32 * 1024 * 1024
MOST_DEPTH = 64
MOST_ELEMENTS = 200_000

_UP_TO_NEXT_TAG = re.compile(r"<?[^<]{1,65536}|<+")
_DOCTYPE_IN_PROLOG = re.compile(r"(?:[^<]++|<!--.*?-->|<\?.*?\?>)*+<!DOCTYPE", re.DOTALL)
_BARE_DOCTYPE = re.compile(r"<!DOCTYPE[^<>\[]*(?:\[\s*\]\s*)?>", re.IGNORECASE)
_ONE_BYTE_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["'](iso-8859-\d+|windows-125\d)""", re.I)
_brief = reprlib.Repr()
_brief.maxstring = 70
brief = _brief.repr


@dataclass(slots=True)
class Element:
    """`tag` and the keys of `attributes` are in lower case, and in today's spelling."""

    file: Path
    line: int
    written: str
    tag: str
    attributes: dict[str, str]
    children: list["Element"] = field(default_factory=list)
    text: list[str] = field(default_factory=list)

    def error(self, cause: str) -> GrandfrontError:
        return GrandfrontError(f"{self.file}: line {self.line}: {cause}")

    def all(self, *tags: str) -> Iterator["Element"]:
        """The elements at the end of a path of tags."""
        for child in self.children:
            if child.tag == tags[0].lower():
                yield from child.all(*tags[1:]) if tags[1:] else (child,)

    def get(self, attribute: str, default: str = "") -> str:
        return self.attributes.get(attribute.lower(), default)

    def __getitem__(self, attribute: str) -> str:
        if not self.get(attribute):
            raise self.error(f"<{self.written}> needs the attribute {attribute}")
        return self.get(attribute)

    def number(self, what: str, text: str) -> int:
        if not re.fullmatch(r"[+-]?[0-9]{1,10}", text):
            raise self.error(f"{what} must be a whole number, not {brief(text)}")
        return int(text)

    def count(self, attribute: str) -> int:
        if (number := self.number(attribute, self[attribute])) < 0:
            raise self.error(f"{attribute} cannot be negative")
        return number

    def switch(self, what: str, text: str) -> bool:
        if text.lower() not in ("true", "false"):
            raise self.error(f"{what} must be true or false, not {brief(text)}")
        return text.lower() == "true"


def respelt(name: str) -> str:
    return name.lower().replace("attatch", "attach")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            raw = stream.read(MOST_BYTES + 1)
    except (OSError, ValueError) as failure:
        raise GrandfrontError(f"cannot read {path}: {getattr(failure, 'strerror', None) or failure}") from None
    if len(raw) > MOST_BYTES:
        raise GrandfrontError(f"{path}: the file is larger than {MOST_BYTES >> 20} MB")
    declared = _ONE_BYTE_ENCODING.match(raw)
    encoding = declared[1].decode() if declared else json.detect_encoding(raw)
    try:
        return raw.decode(encoding)
    except LookupError:
        raise GrandfrontError(f"{path}: line 1: the encoding {brief(encoding)} is not known") from None
    except UnicodeDecodeError as failure:
        line = raw.count(b"\n", 0, failure.start) + 1
        raise GrandfrontError(f"{path}: line {line}: this is not {encoding} text; save the file as UTF-8") from None


def _element(path: Path, line: int, node: etree._Element) -> Element:
    # Our names hold no double quote, and no white space but single spaces.
    values = {respelt(str(key)): " ".join(str(value).split()).replace('"', "'") for key, value in node.items()}
    tag = node.tag.rpartition("}")[2]  # less any namespace
    return Element(path, line, tag[:70], respelt(tag), values)


def _malformed(path: Path, line: int, cause: str) -> GrandfrontError:
    return GrandfrontError(f"{path}: line {line}: not well-formed XML: {cause.strip()[:200]}")


def _events(path: Path, text: str) -> Iterator[tuple[int, str, Any]]:
    """The start and end of each element, with the line on which it starts.

    The parser is fed a tag at a time, since its own line numbers stop at 65,535, and a limit may end the reading.
    """
    parser = etree.XMLPullParser(
        ("start", "end"), encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, huge_tree=True
    )
    line = 1
    try:
        for piece in _UP_TO_NEXT_TAG.finditer(text):
            parser.feed(piece[0].encode(errors="replace"))
            for error in parser.feed_error_log.filter_from_errors():  # lxml does not raise for an unknown entity
                raise _malformed(path, error.line, error.message)
            yield from ((line, event, node) for event, node in parser.read_events())
            line += piece[0].count("\n")
        parser.close()
    except etree.XMLSyntaxError as failure:
        raise _malformed(path, failure.lineno or 1, failure.msg.partition(", line ")[0]) from None
    yield from ((line, event, node) for event, node in parser.read_events())


def parse(path: Path) -> Element:
    text = _BARE_DOCTYPE.sub(lambda found: "\n" * found[0].count("\n"), re.sub(r"\r\n?", "\n", read_text(path)))
    # Blank lines before the XML declaration are an error to the parser. The declaration has served its purpose.
    text = re.sub(r"\A\s*<\?xml\s[^>]*>", lambda found: "\n" * found[0].count("\n"), text)
    if doctype := _DOCTYPE_IN_PROLOG.match(text):
        line = doctype[0].count("\n") + 1
        cause = "the DOCTYPE declares things of its own, such as entities, which are never loaded"
        raise GrandfrontError(f"{path}: line {line}: {cause}")
    ancestors, count = [Element(path, 1, "", "", {})], 0
    for line, event, node in _events(path, text):
        if event == "end":
            if (element := ancestors.pop()).tag == "value":
                element.text = [node.text or "", *(child.tail or "" for child in node)]
            continue
        element, count = _element(path, line, node), count + 1
        if len(ancestors) > MOST_DEPTH:
            raise element.error(f"elements may be nested at most {MOST_DEPTH} deep")
        if count > MOST_ELEMENTS:
            raise element.error(f"a file may have at most {MOST_ELEMENTS:,} elements")
        ancestors[-1].children.append(element)
        ancestors.append(element)
    return ancestors[0].children[0]
