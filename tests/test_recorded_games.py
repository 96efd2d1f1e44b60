import json

import pytest

from recorded_games import RECORD, RULESETS, play


@pytest.mark.parametrize("name", RULESETS)
def test_seeded_games_are_as_recorded(name):
    assert play(name) == json.loads(RECORD.read_text(encoding="utf-8"))[name]
