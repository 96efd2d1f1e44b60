"""What each rule costs in time."""

import gc
from collections.abc import Mapping
from math import comb, sqrt
from statistics import median
from time import process_time
from typing import Any

from grandfront import GrandfrontError, Rules
from grandfront.engine.dice import read_seed
from grandfront.lab.plans import ONLY_ARM, described
from grandfront.lab.progress import progress_of
from grandfront.lab.runs import read_bots, read_rules
from grandfront.lab.stats import ALPHA
from grandfront.lab.subjects import Only, chosen_rules
from grandfront.lab.workloads import Work, case_of
from grandfront.play.game import read_max_rounds
from grandfront.support.names import whole_number

NOTE = "These times describe play between bots, and a few fixed battles, on this machine."
SAMPLE_SECONDS = 0.005
FEWEST_REPEATS = 6  # fewer give no 95% interval for a median


def _seconds(work: Work) -> float:
    """CPU time for one call, from enough calls to move a coarse clock."""
    calls, start = 0, process_time()
    while (taken := process_time() - start) < SAMPLE_SECONDS or not calls:
        work()
        calls += 1
    return taken / calls


def median_and_noise(ratios: list[float]) -> tuple[float, float]:
    """The noise is a fraction: how far each way the sign test's 95% interval for the median reaches."""
    ordered, n = sorted(ratios), len(ratios)
    outside, ways = 0, 1
    while 2 * (ways := ways + comb(n, outside + 1)) / 2**n <= ALPHA:
        outside += 1
    return median(ordered), sqrt(ordered[-1 - outside] / ordered[outside]) - 1


def _race(works: tuple[Work, Work] | None, repeats: int) -> tuple[float | None, ...]:
    """The ratio, its noise and the seconds with the rule. The two take turns, so they meet the same load."""
    if works is None:
        return None, None, None
    samples, collecting = [], gc.isenabled()
    gc.disable()  # a collection would fall on whichever happened to be running
    try:
        for turn in range(-1, repeats):  # the first only fills the rulesets' tables
            order = 1 if turn % 2 else -1
            samples.append([_seconds(work) for work in works[::order]][::order])
            gc.collect(0)
    finally:
        if collecting:
            gc.enable()
    return *median_and_noise([on / off for on, off in samples[1:]]), median(on for on, _ in samples[1:])


def bench(
    rules: Rules,
    *,
    only: Only = None,
    seed: int | None = 1,
    max_rounds: int = 2,
    repeats: int = 11,
    bots: Mapping[str, str] | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Each rule's time, in play and in odds, as a ratio to the same rules without it. See docs/lab.md."""
    names, seated = chosen_rules(read_rules(rules), only), read_bots([rules], bots or {})
    seed, max_rounds = read_seed(seed), read_max_rounds(max_rounds)
    repeats, timed, skipped = whole_number(repeats, "repeats", FEWEST_REPEATS, 1000), list[dict[str, Any]](), []
    with progress_of("Rules", len(names), progress) as show:
        for done, name in enumerate(names, 1):
            try:
                case = case_of(rules, name, seed, max_rounds, seated)
            except GrandfrontError as failure:
                skipped.append({"id": name, "why": str(failure)})
                continue
            keys = ("ratio", "noise", "seconds", "odds_ratio", "odds_noise", "odds_seconds")
            times = dict(zip(keys, (*_race(case.play, repeats), *_race(case.odds, repeats)), strict=True))
            timed.append({"id": name, **times, "orders": case.orders, "uses": case.uses, "also_off": case.also_off})
            show(done)
    return {
        "command": "bench",
        "note": NOTE,
        "rulesets": {ONLY_ARM: described(rules)},
        "seed": seed,
        "max_rounds": max_rounds,
        "repeats": repeats,
        "bots": seated,
        "rules": sorted(timed, key=lambda entry: -entry["ratio"]),
        "skipped": skipped,
    }
