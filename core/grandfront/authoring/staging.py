"""Makes small random positions in which a rule has a good chance to come into play."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from grandfront.engine.set_up import settable_flags
from grandfront.engine.state import State
from grandfront.rules.battle.steps import Units, may_select, selectors
from grandfront.rules.unit_words import kind_text
from grandfront.rules.world import Power, Space, Tech, UnitType
from grandfront.standard.effects import conditions, things
from grandfront.standard.effects.conditions import Measure, lowest, ways_to_meet
from grandfront.standard.effects.effect import Effect
from grandfront.standard.effects.impossible import could_stand, possible
from grandfront.standard.effects.things import Forces, Places

MOST_WAYS = 20


@dataclass
class Focus:
    """What a position should be about. Whatever is left empty is drawn from all that there is."""

    powers: list[Power] = field(default_factory=list)
    spaces: list[Space] = field(default_factory=list)
    units: list[Units] = field(default_factory=list)
    techs: list[Tech] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)


class Stage:
    """One position: `power` and `rival` meet around one space of an empty board, with units of the `kinds`."""

    def __init__(self, start: State, kinds: Sequence[UnitType], focus: Focus, rng: Random) -> None:
        self._start, self._world, self._kinds, self._focus, self._rng = start, start.world, kinds, focus, rng
        self._effect = effect = rng.choice(focus.effects) if focus.effects else None
        players = [power for power in self._world.turn_order if not start["out_of_play", power]]
        wanted = effect.powers if effect else focus.powers
        self.power = power = rng.choice([each for each in players if each in wanted] or players)
        rivals = [each for each in players if each in start.enemies(power)]
        self.rival = rng.choice(rivals or [each for each in players if each.side is not power.side] or players)
        self._owners: dict[Space, Power | None] = {}
        self._armies: defaultdict[Space, defaultdict[Power, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
        self._powers: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        self._slots: defaultdict[str, defaultdict[str, Any]] = defaultdict(lambda: defaultdict(dict))
        self._round = rng.randint(1, 4)

    def _owner(self, space: Space) -> Power | None:
        return self._owners.get(space, self._start["owner", space])

    def _hand_over(self, space: Space, power: Power | None) -> None:
        if space.kind == "land" and self._owner(space) is not power:
            self._owners[space] = power
            self._armies.pop(space, None)

    def _put(self, units: Units, space: Space, power: Power, count: int = 1) -> None:
        """Units that the selector may select, with some of the flags and damage that it asks about."""
        rng, flags = self._rng, settable_flags(self._start.rules)
        table = self._world.table(power)
        kinds = [kind for kind in self._kinds if may_select(units, kind) is not False]
        kinds = [kind for kind in kinds if not units._having or getattr(table[kind.index], units._having)]
        kinds = [kind for kind in kinds if (kind.domain == "sea") == (space.kind == "sea")]
        if not kinds or not count:
            return
        if self._owner(space) not in self._start.friends(power):
            self._hand_over(space, power)
        kind, asked = rng.choice(kinds), [each for each in selectors(units) if rng.random() < 0.7]
        marks = {each._flag for each in asked if each._flag and each._flag in flags}
        name = kind_text(kind, any(each._damaged for each in asked), marks)
        army = self._armies[space][power]
        army[name] = 1 if kind.domain == "fixed" else army[name] + count

    def _load(self, space: Space, power: Power) -> None:
        """Give some of the ships there cargo."""
        table, army = self._world.table(power), self._armies[space][power]
        for room, rider in (("holds", "bulk"), ("berths", "carrier_based")):
            domain = "land" if room == "holds" else "air"
            riders = [each for each in self._kinds if each.domain == domain and getattr(table[each.index], rider)]
            has_room = any(getattr(stats, room, 0) for stats in table if stats.name in army)
            if riders and has_room and self._rng.random() < 0.7:
                army[self._rng.choice(riders).name] += 1

    def _fill(self, space: Space, power: Power, wanted: Iterable[Units]) -> None:
        for units in (*wanted, *[Units()] * self._rng.randint(0, 2)):
            self._put(units, space, power, self._rng.choice((1, 1, 2, 4)))
        if space.kind == "sea":
            self._load(space, power)

    def _one_of(self, powers: things.Powers, subject: Power) -> Power | None:
        found = powers.at(self._start, subject)
        known = [each for each in found if each in (self.power, self.rival)]
        return self._rng.choice(known or found or [self.rival])

    def _station(self, forces: Forces, subject: Power, space: Space, count: int = 1) -> None:
        if owner := self._one_of(things.Powers(relative=(forces.whose,)), subject):
            self._put(forces.selector.units, space, owner, count)

    def _sites(self, places: Places | None, kinds: Iterable[UnitType] | None = None) -> list[Space]:
        """The spaces that could be made to be among the places, and where such units could be."""
        world = self._world
        spaces = places.within if places else world.passable
        for each in places.filters if places else ():
            if isinstance(each, things.Originally | things.CapitalOf):
                spaces &= each.at(self._start, self.power)
        wanted = self._kinds if kinds is None else list(kinds)
        return [space for space in spaces & world.passable if could_stand(wanted, world.set_of([space]), world)]

    def _bring_into(self, places: Places | None, space: Space) -> None:
        """Try to make a space one of the places."""
        rng = self._rng
        for each in places.filters if places else ():
            if isinstance(each, things.HeldBy):
                self._hand_over(space, self._one_of(each.powers, self.power))
            elif isinstance(each, things.Holding):
                self._station(each.forces, self.power, space)
            elif isinstance(each, things.AnyOf):
                self._bring_into(rng.choice(each.parts), space)
            elif isinstance(each, things.Beside):
                around = things.beside(self._world, self._world.set_of([space]), each.steps)
                if near := [site for site in self._sites(each.places) if site in around]:
                    self._bring_into(each.places, rng.choice(near))

    def _hold(self, held: conditions.Held, count: int, is_exact: bool) -> None:
        spaces = self._sites(held.places)
        self._rng.shuffle(spaces)
        count = len(spaces) - count if held.missing else count
        holder = self._one_of(held.by, self.power)
        for space in spaces[:count]:
            self._bring_into(held.places, space)
            self._hand_over(space, holder)
        for space in spaces[count:] if is_exact else ():
            if self._owner(space) in held.by.at(self._start, self.power):
                self._hand_over(space, self.power if holder is self.rival else self.rival)

    def _meet(self, measure: Measure, values: int, site: Space) -> None:
        """Try to give a measure one of the values. Phases and turns come round by themselves."""
        value, world = lowest(values), self._world
        subject = self._one_of(getattr(measure, "by", things.OWN), self.power) or self.power
        if isinstance(measure, conditions.Round):
            self._round = self._round if values >> self._round & 1 else value
        elif isinstance(measure, conditions.Held):
            self._hold(measure, value, values > 0)
        elif isinstance(measure, conditions.Present):
            sites = self._sites(measure.places, measure.forces.selector.kinds)
            near = [space for space in sites if space is site or space in site.neighbours]
            for space in self._rng.choices(near or sites, k=value) if sites else ():
                self._bring_into(measure.places, space)
                self._station(measure.forces, subject, space)
        elif isinstance(measure, conditions.Production):
            land = [space for space in world.land & world.passable if space is not subject.capital]
            for space in self._rng.sample(land, len(land)):
                total = sum(each.value for each in world.land if self._owner(each) is subject)
                if not values >> total & 1:
                    self._hand_over(space, subject if total < value else self.rival)
        elif isinstance(measure, conditions.Cash):
            self._powers[subject.name]["cash"] = value
        elif isinstance(measure, conditions.HasTech):
            self._powers[subject.name]["techs"] = [measure.tech.name] * value
        elif isinstance(measure, conditions.Happened):
            self._slots[measure.slot][subject.name][measure.effect] = value
        elif isinstance(measure, conditions.AtWar):
            for other in [measure.other] if measure.other else world.turn_order:
                self._relate(subject, other, "war" if value else "neutral")

    def _relate(self, one: Power, other: Power, relation: str) -> None:
        if one.side is not other.side:
            self._slots["relations"][one.name][other.name] = self._slots["relations"][other.name][one.name] = relation

    def _set_for(self, effect: Effect, site: Space) -> None:
        self._bring_into(effect.places, site)
        known = {each.name: each for each in self._start.rules.effects}
        ways = list(islice(ways_to_meet(effect.when, partial(possible, self._world, known, self.power)), MOST_WAYS))
        counted = {effect.per[0]: conditions.between(effect.per[1] * self._rng.randint(1, 3))} if effect.per else {}
        for measure, values in (counted | self._rng.choice(ways or [{}])).items():
            self._meet(measure, values, site)
        for key, relation in (("war", "neutral"), ("peace", "war")):
            for other in effect.does.get(key, ()) if self._rng.random() < 0.5 else ():
                self._relate(self.power, other, relation)

    def _front(self, site: Space, wanted: list[Units]) -> None:
        """The power is in the site or beside it, and its rival is in some of the spaces around."""
        rng, sides = self._rng, [self.power, self.rival]
        around = [space for space in site.neighbours if not space.impassable]
        is_holder = rng.random() < 0.6
        for space in (site, *rng.sample(around, min(len(around), 4))):
            power = sides[not is_holder] if space is site else sides[is_holder == (rng.random() < 0.7)]
            if not any(space is each.capital for each in sides) or space is site:
                self._hand_over(space, power)
                if space is site or rng.random() < 0.8:
                    self._fill(space, power, wanted if power is self.power or rng.random() < 0.5 else ())

    def _conquest(self) -> None:
        """One side has overrun much of the board."""
        share, seats = self._rng.random(), (self.power.capital, self.rival.capital)
        for space in self._world.land & self._world.passable:
            if self._owner(space) and space not in seats:
                self._hand_over(space, self.power if self._rng.random() < share else self.rival)

    def _homes(self) -> None:
        for power in (self.power, self.rival):
            for unit in self._start.units(power.capital, power) if power.capital else ():
                if getattr(unit.stats, "produces", False) and self._owner(unit.space) is power:
                    self._armies[unit.space][power][unit.type.name] = 1
            techs = [tech.name for tech in self._focus.techs if not tech.barred_for(power)]
            self._powers[power.name] |= {"cash": self._rng.choice((5, 40, 200))} | ({"techs": techs} if techs else {})

    def _industry(self, site: Space) -> None:
        """Sometimes a factory in the site, or beside it."""
        land = [space for space in ([site] if site.kind == "land" else site.neighbours) if self._owner(space)]
        if land and self._rng.random() < 0.4:
            space = self._rng.choice(land)
            self._put(Units(domain="fixed", having="produces"), space, self._owner(space) or self.power)

    def position(self) -> dict[str, Any]:
        """As a position file gives it. It may be one that the rules refuse."""
        rng, effect, world = self._rng, self._effect, self._world
        wanted = rng.sample(self._focus.units, min(len(self._focus.units), 3))
        sites = [space for space in self._focus.spaces if not space.impassable]
        if effect:
            wanted += [effect.given[key].units for key in ("units", "paired_with") if key in effect.given]
            places = effect.given.get("between", [effect.places])[0]
            sites = self._sites(places, effect.units.kinds) or self._sites(places) or sites
            sites = [space for space in sites if space.kind == "land" or "scramble" not in effect.does]
        site = rng.choice(sites or self._sites(None, None))
        is_late = rng.random() < 0.15
        if is_late:
            self._conquest()
        if effect and "scramble" in effect.does:  # the battle is beside the base
            into = self._sites(effect.given.get("into", Places(world.sea)))
            self._front(rng.choice([space for space in site.neighbours if space in into] or [site]), [])
            self._fill(site, self.power, wanted)
        else:
            self._front(site, wanted)
        self._homes()
        self._industry(site)
        if effect:
            self._set_for(effect, site)
        spaces: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for space, owner in self._owners.items():
            spaces[space.name]["owner"] = owner.name if owner else ""
        for space, armies in self._armies.items():
            spaces[space.name]["units"] = {power.name: dict(army) for power, army in armies.items() if army}
        mover = world.turn_order[-1] if is_late and not effect else rng.choice((self.power, self.rival))
        given = {"spaces": spaces, "powers": self._powers, "state": self._slots}
        return {"clear": True, "round": self._round, "power": mover.name} | given
