"""Every game and variant opens on the board, whatever its names, and whether or not it has a map."""

from grandfront.rules.loading.discovery import catalogue

GAMES = [game["name"] for game in catalogue("game")]
MARKUP = "a<img src=x onerror=alert(1)>"

ISLAND = """
new_board = true
turn_order = ["USSR", "Germany", "UK", "Japan", "USA"]
powers.USSR.capital = "North"
powers.Germany.capital = "South"
powers.UK.capital = "East"
powers.Japan.capital = "West"
powers.USA.capital = "Isle"
sides.Allies.cities_to_win = 2
sides.Axis.cities_to_win = 2

[spaces]
South = { kind = "land", value = 3, owner = "Germany", city = "Sur", neighbours = ["East", "West"] }
East = { kind = "land", value = 1, owner = "UK" }
West = { kind = "land", value = 1, owner = "Japan" }
Isle = { kind = "land", value = 1, owner = "USA", neighbours = ["Bay"] }
Bay = { kind = "sea" }

[spaces.North]
kind = "land"
value = 3
owner = "USSR"
city = "Nome"
units.USSR = "3 tanks"
neighbours = ["South", "East", "West", "Bay"]
"""

HOSTILE = f"""
summary = "{MARKUP}"
turn_order = ["__proto__", "USSR", "Germany", "UK", "Japan", "USA"]
units."{MARKUP}" = {{ domain = "land", cost = 1, attack = 1, defence = 1, move = 1 }}
units.constructor = {{ domain = "land", cost = 1, attack = 1, defence = 1, move = 1 }}
units.valueOf = {{ domain = "land", cost = 1, attack = 1, defence = 1, move = 1 }}
techs."<b>tech</b>".summary = "{MARKUP}"
powers.__proto__ = {{ side = "Allies", capital = "<i>land</i>", cash = 9, techs = ["<b>tech</b>"] }}
spaces.toString = {{ kind = "land", value = 1, owner = "Germany", neighbours = ["<i>land</i>"] }}

[spaces."<i>land</i>"]
kind = "land"
value = 2
owner = "__proto__"
city = "{MARKUP}"
neighbours = ["Russia", "toString"]
units.__proto__ = {{ "{MARKUP}" = 2, constructor = 1, valueOf = 1, factory = 1 }}
"""


def variants_of(game):
    return [variant["name"] for variant in catalogue("variant") if game in variant["games"]]


def test_each_game_opens_alone_and_with_all_its_variants(player, page):
    rulesets = [(game, variants) for game in GAMES for variants in ([], variants_of(game))]
    for game, variants in rulesets:
        player.choose_rules(game, variants)
        player.start("all")
        for curtain in page.locator(".hand-over button").all():
            curtain.click()
        player.await_decision()
        assert page.locator(".marker .chip").count() > 100, (game, variants)
        assert "automatic" not in page.locator(".credit").inner_text(), (game, variants)
        player.button("New or load").click()


def test_a_board_with_no_map_is_laid_out_and_played_to_victory(player, page, tmp_path):
    (island := tmp_path / "island.toml").write_text(ISLAND, encoding="utf-16")
    player.upload("Add a variant file…", island)
    player.button("Remove").wait_for()
    player.start("all")
    assert "automatic" in page.locator(".credit").inner_text()
    player.click_space("South")
    assert player.marked("neighbour") == {"North", "East", "West"}
    player.answer("Done")
    player.pick_up("North", "tank")
    player.send("South")
    while page.locator(".decision").count():
        player.accept_default()
    assert "Victory for the Allies" in page.locator(".game-over").inner_text()


def test_names_from_a_variant_file_are_only_ever_text(player, page, write):
    player.upload("Add a variant file…", write("hostile.toml", HOSTILE))
    page.locator(".seating select[name=__proto__]").wait_for()
    player.start("all")
    assert "<b>tech</b>" in player.tab("Powers").inner_text()
    for unit in (MARKUP, "constructor", "valueOf"):
        player.add(unit)
    player.answer(f"Buy 1 {MARKUP}, 1 constructor, 1 valueOf")
    player.answer("Done")
    player.pick_up("<i>land</i>", MARKUP, "constructor", "valueOf")
    assert f"Victory city: {MARKUP}" in player.tab("Space").inner_text()
    player.send("toString")
    player.answer("Done")
    assert len(player.stacks("toString")) == 3
    assert f"2 {MARKUP}" in player.tab("Log").inner_text()
    assert page.locator("img, b:text-is('tech'), i:text-is('land')").count() == 0


def test_a_bad_variant_file_says_why_and_options_and_dropped_rules_reach_the_game(player, page, write):
    broken = write("broken.toml", "")
    for content, complaint in ((b"caf\xe9", "is not text"), (b"units.tnak.cost = 1", "unknown unit")):
        broken.write_bytes(content)
        player.upload("Add a variant file…", broken)
        assert "broken.toml" in page.locator(".rules-picker .error", has_text=complaint).inner_text()
    assert player.button("Start the game").is_disabled()
    player.button("Remove").click()
    player.choose_rules("revised", ["wonder-weapons"])
    player.set_option("wonder-weapons:start", "none")
    page.get_by_text("Rules in force").click()
    page.locator("input[value='wonder-weapons:rockets']").uncheck()
    player.start(["USSR"])
    player.button("Research", ".verbs").click()
    weapons = page.locator("select[name=weapon] option").all_inner_texts()
    assert ("Rockets" in weapons, "Radar" in weapons) == (False, True)
