"""Times the engine beside its peers in the same run, and prints the ratios."""

from contextlib import closing, nullcontext

import pytest

from .peers import ATTACKER_WINS, Limit, MissingPeer, TripleA
from .timing import Work, duration, figure, one_core, typical_times, verdict

RATIOS, MISSING = [], set()


@pytest.fixture(autouse=True)
def importable(monkeypatch, pytestconfig):
    """For new processes to find these modules."""
    monkeypatch.syspath_prepend(pytestconfig.rootpath)


@pytest.fixture(scope="session")
def limit(tmp_path_factory):
    """For each of limit.c's battles: `attacker_wins`, and the Work of one exact `solve` and one sampled `battle`."""
    with closing(Limit(tmp_path_factory.mktemp("limit"))) as peer:
        yield {
            size: {"attacker_wins": wins, "solve": peer.work("solve", size), "battle": peer.work("battle", size)}
            for size, wins in ATTACKER_WINS.items()
        }


@pytest.fixture(scope="session")
def triplea(tmp_path_factory):
    """The Work of one range-4 `search` and of one medium `battle`."""
    with closing(TripleA(tmp_path_factory.mktemp("triplea"))) as peer:
        yield {task: peer.work(task) for task in ("search", "battle")}


@pytest.fixture
def race(benchmark, request):
    """Benchmark a call, record how it compares with a peer's Work, and return its result.

    `target` is the least multiple of the peer's speed; `at_most` is instead the greatest multiple of its time.
    Give a Work in place of a call if only part of it is to be timed. The result is then its seconds.
    """

    def compare(work, baseline, peer, target, at_most):
        name, ours = request.node.name.removeprefix("test_"), work.run(1)
        try:
            theirs, ours = typical_times(peer, work)
        except MissingPeer as missing:
            MISSING.add(str(missing))
            RATIOS.append(f"{name}: {duration(ours / peer.count)}; not compared, for want of a peer")
            return
        speed = benchmark.extra_info["speed_ratio"] = theirs / ours
        line = f"{name}: {duration(ours / peer.count)} against {duration(theirs / peer.count)}, "
        if at_most is not None:
            line += f"{figure(1 / speed)} times the time of {baseline} {verdict(1 / speed, at_most)}"
        else:
            line += f"{figure(speed)} times the speed of {baseline}"
            line += "" if target is None else f" (target {target:g}: {'met' if speed >= target else 'MISSED'})"
        RATIOS.append(line)

    def race(call, baseline, peer, target=None, *, at_most=None, threaded=False):
        is_work = isinstance(call, Work)
        result = benchmark.pedantic(call.run, [1]) if is_work else benchmark(call)
        if benchmark.stats:  # it has none while benchmarks are disabled
            with nullcontext() if threaded else one_core():
                compare(call if is_work else Work.calling(call), baseline, peer, target, at_most)
        return result

    return race


def pytest_terminal_summary(terminalreporter):
    if RATIOS or MISSING:
        terminalreporter.section("times beside the peers")
    for line in [*RATIOS, *sorted(MISSING)]:
        terminalreporter.write_line(line)
