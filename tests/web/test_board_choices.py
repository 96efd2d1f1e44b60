"""What the page says of a choice, what it announces, and that it drops and sends nothing by itself."""

from pathlib import Path

GALLERY = Path(__file__).parents[2] / "docs/examples/house-rules"


def lines(page, within, first):
    found = page.locator(f"{within} .outcomes li")
    found.filter(has_text=first).first.wait_for()
    return found.all_inner_texts()


def choose(page, field, value):
    page.locator(f"select[name={field}]").select_option(value)


def test_influence_says_its_roll_its_fee_and_its_prize(page, resume):
    player = resume("waw", {"power": "Britain"})
    assert "Britain may not attack Japan before round 6" in page.locator(".closed-notes").text_content()
    player.button("Influence", ".verbs").click()
    win, fail, prize = lines(page, ".answer-bar", "sways")
    assert win.startswith("33% (roll 1 to 2) Britain sways Saudi Arabia. Saudi Arabia passes to Britain")
    assert (fail, prize) == (
        "67% (roll 3 to 6) Britain fails to sway Saudi Arabia.",
        "Saudi Arabia is worth 2, and holds 1 infantry.",
    )
    assert page.locator(".verdict:visible").inner_text() == "Costs 4 IPC."


def test_influence_says_why_it_is_not_on_offer(page, resume):
    resume("waw", None, variants=["waw-enhanced"])
    page.get_by_text("Not on offer:").click()
    assert "Spain: Italy's income must be 13 or more, and is 6" in page.locator(".closed-notes").inner_text()


def test_a_second_impulse_is_announced(page, resume):
    player = resume("waw", {"phase": "noncombat-move"})
    assert "This is impulse 1 of 2" in page.locator(".notes").inner_text()
    assert page.locator(".announcement").count() == 0
    player.answer("Done")
    assert page.locator(".announcement h2").inner_text() == "Impulse 2"
    assert page.locator(".decision h2").inner_text() == "Combat move, impulse 2"
    page.get_by_label("Close the announcements").click()
    assert page.locator(".announcements").is_hidden()


def test_a_neutral_is_refused_in_plain_words_and_its_invasion_is_offered_with_its_price(page, resume):
    player = resume("waw", {"round": 4, "phase": "combat-move"})
    player.pick_up("Germany", "infantry")
    player.click_ground("Switzerland")
    assert "If it is attacked and not taken this turn, Switzerland joins Britain." in lines(page, ".chooser", "joins")
    assert page.locator(".chooser .cost").inner_text() == "Costs 10 IPC."
    assert (
        page.locator(".complaint").inner_text() == "Switzerland is closed: it is neutral, and no invasion is declared."
    )
    player.answer("Invade Switzerland")
    assert "Switzerland" in player.marked("target")  # the troops are still picked up

    player.button("Declare war", ".verbs").click()
    choose(page, "power", "USSR")
    assert "Finland passes to Germany as a minor ally." in lines(page, ".answer-bar", "declares")
    player.answer("Declare war USSR")
    assert page.locator(".announcement").first.inner_text().split("\n\n") == ["War", "Germany declares war on USSR."]


def test_an_attack_that_brings_the_us_in_waits_to_be_confirmed(page, resume):
    fleets = {"SZ52": {"units": {"Japan": "1 cruiser"}}, "SZ53": {"units": {"USA": "1 destroyer"}}}
    position = {"power": "Japan", "phase": "combat-move", "spaces": fleets}
    player = resume("flames-advanced", position, variants=["optional-rules"])
    choose(page, "from", "SZ52")
    player.button("All").click()
    choose(page, "to", "SZ53")
    assert lines(page, ".chooser", "US") == [
        "As the battle begins: Japan has attacked the US in SZ53. The US enters the war."
    ]
    assert player.step == 0
    player.answer("Move 1 cruiser from SZ52 to SZ53")
    while page.locator(".announcement").count() == 0:
        player.accept_default()
    assert page.locator(".announcement h2").inner_text() == "The US enters the war"


def test_the_fall_of_paris_and_vichy_are_announced(page, resume):
    spaces = {"France": {"units": {}}}
    resume(
        "waw",
        {"round": 2, "phase": "combat-move", "spaces": spaces},
        "move 1 inf from Germany to France",
        "done",
    )
    headlines = page.locator(".announcement h2").all_inner_texts()
    assert headlines == ["The capital of France falls", "Vichy France", "France leaves the war"]


