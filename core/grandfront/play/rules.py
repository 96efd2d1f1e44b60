"""Loads a game with its variants."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from grandfront.engine.core_slots import foundation
from grandfront.engine.dice import Supply, read_dice, read_seed
from grandfront.engine.events import plain
from grandfront.engine.plugin_checks import check_plugins
from grandfront.engine.set_up import read_position, starting_state
from grandfront.engine.state import State
from grandfront.errors import GrandfrontError
from grandfront.odds import api
from grandfront.odds.options import Army, Keywords, NameList
from grandfront.odds.result import Odds
from grandfront.play.commitment import commit_to
from grandfront.play.game import Game, read_max_rounds
from grandfront.play.origin import Origin
from grandfront.play.pickling import shared_rules
from grandfront.play.saves import rules_json
from grandfront.rules.data.schema import in_points
from grandfront.rules.disabled_rule_checks import check_off_rules
from grandfront.rules.ruleset import Request, Ruleset, read_request
from grandfront.support.names import brief, listed

if TYPE_CHECKING:
    from grandfront.odds.cheapest import CheapestArmy

DEFAULT_MAX_ROUNDS = 30
Variant = str | os.PathLike[str]


class Rules:
    """A game with its variants and options, checked and frozen. Made by `load`."""

    def __init__(self, ruleset: Ruleset) -> None:
        if not ruleset.request.saved:
            check_plugins(ruleset)
            check_off_rules(ruleset, foundation)
        self._ruleset = ruleset
        self._set_up = starting_state(ruleset)
        self._set_up.freeze()
        self.game = ruleset.game
        self.variants = tuple(source.name for source in ruleset.request.variants)

    def __repr__(self) -> str:
        return f"<Rules of {' with '.join([self.game, *self.variants])}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (rules_json(self._ruleset),)

    def __copy__(self) -> "Rules":
        return self  # they never change

    def __deepcopy__(self, _memo: Any) -> "Rules":
        return self

    @property
    def spaces(self) -> dict[str, dict[str, Any]]:
        """What is printed on each space of the board, with its owner at the start."""
        world, start = self._ruleset.world, self._set_up
        return {
            space.name: plain(
                {"kind": space.kind, "impassable": space.impassable, "neighbours": space.neighbours}
                | {"value": start["value", space], "owner": start["owner", space], "city": space.city or None}
                | {"points": space.points, "fields": world.shown_fields(space)}
            )
            for space in world.spaces
        }

    @property
    def powers(self) -> dict[str, dict[str, Any]]:
        """Each power, in the order of turns."""
        world = self._ruleset.world
        return {
            power.name: plain({"side": power.side, "capital": power.capital})
            | {"plays_with": world.tree["powers"][power.name].get("plays_with") or None}
            for power in world.turn_order
        }

    @property
    def rules(self) -> list[dict[str, Any]]:
        """Every rule of the game and its variants. `why_off` is empty for one that is enabled."""
        return [
            {
                "id": choice.rule.id,
                "source": choice.source.name,
                "summary": choice.rule.summary,
                "enabled": not choice.off,
                "why_off": choice.off,
            }
            for choice in self._ruleset.selection.choices
        ]

    def enabled(self, rule: str) -> bool:
        """Whether a rule, given as `source:id` or an unambiguous id, is on."""
        return not self._ruleset.selection.find(rule).off

    @property
    def options(self) -> dict[str, Any]:
        """The value of every option, by full name."""
        return plain(self._ruleset.selection.options)

    @property
    def units(self) -> dict[str, dict[str, Any]]:
        """The stats of each unit type, before techs and national traits."""
        return self._units_of(None)

    def _units_of(self, power: str | None) -> dict[str, dict[str, Any]]:
        world, units = self._ruleset.world, {}
        for stats in world.table(None if power is None else world.power(power)):
            unit = {key: value for key, value in vars(stats).items() if key not in ("name", "price")}
            unit |= {key: in_points(unit[key]) for key, entry in world.tree["stats"].items() if entry.get("tenths")}
            extra = {resource.name: amount for resource, amount in stats.price.items() if resource.index}
            units[stats.name] = unit | ({"also_costs": extra} if extra else {})
        return units

    def describe(self) -> dict[str, Any]:
        """The rules in words: each unit's printed card, what each tech does, and what the rules of files do."""
        from grandfront.descriptions.rules import reference_json  # late, since `odds` must start fast

        return reference_json(self._set_up)

    def _plain(self) -> "Rules":
        """The same game with no variant, and with its own rules and options."""
        return Rules(Ruleset(Request(self._ruleset.request.game, file=self._ruleset.file), foundation))

    def _start(self, position: Variant | Mapping[str, Any] | None) -> State:
        if position is None:
            return self._set_up
        given, label = read_position(self._ruleset, position)
        if "snapshot" not in given:
            return starting_state(self._ruleset, (given, label))
        from grandfront.engine.editing import resumed  # late, since `odds` must start fast

        return resumed(self._ruleset, given, label)

    def new_game(
        self,
        seed: int | None = None,
        *,
        position: Variant | Mapping[str, Any] | None = None,
        dice: Iterable[int] | None = None,
        max_rounds: int = DEFAULT_MAX_ROUNDS,
    ) -> Game:
        """Start a game. `dice` are used first; when they run out the seed takes over, if one was given."""
        seed = None if seed is None and dice is not None else read_seed(seed)
        supplied, start = read_dice(dice, self._ruleset.world.die), self._start(position)
        supply = Supply(seed, supplied, start["supplied_dice_used"])
        limit = read_max_rounds(max_rounds)
        if start["round"] > limit:
            raise GrandfrontError(f"the position is in round {start['round']}, past max_rounds of {limit}")
        commitment = None if supply.seed is None or supply.supplied else commit_to(supply.seed)
        return Game(Origin(start, supply, limit, commitment=commitment))

    def odds(self, attack: Army, defend: Army, **keywords: Unpack[Keywords]) -> Odds:
        """The chances of a battle: exact, unless it is very large or `trials` asks for sampling. See docs/odds.md."""
        return api.odds(self._set_up, attack, defend, keywords)  # type: ignore[arg-type]

    def odds_batch(
        self, battles: Iterable[tuple[Army, Army] | Mapping[str, Any]], **keywords: Unpack[Keywords]
    ) -> list[Odds]:
        """The odds of each battle: a pair of armies, or a mapping of `attack`, `defend` and keywords of its own."""
        return api.batch(self._set_up, battles, dict(keywords))

    def cheapest_army(
        self,
        defend: Army,
        chance: float | str = 0.9,
        *,
        units: Army | NameList = None,
        attack: Army | None = None,
        **keywords: Unpack[Keywords],
    ) -> "CheapestArmy":
        """The cheapest of `units` that, with `attack`, capture a territory or win at sea with at least that chance."""
        return api.cheapest_army(self._set_up, defend, chance, units, attack, dict(keywords))


def _unpickled(stored: dict[str, Any]) -> Rules:
    return Rules(shared_rules(stored))


def load(
    game: str | int | os.PathLike[str],
    variants: Iterable[Variant] | Variant = (),
    without: Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
) -> Rules:
    """Load an installed game or a game file. A variant is an installed one, `variant:rule`, or a TOML file."""
    wanted = [variants] if isinstance(variants, str | os.PathLike) else listed(variants, "variants")
    name = brief(game) if type(game) is int else game
    request = read_request(name, wanted, listed(without, "without"), {} if options is None else options, paths=True)
    return Rules(Ruleset(request, foundation))
