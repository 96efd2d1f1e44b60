"""The odds calculator's page. The expected chances are worked out in the comments."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from pathlib import Path

import pytest

from editions import DATA
from web.conftest import serving
from web.player import Player

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


GALLERY = Path(__file__).parents[2] / "docs/examples/house-rules"


@pytest.fixture
def calculator(page, site):
    page.goto(f"{site}odds.html")
    return page


def put(page, **counts):
    for label, count in counts.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(str(count))


def unfold(within, heading):
    within.locator("summary", has_text=heading).first.click()


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def held_in(address):
    packed = address.partition("#battle=")[2]
    return zlib.decompress(urlsafe_b64decode(packed + "==")).decode()


def shows(page, outcome, value):
    expect(page.get_by_role("row", name=outcome).get_by_role("cell")).to_have_text(value)


def test_land_sea_and_raid(calculator):
    # Of the 16 in 36 rounds with a hit, the attacker alone hits in 4, and the defender alone in 10.
    put(calculator, Attacker_infantry=1)
    calculator.get_by_role("button", name="One more Defender infantry").click()
    shows(calculator, "Attacker wins", "25.0%")
    shows(calculator, "Defender wins", "62.5%")
    unfold(calculator, "Retreat")
    put(calculator, After_round=1)
    shows(calculator, "Attacker retreats", "55.6%")  # 20 in 36

    calculator.get_by_role("button", name="At sea").click()
    put(calculator, Attacker_destroyer=1, Defender_destroyer=1, After_round="")
    shows(calculator, "Both are destroyed", "33.3%")  # each hits on 1-3

    calculator.get_by_role("button", name="Bombing raid").click()
    put(calculator, Attacker_bomber=1, Defender_infantry=0, Defender_aa_gun=1)
    shows(calculator, "None gets through", "16.7%")
    put(calculator, Defender_aa_gun=0)  # Russia has a gun of its own
    shows(calculator, "Average damage", "2.9")  # 5/6 of 3.5
    calculator.get_by_label("Take the target's guns away").check()
    shows(calculator, "Average damage", "3.5")


def test_variants_and_techs_change_the_odds(calculator, write):
    put(calculator, Attacker_fighter=1, Defender_infantry=1)
    shows(calculator, "Attacker wins", "50.0%")  # 3 against 2: 12 of the 24 in 36
    variant = write("guards.toml", "[units.guards]\ndomain = 'land'\ncost = 4\nattack = 1\ndefence = 6\nmove = 1")
    calculator.locator("input[type=file]").last.set_input_files(variant)
    put(calculator, Defender_infantry=0, Defender_guards=1)
    shows(calculator, "Attacker wins", "0.0%")
    calculator.get_by_role("button", name="Swap sides").click()
    shows(calculator, "Attacker wins", "7.7%")  # 1 against 4: 2 of 26
    defender = calculator.get_by_role("region", name="Defender")
    defender.get_by_text("Techs").click()
    defender.get_by_label("Jet fighters").check()
    shows(calculator, "Attacker wins", "3.2%")  # 1 against 5: 1 of 31


def test_a_mistake_is_named_and_stays_text(calculator):
    put(calculator, Defender_infantry=1)
    further = calculator.get_by_role("region", name="Attacker").get_by_label("Further units")
    further.fill("1 <b>tnak</b>")
    further.press("Enter")
    expect(calculator.locator("#result").get_by_role("alert")).to_contain_text("<b>tnak</b>")
    further.fill("1 tank")
    further.press("Enter")
    shows(calculator, "Attacker wins", "50.0%")


def test_every_retreat_rule_waves_and_clear(calculator):
    page = calculator
    unfold(page, "Retreat")
    put(page, Attacker_infantry=2, Defender_infantry=1, With_fewer_units_than=2)
    shows(page, "Attacker retreats", "43.1%")  # in 108 rounds, 33 win and 25 only lose a unit
    put(page, With_fewer_units_than="", Attacker_infantry=1, Attacker_fighter=1)
    page.get_by_label("When only aircraft are left").check()
    shows(page, "Attacker retreats", "19.2%")  # in 36 rounds, 21 win and 5 only lose the infantry
    put(page, Attacker_fighter=0)
    page.get_by_label("When the chance to win is below").fill("26")
    shows(page, "Attacker retreats", "55.6%")  # its chance is 25%, so it goes if the first round has no hit
    page.get_by_label("When the chance to win is below").fill("24")
    shows(page, "Attacker wins", "25.0%")

    unfold(page, "Landing")
    put(page, Attacker_bombarding_battleship=1)
    shows(page, "Attacker wins", "75.0%")  # 4/6, and a quarter of the rest
    press(page, "Clear")
    put(page, Attacker_infantry=1, Defender_infantry=1)
    shows(page, "Attacker wins", "25.0%")

    press(page, "Add a wave")
    put(page, Wave_2_infantry=1)
    shows(page, "by the end of wave 1", "25.0%")
    shows(page, "by the end of wave 2", "53.1%")  # 1/4, with 1/8 that leave it empty, and a quarter of the other 5/8
    press(page, "Remove this wave")
    page.get_by_label("Dice", exact=True).select_option("Low Luck")
    put(page, Attacker_infantry=6)
    shows(page, "Average rounds", "1.0")  # six at 1 make a sure hit
    unfold(page, "Sampling")
    put(page, Trials=500)
    expect(page.locator("#result")).to_contain_text("From 500 trials")


def test_the_cheapest_army_and_allies(calculator):
    page, army = calculator, calculator.locator("#result .army")
    press(page, "The cheapest army")
    page.get_by_label("Choose from").select_option("Only some types")
    page.get_by_role("checkbox", name="Tank", exact=True).check()
    put(page, Defender_infantry=1)
    expect(army).to_have_text("2 tank, for 10")  # one wins half; two win (9 + 1/2) of the 10 rounds in 12 with a hit
    shows(page, "Captures the territory", "95.0%")
    page.get_by_label("Choose from").select_option("The units at hand")
    put(page, At_hand_tank=1)
    expect(page.locator("#result")).to_contain_text("has a chance of 50.0%")
    page.get_by_label("Chance to capture").fill("50")
    expect(army).to_have_text("1 tank, for 5")
    press(page, "Use it")
    expect(page.get_by_label("Attacker tank", exact=True)).to_have_value("1")

    defender = page.get_by_role("region", name="Defender")
    defender.get_by_label("Power").select_option("UK")
    press(defender, "Add an ally")
    put(page, Defender_infantry=0, Defender_ally_1_fighter=1)
    shows(page, "Attacker wins", "20.0%")  # 3 against 4: 6 of 30
    unfold(ally := defender.get_by_role("group", name="Ally 1"), "Techs")
    ally.get_by_label("Jet fighters").check()
    shows(page, "Attacker wins", "9.1%")  # 3 against 5: 3 of 33


def test_the_round_flags_and_damage_are_offered_where_read_and_kept_in_the_address(calculator):
    page, defender = calculator, calculator.get_by_role("region", name="Defender")
    put(page, Attacker_fighter=1, Defender_infantry=1)
    assert not page.get_by_label("Round of the game").count()
    assert not defender.get_by_text("Units that are").count()
    for name in ("winter", "entrenchment"):
        page.locator("input[type=file]").last.set_input_files(GALLERY / f"{name}.toml")
        expect(page.locator("#rules-name")).to_contain_text(name)
    page.get_by_label("Place", exact=True).select_option("Russia")
    put(page, Round_of_the_game=3)
    shows(page, "Attacker wins", "40.0%")  # 2 against 2: 8 of 20
    put(page, Defender_infantry=0)
    unfold(defender, "Units that are entrenched")
    press(defender, "Add")
    shows(page, "Attacker wins", "30.0%")  # the first round is 2 against 3: 1/6, and 40% of the 1/3 with no hit
    page.reload()
    shows(page, "Attacker wins", "30.0%")
    expect(page.get_by_label("Defender entrenched infantry", exact=True)).to_have_value("1")

    press(page, "At sea")
    put(page, Attacker_fighter=0, Attacker_destroyer=1)
    unfold(defender, "Units that are damaged")
    press(defender, "Add")
    shows(page, "Defender wins", "40.0%")  # 4 against 3, and one hit sinks it: 12 of 30


def test_an_address_of_the_first_format_opens_with_the_result_in_sight_on_any_screen(page, site):
    packed = urlsafe_b64encode(zlib.compress((DATA / "calculator-1.json").read_bytes())).decode()
    page.goto(f"{site}odds.html#battle={packed}")
    shows(page, "by the end of wave 2", "53.1%")
    chances = page.locator(".chances")
    for width, height in [(1280, 720), (1024, 768), (768, 1024), (740, 360), (360, 740)]:
        page.set_viewport_size({"width": width, "height": height})
        for label in ("Attacker infantry", "Wave 2 bomber", "Defender bomber"):
            (counter := page.get_by_label(label, exact=True)).focus()
            expect(chances).to_be_in_viewport(ratio=0.99)
            counter.click(trial=True)  # it is not covered
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.goto(f"{site}odds.html#battle={packed[:-20]}")
    expect(page.locator("#trouble")).to_contain_text("cut short")


def test_from_a_game_it_has_that_games_rules_and_public_techs_for_the_host_and_a_friend(window, tmp_path):
    guards = {"file": "guards.toml", "toml": "[units.infantry]\nattack = 3"}
    position = {"powers": {"USSR": {"secret_techs": ["super-subs"]}, "Germany": {"techs": ["jet-fighters"]}}}
    position["powers"]["UK"] = {"techs": ["rockets"]}
    with serving(tmp_path, "--public-url", "https://games.example") as board, window.new_page() as page:
        rules = {"game": "revised", "variants": [guards], "options": {"victory_cities": 7}}
        host = board.call("new_game", **rules, position=position, notes={"handOver": False})["id"]
        seat = board.call("seat", id=host, powers=["USSR"])["id"]
        page.goto(f"{board.url}odds.html")
        expect(page.get_by_role("alert").last).to_contain_text("Open your link to the game")
        for key, address in [(None, f"#seat={seat}"), (board.key, f"#game={host}")]:
            page.evaluate("key => key && localStorage.setItem('grandfront-key', JSON.stringify(key))", key)
            page.goto(board.url + address)
            Player(page).await_decision()
            page.goto(board.url + page.locator("a[href]:text-is('Odds')").get_attribute("href"))
            put(page, Attacker_infantry=1, Defender_fighter=1)
            shows(page, "Attacker wins", "20.0%")  # 3 against 4: 6 of 30
            page.get_by_role("region", name="Defender").get_by_label("Power").select_option("Germany")
            shows(page, "Attacker wins", "9.1%")  # 3 against 5: 3 of 33
            page.get_by_role("region", name="Attacker").get_by_label("Power").select_option("UK")
            press(page, "Add a wave")  # no battle reads the UK's rockets, which must not be refused
            put(page, Wave_2_infantry=1)
            shows(page, "by the end of wave 1", "9.1%")
            told = held_in(page.url)
            assert json.loads(told)["rules"]["options"] == {"revised:victory_cities": 7}
            assert [secret for secret in (host, seat, board.key, "super") if secret in told + page.url] == []
        page.evaluate("localStorage.clear()")
