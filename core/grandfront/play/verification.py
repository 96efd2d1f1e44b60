"""Checks a game's dice against the commitment to its seed."""

from dataclasses import dataclass

from grandfront.engine.actions import Edit
from grandfront.engine.set_up import starting_state
from grandfront.play.checkpoints import difference
from grandfront.play.commitment import digest_of, read_hex
from grandfront.play.game import Game


@dataclass(frozen=True)
class Verification:
    """It is true if there are no `problems`. `warnings` are what the players must judge for themselves."""

    commitment: str | None
    seed: int | None
    salt: str | None
    problems: list[str]
    warnings: list[str]

    def __bool__(self) -> bool:
        return not self.problems


def _commitment_problems(game: Game, published: str | None) -> list[str]:
    origin = game._origin
    if origin.earlier:
        return [f"the game was given other dice after action {origin.earlier[0].until}"]
    if origin.supply.seed is None or origin.supply.supplied:
        return ["the game's dice were supplied, so no commitment covers them"]
    if origin.commitment is None:
        return ["the game has no commitment: it was sampled from a view, or begun by a version that made none"]
    problems = []
    if digest_of(origin.supply.seed, origin.commitment.salt) != origin.commitment.digest:
        problems.append("the seed is not the one that was committed to")
    if published not in (None, origin.commitment.digest):
        problems.append(f"the game's commitment is {origin.commitment.digest}, and not the one that was published")
    return problems


def verify(game: Game, commitment: str | None = None) -> Verification:
    """Check that the seed is the committed one, and that the log, played with its dice, leads to this position.

    `commitment` is the one that was published at the start. Without it, the game is checked only against its own.
    """
    published = None if commitment is None else read_hex(commitment, "a commitment")
    game, warnings = game.copy(), []
    problems = _commitment_problems(game, published)
    problems += [f"the log does not replay: {each.complaint}" for each in game._replay()._checkpoints]
    if published is None and not problems:
        warnings.append("no commitment was given; compare this one with the one that was published at the start")
    if game.decision:
        warnings.append("the game is not over, and whoever holds its save can work out the coming dice")
    start = game._origin.start
    if changed := difference(start, starting_state(start.rules)):
        warnings.append(f"the game did not start from the set-up: it differs in {changed}")
    edits = [str(number) for number, action in enumerate(game.log, 1) if isinstance(action, Edit)]
    if edits:
        warnings.append(f"the position was edited, at action {', '.join(edits)}")
    digest, salt = game._origin.commitment or (None, None)
    return Verification(digest, game.seed, salt, problems, warnings)
