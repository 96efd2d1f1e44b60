import re
from pathlib import Path

from editions import BOTH


@BOTH
def test_every_named_rule_has_a_marked_test(rules):
    paths = (path for folder in ("games", "standard") for path in (Path(__file__).parent / folder).glob("test_*.py"))
    source = "".join(path.read_text() for path in paths)
    assert {rule["id"] for rule in rules.rules} <= set(re.findall(r'mark\.rule\("([\w-]+)"\)', source))
