"""The table of the protocol's methods, and the parts that their results share.

A signature's keywords are the parameters that a request may give.
"""

from collections.abc import Callable
from typing import Any

from grandfront.play.game import Game
from grandfront.protocol.history import progress
from grandfront.protocol.records import Record
from grandfront.protocol.seats import Handle
from grandfront.protocol.table import Table

Json = dict[str, Any]
Names = list[Any] | str
METHODS: dict[str, Callable[..., Json | None]] = {}


def method(function: Callable[..., Json | None]) -> Callable[..., Json | None]:
    METHODS[function.__name__.removesuffix("_")] = function
    return function


def progress_json(table: Table, game: Game | None = None) -> Json:
    return progress(game or table.history.game) | {"revision": table.history.revision}


def news_json(handle: Handle, records: list[Record]) -> Json:
    events = handle.heard(event for record in records for event in record.events)
    return {"events": events} | progress_json(handle.table)
