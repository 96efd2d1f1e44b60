"""Times the listing of a move phase's answers. A release's own Python runs it too, so it uses only public names."""

import sys
from time import perf_counter

import grandfront


def listing(rules: grandfront.Rules, repeats: int) -> tuple[float, int]:
    """The seconds taken at the first combat move of that many new games, and the number of answers."""
    seconds, count = 0.0, 0
    for seed in range(repeats):
        game = rules.new_game(seed)
        while game.decision and game.decision.kind != "combat-move":
            game.push(game.decision.default)
        start = perf_counter()
        count = len(list(game.decision.answers)) if game.decision else 0
        seconds += perf_counter() - start
    return seconds, count


if __name__ == "__main__":
    loaded = grandfront.load("1942")
    for line in sys.stdin:
        print(*listing(loaded, int(line.split()[1])), flush=True)
