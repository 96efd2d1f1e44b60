"""The phases, state and events that the rules share. None of it does anything until a rule uses it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grandfront import GrandfrontError
from grandfront.basegame import Impulses
from grandfront.plugin import DONE, Phase, Power, Question, Remark, RulesBuilder, State
from grandfront_waw import building, economy, falls, invasions, notes, war, withdrawal
from grandfront_waw.rail import impulses

# Any board must have these, by name or alias.
NAMED_SPACES = (
    *("Germany", "Italy", "Rumania", "Finland", "Sweden", "Poland", "Balkans", "France", "Norway", "Iceland"),
    *("Switzerland", "Spain", "Turkey", "Iraq", "Egypt", "Saudi Arabia", "United Kingdom", "Russia", "Mongolia"),
    *("Japan", "Tibet", "Western US", "Eastern US", "Argentina"),
)
_EVENTS = (
    *(
        "pending",
        "may-declare",
        "war-declared",
        "invasion-terms",
        "may-invade",
        "open-to-attack",
        "invaded",
        "attacked",
    ),
    *("courtships", "may-court", "courted", "contest", "revenue", "lend-lease-loss", "railway-owner", "impulses"),
    *("fallen", "capital-named", "capital-freed", "armistice", "france-freed", "partisan-areas", "may-strike"),
    *("may-sneak", "may-dive", "may-supply", "chinese-land", "finland-joins"),
)
_FLAGS = ("dropped", "trapped", "withdrawing", "exposed", "striking")


class Politics(Phase):
    """It is asked only of a power that has something to do in it."""

    def decide(self, state: State) -> Question | None:
        if question := state.first("pending"):
            return question
        power, verbs = state.power, state.added_verbs("politics")
        if (
            state["closed"]
            or state["out_of_play", power]
            or not any(not verb.answers or any(verb.answers(state, power)) for verb in verbs)
        ):
            return None
        return Question(power, "politics", "Diplomacy and aid.", [DONE], "done")


def _closed_politics(state: State, power: Power, kind: str) -> Iterator[Remark]:
    """A power with nothing on offer is never asked about politics, so it is told why as it buys."""
    if kind != "purchase":
        return
    asked = state.copy()
    asked["phase"] = "politics"
    for verb in state.added_verbs("politics"):
        found = verb.notes(asked, power) if verb.notes else ()
        yield from (replace(note, verb=verb.name) for note in found if isinstance(note, Remark) and note.closed)


def _impulses_to_come(state: State, _power: Power, kind: str) -> Iterator[str]:
    if kind in ("combat-move", "noncombat-move") and (now := state["impulses_played"] + 1) < impulses(state):
        yield f"This is impulse {now} of {impulses(state)}. Units move and fight again in the next."


@dataclass(frozen=True)
class Aftermath(Phase):
    """What battles have set in train, such as the fall of a capital, waits until all of them are over."""

    joint = True

    def decide(self, state: State) -> Question | None:
        return state.first("pending")


def _check_board(state: State) -> None:
    for name in NAMED_SPACES:
        space = state.world.space.get(name)
        if space is None or space not in state.world.land:
            raise GrandfrontError(
                f"the rules speak of {name}, so the board needs a passable territory of that name or alias"
            )


def _declare_state(rules: RulesBuilder) -> None:
    for event in _EVENTS:
        rules.declare_event(event)
    for flag in _FLAGS:
        rules.declare_flag(flag)
    slot = rules.declare_slot
    slot("opened", per=["space"], holds=war.OPENINGS, lasts="turn")
    slot("invader", per=["space"], holds="power", lasts="turn")
    slot("attacked_in_round", per=["space"])
    slot("attacked_by", per=["space"], holds="power")
    slot("minor_ally_of", per=["space"], holds="power")
    slot("newly_allied", per=["space"], holds="power", lasts="turn")
    slot("german_marker", per=["space"])
    slot("fell_to", per=["space"], holds="power", lasts="turn")
    slot("fell_from", per=["space"], holds="power", lasts="turn")
    slot("has_fallen", per=["space"])
    slot("losses_owed", per=[falls.THEATRES, "unit_type"], lasts="turn")
    slot("new_capital", per=["power"], holds="space")
    slot("capital_due", per=["power"], lasts="turn")


def configure(rules: RulesBuilder) -> None:
    _declare_state(rules)
    rules.phases.add("politics", Politics(), first=True)
    rules.phases.add("aftermath", Aftermath(), after="combat")
    rules.phases.add("impulses", Impulses("combat-move", impulses), after="noncombat-move")
    rules.phases.add("settlement", Aftermath(), after="placement")
    rules.on("set-up").add("board", _check_board, first=True)
    rules.on("decision-notes").add("politics", _closed_politics)
    rules.on("decision-notes").add("impulses", _impulses_to_come)
    rules.on("purchase-limits").add("special-units", building.unit_limits)
    economy.configure(rules)
    falls.configure(rules)
    withdrawal.configure(rules)
    war.configure(rules)
    invasions.configure(rules)
    notes.configure(rules)
