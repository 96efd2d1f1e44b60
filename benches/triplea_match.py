"""Plays one of our bots against an AI of Debian's TripleA 1.9.

Each power's turn is played wholly in its own engine, with that engine's dice, and the position is handed over between
turns. So the attacker's program makes the defender's choices too, such as its losses. Neither side researches.
TripleA's AIs have luck of their own, so a seed does not repeat a game.
"""

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from random import Random
from time import process_time

import grandfront
from grandfront.lab.seats import Seats
from grandfront.play.standing import production, unit_value
from grandfront.standard.victory import cities_held

from . import bot_matches
from .hand_over import Position, Unit
from .match_summary import Record
from .peers import XML_VARIABLES, Java

POWERS = {"USSR": "Russians", "Germany": "Germans", "UK": "British", "Japan": "Japanese", "USA": "Americans"}
UNITS = {"tank": "armour", "aa_gun": "aaGun"}
SPELLINGS = {
    "revised": {
        "Anglo-Egypt": "Anglo Egypt",
        "Kwangtung": "Kwantung",
        "Philippine Islands": "Philipine Islands",
        "Rio de Oro": "Rio De Oro",
    },
    "1942": {"Colombia Ecuador": "Colombia Equador"},
}
CITIES = {"revised": {"Axis": 9, "Allies": 9}, "1942": {"Axis": 9, "Allies": 10}}  # to win, as in TripleA's files
NOTE = (
    "A game stops as soon as a side ends a round with the cities that TripleA's file asks for.\n"
    "It then counts with the shares that it had at that moment, not as 100% or 0%."
)


@cache
def rules_of(edition: str) -> grandfront.Rules:
    if edition == "revised":
        return grandfront.load(edition, without=["research"], options={"victory_cities": CITIES[edition]["Axis"]})
    return grandfront.load(edition)


class TripleAOpponent(Java):
    def __init__(self, args: Namespace, files: dict[str, Path], folder: Path) -> None:
        super().__init__(folder)
        self._args, self._files = args, files
        self._spaces: dict[str, str] = {}  # TripleA's name for each of ours that differs

    def build(self) -> list[object]:
        return self.command("TripleAOpponent", "2g")

    def _request(self, *rows: Iterable[object]) -> tuple[Position, float]:
        """The position that TripleA then has, and the CPU time that it took."""
        self.tell("\n".join("\t".join(map(str, row)) for row in rows))
        position = Position()
        ours = {theirs: ours for names in (POWERS, UNITS, self._spaces) for ours, theirs in names.items()}
        while True:
            match [ours.get(cell, cell) for cell in self.hear().split("\t")]:
                case ["owner", space, power]:
                    position.owners[space] = power
                case ["cash", power, amount]:
                    position.cash[power] = int(amount)
                case ["unit", number, kind, owner, space, aboard, damage]:
                    position.units.append(Unit(int(number), kind, owner, space, int(aboard)))
                    if int(damage):
                        position.damage[space] = int(damage)
                case ["end", seconds]:
                    return position, float(seconds)

    def _their_turn(self, position: Position, power: str) -> tuple[Position, float]:
        spaces = self._spaces
        rows = [("owner", spaces.get(space, space), POWERS[owner]) for space, owner in position.owners.items()]
        rows += [("cash", POWERS[name], cash) for name, cash in position.cash.items()]
        for number, kind, owner, space, aboard in position.units:
            damage = position.damage.get(space, 0) if kind == "factory" else 0
            rows.append(
                ("unit", number, UNITS.get(kind, kind), POWERS[owner], spaces.get(space, space), aboard, damage)
            )
        position.must_equal(self._request(["set"], *rows, ["end"])[0])
        return self._request(["turn", POWERS[power]])

    def play(self, seed: int, edition: str, side: str) -> Record:
        rules, rng = rules_of(edition), Random(seed)
        game = rules.new_game(seed)
        world, position = game.view().state.world, Position.of(game)
        zones = {s.name: f"{s.name[2:]} Sea Zone" for s in world.spaces if re.fullmatch(r"SZ\d+", s.name)}
        self._spaces = SPELLINGS[edition] | zones
        position.must_equal(self._request(["new", self._files[edition], self._args.ai, seed])[0])
        seats = Seats(dict.fromkeys(POWERS, self._args.bot))
        seconds, turns = Counter(ours=0, theirs=0), Counter(ours=0, theirs=0)
        for round_ in range(1, self._args.rounds + 1):
            for power in world.turn_order:
                whose = "ours" if power.side.name == side else "theirs"
                if whose == "ours":
                    game = position.game(rules, rng.getrandbits(48), round_, power.name)
                    position, spent = _our_turn(game, seats)
                else:
                    position, spent = self._their_turn(position, power.name)
                seconds[whose] += spent
                turns[whose] += 1
            state = position.game(rules, seed, round_, world.turn_order[0].name).view().state
            held = cities_held(state).items()
            if winner := next((each.name for each, cities in held if cities >= CITIES[edition][each.name]), None):
                break
        standing = {"production": production(state), "unit_value": unit_value(state)}
        return {"winner": winner, "rounds": round_, **standing, "seconds": seconds, "turns": turns}


def _our_turn(game: grandfront.Game, seats: Seats) -> tuple[Position, float]:
    start, power = process_time(), game.view().state.power
    while game.decision and game.view().state.power is power:
        seats.move(game)
    seconds = process_time() - start
    return Position.of(game), seconds


def main() -> None:
    flags = bot_matches.parser("triplea_match", __doc__, games=32, rounds=10)
    flags.add_argument("--ai", choices=("Easy", "Fast", "Hard"), default="Fast")
    for edition, (variable, name) in XML_VARIABLES.items():
        about = f"the path of TripleA's {name} (default: ${variable})"
        flags.add_argument(f"--xml-{edition}", metavar="FILE", default=os.environ.get(variable, ""), help=about)
    args = bot_matches.checked(flags)
    files = {edition: Path(getattr(args, f"xml_{edition}")).resolve() for edition in args.editions}
    for edition in (edition for edition, file in files.items() if args.games and not file.is_file()):
        variable, name = XML_VARIABLES[edition]
        sys.exit(f"TripleA is missing its game for {edition}: give the path of {name} in --xml-{edition} or {variable}")
    bot_matches.run(args, f"TripleA's {args.ai} AI", partial(TripleAOpponent, args, files), NOTE)


if __name__ == "__main__":
    main()
