"""The map: spaces, borders, owners, capitals, cities and canals."""

from collections import Counter
from typing import Any

from grandfront_triplea.attachments import Attachment
from grandfront_triplea.document import Document
from grandfront_triplea.players import Players
from grandfront_triplea.units import UnitTypes

MOST_VALUE = 1000
MOST_BORDERS = 50_000
MOST_CANALS = 1000
# A fee for entering neutral land that is meant to keep everyone out.
_PROHIBITIVE_CHARGE = 9999

Space = dict[str, Any]


class Board:
    def __init__(self, document: Document, players: Players) -> None:
        self._document, self._players = document, players
        self._options = document.options_of("territory", document.territories)
        self.neighbours = self._read_borders()
        owners = {
            document.territories.named_by(element, "territory"): document.player_or_nobody(element["owner"], element)
            for element in document.root.all("initialize", "ownerInitialize", "territoryOwner")
        }
        charge, barred = (
            document.properties.number("neutralCharge"),
            document.properties.switch("Neutrals Are Impassable"),
        )
        self._neutrals_are_closed = barred or charge >= _PROHIBITIVE_CHARGE
        if charge and not self._neutrals_are_closed:
            document.note(f"Entering neutral land costs nothing, where neutralCharge is {charge}")
        self._neutral_limits = {
            key: True
            for key, switch in (("no_flyover", "Neutral Flyover Allowed"), ("no_blitz", "Neutrals Are Blitzable"))
            if not document.properties.switch(switch)
        }
        # As the file has it, with what is lost below.
        self.production = Counter(dict.fromkeys(document.players, 0))
        self.spaces = {name: self._space(options, owners.get(name)) for name, options in self._options.items()}
        self._name_capitals()

    def _read_borders(self) -> dict[str, dict[str, None]]:
        territories = self._document.territories
        neighbours: dict[str, dict[str, None]] = {name: {} for name in territories}
        self.borders = 0
        for element in self._document.root.all("map", "connection"):
            one, other = territories.named_by(element, "t1"), territories.named_by(element, "t2")
            if one == other:
                raise element.error(f"{one} cannot border itself")
            self.borders += other not in neighbours[one]
            if self.borders > MOST_BORDERS:
                raise element.error(f"a game may have at most {MOST_BORDERS:,} borders")
            neighbours[one][other] = neighbours[other][one] = None
        return neighbours

    def _space(self, options: Attachment, owner: str | None) -> Space:
        document, name = self._document, options.target
        element, value = document.territories[name], options.number("production", "productionOnly")
        at_sea = element.switch("water", element.get("water") or "false")
        closed = options.switch("isImpassable") or (self._neutrals_are_closed and not at_sea and owner is None)
        if owner:
            self.production[owner] += value
        # `production` sets the output of a factory too, and `productionOnly` leaves it at 0.
        if not at_sea and options.number("production", "unitProduction") != value:
            document.note("A factory turns out as many units as its territory's value, not its unitProduction", name)
        space: Space = {"kind": "sea" if at_sea else "land"}
        if value and not at_sea:
            space["value"] = document.within(value, 0, MOST_VALUE, "A territory's value", name)
        if closed:
            space["impassable"] = True
        cities, first = self._cities(options), options.last("originalOwner")
        first_owner = document.player_or_nobody(first.value, first.element) if first else owner
        if at_sea or closed:
            if owner or cities or (at_sea and value):
                what = "Sea zones" if at_sea else "Impassable territories"
                document.note(f"{what} have no owner, yield nothing and are no victory cities", name)
        else:
            space |= {"owner": owner} if owner else {}
            space |= {"original_owner": first_owner or ""} if first_owner != owner else {}
            space |= {"city": name} if cities else {}
            if owner is None:
                space |= self._neutral_limits
            elif owner in self._players.closed_skies:
                space["no_flyover"] = True
        return space | {"neighbours": list(self.neighbours[name])}

    def _cities(self, options: Attachment) -> int:
        written = options.text("victoryCity").lower()
        cities = int(written == "true") if written in ("true", "false") else options.number("victoryCity")
        if cities > 1:
            self._document.note("Victory cities that count for more than one count as one", options.target)
        return max(0, cities)

    def is_open_land(self, name: str) -> bool:
        return self.spaces[name]["kind"] == "land" and not self.spaces[name].get("impassable")

    def _name_capitals(self) -> None:
        document, claims = self._document, dict[str, list[str]]()
        for name, options in self._options.items():
            if (option := options.last("capital")) and (
                player := document.player_or_nobody(option.value, option.element)
            ):
                claims.setdefault(player, []).append(name)
        for player, names in claims.items():
            fit = sorted(filter(self.is_open_land, names), key=lambda name: self.spaces[name].get("owner") != player)
            if fit:
                self._players.powers[player]["capital"] = fit[0]
            for name in (name for name in names if name not in fit[:1]):
                document.note("A power has at most one capital, on passable land, so these are not capitals", name)

    def canals(self, units: UnitTypes) -> dict[str, dict[str, list[str]]]:
        document, ends = self._document, dict[str, dict[str, Attachment]]()
        for end in document.attachments.of("canal"):
            document.attached.append(("canal", end))
            name = "".join(filter(str.isprintable, end.text("canalName")))[:80]
            if not any(map(str.isalnum, name)):
                raise end.element.error("a canal needs a canalName")
            ends.setdefault(name, {})[document.territories.check(end.target, end.element)] = end
        canals: dict[str, dict[str, list[str]]] = {}
        crossings: dict[frozenset[str], str] = {}
        for name, by_zone in ends.items():
            needs = self._banks(name, list(by_zone.values()), units)
            zones = {zone: place for place, zone in enumerate(by_zone) if self.spaces[zone]["kind"] == "sea"}
            pairs = [
                [zone, near] for zone in zones for near in self.neighbours[zone] if zones.get(near, -1) > zones[zone]
            ]
            if len(ends) > MOST_CANALS or len(canals) + len(pairs) > MOST_CANALS:
                raise next(iter(by_zone.values())).element.error(f"a game may have at most {MOST_CANALS:,} canals")
            if not pairs:
                document.note("Canals that do not join two neighbouring sea zones are ignored", name)
            for number, pair in enumerate(pairs, 1):
                if (first := crossings.setdefault(frozenset(pair), name)) != name:
                    document.note("Where canals join the same zones, a ship needs all of them to be open", first, name)
                canals[f"{name} ({number})" if pairs[1:] else name] = {"joins": pair, "needs": needs}
        return canals

    def _banks(self, canal: str, ends: list[Attachment], units: UnitTypes) -> list[str]:
        document, banks = self._document, dict[str, None]()
        for end in ends:
            banks |= {document.territories.check(name, end.element): None for name in end.items("landTerritories")}
            if (exempt := set(end.items("excludedUnits"))) and exempt != units.aircraft:
                document.note("Canals stop every ship and no aircraft, whatever their excludedUnits", canal)
        return list(banks)
