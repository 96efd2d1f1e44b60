"""Decisions in and about a battle. Each answer is tried on a copy, and judged by the real odds of what follows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from grandfront.bots.general.action_queue import Attempt
from grandfront.bots.general.evaluation.lanchester import estimate
from grandfront.bots.general.evaluation.territory_values import rough_prize
from grandfront.bots.general.evaluation.unit_values import luck, unit_values
from grandfront.bots.general.evaluation.weights import Weights
from grandfront.bots.general.search.plan import Plan
from grandfront.errors import GrandfrontError
from grandfront.odds import api
from grandfront.odds.result import Odds
from grandfront.plugin import Space, State, Unit, View
from grandfront.standard.combat.pending_battles import bound_ashore

MOST_SOLVED = 24  # a battle with more units is sampled, since exact odds would be slow
TRIALS = 200
BETTER = 0.1  # the default stands unless another answer gains this much
CLEAR = 0.3  # an estimate that gains this share of all the losses needs no check
RIVALS = 2  # the choices of losses, besides the default, that get real odds

Army = Counter[tuple[Any, Any]]  # by owner and type


def _army(units: Iterable[Unit]) -> Army:
    return Counter([(unit.owner, unit.type) for unit in units])


class Tactics:
    """It answers one decision. `plan` is that of the combat move, if this power made one."""

    def __init__(self, view: View, weights: Weights, plan: Plan | None) -> None:
        assert view.decision is not None
        self.state, self.decision, self.weights, self.plan = view.state, view.decision, weights, plan
        self.power = view.state.world.power(view.decision.power)
        self.space: Space = view.state.world.space(view.decision.space)
        self.sign = 1 if self.power in view.state.friends(view.state.power) else -1  # as the attacker, 1
        self._prizes: dict[Space, float] = {}

    def attempts(self) -> Iterator[Attempt]:
        kind, in_combat = self.decision.kind, self.state["battle_kind"] in ("land", "sea")
        try:
            if kind == "retreat" and in_combat:
                yield from self._retreats()
            elif kind == "casualties":
                yield from self._best([self.decision.default, *self._other_losses()] if in_combat else [])
            else:
                yield from self._best(self._plain_answers())
        except GrandfrontError:  # a plugin's battle may have no odds
            return

    def _prize(self, space: Space) -> float:
        """Of a territory."""
        if space not in self._prizes:
            planned = self.plan.prize(space.index) if self.plan else 0
            self._prizes[space] = planned or rough_prize(self.state, self.power, space, self.weights)
        return self._prizes[space]

    def _odds(self, state: State, space: Space | None = None, **keywords: Any) -> Odds:
        if len(state.units(space or self.space)) > MOST_SOLVED and not keywords.get("raid"):
            keywords |= {"trials": TRIALS, "seed": 0}
        return api.odds_at(state, space, None, {"attacker": None, "raid": None} | keywords)

    def _cargo(self, state: State) -> dict[Unit, float]:
        """By ship in the space, what would be lost with it: its troops, and their part in a landing."""
        worth: dict[Unit, float] = Counter()  # type: ignore[assignment]
        landers = Counter(unit.target for unit in bound_ashore(state))
        for unit in state.units(self.space) if self.space.kind == "sea" else ():
            if unit.aboard and unit.type.domain == "land":
                worth[unit.aboard] += unit.stats.cost
                if unit.target:
                    worth[unit.aboard] += self._prize(unit.target) / landers[unit.target]
        return worth

    def _worth(self, state: State, odds: Odds) -> float:
        """To the attacker: what each side is expected to have left, with its cargo, and the prize if it is taken."""
        total = odds.swing + (odds.captures * self._prize(self.space) if odds.captures else 0)
        cargo, movers = self._cargo(state), state.friends(state.power)
        units = [unit for unit in state.units(self.space) if not unit.has("hit") and not unit.aboard]
        counts = Counter([(unit.owner in movers, unit.type) for unit in units])
        for unit in units:
            attacks = unit.owner in movers
            worth = unit.stats.cost
            if unit in cargo:
                left = odds.attacker_left if attacks else odds.defender_left
                chance = min(1, left.get(unit.type.name, 0) / counts[attacks, unit.type])
                worth += cargo[unit] * chance * (odds.attacker_wins if attacks else 1)
            total += worth if attacks else -worth
        return total

    def _judge(self, action: Any) -> float:
        after = self.decision._try(action).after
        if after["battle_kind"]:
            return self._worth(after, self._odds(after))
        if after.units(self.space, flag="raiding"):
            return self._odds(after, self.space, raid=True).swing
        if after["stance", self.space] == "ignore":
            return self._landings(after, self.space)
        if self.space.kind == "sea":
            return self._odds(after, self.space).swing + self._landings(after, self.space)
        zones = {unit.came_from for unit in after.units(self.space, flag="landed")}
        here = self._assault(after, self.space)
        for ship in after.units(flag="offshore"):  # it will have fired by the time of the others
            ship.unmark("offshore")
        return here + sum(self._landings(after, zone) for zone in zones)

    def _assault(self, state: State, space: Space) -> float:
        movers = state.movers
        if not any(unit.owner in movers for unit in state.units(space)) and not any(
            unit.target is space for unit in bound_ashore(state)
        ):
            return 0
        odds = self._odds(state, space)
        return odds.swing + odds.captures * self._prize(space)

    def _landings(self, state: State, zone: Space | None) -> float:
        """The others that are to be made from a zone."""
        beaches = dict.fromkeys(unit.target for unit in bound_ashore(state) if unit.space is zone)
        return sum(self._assault(state, beach) for beach in beaches if beach and beach is not self.space)

    def _best(self, answers: list[Any]) -> Iterator[Attempt]:
        """The first answer is the default."""
        answers = [answers[0], *filter(self.decision.allows, answers[1:])] if answers else []
        if len(answers) > 1:
            worths = [self.sign * self._judge(answer) - BETTER * bool(at) for at, answer in enumerate(answers)]
            yield Attempt(answers[worths.index(max(worths))])

    def _plain_answers(self) -> list[Any]:
        """The default, and each other verb with all of the units that it may name."""
        usual, found = self.decision.default, []
        for answer in self.decision.answers:
            fields = answer["fields"]
            if answer["do"] != usual["do"] and fields.keys() <= {"units"}:
                found.append({"do": answer["do"], **{key: each["most"] for key, each in fields.items()}})
        return [usual, *found]

    def _sides(self) -> tuple[list[Unit], list[Unit]]:
        engaged = [unit for unit in self.state.units(flag="engaged") if not unit.has("offshore", "withdrawn", "hit")]
        defenders = [unit for unit in engaged if unit.has("defending")]
        return [unit for unit in engaged if not unit.has("defending")], defenders

    def _estimate(self, attackers: Army, defenders: Army) -> Mapping[str, float]:
        ratings = unit_values(self.state)
        sides = [
            [(ratings[owner.index], kind.index, count) for (owner, kind), count in army.items()]
            for army in (attackers, defenders)
        ]
        return estimate(sides[0], sides[1], self.space.kind == "sea", luck(self.state))

    def _other_losses(self) -> list[Any]:
        """The default with one or all of a type's losses moved to another, where the estimate finds that as good."""
        usual, sides = self.decision.default, self._sides()
        own = sides[self.sign < 0]
        if usual["do"] != "lose" or not usual["units"]:
            return []
        losses, counts = Counter(usual["units"]), Counter([unit.type.name for unit in own])
        sample = {unit.type.name: unit for unit in own}
        cargo = self._cargo(self.state)
        price = {name: unit.stats.cost for name, unit in sample.items()}
        for name in {ship.type.name for ship in cargo} & counts.keys():
            price[name] += sum(cargo.get(unit, 0) for unit in own if unit.type.name == name) / counts[name]
        troops = sum(count for name, count in (counts - losses).items() if sample[name].type.domain == "land")
        last_troops = self.sign > 0 and self.space.kind == "land" and not troops
        role, choices = "attack" if self.sign > 0 else "defence", []
        for spared in losses.keys() & counts.keys():
            saved = sample[spared]
            for name, free in (counts - losses).items():
                unit = sample[name]
                weaker = getattr(unit.stats, role) < getattr(saved.stats, role) or saved.stats.detects
                wanted = last_troops and saved.type.domain == "land"
                if name != spared and saved.stats.hit_points == 1 and (weaker or wanted or price[name] < price[spared]):
                    for count in {1, min(free, losses[spared])}:
                        choices.append(losses - Counter({spared: count}) + Counter({name: count}))
        if not choices:
            return []
        armies, prize = list(map(_army, sides)), self._prize(self.space) if self.space.kind == "land" else 0

        def guess(lost: Counter[str]) -> float:
            dead = Counter({(sample[name].owner, sample[name].type): n for name, n in lost.items() if name in sample})
            found = self._estimate(*[army - dead for army in armies])
            gain = found["defender_loss"] - found["attacker_loss"] + found["capture"] * prize
            gone = sum(price.get(name, 0) * count for name, count in lost.items())
            return self.sign * gain - gone

        least = guess(losses) - 1
        guesses = sorted(((guess(lost), sorted(lost.items())) for lost in choices), reverse=True)
        return [{"do": "lose", "units": dict(lost)} for worth, lost in guesses[:RIVALS] if worth > least]

    def _exposure(self, space: Space | None, army: Mapping[str, float]) -> float:
        """What the enemy's next turn would cost these attackers, if they ended this one in a space."""
        if self.plan is None or space is None:
            return 0
        kinds = [(self.state.world.unit_type(name), count) for name, count in army.items()]
        grounded = [(kind.index, count) for kind, count in kinds if kind.domain != "air"]
        return self.plan.exposure(self.space.index, space.index, grounded)

    def _retreats(self) -> Iterator[Attempt]:
        """Break off unless it pays to fight to the end, or for one more round."""
        state, (attackers, defenders) = self.state, self._sides()
        army = Counter([unit.type.name for unit in attackers])
        grounded = any(unit.type.domain != "air" for unit in attackers)
        routes = [route for (route,) in state.rows("battle_routes") if grounded]
        risks = {route: self._exposure(route, army) - 0.01 * len(state.units(route)) for route in routes}
        refuge = min(routes, key=risks.__getitem__, default=None)
        prize = (
            self._prize(self.space)
            if self.space.kind == "land"
            else sum(worth for ship, worth in self._cargo(state).items() if ship.target)
        )

        def gain(swing: float, win: float, capture: float, left: Mapping[str, float]) -> float:
            taken = capture if self.space.kind == "land" else win
            stuck = prize - self._exposure(self.space, left) + risks.get(refuge, 0) if taken else 0
            return swing + taken * stuck

        found = self._estimate(_army(attackers), _army(defenders))
        losses, left = found["defender_loss"] + found["attacker_loss"], {k: n * found["left"] for k, n in army.items()}
        if gain(found["defender_loss"] - found["attacker_loss"], found["win"], found["capture"], left) > CLEAR * losses:
            return
        staying = self.decision._try("stay").after
        for keywords in ({}, {"retreat_after": state["battle_round"] + 1}):
            odds = self._odds(staying, **keywords)
            share = max(0.05, odds.attacker_wins + odds.retreat)
            left = {name: count / share for name, count in odds.attacker_left.items()}
            if gain(odds.swing, odds.attacker_wins, odds.captures, left) > 0:
                return
        if refuge:
            yield Attempt({"do": "retreat", "to": refuge.name})
        yield Attempt({"do": "retreat"})  # aircraft name no space
