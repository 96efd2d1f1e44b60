"""A pending decision, as players and programs see it."""

from random import Random
from typing import Any

from grandfront.engine.units import once
from grandfront.engine.actions import Action, action
from grandfront.engine.answers import Answer
from grandfront.engine.action_reader import answer, read_action
from grandfront.engine.questions import Verb, verbs_of
from grandfront.play.trials import Pending

_ONLY_IF_ACCEPTED = Answer()


class Decision(Pending):
    """`power` must answer. `kind` says what about, and `space` where, if it is about one space."""

    def __repr__(self) -> str:
        return f"<Decision {self.kind} for {self.power}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Decision) and self.to_json() == other.to_json()

    @once
    def _default(self) -> tuple[str, Any]:
        default = self._question.default
        verb, order = read_action(self._state, self._question, default(self._state) if callable(default) else default)
        return verb.name, order

    @property
    def default(self) -> Action:
        """A legal and harmless answer. Pushing defaults alone always brings the game on."""
        return action(*self._default)

    def _cost(self, given: Any) -> dict[str, int]:
        """What an action would take from the power's resources. It refuses an illegal one."""
        before, after, power = self._state, self._state.copy(), self._question.power
        after.supply = self._trial_dice
        answer(after, self._question, given)
        spent = {each.name: before.cash(power, each) - after.cash(power, each) for each in before.world.resources}
        return {name: amount for name, amount in spent.items() if amount > 0}

    def _families(self) -> list[tuple[Verb, Answer]]:
        return [
            (verb, family)
            for verb in verbs_of(self._state, self._question).values()
            for family in (verb.answers(self._state, self._question.power) if verb.answers else [_ONLY_IF_ACCEPTED])
        ]

    def _is_open(self, verb: Verb, family: Answer) -> bool:
        return self.allows(action(verb.name)) if family is _ONLY_IF_ACCEPTED else bool(family)

    @property
    def answers(self) -> list[dict[str, Any]]:
        """The legal answers, as families of actions: a verb, and the values that each of its fields may take."""
        return [
            {
                "do": verb.name,
                "summary": verb.summary,
                "usage": verb.usage,
                "fields": {key: values.to_json() for key, values in family.fields.items()},
                "caveat": family.caveat,
            }
            for verb, family in self._families()
            if self._is_open(verb, family)
        ]

    def sample(self, rng: Random) -> Action:
        """A legal answer, drawn at random from `answers`."""
        families = self._families()
        while families:
            verb, family = families.pop(rng.randrange(len(families)))
            if self._is_open(verb, family):
                drawn = action(verb.name, {key: values.sample(rng) for key, values in family.fields.items()})
                if not family.caveat or self.allows(drawn):
                    return drawn
        return self.default

    def to_json(self) -> dict[str, Any]:
        known = {key: getattr(self, key) for key in ("power", "kind", "prompt", "space", "answers")}
        return known | {"default": dict(self.default)}
