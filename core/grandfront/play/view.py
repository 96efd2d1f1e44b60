"""What one power may know of a game."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from grandfront.engine.board_json import spaces_json, units_json
from grandfront.engine.dice import read_seed
from grandfront.engine.events import Event, plain
from grandfront.engine.headlines import headline
from grandfront.engine.loop import settle
from grandfront.engine.reach import reach_query
from grandfront.engine.resuming import GO_ON, ask_to_go_on
from grandfront.engine.secrecy import known_to
from grandfront.engine.set_up import MOST_ROUNDS
from grandfront.engine.snapshot import lists_json, slot_json
from grandfront.engine.state import State
from grandfront.engine.units import army_of
from grandfront.errors import RulesError
from grandfront.odds import api
from grandfront.odds.armies import TechsByPower
from grandfront.odds.options import Army, PlayKeywords
from grandfront.odds.result import Odds
from grandfront.play.decision import Decision
from grandfront.play.pickling import pack, unpack
from grandfront.rules.loading.discovery import blaming
from grandfront.rules.loading.hookspecs import Advice
from grandfront.rules.world import Power
from grandfront.support.names import listed

if TYPE_CHECKING:
    from grandfront.play.game import Game

# Slots that a view shows under a key of their own, or that only the game loop reads.
_TOLD = ("round", "turn", "phase", "closed", "winner", "owner", "owner_at_start", "value", "cash", "tech")
_UNTOLD = ("battle_", "rolls", "supplied_", "secret_tech", "secrets_held", "in_force_at")


class View:
    """It never changes, and holds neither the seed nor another side's secrets.

    `decision` is None unless this power must answer. `state` is read-only, for bots and plugins.
    """

    def __init__(
        self,
        state: State,
        viewer: Power | None,
        decision: Decision | None,
        events: Sequence[Event],
        max_rounds: int = MOST_ROUNDS,
    ) -> None:
        self.state, self.power = known_to(state, viewer), viewer.name if viewer else None
        self.waiting_for = decision.power if decision else None
        self._pending, self._max_rounds = decision.kind if decision else None, max_rounds
        self.decision = decision if self.waiting_for == self.power else None
        self.events = tuple([event for event in events if event.audience is None or self.power in event.audience])

    def __repr__(self) -> str:
        return f"<View of {self.state.rules.game} for {self.power or 'a spectator'}, round {self.state['round']}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self.to_json() == other.to_json()

    def __copy__(self) -> "View":
        twin = View.__new__(View)
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, _memo: Any) -> "View":
        return self.__copy__()  # what it holds never changes

    def __getstate__(self) -> dict[str, Any]:
        """The decision is left out, since it follows from the position."""
        told = {key: getattr(self, key) for key in ("power", "waiting_for", "events", "_pending", "_max_rounds")}
        return told | {"state": pack(self.state)}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored, state=unpack(stored["state"]), decision=None)
        if self.power is not None and self.waiting_for == self.power:
            is_held = self._pending == GO_ON.name
            question = ask_to_go_on(self.state) if is_held else settle(self.state.copy(), self._max_rounds)
            self.decision = Decision(self.state, question) if question else None

    def owner(self, space: str) -> str | None:
        return plain(self.state["owner", self.state.world.space(space)])

    def units(self, space: str) -> dict[str, dict[str, int]]:
        """Counts by power and type, cargo included."""
        state, place = self.state, self.state.world.space(space)
        present = {unit.owner for unit in state.units(place)}
        return plain({power: army_of(state.units(place, power)) for power in state.world.powers if power in present})

    def cash(self, power: str, resource: str | None = None) -> int:
        world = self.state.world
        return self.state.cash(world.power(power), None if resource is None else world.resource(resource))

    def techs(self, power: str) -> list[str]:
        return plain(self.state.techs(self.state.world.power(power)))

    def headline(self, event: Event) -> str | None:
        """A few words to announce an event with, if it is a great one."""
        return headline(self.state, event)

    def reach(self, space: str, unit: str, *, phase: str | None = None, power: str | None = None) -> Mapping[str, int]:
        return reach_query(self.state).reach(space, unit, phase, power)

    def reach_many(
        self, queries: Iterable[Sequence[str]], *, phase: str | None = None, power: str | None = None
    ) -> Sequence[Mapping[str, int]]:
        return reach_query(self.state).reach_many(queries, phase, power)

    def odds(self, attack: Army, defend: Army, **keywords: Any) -> Odds:
        """`Rules.odds`, with the techs that the powers named are known to hold."""
        known = TechsByPower((table.power, table.techs) for table in self.state.tables)
        return api.odds(self.state, attack, defend, {"attack_tech": known, "defend_tech": known} | keywords)

    def odds_at(
        self,
        space: str | None = None,
        attack: Army | None = None,
        *,
        attacker: str | None = None,
        raid: bool | None = None,
        **keywords: Unpack[PlayKeywords],
    ) -> Odds:
        """The odds of the battle being fought, or of the one for a space, which `attack` would join."""
        return api.odds_at(self.state, space, attack, dict(keywords, attacker=attacker, raid=raid))

    def sample_game(self, seed: int | None = None) -> "Game":
        """A game that starts here and fits all that this view knows. Its dice and other secrets come from the seed."""
        from grandfront.play.sampling import sample_game  # a game makes views, so it is imported after them

        return sample_game(self, read_seed(seed))

    @cached_property
    def advice(self) -> list[Advice]:
        """What the plugins suggest for this decision, best first."""
        rules, found = self.state.rules, []
        for source in rules.advisers if self.decision else ():
            with blaming(source.name):
                offered = [each for batch in source.call(rules.manager, "advise_bot", view=self) for each in batch]
                for rule in {each.rule for each in offered if each.rule}:
                    if not rules.selection.own(source, rule):
                        raise RulesError(f"its advice names the rule {rule!r}, which it does not declare")
            found += [each for each in offered if not each.rule or rules.uses(f"{source.name}:{each.rule}")]
        return sorted(found, key=lambda advice: -advice.worth)

    def describe(self) -> dict[str, Any]:
        """The position in words: wars, income, research, and the cards that are not as printed."""
        from grandfront.descriptions.position import position_json  # late, since `odds` must start fast

        return position_json(self.state)

    def to_svg(self, around: Iterable[str] | str = ()) -> str:
        """The board as a picture, or a close-up of the spaces `around`."""
        from grandfront.pictures.svg import position_svg  # it needs NumPy, which is slow to import

        spaces = [around] if isinstance(around, str) else listed(around, "around")
        return position_svg(self.state, self._max_rounds, list(map(self.state.world.space, spaces)))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def to_json(self) -> dict[str, Any]:
        state, world = self.state, self.state.world
        others = [name for name in state.rules.shape.slots if name not in _TOLD and not name.startswith(_UNTOLD)]
        battle = {key: plain(state[f"battle_{key}"]) for key in ("kind", "space", "round", "step")}
        return {
            "power": self.power,
            **{key: plain(state[key]) for key in ("round", "turn", "phase", "winner")},
            "waiting_for": self.waiting_for,
            "decision": self.decision.to_json() if self.decision else None,
            "battle": battle if battle["kind"] else None,
            "powers": {
                power.name: {
                    "side": power.side.name,
                    "cash": state.cash(power),
                    "resources": {resource.name: state.cash(power, resource) for resource in world.resources},
                    "techs": self.techs(power.name),
                    "secret_techs": state["secrets_held", power],
                }
                for power in world.powers
            },
            "spaces": spaces_json(state),
            "units": units_json(state),
            "state": {name: value for name in others if (value := slot_json(state, name)) is not None}
            | {name: rows for name, rows in lists_json(state).items() if not name.startswith(_UNTOLD)},
        }
