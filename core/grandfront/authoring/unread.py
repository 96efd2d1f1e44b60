"""Finds the stats and battle steps of a variant file that make no difference. Where it cannot tell, it is silent."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from grandfront.rules.battle.compiler import FOUGHT_OUT
from grandfront.rules.battle.steps import Aim, Condition, Modifier, RoundLimit, Step, Units, Volley, selectors
from grandfront.rules.battle.unit_states import sides_of
from grandfront.rules.data.schema import Path, dotted
from grandfront.rules.ruleset import Ruleset
from grandfront.rules.unit_stats import Stats

_LAND, _AIR, _SEA, _FIXED = "land", "air", "sea", "fixed"
# The domains in which the standard rules read a stat outside the steps of a battle. Any other is read in all.
_READ_IN = {
    **dict.fromkeys(("blitz", "follows_blitz", "bulk", "per_transport"), (_LAND,)),
    **dict.fromkeys(("parachutes", "airlifted"), (_LAND,)),
    **dict.fromkeys(("carrier_based", "rides", "lifts", "lifts_en_route", "stays_after_drop"), (_AIR,)),
    **dict.fromkeys(("holds", "second_phase", "berths", "blocks", "bombard", "passes", "lurks"), (_SEA,)),
    **dict.fromkeys(("loads_under_fire", "detects"), (_SEA,)),
    **dict.fromkeys(("evades_aa", "escorts", "air_defence"), (_AIR,)),
    **dict.fromkeys(("produces", "captured", "stacks", "shelters", "stops_blitz"), (_LAND, _FIXED, _AIR)),
    **dict.fromkeys(("supports", "supported", "torpedoes", "first_strike", "submerges"), ()),
    **dict.fromkeys(("anti_air", "aa_shots", "evades_air", "air_attack"), ()),
}
_ADVICE = dict.fromkeys(("anti_air", "aa_shots"), "; for fire at sea, add a volley to battles.sea")
# A file may declare these for the standard rules to read.
_OPTIONAL = (
    "keeps_damage",
    "stacks",
    "shelters",
    "stops_blitz",
    "follows_blitz",
    "lifts",
    "loads_under_fire",
    "per_transport",
)


class Fighter(NamedTuple):
    """A unit as it might stand in a battle."""

    side: int
    stats: dict[str, Any]
    offshore: bool = False


def _selects(units: Units, fighter: Fighter) -> bool | None:
    """None where it depends on more than is known."""
    if units._operator:
        parts = [_selects(part, fighter) for part in units._parts]
        if units._operator == "not":
            return None if parts[0] is None else not parts[0]
        decisive = units._operator == "or"
        return decisive if decisive in parts else None if None in parts else not decisive
    stats = fighter.stats
    if stats["name"] not in (units._types or [stats["name"]]) or units._domain not in (None, stats["domain"]):
        return False
    if (units._having and not stats[units._having]) or (units._flag == "offshore" and not fighter.offshore):
        return False
    others = units._flag if units._flag != "offshore" else None, units._damaged, units._tech, units._power, units._where
    return True if units._change is None and all(each is None for each in others) else None


def _whole_selectors(value: Any) -> Iterator[Units]:
    if isinstance(value, Units):
        yield value
    elif isinstance(value, Condition | tuple):
        for part in value._parts if isinstance(value, Condition) else value:
            yield from _whole_selectors(part)


class Battle:
    """One kind of battle, and the units that can come to be in it."""

    def __init__(self, kind: str, steps: dict[str, Step], forms: list[Stats]) -> None:
        self.kind, self.steps = kind, steps
        self.fighters = [fighter for stats in forms for fighter in self.places(vars(stats))]

    def places(self, stats: dict[str, Any]) -> list[Fighter]:
        kind, domain = self.kind, stats["domain"]
        if kind == "land" and domain == _SEA:
            return [Fighter(0, stats, offshore=True)] if stats.get("bombard", True) else []
        attacks, defends = {
            "sea": (domain in (_SEA, _AIR), domain in (_SEA, _AIR)),
            "raid": (domain == _AIR or stats.get("raid_dice"), domain != _SEA),
            "flyover": (domain == _AIR, stats.get("flyover", True)),
        }.get(kind, (True, True))
        return [Fighter(side, stats) for side, present in enumerate((attacks, defends)) if present]

    def acts_on(self, step: Step, fighter: Fighter) -> bool:
        if fighter.side not in sides_of(step) or _selects(step.units, fighter) is False:
            return False
        if isinstance(step, Volley):
            return all(
                fighter.stats.get(stat, True) for stat in (step.strength, step.dice) if isinstance(stat, str)
            ) or self._may_be_raised(step)
        if isinstance(step, Modifier | Aim):
            volleys = {name: each for name, each in self.steps.items() if isinstance(each, Volley)}
            usual = [name for name, each in volleys.items() if isinstance(step, Aim) or each.strength is None]
            return any(name in volleys and self.acts_on(volleys[name], fighter) for name in step.volleys or usual)
        return True

    def _may_be_raised(self, volley: Volley) -> bool:
        names = {name for name, each in self.steps.items() if each is volley}
        return any(isinstance(each, Modifier) and not names.isdisjoint(each.volleys) for each in self.steps.values())

    def reads(self, stat: str, stats: dict[str, Any]) -> bool:
        """Whether a step would treat such a unit differently with another value of the stat."""
        with_it, without = (self.places(stats | {stat: value}) for value in (stats[stat] or 1, 0))
        for step in self.steps.values():
            rolls_by_it = isinstance(step, Volley) and stat in (step.strength, step.dice)
            if rolls_by_it and any(self.acts_on(step, fighter) for fighter in with_it):
                return True
            for key, value in vars(step).items():
                for units in _whole_selectors(value):
                    if all(each._having != stat for each in selectors(units)):
                        continue
                    if key == "units" and not any(self.acts_on(step, each) for each in (*with_it, *without)):
                        continue
                    answers = {_selects(units, fighter) for fighter in (*with_it, *without)}
                    if None in answers or len(answers) > 1:
                        return True
        return False

    def _holds(self, when: Condition, side: int) -> bool | None:
        """Whether a condition holds for a side in every round of every such battle, or in none. Otherwise None."""
        parts = when._parts
        if when._operator in ("and", "or", "not"):
            found = [self._holds(part, side) for part in parts]
            if when._operator == "not":
                return None if found[0] is None else not found[0]
            decisive = when._operator == "or"
            return decisive if decisive in found else None if None in found else not decisive
        if when._operator == "rounds":
            limits = [step.last for step in self.steps.values() if isinstance(step, RoundLimit)]
            last = min(
                (each for each in limits if isinstance(each, int)),
                default=None if limits or self.kind in FOUGHT_OUT else 1,
            )
            return False if last and parts[0] > last else None
        if when._operator == "count" and parts[1] > 0:
            _, units, theirs = parts[0][0]
            return None if self._fields(units, [side ^ theirs]) else False
        if when._operator == "roster":
            return None if self._fields(parts[0], [side ^ parts[1]]) else False
        return True if when._operator == "always" else None

    def _fields(self, units: Units, sides: Any) -> bool:
        return any(each.side in sides and _selects(units, each) is not False for each in self.fighters)

    def why_idle(self, step: Step) -> str:
        if {fighter.side for fighter in self.fighters} != {0, 1}:
            return f"no unit brings about a {self.kind} battle"
        if not any(self.acts_on(step, fighter) for fighter in self.fighters):
            return f"it applies to no unit that fights in a {self.kind} battle"
        if all(self._holds(step.when, side) is False for side in sides_of(step)):
            return f"its `when` never holds in a {self.kind} battle"
        enemies = [1 - side for side in sides_of(step)]
        if isinstance(step, Volley) and not self._fields(step.at, enemies):
            return f"it fires at no unit that fights in a {self.kind} battle"
        targets = filter(None, (step.first, step.last, step.never)) if isinstance(step, Aim) else None
        if targets and not any(self._fields(units, enemies) for units in targets):
            return f"it names no target that fights in a {self.kind} battle"
        if isinstance(step, Modifier) and step.per and not self._fields(step.per, sides_of(step)):
            return f"its `per` names no unit that fights in a {self.kind} battle"
        return ""


def is_of_a_file(ruleset: Ruleset, path: Path) -> bool:
    """Whether a variant file set that key, and not a plugin."""
    source = ruleset.world.data.origins[path].author.name.partition(":")[0]
    return any(each.toml and each.name == source for each in ruleset.sources)


class Readers:
    """What reads the data and steps of a ruleset."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, self._world = ruleset, ruleset.world
        # There is no telling what a plugin's own code reads, or which units it brings to a battle.
        self._has_plugins = any(each.package and each.package[0] != "grandfront" for each in ruleset.sources)

    @cached_property
    def _forms(self) -> list[Stats]:
        """Each unit type's stats for each power: with no tech, with each one, and with all."""
        world, forms = self._world, dict[Stats, None]()
        for power in world.powers:
            techs = [tech for tech in world.techs if not tech.barred_for(power)]
            for held in ((), *([tech] for tech in techs), techs):
                forms |= dict.fromkeys(world.table(power, held))
        return list(forms)

    @cached_property
    def _changed(self) -> set[str]:
        """The stats that effects change. Any value may come of that."""
        return {stat for change in self._ruleset.changes for stat in change.stats}

    @cached_property
    def _battles(self) -> dict[str, Battle]:
        return {
            kind: Battle(kind, {entry.name: entry.item for entry in entries}, self._forms)
            for kind, entries in self._ruleset.steps.items()
        }

    def _reads_changed(self, step: Step) -> bool:
        stats = [each._having for each in selectors(step)]
        return not self._changed.isdisjoint([*stats, *((step.strength, step.dice) if isinstance(step, Volley) else ())])

    def _reads(self, stat: str, unit: str) -> bool:
        world = self._world
        by_a_file = is_of_a_file(self._ruleset, ("stats", stat, "default"))
        kinds = [kind for kind in world.unit_types if unit in (kind.name, kind.like and kind.like.name)]
        if by_a_file and stat not in _OPTIONAL:
            domains: tuple[str, ...] = ()
        elif stat == "flyover" and not self._has_plugins:
            return bool(self._battles["flyover"].steps)
        elif self._has_plugins or stat not in _READ_IN:
            return True
        else:
            domains = _READ_IN[stat]
        derived = [name for name, entry in world.tree["stats"].items() if stat in entry.get("best_of", ())]
        forms = [vars(stats) for stats in self._forms if any(stats.name == kind.name for kind in kinds)]
        return (
            bool(derived)
            or any(kind.domain in domains for kind in kinds)
            or any(battle.reads(stat, stats) for battle in self._battles.values() for stats in forms)
        )

    def unread_stats(self, rule: str) -> Iterator[tuple[Path, str]]:
        data, stats = self._world.data, self._world.tree["stats"]
        settings = [(path, data.leaves[path]) for path, origin in data.origins.items() if origin.author.name == rule]
        settings += [(path, amount) for path, amount, origin in data.additions if origin.author.name == rule]
        for path, value in settings:
            if len(path) < 3 or path[-3] not in ("units", "add") or path[-1] not in stats:
                continue
            # Setting a stat to its default may be what stops a step from reading another.
            if value != stats[path[-1]]["default"] and not self._reads(path[-1], path[-2]):
                advice = _ADVICE.get(path[-1], "")
                yield path, f"{dotted(path)}: no rule or battle step reads {path[-1]} of {path[-2]}{advice}"

    def unnamed(self, rule: str) -> Iterator[tuple[Path, str]]:
        for path in (path for author, path in self._ruleset.unnamed if author == rule):
            yield path, f"{dotted(path)}: no effect or battle step names it"

    def idle_steps(self, rule: str) -> Iterator[tuple[Path, str]]:
        for kind, entries in self._ruleset.steps.items():
            if self._has_plugins and kind not in FOUGHT_OUT:
                continue
            for entry in (entry for entry in entries if entry.author.name == rule):
                if not self._reads_changed(entry.item) and (why := self._battles[kind].why_idle(entry.item)):
                    yield ("battles", kind, entry.name), f"{dotted(('battles', kind, entry.name))}: {why}"
