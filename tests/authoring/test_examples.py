"""The example plugins are not installed, so their tests run in a process of their own."""

from contextlib import ExitStack
from pathlib import Path

from grandfront.authoring.own_tests import failures, run_pytest
from grandfront.authoring.project import Project

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def test_the_examples_pass_their_tests_and_prove_their_rules(quick_check):
    with ExitStack() as stack:
        projects = [Project(file.parent) for file in EXAMPLES.glob("*/pyproject.toml")]
        path = [place for project in projects for place in stack.enter_context(project.on_path())]
        on, off = run_pytest(EXAMPLES, path), run_pytest(EXAMPLES, path, "--rules-off")
    assert (failures(on), failures(off)) == ([], [])
    assert {case.rule for case in off} == {"fall-back", "d12", "finer-values", "mines"}
