"""Asks a person at the terminal for a decision."""

import os
import re
import sys
from collections.abc import Callable, Collection
from typing import Any, TextIO

from grandfront import Decision, Event, Game, GrandfrontError, View
from grandfront.cli.board import print_powers, print_reach, print_spaces
from grandfront.cli.descriptions import print_cards, print_known_techs, print_rules
from grandfront.cli.odds.text import describe
from grandfront.cli.screen import Screen, is_attended
from grandfront.cli.tables import print_table
from grandfront.engine.actions import KEYWORDS
from grandfront.engine.outcomes import Outcome
from grandfront.errors import SaveError
from grandfront.support.names import allowing_prefixes, army_text

COMMANDS = {
    "help": "this list",
    "options": "every legal answer, and why others are not on offer; options SPACE narrows it",
    "preview": "preview ACTION tells its cost, its chances and what it leads to, without taking it",
    "status": "each power's cash, income, cities, wars and research",
    "units": "the cards of your units; units POWER for another's; units UNIT for one",
    "techs": "what each tech does; techs POWER for those that it holds; techs TECH for one",
    "rules": "the rules and options in force",
    "show": "your units; show SPACE gives that space and its neighbours",
    "reach": "reach UNIT from SPACE",
    "odds": "odds SPACE for a battle on the board; odds ARMY vs SPACE with more units; odds ARMY vs ARMY",
    "undo": "go back to your previous decision",
    "save": "save FILE, and keep the game there from now on",
    "quit": "stop, saving the game if it has a file",
}


class Quit(Exception):
    pass


