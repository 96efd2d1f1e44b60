"""A long run, from the folder `tests`: python -m fuzz [TARGET]... [--seconds S] [--first SEED]."""

import argparse
import faulthandler
import sys
import traceback
from collections import Counter
from itertools import count
from time import process_time

from fuzz.targets import TARGETS, moments, rulesets, run_case

HUNG_SECONDS = 300


def fuzz(target, first, seconds):
    """Print each kind of failure once, and return how many cases failed."""
    end, outcomes, places = process_time() + seconds, Counter(), set()
    for seed in count(first):
        if process_time() > end:
            break
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
        if sys.stderr.isatty():  # so that a crash leaves its seed on the screen
            print(target, seed, end="\r", file=sys.stderr)
        try:
            outcomes["accepted" if run_case(target, seed) else "refused"] += 1
        except Exception as failure:
            outcomes["failed"] += 1
            place = traceback.extract_tb((failure.__cause__ or failure).__traceback__)[-1][:2]
            if place not in places:
                places.add(place)
                traceback.print_exception(failure, limit=-4)
    print(f"{target}: {outcomes.total():,} cases from seed {first}:", dict(outcomes), flush=True)
    return outcomes["failed"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m fuzz")
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time for each target")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    args = parser.parse_args()
    faulthandler.enable()
    for ruleset in rulesets():  # so that setting up takes none of a target's time
        moments(*ruleset)
    sys.exit(sum(fuzz(target, args.first, args.seconds) for target in args.targets) > 0)
