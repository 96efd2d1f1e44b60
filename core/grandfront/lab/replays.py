"""Plays one game of a run again."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from grandfront import Game, GrandfrontError
from grandfront.bots.discovery import find_maker, is_library
from grandfront.engine.dice import MOST_SEED
from grandfront.lab.plans import ticket_of
from grandfront.lab.results_file import ResultsFile, path_of
from grandfront.lab.runner import GameRunner, Record
from grandfront.lab.runs import File
from grandfront.lab.seats import name_of
from grandfront.support.files import read_text
from grandfront.support.names import Names, brief, whole_number


def _read(run: Any, seed: int) -> tuple[Any, dict[str, Record]]:
    """The run's plan and, from a results file, the games with that seed by arm."""
    if isinstance(run, Mapping):
        return run.get("run"), {}
    try:
        results = ResultsFile(run)
    except GrandfrontError:
        with suppress(ValueError, RecursionError, GrandfrontError, LookupError, TypeError):
            if "signature" in (result := json.loads(read_text(path_of(run, "a run")))):
                return result["run"], {}
        raise
    found = {record["arm"]: record for _, record in results.records() if record["seed"] == seed}
    if not found:
        raise GrandfrontError(f"{results.path} has no game with the seed {seed}")
    return results.run, found


def _real_paths(paths: Any) -> set[str]:
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        raise GrandfrontError(f"allow_bots is a list of paths, not {brief(paths)}")
    return {os.path.realpath(os.path.expanduser(path_of(path, "a bot to allow"))) for path in paths}


def _check_libraries(bots: Iterable[str], allowed: set[str]) -> None:
    """A result may come from a stranger, so its word is not enough to load code."""
    for name in filter(is_library, bots):
        if os.path.realpath(find_maker(name).name) not in allowed:
            raise GrandfrontError(f"this run would load the code in {name!r}; if you trust it, name it in --allow-bot")


def played_again(
    run: Mapping[str, Any] | File, seed: int, arm: str | None, allow_bots: Iterable[File] = ()
) -> tuple[Record, Game]:
    seed = whole_number(seed, "the seed", 0, MOST_SEED)
    plan, recorded = _read(run, seed)
    try:
        arms = list(recorded or plan["rules"])
        if plan["command"] == "duel":
            raise GrandfrontError("a duel has no games to play again; ask odds for one of its battles")
        if arm is None and len(arms) > 1:
            raise GrandfrontError(f"name the arm: {' or '.join(arms)}")
        arm = arms[0] if arm is None else Names("arm", {name: name for name in arms})(arm) if recorded else str(arm)
        ticket = ticket_of(plan, arm, seed)._replace(watched="")
        _check_libraries(map(name_of, ticket.bots.values()), _real_paths(allow_bots))
        record, game = GameRunner().play(ticket)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise GrandfrontError("this is not the result of a run of games, or it is damaged") from None
    if recorded and recorded[arm]["digest"] not in ("", game.digest()):
        raise GrandfrontError("the game now ends otherwise: a bot or a rule has changed, or a bot has luck of its own")
    return record, game


def rerun(run: Mapping[str, Any] | File, seed: int, arm: str | None = None, *, allow_bots: Iterable[File] = ()) -> Game:
    """The game with that seed, played to its end or its failure. `run` is a result, its JSON file or a results file."""
    return played_again(run, seed, arm, allow_bots)[1]
