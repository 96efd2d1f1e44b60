"""The unit tables, and armies as tuples of single units in their order of loss."""

from typing import NamedTuple

POWERS = ["", "USSR", "Germany", "UK", "Japan", "USA"]

# domain, cost, attack, defence
REVISED = {
    "infantry": ("land", 3, 1, 2),
    "artillery": ("land", 4, 2, 2),
    "tank": ("land", 5, 3, 3),
    "aa_gun": ("land", 5, 0, 0),
    "fighter": ("air", 10, 3, 4),
    "bomber": ("air", 15, 4, 1),
    "transport": ("sea", 8, 0, 1),
    "submarine": ("sea", 8, 2, 2),
    "destroyer": ("sea", 12, 3, 3),
    "carrier": ("sea", 16, 1, 3),
    "battleship": ("sea", 24, 4, 4),
}
SECOND = REVISED | {
    "tank": ("land", 6, 3, 3),
    "bomber": ("air", 12, 4, 1),
    "transport": ("sea", 7, 0, 0),
    "submarine": ("sea", 6, 2, 1),
    "destroyer": ("sea", 8, 2, 2),
    "carrier": ("sea", 14, 1, 2),
    "battleship": ("sea", 20, 4, 4),
    "cruiser": ("sea", 12, 3, 3),
}
UNITS = {"revised": REVISED, "1942": SECOND}


class Unit(NamedTuple):
    """Units sort into their order of loss: by type, and then by power."""

    rank: int
    power: int
    kind: str
    domain: str
    strength: int
    dice: int
    free_hits: int
    jet: bool
    committed: bool = False

    def repaired(self):
        return self._replace(free_hits=int(self.kind == "battleship"))


def army(game, text, *, attacking, order=None, techs=None):
    """Read "UK: 2 infantry; USA: 1 damaged battleship". `techs` is a list for all, or a list for each power."""
    table = UNITS[game]
    # The cheapest go first, and at one price the weaker.
    cheapest = sorted(table, key=lambda kind: (table[kind][1], table[kind][2 if attacking else 3]))
    ranking = [*(order or ()), *cheapest]
    units = []
    for part in (text or "").split(";"):
        power, _, items = (each.strip() for each in part.rpartition(":"))
        held = techs.get(power, ()) if isinstance(techs, dict) else techs or ()
        for item in filter(None, items.split(",")):
            number, *marks, kind = item.split()
            domain, _, attack, defence = table[kind]
            jet = kind == "fighter" and "jet-fighters" in held
            attack += kind == "submarine" and "super-submarines" in held
            dice = 2 if attacking and kind == "bomber" and "heavy-bombers" in held else 1
            strength = attack if attacking else defence + jet
            free_hits = int(kind == "battleship" and "damaged" not in marks)
            unit = Unit(ranking.index(kind), POWERS.index(power), kind, domain, strength, dice, free_hits, jet)
            units += [unit] * int(number)
    return tuple(sorted(units))


def only(units, *names):
    """The units of these types or domains."""
    return tuple(unit for unit in units if unit.kind in names or unit.domain in names)


def without(units, lost):
    left = list(units)
    for unit in lost:
        left.remove(unit)
    return tuple(left)


def kinds(units):
    return tuple(sorted(unit.kind for unit in units))
