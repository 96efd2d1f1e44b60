"""Reads and writes users' files."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

import tomli

from grandfront.errors import GrandfrontError, RulesError

MOST_BYTES = 64 * 1024 * 1024

File = str | os.PathLike[str] | Traversable


def read_text(file: File, error: type[GrandfrontError] = RulesError) -> str:
    """A file's text, in UTF-8 or, as Windows editors may save it, UTF-16."""
    try:
        with (Path(file) if isinstance(file, str | os.PathLike) else file).open("rb") as stream:
            raw = stream.read(MOST_BYTES + 1)
        if len(raw) > MOST_BYTES:
            raise error(f"{file}: the file is larger than {MOST_BYTES >> 20} MB")
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as failure:
        line = raw.count(b"\n", 0, failure.start) + 1
        raise error(f"{file}: line {line} is not UTF-8 text; save the file as UTF-8") from None
    except (OSError, ValueError) as failure:
        raise error(f"cannot read {file}: {getattr(failure, 'strerror', None) or failure}") from None


def write_atomically(path: Path, content: bytes, error: type[GrandfrontError]) -> None:
    """If it fails, an older file there is left whole."""
    scratch = None
    try:
        target = path.resolve()
        if target.exists() and not target.is_file():
            raise error(f"cannot write {path}: it is not a regular file")
        scratch = target.with_name(f".{os.urandom(6).hex()}.tmp")
        with scratch.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            scratch.chmod(target.stat().st_mode & 0o7777)
        os.replace(scratch, target)
    except (OSError, ValueError) as failure:
        raise error(f"cannot write {path}: {getattr(failure, 'strerror', None) or failure}") from None
    finally:
        if scratch:
            with suppress(OSError):
                scratch.unlink()


@dataclass(frozen=True)
class TomlText:
    """A TOML document, and the name by which errors refer to it."""

    label: str
    text: str

    @classmethod
    def read(cls, file: File) -> "TomlText":
        return cls.typed(str(file), read_text(file))

    @classmethod
    def typed(cls, label: str, text: str) -> "TomlText":
        # Text pasted from a web page brings no-break spaces, which TOML does not take for spaces.
        return cls(label, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " "))

    def parse(self) -> dict[str, Any]:
        try:
            return tomli.loads(self.text)
        except (ValueError, RecursionError) as failure:
            raise RulesError(f"{self.label}: not valid TOML: {failure}{_advice(str(failure), self.text)}") from None


def _advice(complaint: str, text: str) -> str:
    """The usual causes, for someone who has never written TOML."""
    if complaint.startswith("Invalid statement") and text.lstrip().startswith("```"):
        return ". Delete the lines with ``` that were copied along with it."
    if complaint.startswith("Invalid value"):
        return '. Text goes in straight quotes, as in "land"; true and false are in lower case.'
    if complaint.startswith(("Expected ']'", "Expected '='")):
        return '. Write key = value, and put a name with spaces or accents in quotes, as in [spaces."West Russia"].'
    return ""
