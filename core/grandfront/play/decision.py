"""A pending decision, as players and programs see it."""

from dataclasses import dataclass
from random import Random
from typing import Any

from grandfront.errors import IllegalAction
from grandfront.kernels.telling import verbatim
from grandfront.kernels.troops import once
from grandfront.play.actions import Action, action
from grandfront.play.answers import Answer
from grandfront.play.questions import Question, Verb, answer, read_action, verbs_of
from grandfront.play.state import State
from grandfront.play.supply import Supply

_ONLY_IF_ACCEPTED = Answer()


@dataclass(slots=True)
class Trial:
    """An action that was accepted: the states before and just after it, and the action as the log keeps it."""

    before: State
    after: State
    action: Action


class Decision:
    """`power` must answer. `kind` says what about, and `space` where, if it is about one space."""

    def __init__(self, state: State, question: Question, trial_dice: Supply | None = None) -> None:
        self._state, self._question, self._trial_dice = state, question, trial_dice
        self.power, self.kind, self.prompt = question.power.name, question.kind, question.prompt
        self.space = question.space.name if question.space else None
        self._trials: list[tuple[tuple[Any, ...], Trial]] = []  # at most the last, after its action as it was given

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

    def allows(self, given: Any) -> bool:
        """Whether an action would be accepted. It tells nothing of the dice."""
        try:
            trial = self._try(given)
        except IllegalAction:
            return False
        if trial and (words := verbatim(given, Action)):
            self._trials = [(words, trial)]
        return True

    def _try(self, given: Any) -> Trial | None:
        """Take an action on a copy, or refuse it. What has drawn dice is of no use to the game."""
        state = self._state.copy()
        state.supply = self._trial_dice
        logged = answer(state, self._question, given)
        return Trial(self._state, state, logged) if state.rules.reuses_trials and not state.has_drawn else None

    def _cost(self, given: Any) -> dict[str, int]:
        """What an action would take from the power's resources. Like `_try`, it refuses an illegal one."""
        before, after, power = self._state, self._state.copy(), self._question.power
        after.supply = self._trial_dice
        answer(after, self._question, given)
        spent = {each.name: before.cash(power, each) - after.cash(power, each) for each in before.world.resources}
        return {name: amount for name, amount in spent.items() if amount > 0}

    def _take_trial(self, given: Any) -> Trial | None:
        """What `allows` has just made of this action. It is handed out once, since copies of a game share decisions."""
        try:
            words, trial = self._trials.pop()
        except IndexError:
            return None
        return trial if words == verbatim(given, Action) else None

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
