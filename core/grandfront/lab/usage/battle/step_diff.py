"""Works out beforehand what is worth comparing, at a moment of a battle, for each rule and tech."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grandfront.lab.usage.ablation import Absence, NoTech
from grandfront.lab.usage.battle.differences import (
    CHECKS,
    Check,
    acts_differently,
    fires_differently,
    harms_differently,
    is_kept_from_running,
)
from grandfront.rules.battle.steps import (
    Aim,
    Convert,
    Destroy,
    Modifier,
    Remove,
    Step,
    Units,
    Volley,
    Weaken,
    selectors,
)


class Edit(NamedTuple):
    """A step that would not be the same, if some of the `units` are there."""

    absence: Absence
    step: Step
    units: Units
    checks: Sequence[Check]


def _checks(step: Step, only_adds: bool) -> Sequence[Check]:
    """What could show a change to a step. `only_adds` says that it acts on more units than it would have."""
    if isinstance(step, Modifier | Weaken):
        silences = isinstance(step, Modifier) and (step.add < 0 or step.cap is not None or step.to is not None)
        return CHECKS if silences or not only_adds else [fires_differently]
    if isinstance(step, Aim | Convert):
        return [harms_differently]
    if isinstance(step, Volley):
        return [fires_differently] if only_adds else CHECKS
    return [acts_differently, *[is_kept_from_running] * (isinstance(step, Destroy | Remove) and not only_adds)]


def _settings(absence: Absence, step: Step) -> list[Any]:
    """What can be compared between two loads of a step. The rest is the same if its author is."""
    return [absence.tree["numbers"].get(value, value) for value in vars(step).values() if isinstance(value, int | str)]


def edits(kind: str, real: Absence, absence: Absence) -> Iterator[Edit]:
    ours, theirs = real.steps[kind], absence.steps[kind]
    if isinstance(absence, NoTech):
        for step in ours.values():
            asking = (units for units in selectors(step) if units._tech == absence.name)
            yield from (Edit(absence, step, units, _checks(step, units is step.units)) for units in asking)
        return
    authors = [{entry.name: entry.author.name for entry in each.battles.get(kind, ())} for each in (real, absence)]
    all_differ = real.tree.get("pooled_dice") != absence.tree.get("pooled_dice")
    for name in ours | theirs:
        steps = [each[name] for each in (ours, theirs) if name in each]
        same = authors[0].get(name) == authors[1].get(name) and _settings(real, steps[0]) == _settings(
            absence, steps[1]
        )
        if all_differ or not same:
            yield from (Edit(absence, step, step.units, _checks(step, name not in theirs)) for step in steps)


def checks_for_stat(steps: Sequence[Step], stat: str, old: Any, new: Any) -> set[Check]:
    """What could show that a unit has another value of a stat."""
    if stat in ("casualty", "expendable"):
        return {*CHECKS, acts_differently}
    found: set[Check] = {harms_differently} if stat == "hit_points" else set()
    usual = stat in ("attack", "defence", "attack_dice", "defence_dice")
    for step in steps:
        if isinstance(step, Volley) and (usual or stat in (step.strength, step.dice)):
            found.update([fires_differently] if new else CHECKS)
        for units in selectors(step) if bool(old) != bool(new) else ():
            found.update(_checks(step, bool(new) and units is step.units) if units._having == stat else ())
    return found
