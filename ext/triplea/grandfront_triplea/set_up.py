"""The units that start on the board. Those that our rules cannot hold there are left off, and reported."""

from collections import Counter
from collections.abc import Iterator

from grandfront_triplea.board import Board
from grandfront_triplea.document import Document
from grandfront_triplea.players import Players
from grandfront_triplea.units import UnitTypes

MOST_PIECES = 100_000
MOST_IN_A_SPACE = 5000

Stacks = Counter[tuple[str, str]]  # by owner and unit type


class SetUp:
    def __init__(self, document: Document, board: Board, players: Players, units: UnitTypes) -> None:
        self._document, self._board, self._players, self._units = document, board, players, units
        self.written = 0
        for name, stacks in self._read().items():
            space = board.spaces[name]
            for owner, unit, count, why in list(self._misfits(name, stacks)):
                document.note(f"Units {why} are left off", f"{count} {unit} of {owner} in {name}")
            if stacks := +stacks:
                space["units"] = self._armies(stacks)

    def _read(self) -> dict[str, Stacks]:
        document, board, by_space = self._document, self._board, dict[str, Stacks]()
        totals = Counter[str]()
        for element in document.root.all("initialize", "unitInitialize", "unitPlacement"):
            name, unit = (
                document.territories.named_by(element, "territory"),
                document.units.named_by(element, "unitType"),
            )
            owner, count = document.player_or_nobody(element.get("owner"), element), element.count("quantity")
            self.written += count
            totals[name] += count
            if self.written > MOST_PIECES or totals[name] > MOST_IN_A_SPACE:
                raise element.error(
                    f"a game may start with at most {MOST_PIECES:,} units, and {MOST_IN_A_SPACE:,} in a space"
                )
            if not count:
                continue
            if any(element.get(key) not in ("", "0") for key in ("hitsTaken", "unitDamage")):
                document.note("Units that start damaged start whole", f"{unit} in {name}")
            if owner is None:
                owner = self._players.nobody()
                document.note(f"Units with no owner, and the land that they hold, belong to the power {owner}")
                if board.is_open_land(name):
                    board.spaces[name].setdefault("owner", owner)
            by_space.setdefault(name, Stacks())[owner, unit] += count
        return by_space

    def _misfits(self, name: str, stacks: Stacks) -> Iterator[tuple[str, str, int, str]]:
        """Take them out of the stacks. Whatever could carry others is settled before its cargo."""
        space, stats = self._board.spaces[name], self._units.stats
        at_sea, holder, factories = space["kind"] == "sea", space.get("owner"), 0
        berths, holds = Counter[str](), dict[str, list[int]]()
        for owner, unit in sorted(
            stacks, key=lambda key: (stats[key[1]]["domain"] != "sea", -stats[key[1]].get("bulk", 0))
        ):
            count, kind, side = stacks[owner, unit], stats[unit], self._players.powers[owner]["side"]
            kept, why = 0, ""
            if space.get("impassable"):
                why = "in impassable spaces"
            elif kind["domain"] == "sea":
                kept, why = count * at_sea, "that are ships on land"
                berths[side] += kept * kind["berths"]
                holds.setdefault(side, []).extend([kind["holds"]] * kept * bool(kind["holds"]))
            elif at_sea and kind["domain"] == "air":
                kept, why = min(count, berths[side]) * kind["carrier_based"], "at sea with no carrier"
                berths[side] -= kept
            elif at_sea:
                kept, why = _stow(count, kind.get("bulk", 0), holds.get(side, [])), "at sea with no transport"
            elif holder and self._players.are_at_war(owner, holder):
                why = "in enemy territory"
            elif kind.get("produces"):
                kept, why, factories = 1 - factories, "that are second factories in a territory", 1
            else:
                kept = count
            stacks[owner, unit] = kept
            if kept < count:
                yield owner, unit, count - kept, why

    def _armies(self, stacks: Stacks) -> dict[str, str | dict[str, int]]:
        armies: dict[str, dict[str, int]] = {}
        for (owner, unit), count in stacks.items():
            armies.setdefault(owner, {})[self._units.names[unit]] = count
        # Text is easier to read, but a digit in a unit's name would be taken for a count.
        return {
            owner: ", ".join(f"{count} {unit}" for unit, count in army.items())
            if all(unit.replace("_", "").isalpha() for unit in army)
            else army
            for owner, army in armies.items()
        }


def _stow(count: int, bulk: int, holds: list[int]) -> int:
    """Fill each hold in turn, and return how many units found room."""
    left = count
    for index, room in enumerate(holds if bulk else ()):
        taken = min(left, room // bulk)
        holds[index], left = room - taken * bulk, left - taken
    return count - left
