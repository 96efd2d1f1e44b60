"""The SQLite file in which a server keeps its games. It holds JSON, and knows no rules."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from grandfront.errors import GrandfrontError
from grandfront.protocol.faults import Code, Fault

FORMAT = 1
_APPLICATION = int.from_bytes(b"GFST")
_LOCK_SECONDS = 1  # a server that was just stopped may still be letting go
# A game goes by its host's id. Each BLOB is JSON under zlib, whose checksum shows damage that SQLite would not see.
_TABLES = (
    "CREATE TABLE games (game TEXT PRIMARY KEY, summary BLOB NOT NULL, settings BLOB NOT NULL)",
    "CREATE TABLE saves (game TEXT PRIMARY KEY, save BLOB NOT NULL)",
    "CREATE TABLE seats (id TEXT PRIMARY KEY, game TEXT NOT NULL, powers BLOB NOT NULL)",
    "CREATE TABLE steps (game TEXT, step INTEGER, record BLOB NOT NULL, whole INTEGER NOT NULL, position BLOB,"
    " PRIMARY KEY (game, step))",
)
_ENCODER = json.JSONEncoder(separators=(",", ":"), default=str)


def _pack(value: Any) -> bytes:
    return zlib.compress(_ENCODER.encode(value).encode())


def _unpack(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


class StepRow(NamedTuple):
    """Unless it is `whole`, the position is a patch on that of the step before."""

    record: bytes
    whole: bool = False
    position: bytes | None = None

    @classmethod
    def of(cls, record: Any, whole: bool = False, position: Any = None) -> "StepRow":
        return cls(_pack(record), whole, None if position is None else _pack(position))


@dataclass
class Change:
    """What is written together or not at all. With a `save`, steps past the summary's `step` are dropped."""

    summary: dict[str, Any]
    settings: dict[str, Any]
    save: str | None = None
    steps: Mapping[int, StepRow] = field(default_factory=dict)


