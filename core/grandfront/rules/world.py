"""The fixed things of a ruleset, built from its data: spaces, powers, unit types and their stats."""

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import Any, TypeVar

from grandfront.errors import GrandfrontError
from grandfront.kernels.graph.search import Distances, Graph
from grandfront.kernels.graph.space_set import SpaceSet
from grandfront.kernels.support.item import Item
from grandfront.rules.data.custom_fields import resolved
from grandfront.rules.data.game_data import GameData
from grandfront.rules.stats_maker import StatsMaker
from grandfront.rules.tracing import TracedNumbers, TracedTechs, Tracer
from grandfront.rules.unit_stats import Stats as Stats
from grandfront.support.names import Names

ItemType = TypeVar("ItemType", bound=Item)
FAR = 1 << 20
_LINKS = ("like", "reduces_to")


class Side(Item):
    cities_to_win: int
    neutral: bool  # its powers take no turns, start at peace, and cannot win


class Resource(Item):
    pass


class Tech(Item):
    summary: str
    roll: int
    powers: tuple[str, ...]  # the only ones that may hold it; empty for any
    rule: str  # the rule that says so
    replaces: tuple[str, ...]

    def barred_for(self, power: "Power") -> str:
        """Why a power may not hold it, or nothing if it may."""
        if not self.powers or power.name in self.powers:
            return ""
        *others, last = self.powers
        return f"only {', '.join(others)}{' and ' * bool(others)}{last} may have {self}"


class UnitType(Item):
    domain: str
    like: "UnitType | None"  # it has that one's stats, where it has none of its own
    reduces_to: "UnitType | None"  # what it becomes when its hit points are gone


class Power(Item):
    side: Side
    capital: "Space | None"


class Space(Item):
    kind: str
    value: int
    original_owner: Power | None
    city: str
    points: int  # what it counts towards victory: 0 unless it has a city
    impassable: bool
    neighbours: "tuple[Space, ...]"


class Canal(Item):
    joins: tuple[Space, Space]
    needs: tuple[Space, ...]
    exempt: tuple[UnitType, ...]  # these pass whoever holds the banks


class Table(list[Stats]):
    """Stats by unit type, for one power with one set of techs. Tables are shared, so they compare by identity."""

    power: Power | None
    techs: frozenset[Tech]
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__

    def of(
        self,
        kind: UnitType,
        damage: int = 0,
        flags: frozenset[str] = frozenset(),
        space: Space | None = None,
        start: Space | None = None,
    ) -> Stats:
        """The stats of one unit, in `space`, that began the turn in `start`.

        They are those of its type, unless this is a `ChangedTable`.
        """
        return self[kind.index]

    def is_changed_in(self, space: Space) -> bool:
        return False


