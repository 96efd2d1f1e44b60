"""Checks that a battle comes out the same whether it is played, sampled or solved."""

from collections import Counter
from collections.abc import Iterable, Mapping
from math import sqrt
from typing import Any

from grandfront import Rules
from grandfront.odds.armies import HeldTechs

OUTCOMES = ("attacker_wins", "defender_wins", "draw", "stalemate")
SIGMAS = 4.5  # a true result strays this far about once in 150,000 comparisons
SAMPLES = 20_000


def _compare(what: str, name: str, share: float, chance: float, trials: int) -> None:
    # The second term allows for rare outcomes, where the normal approximation is too tight.
    if abs(share - chance) > SIGMAS * sqrt(chance * (1 - chance) / trials) + 3 * (0 < chance < 1) / trials + 1e-9:
        raise AssertionError(f"{name}: {what} gives {share:.4f} over {trials} battles, and exact gives {chance:.4f}")


def check_battle(
    rules: Rules,
    attack: str | Mapping[str, int],
    defend: str | Mapping[str, int],
    *,
    attacker: str,
    defender: str,
    where: str,
    attack_tech: Iterable[str] = (),
    defend_tech: Iterable[str] = (),
    plays: int = 200,
    seed: int = 0,
) -> None:
    """Raise AssertionError unless played, sampled and exact results agree within sampling error.

    On land, `where` must be hostile to the attacker. The battle is played with every decision's default.
    """
    techs = {attacker: list(attack_tech), defender: list(defend_tech)}
    setting: dict[str, Any] = {"attacker": attacker, "defender": defender, "where": where}
    setting |= {"attack_tech": HeldTechs(techs[attacker]), "defend_tech": HeldTechs(techs[defender])}
    exact = rules.odds(attack, defend, **setting)
    sampled = rules.odds(attack, defend, trials=SAMPLES, seed=seed, **setting)
    if exact.method != "exact":
        raise AssertionError("the battle is too large to solve exactly")
    position = {
        "clear": True,
        "power": attacker,
        "phase": "combat",
        "spaces": {where: {"units": {attacker: attack, defender: defend}}},
        "powers": {power: {"techs": held} for power, held in techs.items()},
        "state": {"stance": {where: "fight"}},
    }
    played: Counter[str] = Counter()
    for number in range(plays):
        game = rules.new_game(seed * plays + number, position=position)
        while not (ends := [event for event in game.events if event.kind == "battle-end"]):
            assert game.decision is not None
            game.push(game.decision.default)
        end = ends[0].data
        # By default nobody retreats, so these attackers were forced out, and the odds count that as their loss.
        played[end["outcome"] if end["outcome"] != "retreat" else "defender_wins" if end["defenders"] else "draw"] += 1
    for outcome in OUTCOMES:
        name = f"{outcome} of {attack} {techs[attacker]} against {defend} {techs[defender]}"
        _compare("sampling", name, getattr(sampled, outcome), getattr(exact, outcome), SAMPLES)
        _compare("play", name, played[outcome] / plays, getattr(exact, outcome), plays)
