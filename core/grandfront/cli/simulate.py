"""`simulate`."""

import sys
from argparse import Namespace
from typing import Any

from grandfront.cli.arguments import pairs, rules_of
from grandfront.cli.tables import print_table
from grandfront.lab import simulate as lab
from grandfront.play.game import read_max_rounds
from grandfront.play.loading import DEFAULT_MAX_ROUNDS
from grandfront.rules.dice import read_seed
from grandfront.rules.names import whole_number


def simulate(args: Namespace) -> dict[str, Any]:
    games = whole_number(args.games, "--games", 1)
    jobs = whole_number(args.jobs, "--jobs", 1, 256)
    limit = read_max_rounds(DEFAULT_MAX_ROUNDS if args.max_rounds is None else args.max_rounds)

    def progress(played: int) -> None:
        if sys.stderr.isatty():
            print(f"\rPlayed {played} of {games}", end="\n" * (played == games), file=sys.stderr, flush=True)

    result = lab.simulate(rules_of(args), games, read_seed(args.seed), limit, pairs(args.bot, "--bot"), jobs, progress)
    if not args.json:
        counts = {f"{side} win": count for side, count in result["wins"].items()}
        counts[f"unfinished after round {limit}"] = result["unfinished"]
        rows = [(name, count, f"{count / games:.0%}") for name, count in counts.items()]
        print_table(f"{games} games between bots", ["result", "games", "share"], rows)
        print(f"Mean length {result['rounds_total'] / games:.1f} rounds. Seed {result['seed']}.")
        print(f"Signature {result['signature']}")
    return result