class World:
    def __init__(
        self, data: GameData, derivations: Iterable[Callable[[dict[str, Any]], None]] = (), tracer: Tracer | None = None
    ) -> None:
        self._tracer = tracer
        self.data, self.tree = data, data.tree(derivations)
        tree = self.tree
        for key in ("spaces", "powers", "units", "resources"):
            if not tree.get(key):
                raise data.fault((key,), "a game needs at least one")
        self.die: int = tree["die"]
        self.numbers: Mapping[str, int] = MappingProxyType(tree["numbers"])
        if tracer:
            self.numbers = TracedNumbers(self.numbers, tracer)
        self.resources = tuple(Resource(index, name) for index, name in enumerate(tree["resources"]))
        self.resource = Names("resource", {resource.name: resource for resource in self.resources})
        self.sides, self.side = self._items(Side, "sides")
        self.powers, self.power = self._items(Power, "powers")
        self.unit_types, self.unit_type = self._items(UnitType, "units")
        self.techs, self.tech = self._items(Tech, "techs")
        self.spaces, self.space = self._items(Space, "spaces")
        self.canals, _ = self._items(Canal, "canals")
        self._describe_items()
        self._check_sides()
        self.contenders = tuple(side for side in self.sides if not side.neutral)
        self.turn_order = self._turn_order()
        self._describe_board()
        self.regions = {name: self.set_of(map(self.space, spaces)) for name, spaces in tree["regions"].items()}
        self._fields = self._resolve_fields()
        self._stats = StatsMaker(tree, self.purse)
        self._tables: dict[tuple[Power | None, frozenset[Tech]], Table] = {}
        self.table(None)

    def _items(self, kind: type[ItemType], section: str) -> tuple[tuple[ItemType, ...], Names[ItemType]]:
        entries = self.tree[section]
        items = tuple(kind(index, name) for index, name in enumerate(entries))
        aliases = [(alias, name) for name, entry in entries.items() for alias in entry.get("aliases", ())]
        return items, Names(self.data.names(section).kind, {item.name: item for item in items}, aliases)

    def _check_sides(self) -> None:
        """`cities_to_win` is both what a new side needs and what people change, so a misspelling would make one."""
        taken = Names("side", {power.side.name: power.side for power in self.powers})
        for name in (side.name for side in self.sides if side.name not in taken.exact):
            if name in self.data.added_sides and taken.suggest(name):  # any other may be for a rule that is off
                raise self.data.fault(("sides", name), f"no power is on this side.{taken.hint(name)}")

    def _turn_order(self) -> tuple[Power, ...]:
        """A neutral, or a power that shares a turn, need not be listed."""
        entries, fault = self.tree["powers"], self.data.fault
        order = list(map(self.power, self.tree.get("turn_order", self.powers)))
        for power in self.powers:
            senior = entries[power.name].get("plays_with")
            if senior and entries[senior].get("plays_with"):
                raise fault(("powers", power.name, "plays_with"), f"{senior} has no turn of its own to share")
            if power not in order and not (senior or power.side.neutral):
                raise fault(("turn_order",), "it must list every power")
        for power in (power for power in self.powers if power not in order):
            senior = entries[power.name].get("plays_with")
            sharing = [
                at for at, each in enumerate(order) if senior in (each.name, entries[each.name].get("plays_with"))
            ]
            order.insert(sharing[-1] + 1 if senior and sharing else len(order), power)
        return tuple(order)

    def _describe_items(self) -> None:
        tree = self.tree
        for side in self.sides:
            side.cities_to_win = tree["sides"][side.name]["cities_to_win"]
            side.neutral = tree["sides"][side.name].get("neutral", False)
        for kind in self.unit_types:
            entry = tree["units"][kind.name]
            kind.domain = entry["domain"]
            kind.like, kind.reduces_to = (
                self.unit_type(entry[key]) if isinstance(entry.get(key), str) else None for key in _LINKS
            )
        for tech in self.techs:
            tech.summary, tech.roll = tree["techs"][tech.name]["summary"], tree["techs"][tech.name].get("roll", 0)
            tech.replaces = tree["techs"][tech.name].get("replaces", ())
            tech.powers = tree["techs"][tech.name].get("powers", ())
            tech.rule = self.data.origins["techs", tech.name, "powers"].author.name if tech.powers else ""
        for power in self.powers:
            entry = tree["powers"][power.name]
            power.side = self.side(entry["side"])
            power.capital = self.space(entry["capital"]) if entry.get("capital") else None
            self.purse(entry.get("stock", {}), "powers", power.name, "stock")

    def _describe_board(self) -> None:
        entries, fault = self.tree["spaces"], self.data.fault
        rows = []
        for space in self.spaces:
            entry = entries[space.name]
            space.kind, space.value = entry["kind"], entry.get("value", 0)
            first = entry.get("original_owner", entry.get("owner"))
            space.original_owner = self.power(first) if first else None
            space.city, space.impassable = entry.get("city", ""), entry.get("impassable", False)
            space.points = entry.get("points", 1) * bool(space.city)
            if entry.get("points") and not space.city:
                raise fault(("spaces", space.name, "points"), "only a victory city has points; give it a `city` too")
            if (first or entry.get("owner")) and (space.kind == "sea" or space.impassable):
                raise fault(("spaces", space.name), 'a sea zone or an impassable space has no owner; set owner = ""')
            for name in entry.get("neighbours", ()):
                if name == space.name or space.name not in entries[name].get("neighbours", ()):
                    problem = "a space cannot border itself" if name == space.name else f"{name} does not list it back"
                    raise fault(("spaces", space.name, "neighbours"), problem)
            rows.append(sorted(map(self.space, entry.get("neighbours", ())), key=lambda other: other.index))
        self.graph = Graph(self.spaces, rows)
        for space in self.spaces:
            space.neighbours = self.graph.neighbours(space)
        self.nowhere = self.set_of(())
        self.passable = self.set_of(space for space in self.spaces if not space.impassable)
        self.sea = self.set_of(space for space in self.passable if space.kind == "sea")
        self.land = self.passable - self.sea
        # While these are neutral, aircraft or a blitz may enter them but not cross them.
        self.no_flyover, self.no_blitz = (
            self.set_of(space for space in self.spaces if entries[space.name].get(key) is True)
            for key in ("no_flyover", "no_blitz")
        )
        for space in (self.no_flyover | self.no_blitz) & self.sea:
            raise fault(("spaces", space.name), "no_flyover and no_blitz are for land")
        for power in self.powers:
            if power.capital and power.capital not in self.land:
                raise fault(("powers", power.name, "capital"), f"{power.capital} is not passable land")
        for canal in self.canals:
            entry = self.tree["canals"][canal.name]
            ends = list(map(self.space, entry["joins"]))
            if len(ends) != 2 or ends[0] not in ends[1].neighbours:
                raise fault(("canals", canal.name, "joins"), "a canal joins two neighbouring spaces")
            canal.joins, canal.needs = (ends[0], ends[1]), tuple(map(self.space, entry.get("needs", ())))
            canal.exempt = tuple(map(self.unit_type, entry.get("except", ())))
            for kind in (kind for kind in canal.exempt if kind.domain != "sea"):
                raise fault(("canals", canal.name, "except"), f"{kind} is no ship, so no canal stops it")

    def _resolve_fields(self) -> dict[tuple[Item, str], Any]:
        finders: dict[str, Any] = {"space": self.space, "power": self.power, "unit": self.unit_type, "tech": self.tech}
        found = {}
        for section, declared in self.data.fields.items():
            for name, entry in self.tree[section].items() if declared else ():
                for key, kind in declared.items():
                    try:
                        value = resolved(kind, entry.get(key), finders | {"purse": self.resource})
                    except GrandfrontError as failure:
                        raise self.data.fault((section, name, key), str(failure)) from None
                    found[finders[section[:-1]](name), key] = value
        return found

    def power_or_side(self, name: str) -> Power | Side:
        groups: dict[str, Power | Side] = {**self.side.exact, **self.power.exact}
        return self.power.get(name) or self.side.get(name) or Names("side or power", groups)(name)

    def field(self, item: Item, key: str) -> Any:
        """A declared field of a space, power, unit type or tech. One that is not given is None, or an empty table."""
        return self._fields[item, key]

    def shown_fields(self, space: Space) -> dict[str, Any]:
        """What the game has declared of a space, such as its convoy zones, less what serves only the set-up."""
        return {key: value for key in self.tree.get("shown_fields", ()) if (value := self.field(space, key))}

    def set_of(self, spaces: Iterable[Space]) -> SpaceSet:
        return SpaceSet(self.spaces, spaces)

    def distances(
        self, sources: Space | SpaceSet, within: SpaceSet, limit: int = FAR, closed: Iterable[tuple[Space, Space]] = ()
    ) -> Distances:
        """The steps from the nearest source to each space, by paths inside `within` that cross no `closed` border."""
        return self.graph.search(sources, limit, within, within, tuple(closed))

    def set_by(self, *path: str) -> str:
        """The full name of the rule that set a piece of data, such as ("numbers", "die_cost"); empty if none did."""
        name = self.data.origins[path].author.name if path in self.data.origins else ""
        return name if ":" in name else ""

    def stat_set_by(self, power: Power, kind: UnitType, stat: str) -> str:
        national = self.set_by("powers", power.name, "units", kind.name, stat)
        return national or self.set_by("units", kind.name, stat)

    def purse(self, amounts: Mapping[str, int], *path: str) -> dict[Resource, int]:
        try:
            return {self.resource(name): amount for name, amount in amounts.items()}
        except GrandfrontError as failure:
            raise self.data.fault(path, str(failure)) from None

    def _in_force(self, techs: Iterable[Tech]) -> frozenset[Tech]:
        """These and all that they include, less those that any of them replaces."""
        entries, names = self.tree["techs"], [tech.name for tech in techs]
        for name in names:
            names += [other for other in entries[name].get("includes", ()) if other not in names]
        replaced = {other for name in names for other in entries[name].get("replaces", ())}
        return frozenset(self.tech(name) for name in names if name not in replaced)

    def table(self, power: Power | None, techs: Iterable[Tech] = ()) -> Table:
        """The stats of a power, or of one with no national traits, that holds `techs`."""
        key = power, frozenset(techs)
        if key not in self._tables:
            for tech in sorted(key[1], key=lambda tech: tech.index):
                if power and tech.barred_for(power):
                    raise GrandfrontError(f"{tech.barred_for(power)}, not {power} (rule {tech.rule})")
            in_force = self._in_force(key[1])
            if (power, in_force) not in self._tables:
                owner, held = power.name if power else None, {tech.name for tech in in_force}
                table = Table(self._stats(kind.name, owner, held) for kind in self.unit_types)
                table.power, table.techs = power, TracedTechs(in_force, self._tracer) if self._tracer else in_force
                self._tables[power, in_force] = table
            self._tables[key] = self._tables[power, in_force]
        return self._tables[key]

    def printed(self, power: Power | None, kind: UnitType) -> Stats:
        """Stats before techs. Default orders go by these, or a secret tech would show in them."""
        return self.table(power)[kind.index]
