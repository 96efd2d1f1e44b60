"""A pending decision, as players and programs see it."""

from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from grandfront.engine.action_reader import answer, read_action
from grandfront.engine.actions import Action, action
from grandfront.engine.answers import Answer
from grandfront.engine.dice import Supply
from grandfront.engine.outcomes import Proposal, Remark
from grandfront.engine.questions import Question, Verb, verbs_of
from grandfront.engine.secrecy import Trial
from grandfront.engine.state import State
from grandfront.errors import IllegalAction
from grandfront.play.preview import Preview, preview

_ONLY_IF_ACCEPTED = Answer()


class Decision:
    """`power` must answer. `kind` says what about, and `space` where, if it is about one space."""

    def __init__(self, state: State, question: Question, trial_dice: Supply | None = None) -> None:
        self._state, self._question, self._trial_dice = state, question, trial_dice
        self.power, self.kind, self.prompt = question.power.name, question.kind, question.prompt
        self.space = question.space.name if question.space else None
        self._allowed: dict[str, Trial] = {}  # the last action that was allowed, for `Game.push` to take over

    def __copy__(self) -> "Decision":
        return Decision(self._state, self._question, self._trial_dice)

    def __deepcopy__(self, _memo: Any) -> "Decision":
        return self.__copy__()

    def __repr__(self) -> str:
        return f"<Decision {self.kind} for {self.power}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Decision) and self.to_json() == other.to_json()

    @cached_property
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
        self._allowed = {repr(given): trial}  # `==` would take True for 1, and ignore the order of an army
        return True

    def _try(self, given: Any) -> Trial:
        """Take an action on a copy, or refuse it."""
        after = self._state.copy()
        after.supply = self._trial_dice
        return Trial(self._state, after, answer(after, self._question, given))

    def _take_trial(self, given: Any) -> Trial | None:
        """What `allows` has just made of this action. It is handed out once, since copies of a game share decisions."""
        return self._allowed.pop(repr(given), None) if self._allowed else None

    def _cost(self, given: Any) -> dict[str, int]:
        """What an action would take from the power's resources. It refuses an illegal one."""
        before, after, power = self._state, self._try(given).after, self._question.power
        spent = {each.name: before.cash(power, each) - after.cash(power, each) for each in before.world.resources}
        return {name: amount for name, amount in spent.items() if amount > 0}

    def preview(self, given: Any) -> Preview:
        """What an action would cost and lead to, with the chances. It refuses an illegal one.

        It tells nothing of the coming dice, or of another side's secrets.
        """
        verb, order = read_action(self._state, self._question, given)
        return preview(self._state, verb, Proposal(self._question.power, verb.name, order, self._try(given).after))

    @property
    def notes(self) -> list[Remark]:
        """What is left of each allowance, and why something is not on offer."""
        state, power = self._state, self._question.power
        found = [
            replace(note, verb=verb.name) if isinstance(note, Remark) else Remark(note, verb=verb.name)
            for verb in verbs_of(state, self._question).values()
            for note in (verb.notes(state, power) if verb.notes else ())
        ]
        others = state.gather("decision-notes", power, self.kind)
        return found + [note if isinstance(note, Remark) else Remark(note) for note in others]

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
        offered = {answer["do"] for answer in known["answers"]}
        return known | {
            "default": dict(self.default),
            "notes": [note.to_json() for note in self.notes],
            "withheld": [name for name in verbs_of(self._state, self._question) if name not in offered],
        }
