"""The reference for plugin authors is true."""

import re
from pathlib import Path

from editions import SECOND

PAGE = (Path(__file__).parents[1] / "docs/reference.md").read_text(encoding="utf-8")


def named_in(section):
    table = PAGE.partition(f"## {section}\n")[2].partition("\n## ")[0]
    return {name for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for name in re.findall(r"`(\w+)`", cell)}


def test_its_example_passes_its_example_test(install):
    plugin, tests = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    install("casino", plugin)
    exec(tests, names := {})
    assert names["test_a_six_pays_four_to_one"]() is None


def test_it_lists_every_standard_flag_and_only_slots_that_exist():
    shape = SECOND._ruleset.shape
    assert named_in("The standard flags") == set(shape.flags)
    assert named_in("The standard slots") <= shape.slots.keys()
