import re
from pathlib import Path

from editions import BOTH


@BOTH
def test_every_named_rule_has_a_marked_test(rules):
    source = "".join(path.read_text() for path in (Path(__file__).parent / "games").glob("test_*.py"))
    assert {rule["id"] for rule in rules.rules} <= set(re.findall(r'mark\.rule\("([\w-]+)"\)', source))
