"""A board ten times the size of Revised, with ten times the units, beside Revised itself."""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random
from statistics import median
from time import process_time

import grandfront
from grandfront.bots import make_bot
from tiled_board import tiled

from .conftest import RATIOS
from .timing import duration, figure

COPIES, RUNS = 10, 3


def kilobytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * resource.getpagesize() / 1024


def costs(file):
    """The CPU seconds to load, those for the bots to play a round, and the memory that both take."""
    make_bot("general")
    before, start = kilobytes(), process_time()
    game, rng = grandfront.load("revised", [file]).new_game(1, max_rounds=1), Random(1)
    bots = {power.name: make_bot("general") for power in game.view().state.world.powers}
    loaded = process_time()
    while decision := game.decision:
        game.push(bots[decision.power].choose(game.view(decision.power), rng))
    return loaded - start, process_time() - loaded, kilobytes() - before


def median_costs(file):
    """Each run has a process of its own, so that it reuses no memory and no compiled battle."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        return [median(runs) for runs in zip(*processes.map(costs, [file] * RUNS), strict=True)]


def test_large_board(benchmark, tmp_path, monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # for the processes to find this module
    plain, large = tmp_path / "plain.toml", tmp_path / "large.toml"
    plain.write_text(tiled(1))
    large.write_text(tiled(COPIES))
    rules = benchmark.pedantic(grandfront.load, ["revised", [large]])
    assert len(rules.new_game(1).view().state.world.spaces) == 143 * COPIES
    if benchmark.stats:  # it has none while benchmarks are disabled
        shown = {"loading": duration, "a round": duration, "memory": lambda size: f"{figure(size / 1024)} MB"}
        for (what, show), ours, base in zip(shown.items(), median_costs(large), median_costs(plain), strict=True):
            RATIOS.append(
                f"large_board, {what}: {show(ours)} against {show(base)}, {figure(ours / base)} times Revised"
            )
