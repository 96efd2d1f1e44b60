"""What the board tells of units, techs, wars, income and the rules. Figures come from the rules' manuals."""

from pathlib import Path

import grandfront

GALLERY = Path(__file__).parents[2] / "docs/examples/house-rules"
EAST = """
games = ["1942"]
[effects.east]
for = "UK"
in = "India, Burma"
treasury = { capital = "India", cash = 8 }
"""


def open_game(player, path, game, variants, position, *actions, options=None, dice=None):
    started = grandfront.load(game, variants, options=options).new_game(1, position=position, dice=dice)
    for action in actions:
        started.push(action)
    started.save(path := path / "game.json")
    player.upload("Load a saved game…", path)
    player.button("Continue the game").click()
    player.await_board()


def about(player, power):
    return player.tab("Powers").locator(f"tbody[data-power={power}]")


def row(page, unit):
    return page.locator(".unit-row", has=page.get_by_label(f"More {unit}", exact=True))


def read_rules(player, section):
    player.button("Rules", ".top-bar").click()
    player.button(section, ".rules-dialog").click()
    text = player.page.locator(".rules-page").inner_text()
    player.button("Close", ".rules-dialog").click()
    return text


def test_cards_have_the_stats_of_the_game_for_the_power(resume, page):
    player = resume("flames", {"power": "Japan", "phase": "purchase"}, variants=["optional-units"])
    kate = "land 2 · air 2 · naval 5 · hit points 5 · move 4"
    assert row(page, "torpedo bomber").locator(".figures").inner_text() == kate
    player.button("Rules", ".top-bar").click()
    card = page.locator(".rules-page [data-unit=torpedo_bomber]")
    assert "Kate" in card.inner_text() and card.locator(".figures").inner_text() == kate
    page.locator(".rules-page select").select_option("UK")
    assert card.locator(".figures").inner_text() == "land 2 · air 2 · naval 4 · hit points 4 · move 4"
    player.button("Techs", ".rules-dialog").click()
    assert "Fighter: air 9, hit points 9." in page.locator(".rules-page [data-tech=jets]").inner_text()
    player.button("Close", ".rules-dialog").click()
    # 76 from its land, less the second penalty of 60.
    assert about(player, "Japan").locator(".gain").all_inner_texts() == ["+16", "+6", "+5"]
    assert "+76 PU from its territories" in about(player, "Japan").inner_text()


def test_weapons_are_told_in_full_to_their_own_side_alone(player, page, tmp_path):
    position = {"power": "Germany", "phase": "purchase"}
    position["powers"] = {"Germany": {"cash": 60, "secret_techs": ["heavy-tanks", "production-technology"]}}
    options = {"start": "none", "victory_cities": 7}
    open_game(player, tmp_path, "revised", ["wonder-weapons"], position, "research radar", options=options, dice=[6])
    shared = about(player, "Germany").text_content()
    assert "Program 1: a secret weapon. Its next roll needs 1-2 (33%)." in shared and "2 face down" in shared
    player.button("Rules", ".top-bar").click()
    page.locator(".rules-page select").select_option("Germany")
    assert page.locator(".rules-page [data-unit=tank] .figures").inner_text().startswith("attack 3 · defence 3")
    player.button("Close", ".rules-dialog").click()

    player.button("I am playing Germany").click()
    assert row(page, "tank").locator(".figures").inner_text() == "attack 4 · defence 4 · hit points 1 · move 2"
    about(player, "Germany").locator("summary").click()
    own = about(player, "Germany").inner_text()
    assert "Program 1: radar. Its next roll needs 1-2 (33%)." in own and "Guns hit aircraft on 1-2." in own
    assert "Production technology (face down)" in own and "Battleship: cost 18." in own
    assert "6 victory cities, 7 to win" in player.tab("Powers").inner_text()
    assert "Victory cities: 7" in read_rules(player, "Options")

    assert row(page, "infantry").locator(".price").inner_text() == "3 IPC, 2 for 5"
    player.add("infantry", 16)
    assert page.locator(".tally").inner_text() == "Left: 0 of 40 IPC"
    assert page.get_by_label("More infantry").is_disabled()


def test_effects_treasuries_and_factory_damage_are_shown_in_words(resume, page, write):
    files = [GALLERY / "objectives.toml", GALLERY / "winter.toml", write("east.toml", EAST)]
    state = {"factory_damage": {"Russia": 3}, "fought_over": {"Russia": 1}}
    player = resume("1942", {"round": 3, "state": state}, variants=files)
    assert "Income: +41 from its territories, +3 for iron ore" in about(player, "Germany").inner_text()
    assert about(player, "UK").locator(".funds, .gain").all_inner_texts() == ["31", "+27", "8", "+4"]
    powers = player.tab("Powers").inner_text()
    assert "At war with Germany and Japan." in powers and "In force: Snow" in powers
    assert "Oil: Japan gains 2 for each of Borneo and the East Indies." in read_rules(player, "Rules in force")

    player.button("Pop out").click()
    assert page.locator(".tabs").bounding_box()["height"] > 700 and page.locator(".decision .army").is_visible()
    player.button("Put back").click()

    assert player.marker("Russia").locator(".alert").text_content() == "3"
    player.marker("Russia").locator(".value").click()
    space = player.tab("Space")
    assert "The factory has 3 damage" in space.inner_text()
    assert space.locator("[data-unit=tank] [data-stat=move]").inner_text() == "move 1"
    assert not {"fought", "in_force"} & set((powers + space.inner_text()).lower().split())


def test_each_power_has_its_own_wars(resume):
    player = resume("waw", {})
    assert about(player, "Germany").locator(".standing").inner_text() == (
        "At war with Britain and France. At peace with USSR, US and China."
    )
    assert "At war" not in about(player, "USSR").locator(".standing").inner_text()
