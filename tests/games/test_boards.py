import csv

import pytest

from editions import BOTH, DATA

SHORT = {
    "inf": "infantry", "art": "artillery", "tank": "tank", "aa": "aa_gun", "ic": "factory", "ftr": "fighter",
    "bmr": "bomber", "trn": "transport", "sub": "submarine", "dd": "destroyer", "ca": "cruiser", "cv": "carrier",
    "bb": "battleship",
}  # fmt: skip


@BOTH
def test_every_space_border_and_unit_matches_the_reference_table(rules):
    view = rules.new_game(0).view()
    world = view.state.world
    with (DATA / f"board-{rules.game}.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert [space.name for space in world.spaces] == [row["space"] for row in rows]
    for space, row in zip(world.spaces, rows, strict=True):
        army = {SHORT[part.split()[1]]: int(part.split()[0]) for part in row["units"].split(", ") if part != "-"}
        assert view.units(space.name) == ({row["owner"]: army} if army else {})
        assert {near.name for near in space.neighbours} == set(row["neighbours"].split(", "))
        assert (space.kind, space.value) == (row["kind"], int(row["value"]))
        assert view.owner(space.name) == (row["owner"] if space.kind == "land" and row["owner"] != "-" else None)
        assert space.impassable == (row["marks"] == "impassable")
        assert space.city == row["marks"].partition("city ")[2]
        assert any(power.capital is space for power in world.powers) == ("capital" in row["marks"])


@BOTH
def test_checksums_and_starting_cash(rules):
    view = rules.new_game(0).view()
    world = view.state.world
    borders = sum(len(space.neighbours) for space in world.spaces) / 2
    expected = {"revised": (143, 348, 205, [24, 40, 30, 30, 42]), "1942": (161, 403, 227, [24, 41, 31, 30, 42])}
    cash = [view.cash(power) for power in ("USSR", "Germany", "UK", "Japan", "USA")]
    assert (len(world.spaces), borders, len(view.state.units()), cash) == expected[rules.game]


@BOTH
@pytest.mark.parametrize("typed", ["karelia", "KARELIA SSR", " Karelia  S.S.R. ", "karélia_s.s.r"])
def test_space_names_are_forgiving(rules, typed):
    assert rules.new_game(0).view().owner(typed) == "USSR"


@BOTH
def test_unit_numbers(rules):
    table = {name: (u["cost"], u["attack"], u["defence"], u["move"]) for name, u in rules.units.items()}
    shared = {"infantry": (3, 1, 2, 1), "artillery": (4, 2, 2, 1), "aa_gun": (5, 0, 0, 1), "factory": (15, 0, 0, 0)}
    names = ("tank", "fighter", "bomber", "transport", "submarine", "destroyer", "carrier", "battleship", "cruiser")
    numbers = {
        "revised": [
            (5, 3, 3, 2),
            (10, 3, 4, 4),
            (15, 4, 1, 6),
            (8, 0, 1, 2),
            (8, 2, 2, 2),
            (12, 3, 3, 2),
            (16, 1, 3, 2),
            (24, 4, 4, 2),
        ],
        "1942": [
            (6, 3, 3, 2),
            (10, 3, 4, 4),
            (12, 4, 1, 6),
            (7, 0, 0, 2),
            (6, 2, 1, 2),
            (8, 2, 2, 2),
            (14, 1, 2, 2),
            (20, 4, 4, 2),
            (12, 3, 3, 2),
        ],
    }
    assert table == shared | dict(zip(names, numbers[rules.game], strict=False))
