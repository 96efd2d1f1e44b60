"""Files in format 1, which must open for ever."""

from pathlib import Path

import grandfront

DATA = Path(__file__).parent / "data"
ARMIES = {"Germany": {"medium_tank": 3}, "USSR": {"artillery": 2, "medium_tank": 1}}


def test_the_save_opens_in_mid_battle_with_its_wounds():
    game = grandfront.open_game(DATA / "format-1-save.json")
    assert (game.decision.kind, game.view().units("Archangel")) == ("retreat", ARMIES)
    # Each side pools 6. That kills 2 artillery and a wounded tank, and a wounded tank and a whole one.
    game.push("stay")
    game.push(game.decision.default)
    assert game.view().units("Archangel") == {"Germany": {"medium_tank": 1}}


def test_the_variant_and_the_position_open():
    rules = grandfront.load("flames-advanced", [DATA / "format-1-variant.toml"])
    view = rules.new_game(3, position=DATA / "format-1-position.toml").view()
    assert (rules.units["medium_tank"]["land"], rules.units["medium_tank"]["cost"]) == (1.8, 8)
    assert [view.cash("Germany", resource) for resource in ("PU", "EU", "MP")] == [12, 7, 3]
