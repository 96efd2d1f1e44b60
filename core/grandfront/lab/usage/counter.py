"""Plays a game, and counts the actions to which each rule and tech made a difference."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from grandfront import Event, Game, GrandfrontError, Rules
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.core_slots import foundation
from grandfront.lab.usage.ablation import Absence, NoRule, NoTech
from grandfront.lab.usage.backoff import Doubts
from grandfront.lab.usage.battle.compare import Battles
from grandfront.lab.usage.candidates import Cues, Move, moves_of
from grandfront.lab.usage.replay import Deed
from grandfront.lab.usage.stat_diff import Changes
from grandfront.lab.usage.tracing import Sight, Spy, notes_of
from grandfront.rules.builder import RulesBuilder
from grandfront.rules.ruleset import Ruleset

_TAKEN_STEPS = ("leave", "choice", "retreat")  # the events of the steps that a player may decline


class Watch:
    """Make one for each ruleset. It follows one game at a time, which is played on a private copy of the rules."""

    def __init__(self, rules: Rules, *, only_techs: bool = False) -> None:
        builders: list[RulesBuilder] = []

        def keeping_builder(builder: RulesBuilder) -> None:
            builders.append(builder)
            foundation(builder)

        ruleset = Ruleset(rules._ruleset.request, keeping_builder)
        self._no_rule = {name: NoRule(ruleset, builders[0], name) for name in sorted(ruleset.enabled)}
        self._no_tech = {tech: NoTech(ruleset, tech) for tech in ruleset.world.techs}
        counted = [] if only_techs else list(self._no_rule.values())
        real, absences = Absence(ruleset), [*counted, *self._no_tech.values()]
        self._counted = set(absences)
        changes = Changes(real, absences)
        self._cues, self._battles = Cues(changes), {kind: Battles(kind, real, absences, changes) for kind in real.steps}
        self._rule_of_tech, self._rule_of_unit = (
            {name: rule for rule in self._no_rule.values() for name in rule.defines(*entry)}
            for entry in (("techs", "summary"), ("units", "domain"))
        )
        self._spy = Spy(ruleset, counted)
        self._rules = Rules(ruleset)
        self._doubts = Doubts()
        self.rule_uses: Counter[str] = Counter()
        self.tech_uses: Counter[str] = Counter()

    def new_game(self, seed: int | None = None, **keywords: Any) -> Game:
        """`Rules.new_game`. The counts start again."""
        self._spy.asked.clear()
        game, position = self._rules.new_game(seed, **keywords), keywords.get("position")
        self.rule_uses, self.tech_uses, self._doubts = Counter(), Counter(), Doubts()
        start, cleared = game._origin.start, isinstance(position, Mapping) and position.get("clear")
        rules = self._no_rule.values()
        set_up = [rule for rule in rules if any(not (cleared and "units" in path) for path in rule.set_up)]
        self._count(Deed(game, start), {*set_up, *map(self._no_rule.__getitem__, notes_of(start).sure)})
        return game

    def push(self, game: Game, action: str | Mapping[str, Any]) -> list[Event]:
        """`Game.push`. A refused action counts nothing."""
        before = game._state
        if before.rules is not self._rules._ruleset:
            raise GrandfrontError("the game was not started by this watch")
        events = game.push(action)
        self._count(Deed(game, before), set())
        return events

    def _count(self, deed: Deed, used: set[Absence]) -> None:
        used.update(self._evident(deed))
        sights = notes_of(deed.after).sights
        if deed.events and deed.events[0].kind in _TAKEN_STEPS and deed.before["battle_kind"]:
            sights = [Sight.of(BoardBattle(deed.before), {}), *sights]
        for sight in sights:
            used |= self._battles[sight.kind].judge(sight)
        moves = list(moves_of(deed)) if "move" in deed.kinds else []
        likely, vague = (suspects & self._counted for suspects in self._suspects(deed, moves))
        used.update(self._doubts.settle(deed, moves, likely - used, vague=False))
        used.update(self._doubts.settle(deed, moves, vague - likely - used, vague=True))
        if used:
            techs = sorted(absence.name for absence in used if isinstance(absence, NoTech))
            used.update(self._rule_of_tech[name] for name in techs if name in self._rule_of_tech)
            self.tech_uses.update(techs)
            self.rule_uses.update(
                sorted(absence.name for absence in used & self._counted if isinstance(absence, NoRule))
            )
        self._spy.asked.clear()
        deed.after.notes = None

    def _evident(self, deed: Deed) -> Iterator[Absence]:
        yield from map(self._no_rule.__getitem__, notes_of(deed.after).sure)
        for event in deed.game.events:
            if event.kind == "reveal":
                yield self._no_tech[deed.before.world.tech(event.data["tech"])]
                yield from (rule for rule in self._no_rule.values() if rule.hides)
            elif event.kind in ("purchase", "units") and self._rule_of_unit:
                army = event.data.get("units") or event.data.get("change", ())
                yield from (self._rule_of_unit[name] for name in army if name in self._rule_of_unit)

    def _suspects(self, deed: Deed, moves: list[Move]) -> tuple[set[Absence], set[Absence]]:
        """Those that there is a reason to try the action without, and those that merely had a part in it."""
        likely, vague = self._cues.otherwise(deed), self._cues.vague(deed, moves)
        vague.update(self._no_rule[name] for name in self._spy.asked if name in self._no_rule)
        for move in moves:
            likely.update(self._cues.on_a_move(deed.before, move))
        for suspect, where in notes_of(deed.after).suspects:
            if isinstance(suspect, str) or any(suspect in table.techs for table in deed.after.tables):
                absence = self._no_rule[suspect] if isinstance(suspect, str) else self._no_tech[suspect]
                if where is None:
                    (vague if deed.action.get("do") == "move" else likely).add(absence)
                elif where & deed.spaces:
                    likely.add(absence)
        return likely, vague
