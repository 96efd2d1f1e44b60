"""Turns a TripleA game into the text of a game file."""

from pathlib import Path
from typing import Any

from grandfront_triplea.board import Board
from grandfront_triplea.document import Document
from grandfront_triplea.edition import Edition
from grandfront_triplea.leftovers import note_leftovers
from grandfront_triplea.outlines import find_outlines
from grandfront_triplea.players import Players
from grandfront_triplea.prices import add_prices
from grandfront_triplea.set_up import SetUp
from grandfront_triplea.support import add_support
from grandfront_triplea.units import UnitTypes
from grandfront_triplea.victory import add_victory
from grandfront_triplea.writing import game_file, printable


def _name(document: Document, path: Path) -> str:
    given = [info.get("name") for info in document.root.all("info")]
    names = (printable(name).replace('"', "'")[:100].strip() for name in (*given, path.stem))
    return next((name for name in names if any(map(str.isalnum, name))), "Imported game")


def convert(path: Path) -> tuple[str, dict[str, Any]]:
    """The game file, and the report. The report's figures describe the XML as it is written."""
    document = Document(path)
    edition = Edition(document)
    players = Players(document, edition)
    units = UnitTypes(document, edition)
    add_support(document, units, players.order)
    add_prices(document, units, players)
    board = Board(document, players)
    canals = board.canals(units)
    set_up = SetUp(document, board, players, units)
    add_victory(document, board, players)
    outlines = find_outlines(document, path)
    note_leftovers(document)
    notes = list(map(printable, document.notes()))
    game = {
        "format": 1,
        "name": _name(document, path),
        "summary": f"Imported from TripleA, on the rules of {edition.name}.",
        "based_on": edition.name,
        "without": edition.without,
        "options": edition.options,
        "die": edition.die,
        "numbers": edition.numbers,
        "turn_order": players.order + [name for name, power in players.powers.items() if "in_play" in power],
        "sides": players.sides,
        "powers": players.powers,
        "units": units.table(),
        "canals": canals,
        "spaces": board.spaces,
        "outlines": outlines,
    }
    report = {
        "name": game["name"],
        "based_on": edition.name,
        "spaces": len(board.spaces),
        "sea_zones": sum(space["kind"] == "sea" for space in board.spaces.values()),
        "borders": board.borders,
        "unit_types": len(units.stats),
        "placed_units": set_up.written,
        "production": dict(board.production),
        "outlines": len(outlines["spaces"]) if outlines else 0,
        "ignored": notes,
    }
    return game_file(game, notes), report