def test_the_rail_allowance_is_shown_and_is_the_reason_for_a_fourth_move(page, resume):
    spaces = {"Germany": {"units": {"Germany": "6 infantry"}}, "Poland": {"owner": "Germany", "units": {}}}
    position = {"round": 2, "phase": "noncombat-move", "spaces": spaces | {"Ukraine": spaces["Poland"]}}
    player = resume("waw", position, "rail 2 infantry from Germany to Ukraine")
    assert page.locator(".notes").inner_text() == "Rail: Germany may move 1 more unit by rail, of its 3 a turn."
    player.pick_up("Germany", "infantry")
    player.click_ground("Ukraine")
    player.answer("Rail 1 infantry from Germany to Ukraine")
    player.pick_up("Germany", "infantry")
    player.click_ground("Ukraine")
    page.locator(".complaint", has_text="Germany may move no more units by rail, of its 3 a turn.").wait_for()


def test_a_landing_has_no_room_a_second_stack_marches_nothing_and_undo_knows_its_limits(page, resume):
    spaces = {
        "Germany": {"units": {"Germany": "5 infantry"}},
        "SZ5": {"units": {"Germany": "1 transport"}},
        "Balkans": {"owner": "USSR", "units": {}},
        "Karelia": {"units": {}},
    }
    player = resume("revised", {"power": "Germany", "phase": "combat-move", "spaces": spaces})
    assert player.button("Undo").is_disabled()
    player.pick_up("Germany", "infantry")
    assert "Karelia S.S.R." in player.marked("partial")
    player.click_ground("Karelia S.S.R.")
    page.locator(".complaint", has_text="no room for 5 infantry").wait_for()
    player.answer("Move 2 infantry from Germany to Karelia S.S.R. via SZ5")  # a transport holds two
    assert player.button("Undo").is_enabled()
    player.answer("Done")
    while player.await_decision() != "noncombat-move":
        player.accept_default()

    step = player.step
    player.pick_up("Germany", "infantry")
    assert "Western Europe" in player.marked("target")
    player.pick_up("Western Europe", "tank")
    page.locator(".chooser button", has_text="Move 3 infantry from Germany to Western Europe").wait_for()
    assert (player.step, page.locator("select[name=from]").input_value()) == (step, "Western Europe")


def test_aircraft_that_must_land_are_not_told_what_to_type(page, resume):
    spaces = {"Karelia": {"owner": "Germany", "units": {}}, "SZ4": {"units": {"USSR": "1 fighter"}}}
    resume("revised", {"phase": "noncombat-move", "spaces": spaces})
    told = page.locator(".obstacle:visible").inner_text()
    assert told == "Not done yet: 1 fighter in SZ4 must land first, and can still be saved."


def test_a_purchase_outlasts_research_which_says_its_chance(page, resume):
    player = resume("revised", None)
    player.add("infantry", 3)
    player.button("Research", ".verbs").click()
    assert "Not confirmed yet: Buy 3 infantry." in page.locator(".unconfirmed").inner_text()
    assert player.button("Done").is_disabled()
    page.locator("input[name=dice]").fill("2")
    choose(page, "for", "Rockets")
    assert lines(page, ".answer-bar", "31%")[0].startswith("31% USSR develops rockets")  # 1 - 25/36
    player.answer("Research 2 for rockets")
    assert player.button("Buy 3 infantry").is_enabled()
    assert page.locator(".tally").inner_text() == "Left: 5 of 14 IPC"  # 24, less 10 for the dice
    assert player.button("Undo").is_disabled()


def test_a_choice_in_a_variant_file_explains_itself(page, resume, write):
    gamble = """
        [effects.gamble]
        summary = "Win 9 on a 1."
        choice = true
        times = 2
        cost = 2
        roll = 1
        cash = 9
    """
    player = resume("1942", None, variants=[write("gamble.toml", gamble), GALLERY / "pact.toml"])
    found = lines(page, ".body", "roll 1")
    assert "17% (roll 1) USSR, gamble: Win 9 on a 1. USSR collects 9 IPC for gamble." in found
    assert "83% (roll 2 to 6) Nothing comes of the roll." in found
    assert "Uses left in this game: 2 of 2." in page.locator(".notes").inner_text()
    assert "USSR declares war on Japan." in lines(page, ".body", "declares")
    player.answer("Break pact")
    assert page.locator(".announcement h2").inner_text() == "War"
