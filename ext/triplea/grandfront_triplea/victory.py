"""How the game is won: by victory cities or, where it has none, by capitals."""

from grandfront_triplea.board import Board
from grandfront_triplea.document import Document
from grandfront_triplea.players import Players

MOST_TARGET = 1000
# The property that switches a condition on, the end of the name of each alliance's target, and the usual target.
_CONDITIONS = (
    ("Projection of Power", "Projection of Power VCs", 13),
    ("Honorable Surrender", "Honorable Victory VCs", 15),
    ("Total Victory", "Total Victory VCs", 18),
)


def add_victory(document: Document, board: Board, players: Players) -> None:
    properties, cities = document.properties, sum("city" in space for space in board.spaces.values())
    in_force = [condition for condition in _CONDITIONS if cities and properties.switch(condition[0])]
    if not cities:
        capitals = {players.powers[name].get("capital", "") for name in players.order} - {""}
        cities = len(capitals) if len(capitals) > 1 else 0
        for name in capitals if cities else ():
            board.spaces[name]["city"] = name
        how = "a side wins by holding every capital" if cities else "the game goes on to its last round"
        document.note(f"There are no victory cities, so {how}")
    elif not in_force:
        document.note("No victory by cities is switched on, so a side wins by holding them all")
    for name, side in players.sides.items():
        if side.get("neutral"):
            continue
        targets = {each: properties.number(f"{players.alliance_of(name)} {each[1]}", each[2]) for each in _CONDITIONS}
        target = min((targets[condition] for condition in in_force), default=cities)
        side["cities_to_win"] = document.within(
            target, min(1, cities), min(cities, MOST_TARGET), "A victory target", name
        )
