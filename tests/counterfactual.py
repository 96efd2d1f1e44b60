"""The slow and exact way to tell whether a rule mattered: take the same action from the same position without it."""

from itertools import groupby
from operator import itemgetter

from grandfront import Game, GrandfrontError
from grandfront.engine.snapshot import restore, snapshot

DECLINING = ("stay", "hold", "pass", "done", "land")
TOLD = ("volley", "roll", "money", "units", "move", "capture", "damage", "factory-damage", "victory")


def _asked(game):
    return game.decision and (game.decision.power, game.decision.kind)


def _story(game):
    return [{k: v for k, v in event.data.items() if k != "rule"} for event in game.events if event.kind in TOLD]


def _board(game):
    return [(unit.type.name, unit.owner.name, unit.space.name) for unit in game._state.units()]


def _is_luck(one, other):
    """Dice are drawn by pool, so an aim that splits a volley gives the same shots other dice."""
    salvos = [], []
    for game, salvo in zip((one, other), salvos, strict=True):
        volleys = (event.data for event in game.events if event.kind == "volley")
        for key, pools in groupby(volleys, itemgetter("space", "round", "step", "side")):
            pools = list(pools)
            shots = [(s["unit"], s["strength"]) for pool in pools for s in pool["shots"] for _ in range(s["dice"])]
            salvo.append((key, sorted(shots), [pool["dice"] for pool in pools]))
    return next((ours[:2] == theirs[:2] for ours, theirs in zip(*salvos, strict=False) if ours != theirs), False)


class Counterfactual:
    """`rules` lack the rule, or else nobody is to hold the `tech`."""

    def __init__(self, rules, tech=None):
        self._rules, self._tech, self._game = rules._ruleset, tech, None

    def _position(self, game):
        if self._game and self._game._state.to_bytes() == game._state.to_bytes() and not game._state["battle_kind"]:
            return self._game._state
        stored, shape = snapshot(game._state), self._rules.shape
        techs = {tech.name for tech in self._rules.world.techs} - {self._tech}
        slots = {name: value for name, value in stored["slots"].items() if name in shape.slots}
        for name in slots.keys() & {"tech", "secret_tech"}:
            slots[name] = {power: dict.fromkeys(techs & {*held}, 1) for power, held in slots[name].items()}
        lists = {name: rows for name, rows in stored["lists"].items() if name in shape.lists}
        units = [unit | {"flags": {*unit.get("flags", ())} & {*shape.flags}} for unit in stored["units"]]
        return restore(self._rules, {"slots": slots, "lists": lists, "units": units})

    def verdict(self, before, after):
        """Whether the rule was used in going from one game to the other, or None if only questions or luck differ."""
        action = after._last.action
        failed = None if action["do"] in DECLINING or before._state["battle_kind"] else True
        if not self._rules.uses("raids") and before._state.units(flag="raiding"):
            return None  # nothing would ever end the raid
        try:
            other = Game(before._origin, self._position(before))
            if _asked(other) != _asked(before) or other.events:
                return failed
            other.push(action)
        except (GrandfrontError, LookupError):
            return failed
        self._game, ours, theirs = other, _story(after), _story(other)
        if _asked(after) != _asked(other):
            return None if ours[: len(theirs)] == theirs[: len(ours)] or _is_luck(after, other) else True
        if _is_luck(after, other):
            return None
        return sorted(map(str, ours)) != sorted(map(str, theirs)) or _board(after) != _board(other)
