"""Asks a person at the terminal for a decision."""

import re
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, TextIO

from grandfront import Decision, Event, Game, GrandfrontError, View
from grandfront.cli.board import print_powers, print_reach, print_spaces
from grandfront.cli.odds_text import describe
from grandfront.cli.tables import print_table
from grandfront.play.actions import KEYWORDS
from grandfront.rules.names import allowing_prefixes, army_text

COMMANDS = {
    "help": "this list",
    "options": "every legal answer; options SPACE narrows it",
    "status": "each power's cash, territory and cities",
    "show": "your units; show SPACE gives that space and its neighbours",
    "reach": "reach UNIT from SPACE",
    "odds": "odds SPACE for a battle on the board; odds ARMY vs SPACE with more units; odds ARMY vs ARMY",
    "undo": "go back to your previous decision",
    "save": "save FILE, and keep the game there from now on",
    "quit": "stop, saving the game if it has a file",
}


class Quit(Exception):
    pass


def _values(field: dict[str, Any]) -> str:
    if field["type"] == "number":
        return f"{field['least']} to {field['most']}"
    if field["type"] == "one_of":
        return " | ".join(", ".join(each) if isinstance(each, list) else str(each) for each in field["choices"])
    total = field["total"]
    return (
        f"{total['most']} of: {army_text(field['most'])}" if total["least"] > 1 else f"up to {army_text(field['most'])}"
    )


class Prompt:
    def __init__(self, game: Game, humans: Collection[str], out: TextIO, file: str | None) -> None:
        self.file = file  # where the game is kept
        self._game, self._humans, self._out = game, humans, out
        if sys.stdin is not None and sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  (gives input() line editing and history)
        self._say("Type an action, or press Enter for the default. Names may be cut short. Try: help")

    @property
    def _decision(self) -> Decision:
        assert self._game.decision is not None
        return self._game.decision

    @property
    def _view(self) -> View:
        return self._game.view(self._decision.power)

    def _say(self, text: str) -> None:
        print(text, file=self._out)

    def _read(self) -> str:
        question = f"{self._decision.power} [{self._decision.default}]> "
        if self._out is not sys.stdout:
            print(question, end="", file=self._out, flush=True)
        try:
            line = input(question if self._out is sys.stdout else "")
        except (EOFError, RuntimeError):  # the second, if there is no standard input at all
            raise Quit from None
        except UnicodeDecodeError:
            raise GrandfrontError("that line is not text in this terminal's encoding") from None
        if not sys.stdin.isatty():
            self._say(line)
        return line.lstrip("\ufeff").strip()

    def ask(self) -> list[Event]:
        """Read lines until the game has changed."""
        usages = dict.fromkeys(answer["usage"] for answer in self._decision.answers)
        self._say(f"\n{self._decision.prompt}  ({'; '.join(usages)})")
        while True:
            try:
                line = self._read()
                word, _, rest = line.partition(" ")
                word = {"?": "help", "exit": "quit"}.get(word.lower(), word.lower())
                with allowing_prefixes():
                    if word not in COMMANDS:
                        return self._game.push(line or self._decision.default)
                    command: Callable[[str], None] = getattr(self, f"_{word}")
                    command(rest.strip())
                if word == "undo":
                    return []
            except GrandfrontError as failure:
                self._say(f"  {failure}")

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

    def _status(self, _rest: str) -> None:
        print_powers(self._view, self._out)

    def _show(self, rest: str) -> None:
        view = self._view
        world = view.state.world
        if rest:
            print_spaces(view, [world.space(rest), *world.space(rest).neighbours], self._out)
        else:
            print_spaces(view, [space for space in world.spaces if view.power in view.units(space.name)], self._out)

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
            self._say(describe(view.odds_at(defend, attack, attacker=view.power)))
        else:
            self._say(describe(view.odds(attack, defend, attacker=view.power)))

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
        self._say(f"  Took back: {undone}")

    def _save(self, rest: str) -> None:
        if not rest:
            raise GrandfrontError("write: save FILE")
        file = rest.strip("\"'")
        self._game.save(file)
        self.file = file
        self._say(f"  Saved to {rest}")

    def _quit(self, _rest: str) -> None:
        raise Quit
