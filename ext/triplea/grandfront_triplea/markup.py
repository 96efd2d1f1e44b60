"""Reads XML into elements that know their line. The parser is never shown a DTD, so it can expand no entity."""

import json
import re
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from grandfront import GrandfrontError

MOST_BYTES = 32 * 1024 * 1024
MOST_DEPTH = 64
MOST_ELEMENTS = 200_000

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


class _TreeBuilder:
    def __init__(self, path: Path) -> None:
        self.open = [Element(path, 1, "", "", {})]
        self._path, self._count = path, 0
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = lambda _tag: self.open.pop()
        parser.CharacterDataHandler = self._text
        parser.StartDoctypeDeclHandler = self._doctype

    def _error(self, cause: str) -> GrandfrontError:
        return GrandfrontError(f"{self._path}: line {self.parser.CurrentLineNumber}: {cause}")

    def _doctype(self, *_: object) -> None:
        raise self._error("the DOCTYPE declares things of its own, such as entities, which are never loaded")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._count += 1
        if len(self.open) > MOST_DEPTH:
            raise self._error(f"elements may be nested at most {MOST_DEPTH} deep")
        if self._count > MOST_ELEMENTS:
            raise self._error(f"a file may have at most {MOST_ELEMENTS:,} elements")
        # Our names hold no double quote, and no white space but single spaces.
        values = {respelt(key): " ".join(value.split()).replace('"', "'") for key, value in attributes.items()}
        element = Element(self._path, self.parser.CurrentLineNumber, tag[:70], respelt(tag), values)
        self.open[-1].children.append(element)
        self.open.append(element)

    def _text(self, text: str) -> None:
        if self.open[-1].tag == "value":
            self.open[-1].text.append(text)


def parse(path: Path) -> Element:
    text = _BARE_DOCTYPE.sub(lambda found: "\n" * found[0].count("\n"), read_text(path))
    # Blank lines before the XML declaration are an error to expat. The declaration has served its purpose.
    text = re.sub(r"\A\s*<\?xml\s[^>]*>", lambda found: "\n" * found[0].count("\n"), text)
    builder = _TreeBuilder(path)
    try:
        builder.parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as failure:
        cause = expat.ErrorString(failure.code)
        raise GrandfrontError(f"{path}: line {failure.lineno}: not well-formed XML: {cause}") from None
    return builder.open[0].children[0]
