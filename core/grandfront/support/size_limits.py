"""The most that a file may hold: far above real use, and checked before the work that it would cause."""

import re
from itertools import accumulate

from grandfront.errors import RulesError

MOST_DEPTH = 64
_MOST_ENTRIES = {"spaces": 10_000, "powers": 200, "sides": 200}
_MOST_OF_OTHERS = 5000
# The closing quote is optional, so that a string that never ends is scanned only once.
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)


def check_entries(section: str, count: int) -> None:
    if count > (most := _MOST_ENTRIES.get(section, _MOST_OF_OTHERS)):
        raise RulesError(f"there may be at most {most:,} entries under {section}")


def is_too_deep(json_text: str) -> bool:
    """Found without recursion, since a thread of a host program may have a small stack."""
    if json_text.count("[") + json_text.count("{") <= MOST_DEPTH:
        return False
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NOT_BRACKETS.sub("", json_text))
    return any(depth > MOST_DEPTH for depth in depths)
