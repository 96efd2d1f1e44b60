"""What the default bot does in self-play: what it buys in 1942, and whether it brings the other games to an end."""

from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import grandfront
from grandfront.lab.seats import Seats, bots_by_power

OTHER_GAMES = (
    ("waw",),
    ("waw", "waw-enhanced"),
    ("flames",),
    ("flames", "optional-units"),
    ("flames-advanced",),
    ("flames-advanced", "optional-units", "optional-nations", "optional-rules"),
)
RAIDS, DECIDED = "raids", "decided"


@cache
def load(game: str, *variants: str) -> grandfront.Rules:
    return grandfront.load(game, variants)


def play(names: tuple[str, ...], seed: int) -> Counter[str]:
    """The units that were bought, the raids, and who won."""
    game = load(*names).new_game(seed)
    seats, counts = Seats(bots_by_power(game.view().state.world, {})), Counter[str]()
    while game.decision:
        for event in seats.move(game):
            if event.kind == "purchase":
                counts.update(event.data["units"])
            counts[RAIDS] += event.kind == "battle" and event.data["battle"] == "raid"
    return counts + Counter([DECIDED, game.winner] if game.winner else [])


def means(pool: Executor, names: tuple[str, ...], games: int) -> Counter[str]:
    total = sum(pool.map(partial(play, names), range(games)), Counter[str]())
    return Counter({name: count / games for name, count in total.items()})


def show(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:.3g}" for name, count in counts.most_common())


def purchases(pool: Executor, games: int) -> None:
    usual = means(pool, ("1942",), games)
    print(f"1942, for each game: {show(usual)}", flush=True)
    with TemporaryDirectory() as folder:
        for name, unit in load("1942").units.items():
            if unit["domain"] != "fixed" and not unit["holds"]:
                file = Path(folder, f"cheap-{name}.toml")
                file.write_text(f"units.{name}.cost = {unit['cost'] // 2}\n")
                bought = means(pool, ("1942", str(file)), games)[name]
                print(f"{name} at {unit['cost'] // 2}: {bought:.3g} for each game, from {usual[name]:.3g}", flush=True)


def other_games(pool: Executor, games: int) -> None:
    for names in OTHER_GAMES:
        print(f"{' with '.join(names)}, for each game: {show(means(pool, names, games))}", flush=True)


def main() -> None:
    parts = {"purchases": purchases, "other-games": other_games}
    flags = ArgumentParser(prog="python -m benches.strength", description=__doc__)
    flags.add_argument("--only", choices=parts)
    flags.add_argument("--games", type=int, default=20, help="for each figure (default 20)")
    flags.add_argument("--jobs", type=int, default=2)
    args = flags.parse_args()
    if min(args.games, args.jobs) < 1:
        flags.error("--games and --jobs must be at least 1")
    with ProcessPoolExecutor(args.jobs) as pool:
        for name in [args.only] if args.only else parts:
            parts[name](pool, args.games)


if __name__ == "__main__":
    main()
