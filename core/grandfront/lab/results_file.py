"""The results file: a line of JSON that describes the run, and then one for each game."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from grandfront import GrandfrontError
from grandfront.engine.snapshot import fingerprint
from grandfront.lab.runner import Record
from grandfront.rules.data.migrations import without_retired
from grandfront.support.files import MOST_BYTES
from grandfront.support.names import brief, whole_number

KIND = "grandfront results"
FORMAT = 1


def path_of(path: Any, what: str) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise GrandfrontError(f"{what} is named by a path, not {brief(path)}")
    return Path(path)


def _check(entry: Mapping[str, Any]) -> str:
    return fingerprint(entry)[:12]


class ResultsFile:
    """Making one only reads. `run` is None for a file that has nothing in it yet."""

    def __init__(self, path: Any) -> None:
        self.path = path_of(path, "a results file")
        self.run: dict[str, Any] | None = None
        self._packages: Mapping[str, str] = {}
        self._code: Mapping[str, str] = {}
        self._encoding, self._whole_bytes, self._ends_line = "utf-8", 0, True
        with self._failing("read"):
            if not self.path.exists():
                return
            if not self.path.is_file():
                raise GrandfrontError(f"{self.path} is not a regular file")
            with self.path.open("rb") as stream:
                start = stream.read(4)
        self._encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(start[:2], "utf-8")
        if heading := next(self._entries(), None):
            self.run, self._packages = heading[1]["run"], heading[1]["packages"]
            self._code = heading[1].get("code", {})
            for rules in heading[1]["run"].get("rules", {}).values():
                rules["options"] = without_retired(rules["options"])

    @contextmanager
    def _failing(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as failure:
            raise GrandfrontError(f"cannot {verb} {self.path}: {getattr(failure, 'strerror', failure)}") from None

    def _entry(self, text: str, number: int, first: bool, whole: bool) -> dict[str, Any] | None:
        """None for a last line that was cut short."""
        try:
            entry = json.loads(text)
        except (ValueError, RecursionError):
            opening = json.dumps({"kind": KIND})[:-1]
            if not whole and (not first or opening.startswith(text[: len(opening)])):
                return None
            entry = None
        if first and not (isinstance(entry, dict) and entry.get("kind") == KIND):
            raise GrandfrontError(f"{self.path} is not a grandfront results file, or its first line is damaged")
        if first and whole_number(entry.get("format"), f"the format of {self.path}", 1) > FORMAT:
            raise GrandfrontError(f"{self.path} is in format {entry['format']}; upgrade grandfront to read it")
        if not isinstance(entry, dict) or entry.pop("check", None) != _check(entry):
            raise GrandfrontError(f"{self.path}: line {number} is damaged or was edited; delete it and all after it")
        return entry

    def _entries(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each line's number and content. Once they are all read, it is known where the last whole one ends."""
        first, read, ends_line = True, 0, True
        with self._failing("read"), self.path.open(encoding=self._encoding, errors="replace", newline="") as stream:
            for number, line in enumerate(iter(lambda: stream.readline(MOST_BYTES), ""), 1):
                if text := line.lstrip("\ufeff").strip():
                    if (entry := self._entry(text, number, first, line[-1] in "\r\n")) is None:
                        break
                    first = False
                    yield number, entry
                read, ends_line = read + len(line.encode(self._encoding)), line[-1] in "\r\n"
        self._whole_bytes, self._ends_line = read, ends_line

    def records(self, stage: str | None = None) -> Iterator[tuple[int, Record]]:
        """The games of a stage, or of all, with their line numbers."""
        for number, entry in self._entries():
            if "stage" in entry and stage in (None, entry["stage"]):
                yield number, entry

    @contextmanager
    def opened(
        self, run: dict[str, Any], packages: Mapping[str, str], code: Mapping[str, str], note: str
    ) -> Iterator[None]:
        """Take the file for a run. One that is damaged, or another run's, is refused untouched."""
        if self.run is not None and (other := [key for key in run | self.run if run.get(key) != self.run.get(key)]):
            theirs = "" if isinstance(self.run.get(other[0]), dict) else f" ({self.run.get(other[0])})"
            raise GrandfrontError(
                f"{self.path} holds another run, which differs in its {other[0]}{theirs}; name a new results file"
            )
        with self._failing("write"):
            self._stream = self.path.open("ab", buffering=0)
        with self._stream:
            self._lock()
            for _ in self._entries():
                pass
            self._wanted, self._mended = packages, False
            self._edited = [module for module, mark in self._code.items() if code.get(module) != mark]
            if self.run is None:
                self._packages = packages
                self.append(
                    {"kind": KIND, "format": FORMAT, "note": note, "packages": packages, "code": code, "run": run}
                )
            yield

    def _lock(self) -> None:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # a file system with no locks
                try:
                    fcntl.flock(self._stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    raise GrandfrontError(f"another run is writing {self.path}") from None

    def check_versions(self) -> None:
        """An old file can always be read, but games that other versions play do not belong in it."""
        if self._packages != self._wanted:
            versions = ", ".join(f"{name} {version}" for name, version in self._packages.items())
            raise GrandfrontError(f"{self.path} was begun by {versions}, and only those can add games to it")
        if self._edited:
            raise GrandfrontError(f"{self._edited[0]} has changed since {self.path} was begun; name a new results file")

    def append(self, entry: Mapping[str, Any]) -> None:
        text = json.dumps({**entry, "check": _check(entry)}) + "\n"
        with self._failing("write"):
            if not self._mended:
                self._stream.truncate(self._whole_bytes)
                text, self._mended = "\n" * (not self._ends_line) + text, True
            left = text.encode(self._encoding)
            while left:
                left = left[self._stream.write(left) :]
