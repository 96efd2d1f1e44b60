import pytest

NAMES = "Norhold", "Südmark", "Moor", "Fells", "1 Sea Zone", "2 Sea Zone"
# A square with points along its sides, and an island.
RINGS = "< (0,0) (5,0) (10,0) (20,0) (20,10) (20,20) (0,20) >  < (30,0) (40,0) (40,10) >"


@pytest.fixture
def draw(tmp_path):
    def draw(folder, names=NAMES, rings=RINGS):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "polygons.txt").write_text("".join(f"{name}  {rings}\r\n" for name in names), "utf-8")
        (tmp_path / folder / "centers.txt").write_text("Moor  (7,8)\n")

    return draw


@pytest.mark.parametrize("folder", ["map", "map/games", "map/games/strait-map"])
def test_they_are_found_and_thinned(imported, draw, folder):
    draw(folder)
    game = imported()
    outlines = game.data["outlines"]
    assert (game.report["outlines"], outlines["width"], outlines["height"], outlines["wraps"]) == (6, 40, 20, True)
    assert outlines["spaces"]["Moor"] == {"rings": ["0,0 20,0 20,20 0,20", "30,0 40,0 40,10"], "centre": "7,8"}


def test_the_maps_own_size_is_used(imported, draw, tmp_path):
    draw("map", NAMES[1:])
    (tmp_path / "map/map.properties").write_text("#map.width=1\nmap.width = 90\nmap.height=50\nmap.scrollWrapX=false\n")
    game = imported()
    assert game.data["outlines"].items() >= {"width": 90, "height": 50, "wraps": False}.items()
    assert game.ignored == "Spaces with no outline: Norhold"


def test_those_of_a_similar_map_in_another_folder_are_left(imported, draw):
    draw("map/games/other-map", NAMES[1:])
    assert "outlines" not in imported().data


def test_damaged_ones_are_reported_and_the_game_is_still_imported(imported, draw):
    draw("map", rings="< (0,0) (5;0) (10,0) (3,3) >")
    game = imported()
    assert "outlines" not in game.data and "polygons.txt: line 1: expected points" in game.ignored
