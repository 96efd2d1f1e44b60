"""The environment: powers take turns to make the picks of their orders, and bots play the rest."""

import operator
import os
from collections.abc import Callable, Mapping
from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv

from grandfront import GrandfrontError, Rules, View
from grandfront.bots import Bot, make_bot
from grandfront.learning import Encoder, OrderBuilder

Observation = dict[str, NDArray[Any]]
Position = str | os.PathLike[str] | Mapping[str, Any] | None
_LARGEST = 2.0**40  # a position's numbers have 32 bits, and some are summed


def _bots_by_power(view: View, bots: Mapping[str, str | Bot]) -> dict[str, str | Bot]:
    """A power's own entry prevails over its side's."""
    if not isinstance(bots, Mapping):
        raise GrandfrontError(f'bots maps powers or sides to bots, as in {{"Axis": "general"}}, not {bots!r}')
    world = view.state.world
    given = {world.power_or_side(name): bot for name, bot in bots.items()}
    if len(given) < len(bots):
        raise GrandfrontError("bots names a power or a side twice")
    for bot in given.values():
        if not callable(getattr(make_bot(bot) if isinstance(bot, str) else bot, "choose", None)):
            raise GrandfrontError(f"a bot is a name, or has a method choose(view, rng); {bot!r} is neither")
    seated = {power.name: given.get(power, given.get(power.side)) for power in world.turn_order}
    return {power: bot for power, bot in seated.items() if bot is not None}


