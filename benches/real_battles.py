"""The different battles of some games between bots, as keywords of `odds`. Run this to record a new set.

The sets in `battles/` are kept as they are, so that figures stay comparable when the bots change.
"""

import json
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import grandfront
from grandfront import Game, GrandfrontError, Rules
from grandfront.lab.seats import DEFAULT_BOT, Seats

FOLDER = Path(__file__).with_name("battles")
SETS = {"1942": ("1942", []), "1942-other-seeds": ("1942", []), "wonder-weapons": ("revised", ["wonder-weapons"])}
Battle = dict[str, Any]


def rules_and_battles(name: str) -> tuple[Rules, list[Battle]]:
    return grandfront.load(*SETS[name]), json.loads((FOLDER / f"{name}.json").read_text())


def solve(rules: Rules, battle: Battle) -> tuple[float, dict[int, float], dict[int, float]]:
    """All that a calculator would show."""
    odds = rules.odds(**battle)
    return odds.attacker_wins, odds.attacker_survivors, odds.defender_survivors


def seconds_on_new_rules(name: str) -> float:
    rules, battles = rules_and_battles(name)
    start = perf_counter()
    for battle in battles:
        solve(rules, battle)
    return perf_counter() - start


def _is_taken(rules: Rules, battle: Battle) -> bool:
    try:
        rules.odds(**battle)
    except GrandfrontError:
        return False
    return True


def _battles_of(rules: Rules, game: Game) -> Iterator[Battle]:
    """Each has the techs of the attacker and of a territory's owner, if they bear on it."""
    seats = Seats({power.name: DEFAULT_BOT for power in game.view().state.world.powers})
    while game.decision:
        before = game.view().to_json()
        for event in seats.move(game):
            if event.kind != "battle" or event.data["battle"] == "raid":
                continue
            battle = {"attack": dict(event.data["attackers"]), "defend": dict(event.data["defenders"])}
            battle["defend"].pop("factory", None)
            holders = {"attack_tech": before["turn"], "defend_tech": before["spaces"][event.data["space"]]["owner"]}
            for key, power in holders.items():
                held = before["powers"][power]["techs"] if power else []
                if techs := [tech for tech in held if _is_taken(rules, battle | {key: [tech]})]:
                    battle[key] = techs
            if _is_taken(rules, battle):
                yield battle


def main() -> None:
    flags = ArgumentParser(description=__doc__)
    flags.add_argument("set", choices=list(SETS))
    flags.add_argument("--seed", type=int, default=101, help="of the first game")
    flags.add_argument("--battles", type=int, default=300)
    args = flags.parse_args()
    rules, found, seed = grandfront.load(*SETS[args.set]), dict[str, None](), args.seed
    while len(found) < args.battles:
        game, seed = rules.new_game(seed, max_rounds=10), seed + 1
        found |= dict.fromkeys(json.dumps(battle) for battle in _battles_of(rules, game))
    (FOLDER / f"{args.set}.json").write_text("[\n" + ",\n".join([*found][: args.battles]) + "\n]\n")


if __name__ == "__main__":
    main()
