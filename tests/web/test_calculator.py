"""The odds calculator's page. The expected chances are worked out in the comments."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


@pytest.fixture
def calculator(page, site):
    page.goto(f"{site}odds.html")
    return page


def put(page, **counts):
    for label, count in counts.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(str(count))


def shows(page, outcome, value):
    expect(page.get_by_role("row", name=outcome).get_by_role("cell")).to_have_text(value)


def test_land_sea_and_raid(calculator):
    # Of the 16 in 36 rounds with a hit, the attacker alone hits in 4, and the defender alone in 10.
    put(calculator, Attacker_infantry=1)
    calculator.get_by_role("button", name="One more Defender infantry").click()
    shows(calculator, "Attacker wins", "25.0%")
    shows(calculator, "Defender wins", "62.5%")
    calculator.get_by_role("combobox", name="Retreat").select_option(label="After round 1")
    shows(calculator, "Attacker retreats", "55.6%")  # 20 in 36

    calculator.get_by_role("button", name="At sea").click()
    put(calculator, Attacker_destroyer=1, Defender_destroyer=1)
    shows(calculator, "Both are destroyed", "33.3%")  # each hits on 1-3

    calculator.get_by_role("button", name="Bombing raid").click()
    put(calculator, Attacker_bomber=1, Defender_infantry=0, Defender_aa_gun=1)
    shows(calculator, "None gets through", "16.7%")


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
