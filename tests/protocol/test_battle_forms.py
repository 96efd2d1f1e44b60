"""What a frontend needs to show a battle: who fights, and what a hit does."""

from editions import SECOND
from grandfront.testing import Scene


def test_the_odds_list_who_starts_a_landing_and_the_sea_battle_before_it(call):
    units = {"SZ7": "UK: 1 transport, 1 tank, 1 destroyer", "SZ6": "Germany: 1 cruiser", "Norway": "Germany: 2 inf"}
    scene = Scene(SECOND, "UK", "combat-move", units)
    scene.play("move 1 transport, 1 destroyer from SZ7 to SZ6", "move 1 tank from SZ6 to Norway")
    odds = call("odds", id=call("open", save=scene.game.dumps())["id"], space="Norway", armies=True)
    attacker, defender = {"transport": 1, "tank": 1, "destroyer": 1}, {"cruiser": 1, "infantry": 2}
    assert odds["armies"] == {"attacker": attacker, "defender": defender}


def test_the_terminal_says_that_a_battleship_outlasts_its_first_hit(run, tmp_path):
    units = {"United Kingdom": "UK: 1 bomber", "SZ6": "Germany: 1 battleship, 1 cruiser"}
    scene = Scene(SECOND, "UK", "combat-move", units, dice=[1, 6, 6])
    scene.play("move 1 bomber from United Kingdom to SZ6", "done").game.save(tmp_path / "war.json")
    shown = run("play", "--resume", tmp_path / "war.json", "--human", "Germany", typed="preview lose 1 cruiser\n")
    assert "Destroys nothing. Damages 1 battleship (1 of 2 hit points left)." in shown
    assert "Destroys 1 cruiser." in shown
