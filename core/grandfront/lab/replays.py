"""Plays one game of a run again."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from grandfront import Game, GrandfrontError
from grandfront.lab.journal import Journal, path_of
from grandfront.lab.plans import match_of
from grandfront.lab.referee import Record, Referee
from grandfront.lab.runs import File
from grandfront.rules.dice import MOST_SEED
from grandfront.rules.files import read_text
from grandfront.rules.names import Names, whole_number


def _read(run: Any, seed: int) -> tuple[Any, dict[str, Record]]:
    """The run's plan and, from a results file, the games with that seed by arm."""
    if isinstance(run, Mapping):
        return run.get("run"), {}
    try:
        journal = Journal(run)
    except GrandfrontError:
        with suppress(ValueError, RecursionError, GrandfrontError, LookupError, TypeError):
            if "signature" in (result := json.loads(read_text(path_of(run, "a run")))):
                return result["run"], {}
        raise
    found = {record["arm"]: record for _, record in journal.records() if record["seed"] == seed}
    if not found:
        raise GrandfrontError(f"{journal.path} has no game with the seed {seed}")
    return journal.run, found


def played_again(run: Mapping[str, Any] | File, seed: int, arm: str | None) -> tuple[Record, Game]:
    seed = whole_number(seed, "the seed", 0, MOST_SEED)
    plan, recorded = _read(run, seed)
    try:
        arms = list(recorded or plan["rules"])
        if arm is None and len(arms) > 1:
            raise GrandfrontError(f"name the arm: {' or '.join(arms)}")
        arm = arms[0] if arm is None else Names("arm", {name: name for name in arms})(arm) if recorded else str(arm)
        record, game = Referee().play(match_of(plan, arm, seed)._replace(watched=""))
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise GrandfrontError("this is not a result of simulate, compare or rank, or it is damaged") from None
    if recorded and recorded[arm]["digest"] not in ("", game.digest()):
        raise GrandfrontError("the game now ends otherwise: a bot or a rule has changed, or a bot has luck of its own")
    return record, game


def rerun(run: Mapping[str, Any] | File, seed: int, arm: str | None = None) -> Game:
    """The game with that seed, played to its end or its failure. `run` is a result, its JSON file or a results file."""
    return played_again(run, seed, arm)[1]