class GameEnv(AECEnv):  # type: ignore[misc]
    """The agents are the powers that no bot plays. `game` is the whole game, with every secret."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "grandfront_v0",
        "render_modes": ["ansi", "svg"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules,
        *,
        bots: Mapping[str, str | Bot] | None = None,
        score: Callable[[View], float] | None = None,
        sweep: bool = True,
        position: Position = None,
        max_rounds: int = 30,
        max_steps: int = 1_000_000,
        render_mode: str | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise GrandfrontError(f'rules must come from grandfront.load, as load("1942") does, not {rules!r}')
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise GrandfrontError(f'render_mode is "ansi", "svg" or None, not {render_mode!r}')
        if not isinstance(max_steps, int) or max_steps < 1:
            raise GrandfrontError(f"max_steps must be a whole number from 1, not {max_steps!r}")
        if score is not None and not callable(score):
            raise GrandfrontError(f"score must be a function of a view, not {score!r}")
        self.rules, self.render_mode, self.encoder = rules, render_mode, Encoder(rules)
        self._score, self._position, self._max_rounds, self._max_steps = score, position, max_rounds, max_steps
        self.game = rules.new_game(0, position=position, max_rounds=max_rounds)
        view = self.game.view()
        self._seated = _bots_by_power(view, {} if bots is None else bots)
        powers = [power for power in view.state.world.turn_order if not power.side.neutral]
        self._sides = {power.name: power.side.name for power in powers if power.name not in self._seated}
        if not self._sides:
            raise GrandfrontError("bots play every power, so the environment has no agent")
        self.possible_agents = list(self._sides)
        self.agents: list[str] = []
        self.adjacency, self.action_names = self.encoder.adjacency, self.encoder.picks.names
        observations = Dict(
            observation=Box(-_LARGEST, _LARGEST, (self.encoder.size,), np.float32),
            action_mask=Box(0, 1, (len(self.action_names),), np.int8),
        )
        self.observation_spaces = dict.fromkeys(self.possible_agents, observations)
        self.action_spaces = {agent: Discrete(len(self.action_names)) for agent in self.possible_agents}
        self._sweep, self._seeds = sweep, Random()
        self._order: OrderBuilder | None = None
        self._encoded: dict[str, NDArray[np.float32]] = {}  # the present position, by agent

    def __getstate__(self) -> dict[str, Any]:
        order = self._order
        return vars(self) | {"_order": order and (order.first_stack, order.picked), "_encoded": {}}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self.__dict__.update(stored, _order=None)
        if stored["_order"] and self.game.decision:
            stack, picked = stored["_order"]
            self._order = OrderBuilder(self.encoder.picks, self.game.decision, stack)
            for pick in picked:
                self._order.pick(pick)

    def observation_space(self, agent: str) -> Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """A seed fixes the dice and the bots, and those of later episodes that are given none."""
        number = self._seeds.getrandbits(53) if seed is None else operator.index(seed)
        position = (options or {}).get("position", self._position)
        self.game = self.rules.new_game(number, position=position, max_rounds=self._max_rounds)
        if seed is not None:
            self._seeds = Random(f"episodes {number}")
        self._rng, self._steps = Random(f"bots {number}"), 0
        self._bots = {power: make_bot(bot) if isinstance(bot, str) else bot for power, bot in self._seated.items()}
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._is_rewarded, self._asked = False, ("", "")
        self._play_on()
        self._scores = self._standing()

    def _play_on(self) -> None:
        """To the next decision of an agent. A neutral power that no bot plays takes its defaults."""
        game = self.game
        while (decision := game.decision) and decision.power not in self._sides:
            bot = self._bots.get(decision.power)
            game.push(decision.default if bot is None else bot.choose(game.view(decision.power), self._rng))
        self._encoded = {}
        if decision is None:
            self._end()
            return
        asked = decision.power, decision.kind
        stack = self._order.stack if self._order and asked == self._asked else 0 if self._sweep else None
        self.agent_selection, self._asked = decision.power, asked
        self._order = OrderBuilder(self.encoder.picks, decision, stack)

    def _end(self) -> None:
        self._order = None
        (self.truncations if self.game.winner is None else self.terminations).update(dict.fromkeys(self.agents, True))

    def _standing(self) -> dict[str, float]:
        if self._score:
            return {agent: float(self._score(self.game.view(agent))) for agent in self.agents}
        winner = None if self._order else self.game.winner
        return {
            agent: 0.0 if winner is None else 1.0 if side == winner else -1.0 for agent, side in self._sides.items()
        }

    def observe(self, agent: str) -> Observation:
        if agent not in self._encoded:
            self._encoded[agent] = self.encoder.encode(self.game.view(agent))
        mask, order = np.zeros(len(self.action_names), np.int8), self._order
        if order is None or agent != self.agent_selection:
            return {"observation": self._encoded[agent].copy(), "action_mask": mask}
        mask.put(order.offered, 1)
        return {"observation": self.encoder.with_order(self._encoded[agent], order), "action_mask": mask}

    def step(self, action: Any) -> None:
        """Make one pick. One that the mask does not offer is an `IllegalAction`, and changes nothing."""
        if not self.agents:
            raise GrandfrontError("no episode is going on; call reset first")
        if self._order is None:
            self._was_dead_step(action)
            return
        order = self._order.pick(operator.index(action))
        self._cumulative_rewards[self.agent_selection] = 0.0
        if self._is_rewarded:
            self.rewards, self._is_rewarded = dict.fromkeys(self.agents, 0.0), False
        if order is not None:
            self.game.push(order)
            self._play_on()
            if self._score or self._order is None:
                before, self._scores = self._scores, self._standing()
                self.rewards = {agent: self._scores[agent] - before[agent] for agent in self.agents}
                self._is_rewarded = True
                self._accumulate_rewards()
        self._steps += 1
        if self._steps >= self._max_steps and self._order:  # moves can be recalled and made again for ever
            self._end()

    def picks_for(self, action: str | Mapping[str, Any]) -> list[int]:
        """The steps that make an order at the present decision, such as "buy 2 tanks"."""
        if self._order is None:
            raise GrandfrontError("no agent has a decision to make")
        return self._order.picks_for(action)

    def render(self) -> str | None:
        """What a spectator sees: the board, or the events of the last order."""
        view = self.game.view()
        if self.render_mode == "ansi":
            return "\n".join(event.text for event in view.events if event.text)
        return view.to_svg() if self.render_mode == "svg" else None

    def close(self) -> None:
        """It holds nothing that must be released."""
