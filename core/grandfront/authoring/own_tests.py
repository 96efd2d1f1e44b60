"""Runs a plugin's own tests, with their rules on and then off, and says which rules they prove."""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.etree import ElementTree

from grandfront import GrandfrontError

NO_TESTS = 5  # pytest's exit status
MOST_LINES = 15


class Case(NamedTuple):
    name: str
    rule: str  # that was off, if one was
    problem: str
    skipped: bool


def require_pytest() -> None:
    if not find_spec("pytest"):
        raise GrandfrontError("checking a plugin runs its tests, which needs pytest: pip install pytest")


def _case(element: ElementTree.Element) -> Case:
    rule = element.find("properties/property[@name='rule']")
    faults = [each for each in element if each.tag in ("failure", "error")]
    problem = ""
    if faults:
        message, lines = faults[0].get("message") or "it failed", (faults[0].text or "").strip().splitlines()
        causes = [line[1:].strip() for line in lines if line.startswith("E ")]  # of a file that cannot be collected
        problem = causes[-1] if causes and message == "collection failure" else message.splitlines()[0]
    off = "" if rule is None else rule.get("value", "")
    return Case(element.get("name", ""), off, problem.removeprefix("Failed: "), element.find("skipped") is not None)


def run_pytest(folder: Path, path: Sequence[str], *flags: str) -> list[Case]:
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([*path, *map(os.path.abspath, inherited)])}
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--junitxml={report}", *flags]
        command.append("tests" if (folder / "tests").is_dir() else ".")
        ran = subprocess.run(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
        cases = list(map(_case, ElementTree.parse(report).iter("testcase"))) if report.is_file() else []
    if ran.returncode not in (0, NO_TESTS) and not any(case.problem for case in cases):
        output = (ran.stdout + ran.stderr).decode(errors="replace").strip().splitlines()
        cases.append(Case("pytest", "", "\n".join(output[-MOST_LINES:]) or f"it exits {ran.returncode}", False))
    return cases


def failures(cases: Iterable[Case]) -> list[str]:
    return [f"{case.name}: {case.problem}" for case in cases if case.problem]


def unproved(rules: Iterable[str], cases: Sequence[Case], failing: Iterable[Case]) -> Iterator[tuple[str, str]]:
    """Each rule with no test that fails when it is off, and why. A test that fails anyway proves nothing."""
    broken = {case.name.partition("[")[0] for case in failing if case.problem or case.skipped}
    for rule in rules:
        bare = rule.partition(":")[2]
        marked = [case for case in cases if case.rule in (rule, bare)]
        if not marked:
            yield rule, f'no test is marked @pytest.mark.rule("{bare}")'
        elif all(case.problem or case.skipped for case in marked):
            yield rule, "no test of it notices when it is off, so it may do nothing"
        elif all(case.problem or case.skipped or case.name.partition("[")[0] in broken for case in marked):
            yield rule, "no test of it passes while it is on"
