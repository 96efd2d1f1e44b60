"""Boards of many copies of Revised, with as many times the units, and the memory that large work takes."""

import re
import resource
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import pytest

import grandfront
from grandfront.bots import make_bot
from tiled_board import tiled

from .conftest import RATIOS
from .timing import duration, figure, in_new_process, verdict

COPIES, RUNS = 10, 3


def kilobytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * resource.getpagesize() / 1024


def peak_megabytes():
    """`getrusage` would count the parent's memory too."""
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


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


def first_turn(file):
    """The CPU seconds of a bot's turn, and the most megabytes that the process has held."""
    game, bot, rng = grandfront.load("revised", [file]).new_game(1), make_bot("general"), Random(1)
    first, start = game.view().state.power, process_time()
    while game.view().state.power == first:
        game.push(bot.choose(game.view(game.decision.power), rng))
    return process_time() - start, peak_megabytes()


def median_costs(file, measure=costs):
    return [median(runs) for runs in zip(*(in_new_process(measure, file) for _ in range(RUNS)), strict=True)]


def test_large_board(benchmark, tmp_path):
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


def test_turn_on_ten_thousand_spaces(benchmark, tmp_path):
    if benchmark.disabled:
        pytest.skip("it only measures")
    large, huge = tmp_path / "large.toml", tmp_path / "huge.toml"
    large.write_text(tiled(COPIES))
    huge.write_text(tiled(69))  # 9,867 spaces
    (seconds, memory), (base, _) = benchmark.pedantic(median_costs, [huge, first_turn]), median_costs(large, first_turn)
    RATIOS.append(
        f"turn_on_ten_thousand_spaces: {duration(seconds)} against {duration(base)}, {figure(seconds / base)} times "
        f"that on 1,430 {verdict(seconds / base, 10)}; {figure(memory)} MB {verdict(memory, 300)}"
    )


def batch_of_waves(count):
    rng, kinds = Random(1), ("inf", "art", "tank", "fighter")
    armies = ({kind: rng.randint(1, 3) for kind in rng.sample(kinds, 2)} for _ in range(3 * count))
    battles = [{"attack": first, "defend": next(armies), "waves": [next(armies)]} for first in armies]
    return len(grandfront.load("1942").odds_batch(battles)), peak_megabytes()


def test_batch_of_waves(benchmark):
    count = 100 if benchmark.disabled else 100_000
    answered, memory = benchmark.pedantic(in_new_process, [batch_of_waves, count])
    assert answered == count
    if benchmark.stats:
        RATIOS.append(f"batch_of_waves: {duration(benchmark.stats['min'])}, {figure(memory)} MB {verdict(memory, 300)}")