class Store:
    """One server has the file to itself. With no path, the store is in memory."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = None if path is None else Path(path)
        self._lock = Lock()
        try:
            self._open()
        except (OSError, sqlite3.Error, zlib.error, ValueError, TypeError, KeyError) as failure:
            raise GrandfrontError(f"the store {self.path} {_trouble(failure)}") from None

    def _open(self) -> None:
        if self.path:
            with suppress(FileExistsError):  # it holds every id and secret, so only its owner may read it
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
        name = self.path.absolute() if self.path else ":memory:"
        self._db = sqlite3.connect(name, _LOCK_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            self._db.execute("PRAGMA synchronous = FULL")
            is_new = not self._db.execute("PRAGMA page_count").fetchone()[0] and not (
                self.path and self.path.stat().st_size
            )
            with self._db:
                self._db.execute("BEGIN EXCLUSIVE")
                self._create() if is_new else self._check()
        except BaseException:
            self._db.close()
            raise

    def _create(self) -> None:
        for statement in (*_TABLES, f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {FORMAT}"):
            self._db.execute(statement)

    def _check(self) -> None:
        application, version = (
            self._db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            raise GrandfrontError(f"{self.path} is not a grandfront store")
        if version > FORMAT:
            raise GrandfrontError(
                f"the store {self.path} has format {version}, newer than this grandfront reads; upgrade grandfront"
            )
        if (verdict := self._db.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        # A game from a save has its earlier steps only once they have been asked for.
        steps = (
            "SELECT game, count(*) = max(step) - min(step) + 1, max(step)"
            " FROM steps JOIN saves USING (game) GROUP BY game"
        )
        ends = {game: last for game, is_unbroken, last in self._db.execute(steps) if is_unbroken}
        if ends != {
            game: _unpack(summary)["step"] for game, summary in self._db.execute("SELECT game, summary FROM games")
        }:
            raise sqlite3.DatabaseError("part of a game is missing")
        if self._db.execute("SELECT 1 FROM seats WHERE game NOT IN (SELECT game FROM games)").fetchone():
            raise sqlite3.DatabaseError("a seat's game is missing")
        blobs = (
            "SELECT summary FROM games UNION ALL SELECT settings FROM games UNION ALL SELECT save FROM saves"
            " UNION ALL SELECT powers FROM seats UNION ALL SELECT record FROM steps"
            " UNION ALL SELECT position FROM steps WHERE position NOT NULL"
        )
        for (blob,) in self._db.execute(blobs):
            zlib.decompress(blob)

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock:
                yield self._db
        except (sqlite3.Error, zlib.error) as failure:
            # A seat may read this, so it names the file without its folder.
            raise Fault(
                Code.STORE, f"the store {self.path.name if self.path else 'in memory'} {_trouble(failure)}"
            ) from None

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._using() as db, db:
            db.execute("BEGIN")
            yield db

    def _read(self, query: str, *values: Any) -> list[Any]:
        """The rows, with each BLOB unpacked."""
        with self._using() as db:
            rows = db.execute(query, values).fetchall()
            return [[_unpack(cell) if isinstance(cell, bytes) else cell for cell in row] for row in rows]

    def summaries(self) -> dict[str, dict[str, Any]]:
        return dict(self._read("SELECT game, summary FROM games"))

    def seats(self) -> list[tuple[str, str, list[str]]]:
        """Each one's id, game and powers, oldest first."""
        return self._read("SELECT id, game, powers FROM seats ORDER BY rowid")

    def game(self, game: str) -> Change:
        query = "SELECT summary, settings, save FROM games JOIN saves USING (game) WHERE game = ?"
        return Change(*self._read(query, game)[0])

    def records(self, game: str, first: int, last: int) -> list[Any]:
        query = "SELECT record FROM steps WHERE game = ? AND step BETWEEN ? AND ? ORDER BY step"
        return [record for (record,) in self._read(query, game, first, last)]

    def positions(self, game: str, step: int) -> list[Any]:
        """The last whole position up to a step, and the patches from there to it."""
        whole = "SELECT step FROM steps WHERE game = ?1 AND step <= ?2 AND whole ORDER BY step DESC LIMIT 1"
        query = f"SELECT position FROM steps WHERE game = ?1 AND step BETWEEN ({whole}) AND ?2 ORDER BY step"
        return [position for (position,) in self._read(query, game, step)]

    def write(self, game: str, change: Change) -> None:
        """When this returns, the change is on the disk."""
        head, save = (_pack(change.summary), _pack(change.settings)), change.save and _pack(change.save)
        with self._writing() as db:
            db.execute("INSERT OR REPLACE INTO games VALUES (?, ?, ?)", (game, *head))
            if save:
                db.execute("INSERT OR REPLACE INTO saves VALUES (?, ?)", (game, save))
                db.execute("DELETE FROM steps WHERE game = ? AND step > ?", (game, change.summary["step"]))
            rows = ((game, step, *row) for step, row in change.steps.items())
            db.executemany("INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)", rows)

    def add_seat(self, id: str, game: str, powers: tuple[str, ...]) -> None:
        with self._writing() as db:
            db.execute("INSERT INTO seats VALUES (?, ?, ?)", (id, game, _pack(powers)))

    def remove_seat(self, id: str) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM seats WHERE id = ?", (id,))

    def remove_game(self, game: str) -> None:
        with self._writing() as db:
            for table in ("games", "saves", "seats", "steps"):
                db.execute(f"DELETE FROM {table} WHERE game = ?", (game,))

    def close(self) -> None:
        with self._lock:
            self._db.close()


def _trouble(failure: Exception) -> str:
    code = getattr(failure, "sqlite_errorcode", 0) & 0xFF
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return "is locked: another server or program is using it. Stop that, or use another store"
    if isinstance(failure, OSError):
        return f"cannot be used: {failure.strerror}"
    if isinstance(failure, sqlite3.OperationalError | sqlite3.ProgrammingError) and code != sqlite3.SQLITE_ERROR:
        return f"cannot be used: {failure}"
    return f"is damaged: {failure}"
