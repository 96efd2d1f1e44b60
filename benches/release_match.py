"""Plays one of our bots against the default bot of an earlier release, in whole games with the usual options.

Today's engine is the referee, and each bot makes all of its own side's decisions. The release follows the game in its
own engine, in another process. Where a corrected rule makes the two part, it takes up the referee's position.
"""

import json
import subprocess
import sys
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import grandfront
from grandfront import Event, Game, IllegalAction
from grandfront.lab.runner import MOST_ACTIONS_IN_A_TURN
from grandfront.lab.seats import DEFAULT_BOT, Seats
from grandfront.play.standing import production, unit_value

from . import bot_matches
from .match_summary import Record
from .peers import HERE, Driver

RELEASE = "bf8fb20"  # 0.4.0
MOST_REFUSALS = 10  # of one decision, before it takes its default
NOTE = "An unfinished game scores a half. The times are those of the bots' choices alone."
PARTED = "Times that the release took up the referee's position"
REFUSED = "Actions of the release that the referee refused"
DEFAULTED = "Decisions of the release that took the default instead"
load = cache(grandfront.load)


class Release(Driver):
    name = "The release"

    def __init__(self, args: Namespace, checkout: Path, folder: Path) -> None:
        super().__init__(folder)
        self._args, self._checkout = args, checkout
        self._unsent: list[dict[str, Any]] = []
        self._seconds, self._remarks = Counter[str](), Counter[str]()

    def build(self) -> list[object]:
        return [python_of(self._checkout), "-I", "-B", HERE / "released_bot.py", DEFAULT_BOT]

    def _request(self, *request: object) -> Any:
        self.tell(json.dumps(request))
        return json.loads(self.hear())

    def _answer(self, game: Game, is_checked: bool) -> Any:
        """The released bot's action, or None if its engine does not ask this decision."""
        asked, unsent = [game.decision.power, game.decision.kind, game.decision.space], self._unsent
        self._unsent = []
        reply = self._request("choose", unsent, asked, game.digest() if is_checked else None)
        if reply is None:
            self._remarks[PARTED] += 1
            game.save(path := self.folder / "game.json")
            if self._request("open", str(path)) is not False:
                reply = self._request("choose", [], asked, None)
        if reply:
            self._seconds["theirs"] += reply["seconds"]
        return reply and reply["action"]

    def _their_move(self, game: Game, is_checked: bool) -> list[Event]:
        for _ in range(MOST_REFUSALS):
            if (action := self._answer(game, is_checked)) is None:
                break
            with suppress(IllegalAction):
                return game.push(action)
            self._remarks[REFUSED] += 1
            is_checked = True
        self._remarks[DEFAULTED] += 1
        return game.push(game.decision.default)

    def _our_move(self, game: Game, seats: Seats) -> list[Event]:
        start = process_time()

        def push(game: Game, action: Any) -> list[Event]:
            self._seconds["ours"] += process_time() - start
            return game.push(action)

        return seats.move(game, push)

    def play(self, seed: int, edition: str, side: str) -> Record:
        game = load(edition).new_game(seed, max_rounds=self._args.rounds)
        ours = [power.name for power in game.view().state.world.powers if power.side.name == side]
        seats, turns, events = Seats(dict.fromkeys(ours, self._args.bot)), Counter(ours=0, theirs=0), game.events
        self._request("new", edition, seed, game.max_rounds)
        self._unsent, self._seconds, self._remarks = [], Counter(ours=0, theirs=0), Counter()
        actions = 0
        while game.decision:
            begun = [event.data["power"] for event in events if event.kind == "turn"]
            turns.update("ours" if power in ours else "theirs" for power in begun)
            if (actions := 0 if begun else actions + 1) > MOST_ACTIONS_IN_A_TURN:
                raise grandfront.GrandfrontError(f"{game.decision.power} did not end a turn in {actions - 1:,} actions")
            # A digest takes longer than most moves, so the two are compared only as the release begins a turn.
            events = self._our_move(game, seats) if game.decision.power in ours else self._their_move(game, bool(begun))
            self._unsent.append(game._last.action)
        state = game.view().state
        standing = {"production": production(state), "unit_value": unit_value(state)}
        work = {"seconds": self._seconds, "turns": turns, "remarks": self._remarks}
        return {"winner": game.winner, "rounds": game.round, **standing, **work}


def python_of(checkout: Path) -> Path:
    return checkout / ".venv/bin/python"


def _output(*command: object, given: bytes | None = None) -> bytes:
    try:
        return subprocess.run(list(map(str, command)), input=given, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as failure:
        said = getattr(failure, "stderr", b"").decode(errors="replace").strip()[-500:] or failure
        sys.exit(f"{' '.join(map(str, command))} failed: {said}")


def commit_of(repository: Path, name: str) -> str:
    return _output("git", "-C", repository, "rev-parse", "--verify", f"{name}^{{commit}}").decode()[:7]


def build(commit: str, folder: Path) -> None:
    print(f"Building {commit}, which takes a few minutes.", file=sys.stderr)
    _output("tar", "-x", "-C", folder, given=_output("git", "-C", HERE.parent, "archive", commit))
    _output(sys.executable, "-m", "venv", folder / ".venv")
    _output(python_of(folder), "-m", "pip", "install", "-q", folder)


def main() -> None:
    flags = bot_matches.parser("release_match", __doc__, games=400, rounds=30)
    which = flags.add_mutually_exclusive_group()
    which.add_argument("--commit", default=RELEASE, help=f"the release to build (default {RELEASE})")
    which.add_argument("--built", metavar="FOLDER", type=Path, help="a git checkout that is installed in its .venv")
    args = bot_matches.checked(flags)
    if args.built and not python_of(args.built).is_file():
        flags.error(f"there is no {python_of(args.built)}; run `make install` in that checkout")
    commit = commit_of(args.built, "HEAD") if args.built else commit_of(HERE, args.commit)
    with TemporaryDirectory() as folder:
        if args.games and not args.built:
            build(commit, Path(folder))
        checkout = Path(args.built or folder).resolve()
        bot_matches.run(args, f"{DEFAULT_BOT} at {commit}", partial(Release, args, checkout), NOTE)


if __name__ == "__main__":
    main()
