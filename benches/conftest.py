"""Times the engine beside a baseline in the same run, and prints the ratios."""

import json
import subprocess
from pathlib import Path

import pytest

RATIOS = []


@pytest.fixture(scope="session")
def limit(tmp_path_factory):
    """The figures of limit.c, single-purpose C built for this very CPU: the best of three runs."""
    program = tmp_path_factory.mktemp("limit") / "limit"
    subprocess.run(
        ["cc", "-O3", "-march=native", "-ffast-math", Path(__file__).with_name("limit.c"), "-o", program], check=True
    )
    runs = [json.loads(subprocess.run([program], capture_output=True, check=True).stdout) for _ in range(3)]
    return {
        size: {
            "attacker_wins": runs[0][size]["attacker_wins"],
            "solve": min(run[size]["exact_s"] for run in runs),
            "battle": 1 / max(run[size]["battles_per_s"] for run in runs),
        }
        for size in ("small", "medium", "large")
    }


@pytest.fixture
def compare(benchmark, request):
    """Record the engine's speed as a multiple of a baseline's. Both are best times."""

    def compare(baseline, seconds, target=None):
        if benchmark.stats:
            ratio = benchmark.extra_info["speed_ratio"] = seconds / benchmark.stats["min"]
            verdict = "" if target is None else f" (target {target}: {'met' if ratio >= target else 'MISSED'})"
            RATIOS.append(f"{request.node.name}: {ratio:.3g} times the speed of {baseline}{verdict}")

    return compare


def pytest_terminal_summary(terminalreporter):
    for line in RATIOS:
        terminalreporter.write_line(line)
