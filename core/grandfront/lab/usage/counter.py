"""Plays a game, and counts the actions to which each rule and tech made a difference.

Some uses are evident from the action's trace or events. In a battle, `battle_diff` finds them. Any other rule that may
have mattered is a candidate, and the action is replayed without it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from grandfront import Event, Game, GrandfrontError, Rules
from grandfront.engine.battle.board_battle import BoardBattle
from grandfront.engine.core_slots import foundation
from grandfront.lab.usage.ablation import Ablation, RuleAblation, TechAblation
from grandfront.lab.usage.backoff import Backoff
from grandfront.lab.usage.battle_diff import BattleDiff, BattleSnapshot
from grandfront.lab.usage.candidates import Candidates, Move, moves_of
from grandfront.lab.usage.replay import PlayedAction
from grandfront.lab.usage.stat_diff import StatDiff
from grandfront.lab.usage.tracing import UsageTracer, trace_of
from grandfront.rules.ruleset import Ruleset

_TAKEN_STEPS = ("leave", "choice", "retreat")  # the events of the steps that a player may decline


class UsageCounter:
    """Make one for each ruleset. It follows one game at a time, which is played on a private copy of the rules."""

    def __init__(self, rules: Rules, *, only_techs: bool = False) -> None:
        self._tracer = UsageTracer(phases=not only_techs)
        ruleset = Ruleset(rules._ruleset.request, foundation, self._tracer)
        self._rule_ablations = {name: RuleAblation(ruleset, name) for name in sorted(ruleset.enabled)}
        self._tech_ablations = {tech: TechAblation(ruleset, tech) for tech in ruleset.world.techs}
        counted = [] if only_techs else list(self._rule_ablations.values())
        ablations = [*counted, *self._tech_ablations.values()]
        self._counted = set(ablations)
        stat_diff = StatDiff(ruleset, ablations)
        self._candidates, self._battle_diff = Candidates(stat_diff), BattleDiff(ruleset, ablations, stat_diff)
        self._tracer.follow(ruleset, counted)
        self._rule_of_tech, self._rule_of_unit = (
            {name: rule for rule in self._rule_ablations.values() for name in rule.defines(*entry)}
            for entry in (("techs", "summary"), ("units", "domain"))
        )
        self._rules = Rules(ruleset)
        self._backoff = Backoff()
        self.rule_uses: Counter[str] = Counter()
        self.tech_uses: Counter[str] = Counter()

    def new_game(self, seed: int | None = None, **keywords: Any) -> Game:
        """`Rules.new_game`. The counts start again."""
        self._tracer.asked.clear()
        game, position = self._rules.new_game(seed, **keywords), keywords.get("position")
        self.rule_uses, self.tech_uses, self._backoff = Counter(), Counter(), Backoff()
        start, cleared = game._origin.start, isinstance(position, Mapping) and position.get("clear")
        rules = self._rule_ablations.values()
        set_up = [rule for rule in rules if any(not (cleared and "units" in path) for path in rule.set_up)]
        self._count(PlayedAction(game, start), {*set_up, *map(self._rule_ablations.__getitem__, trace_of(start).acted)})
        return game

    def push(self, game: Game, action: str | Mapping[str, Any]) -> list[Event]:
        """`Game.push`. A refused action counts nothing."""
        before = game._state
        if before.rules is not self._rules._ruleset:
            raise GrandfrontError("the game was not started by this counter")
        events = game.push(action)
        self._count(PlayedAction(game, before), set())
        return events

    def _count(self, played: PlayedAction, used: set[Ablation]) -> None:
        used.update(self._evident(played))
        snapshots = trace_of(played.after).battle_steps
        if played.events and played.events[0].kind in _TAKEN_STEPS and played.before["battle_kind"]:
            snapshots = [BattleSnapshot.of(BoardBattle(played.before), {}), *snapshots]
        for snapshot in snapshots:
            used |= self._battle_diff.find(snapshot, used)
        moves = list(moves_of(played)) if "move" in played.kinds else []
        likely, vague = (found & self._counted for found in self._find_candidates(played, moves))
        used.update(self._backoff.confirm(played, moves, likely - used, vague=False))
        used.update(self._backoff.confirm(played, moves, vague - likely - used, vague=True))
        if used:
            techs = sorted(ablation.name for ablation in used if isinstance(ablation, TechAblation))
            used.update(self._rule_of_tech[name] for name in techs if name in self._rule_of_tech)
            self.tech_uses.update(techs)
            self.rule_uses.update(
                sorted(ablation.name for ablation in used & self._counted if isinstance(ablation, RuleAblation))
            )
        self._tracer.asked.clear()
        played.after.notes = None

    def _evident(self, played: PlayedAction) -> Iterator[Ablation]:
        yield from map(self._rule_ablations.__getitem__, trace_of(played.after).acted)
        for event in played.game.events:
            if event.kind == "reveal":
                yield self._tech_ablations[played.before.world.tech(event.data["tech"])]
                yield from (rule for rule in self._rule_ablations.values() if rule.hides)
            elif event.kind in ("purchase", "units") and self._rule_of_unit:
                army = event.data.get("units") or event.data.get("change", ())
                yield from (self._rule_of_unit[name] for name in army if name in self._rule_of_unit)

    def _find_candidates(self, played: PlayedAction, moves: list[Move]) -> tuple[set[Ablation], set[Ablation]]:
        """Those that there is a reason to try the action without, and those that merely had a part in it."""
        likely, vague = self._candidates.otherwise(played), self._candidates.vague(played, moves)
        vague.update(self._rule_ablations[name] for name in self._tracer.asked if name in self._rule_ablations)
        for move in moves:
            likely.update(self._candidates.on_a_move(played.before, move))
        for candidate, where in trace_of(played.after).candidates:
            if isinstance(candidate, str) or any(candidate in table.techs for table in played.after.tables):
                ablation = (
                    self._rule_ablations[candidate] if isinstance(candidate, str) else self._tech_ablations[candidate]
                )
                if where is None:
                    (vague if played.action.get("do") == "move" else likely).add(ablation)
                elif where & played.spaces:
                    likely.add(ablation)
        return likely, vague
