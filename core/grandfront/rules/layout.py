"""Lays out the slots, lists and flags that the rules declared."""

from collections.abc import Mapping, Sequence
from typing import Any

from grandfront.errors import RulesError
from grandfront.kernels.position.buffer import Layout
from grandfront.rules.battle.unit_states import Known
from grandfront.rules.builder import DIMENSIONS, LIFETIMES, Dimension, ListSpec, SlotSpec
from grandfront.rules.world import World
from grandfront.support.names import Names

# Dimensions whose labels are known only once every rule has been configured.
PHASES, BATTLES, STEPS = ("*phase",), ("*battle",), ("*step",)


class Shape:
    def __init__(
        self,
        world: World,
        slots: Mapping[str, SlotSpec],
        lists: Mapping[str, ListSpec],
        flags: Mapping[str, str],
        labels: Mapping[str, tuple[str, ...]],
    ) -> None:
        self.slots, self.lists, self.flags = slots, lists, tuple(flags)
        self._members: dict[Dimension, tuple[Any, ...]] = {
            "space": world.spaces,
            "power": world.powers,
            "side": world.sides,
            "unit_type": world.unit_types,
            "tech": world.techs,
            "resource": world.resources,
            **{(f"*{name}",): members for name, members in labels.items()},
        }
        self._finders: dict[Dimension, Names[Any]] = {name: getattr(world, name) for name in DIMENSIONS}
        arrays = {
            name: ([self.members(axis) for axis in slot.per], self.members(slot.holds) if slot.holds else None)
            for name, slot in slots.items()
        }
        try:
            self.layout = Layout(world.spaces, world.powers, world.unit_types, arrays, lists, flags)
        except ValueError as failure:
            raise RulesError(str(failure)) from None
        # For each column of a list, what its cells may hold; None for numbers.
        self.columns = {
            name: tuple(None if column in ("number", "flags") else self.members(column) for column in spec.columns)
            for name, spec in lists.items()
        }
        self.flag_sets = Known(lambda mask: frozenset(self.flag_names(mask)))
        self.secrets = [name for name, slot in slots.items() if slot.secret]
        self.turn_flags = [name for name, lasts in flags.items() if lasts == "turn"]
        self.slots_lasting = {span: [name for name in slots if slots[name].lasts == span] for span in LIFETIMES}
        self.lists_lasting = {span: [name for name in lists if lists[name].lasts == span] for span in LIFETIMES}

    def members(self, dimension: Dimension) -> Sequence[Any]:
        return self._members.get(dimension, dimension)

    def finder(self, dimension: Dimension) -> Names[Any]:
        if dimension not in self._finders:
            self._finders[dimension] = Names("value", {str(member): member for member in self.members(dimension)})
        return self._finders[dimension]

    def flag_names(self, mask: int) -> list[str]:
        return self.layout.flag_names(mask)