def may_write(file: str, own: str | None, out: TextIO) -> bool:
    """Ask someone at a terminal before a game replaces a file that is not its `own`."""
    if not is_attended() or not os.path.isfile(file) or (own and os.path.realpath(own) == os.path.realpath(file)):
        return True
    print(f"{file} exists. Replace it with this game? [y/N] ", end="", file=out, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _values(field: dict[str, Any]) -> str:
    if field["type"] == "number":
        return f"{field['least']} to {field['most']}"
    if field["type"] == "one_of":
        return " | ".join(", ".join(each) if isinstance(each, list) else str(each) for each in field["choices"])
    total = field["total"]
    return (
        f"{total['most']} of: {army_text(field['most'])}" if total["least"] > 1 else f"up to {army_text(field['most'])}"
    )


def _outcome(outcome: Outcome) -> str:
    if outcome.chance is None:
        return outcome.text
    roll = f", on {', '.join(map(str, outcome.faces))}" if outcome.faces else ""
    return f"{outcome.chance:.1%}{roll}: {outcome.text}"


class Prompt:
    def __init__(self, game: Game, humans: Collection[str], screen: Screen, file: str | None) -> None:
        self.file = file  # where the game is kept
        self._game, self._humans, self._screen, self._out = game, humans, screen, screen.out
        self._saved = self._warned = game._state  # the position that a file holds, and the last that one was urged for
        self._say("Type an action, or press Enter for the default. Names may be cut short. Try: help")

    @property
    def _decision(self) -> Decision:
        decision = self._game._public_decision() if self._screen.is_shared else self._game.decision
        assert decision is not None
        return decision

    @property
    def _view(self) -> View:
        return self._game.view(None if self._screen.is_shared else self._decision.power)

    def save(self) -> None:
        if self.file:
            self._game.save(self.file)
            self._saved = self._game._state

    def keep(self) -> None:
        """Save what is new. If that fails, the game goes on, so that it can be saved somewhere else."""
        try:
            if self._saved is not self._game._state:
                self.save()
        except SaveError as failure:
            self._say(f"  {failure}. The game is not being saved; write: save FILE")
            self.file = None

    def _say(self, text: str) -> None:
        print(text, file=self._out)

    def _read(self) -> str:
        question = f"{self._decision.power} [{self._decision.default}]> "
        if self._out is not sys.stdout:
            print(question, end="", file=self._out, flush=True)
        try:
            line = input(question if self._out is sys.stdout else "")
        except (EOFError, RuntimeError):  # the second, if there is no standard input at all
            return "quit"
        except UnicodeDecodeError:
            raise GrandfrontError("that line is not text in this terminal's encoding") from None
        if not sys.stdin.isatty():
            self._say(line)
        return line.lstrip("\ufeff").strip()

    def ask(self) -> list[Event]:
        """Read lines until the game has changed."""
        self._screen.make_ready()
        usages = dict.fromkeys(answer["usage"] for answer in self._decision.answers)
        self._say(f"\n{self._decision.prompt}  ({'; '.join(usages)})")
        self._tell_notes(closed=False)
        if any("hits_to_kill" in field for answer in self._decision.answers for field in answer["fields"].values()):
            self._say("  The counts are hits, not units. This is what the default does:")
            self._preview("")
        while True:
            try:
                line = self._read()
                word, _, rest = line.partition(" ")
                word = {"?": "help", "exit": "quit"}.get(word.lower(), word.lower())
                with allowing_prefixes():
                    if word not in COMMANDS or word in [answer["do"] for answer in self._decision.answers]:
                        return self._game.push(line or self._decision.default)
                    command: Callable[[str], None] = getattr(self, f"_{word}")
                    command(rest.strip())
                if word == "undo":
                    return []
            except GrandfrontError as failure:
                self._say(f"  {failure}")
            except KeyboardInterrupt:
                if not self._warn_if_unsaved():
                    raise

    def _warn_if_unsaved(self) -> bool:
        """Once for each position, and only where someone is there to read it."""
        state = self._game._state
        if not is_attended() or state is self._saved or state is self._warned:
            return False
        self._warned = state
        self._say("\n  The game is not saved. Write save FILE to keep it, or quit again to end it.")
        return True

    def _help(self, _rest: str) -> None:
        verbs = {answer["usage"]: answer["summary"] for answer in self._decision.answers}
        print_table("Answers", ["action", "meaning"], verbs.items(), self._out)
        print_table("At any time", ["command", "meaning"], COMMANDS.items(), self._out)

    def _options(self, rest: str) -> None:
        space = self._view.state.world.space(rest).name if rest else None
        for answer in self._decision.answers:
            fields = answer["fields"]
            if space is None or any(space in field.get("choices", ()) for field in fields.values()):
                parts = [f"{key} " * (key in KEYWORDS) + _values(field) for key, field in fields.items()]
                self._say(" ".join([" ", answer["do"], *parts]))
        if space is None:
            self._tell_notes(closed=True)

    def _tell_notes(self, *, closed: bool) -> None:
        for note in self._decision.notes:
            if note.closed == closed:
                lead = ", ".join(filter(None, [note.verb, "not on offer" * closed]))
                self._say(f"  {lead}: {note.text}" if lead else f"  {note.text}")

    def _preview(self, rest: str) -> None:
        preview = self._decision.preview(rest or self._decision.default)
        costs = [f"Costs {army_text(preview.cost)}."] if preview.cost else []
        for line in [*costs, *map(_outcome, preview.outcomes)] or ["It does just what it says."]:
            self._say(f"  {line}")

    def _status(self, _rest: str) -> None:
        print_powers(self._view, self._out)

    def _units(self, rest: str) -> None:
        print_cards(self._view, rest, self._decision.power, self._out)

    def _techs(self, rest: str) -> None:
        print_known_techs(self._view, rest, self._out)

    def _rules(self, rest: str) -> None:
        if rest:
            raise GrandfrontError("write: rules")
        print_rules(self._view, self._out)

    def _show(self, rest: str) -> None:
        view, power = self._view, self._decision.power
        world = view.state.world
        if rest:
            print_spaces(view, [world.space(rest), *world.space(rest).neighbours], self._out)
        else:
            print_spaces(view, [space for space in world.spaces if power in view.units(space.name)], self._out)

    def _reach(self, rest: str) -> None:
        unit, space = self._halves(rest, "from|in", "reach")
        phase = self._decision.kind if self._decision.kind.endswith("combat-move") else None
        print_reach(self._view, self._view.reach(space, unit, phase=phase, power=self._decision.power), self._out)

    def _odds(self, rest: str) -> None:
        view, versus = self._view, r"vs?\.?|against"
        if not re.search(rf"\s(?:{versus})\s", rest, re.IGNORECASE):
            if not (self._means_space(rest) if rest else view.state["battle_kind"]):
                raise GrandfrontError(f"write: {COMMANDS['odds']}")
            self._say(describe(view.odds_at(rest or None)))
            return
        attack, defend = self._halves(rest, versus, "odds")
        if view.state.world.unit_type.get(defend) is None and self._means_space(defend):
            self._say(describe(view.odds_at(defend, attack, attacker=self._decision.power)))
        else:
            self._say(describe(view.odds(attack, defend, attacker=self._decision.power)))

    def _means_space(self, text: str) -> bool:
        """Whether it is a space rather than an army, even if misspelt, so that an error suggests the right names."""
        world = self._view.state.world
        if world.space.get(text):
            return True
        if re.search(r"^\d|[,;:+&]|\sand\s|damaged", text, re.IGNORECASE) or world.unit_type.get(text):
            return False
        return bool(world.space.suggest(text)) or not world.unit_type.suggest(text)

    @staticmethod
    def _halves(text: str, separator: str, command: str) -> tuple[str, str]:
        parts = re.split(rf"\s(?:{separator})\s", text, maxsplit=1, flags=re.IGNORECASE)
        if len(parts) < 2:
            raise GrandfrontError(f"write: {COMMANDS[command]}")
        return parts[0], parts[1]

    def _undo(self, rest: str) -> None:
        if rest:
            raise GrandfrontError("undo goes back one decision; repeat it to go further")
        trial, steps = self._game.copy(), 0
        while not steps or trial.decision is None or trial.decision.power not in self._humans:
            trial.pop()
            steps += 1
        for _ in range(steps):
            undone = self._game.pop()
        # It may have been the other side's, and secret.
        self._say(f"  Took back: {undone if self._screen.is_for(trial.decision.power) else 'the last decision'}")

    def _save(self, rest: str) -> None:
        if not rest:
            raise GrandfrontError("write: save FILE")
        file = rest.strip("\"'")
        if not may_write(file, self.file, self._out):
            raise GrandfrontError(f"{file} is left as it is")
        self._game.save(file)
        self.file, self._saved = file, self._game._state
        self._say(f"  Saved to {rest}")

    def _quit(self, _rest: str) -> None:
        if not self._warn_if_unsaved():
            raise Quit
