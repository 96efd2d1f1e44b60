"""The map, orders, undo, bots, the replay, secrets and saves."""

import grandfront


def test_the_map_shows_neighbours_and_reach_and_pans_round_the_world(page, resume):
    player = resume("revised", None)
    game = grandfront.load("revised").new_game(seed=1)
    player.marker("Russia").locator(".name").click()
    assert player.marked("neighbour") == set(page.locator(".neighbours button").all_inner_texts()) > {"Caucasus"}
    player.pick_up("West Russia", "tank")
    assert player.marked("reach") == set(game.reach("West Russia", "tank", power="Germany"))

    page.locator(".surface").press("0")
    player.marker("Brazil").wait_for()
    brazil, width = player.marker("Brazil").bounding_box(), page.locator(".surface").bounding_box()["width"]
    for _ in range(2):  # once round, and back to where it was
        page.mouse.move(100, 450)
        page.mouse.down()
        page.mouse.move(100 + width / 2, 450, steps=2)
        page.mouse.up()
    page.mouse.click(brazil["x"] + brazil["width"] / 2, brazil["y"] + brazil["height"] + 5)
    page.locator(".space h2", has_text="Brazil").wait_for()
    for _ in range(5):
        page.mouse.wheel(0, -200)
    player.marker("Russia").wait_for(state="hidden")


def test_a_refusal_is_put_in_words_and_a_move_is_undone_until_dice_are_rolled(page, resume):
    player = resume("revised", {"phase": "combat-move"})
    player.type_action("buy 1 tank")
    assert "cannot 'buy'" in page.locator(".complaint:visible").inner_text()
    player.pick_up("Russia", "infantry", "tank")
    assert player.marked("partial") == {"Ukraine S.S.R."}
    player.click_space("Ukraine S.S.R.")
    page.locator(".complaint", has_text="infantry").wait_for()
    with player.changing_step():
        page.locator(".chooser button", has_text="Move 2 tank from Russia to Ukraine").click()
    assert "USSR: 2 tank" in player.stacks("Ukraine S.S.R.")
    with player.changing_step():
        player.button("Undo").click()
    assert "USSR: 2 tank" in player.stacks("Russia")

    player.pick_up("Russia", "infantry", "tank")
    player.send("West Russia")
    player.answer("Done")
    player.await_decision()
    assert player.button("Undo").is_disabled()
    assert "Dice have been rolled" in player.button("Undo").get_attribute("title")


def test_a_bomber_is_asked_whether_it_attacks_or_raids_and_the_raid_is_told_alone(page, resume):
    position = {"power": "UK", "phase": "combat-move", "spaces": {"Libya": {"units": {}}}}
    player = resume("revised", position, "move 1 infantry from Anglo-Egypt to Libya")
    player.pick_up("United Kingdom", "bomber")
    assert "Germany" in player.marked("target")
    player.click_space("Germany")
    player.answer("Raid 1 bomber from United Kingdom to Germany")
    assert "Expected damage" in page.locator(".attack").inner_text()
    player.answer("Done")
    assert "UK captures Libya" in player.tab("Log").inner_text()
    assert "Libya" not in page.locator(".battle:visible").inner_text()


def test_a_variants_decisions_are_drawn_from_their_descriptions(page, resume):
    player = resume("flames-advanced", {})
    player.button("Build", ".verbs").click()
    page.locator("select[name=facility]").select_option("MPC")
    assert "Poland" in player.marked("target")
    player.click_space("Poland")
    assert page.locator(".verdict:visible").inner_text() == "Costs 2 EU."
    assert page.locator(".answers .primary").inner_text() == "Build mpc in Poland"
    player.answer("Build mpc in Poland")
    assert "Germany: 1 mpc 1" in player.stacks("Poland")
    player.answer("Done")
    assert all(resource in page.locator(".tally").inner_text() for resource in ("PU", "MP"))


def test_an_airlift_takes_as_many_as_fit_and_peace_is_shown(page, resume):
    airfield = {"Germany": {"units": {"Germany": "3 infantry, 2 air_transport"}}}
    player = resume("waw", {"phase": "noncombat-move", "spaces": airfield}, variants=["waw-enhanced"])
    assert "At peace with USSR" in player.tab("Powers").inner_text()
    player.pick_up("Germany", "infantry")
    player.click_ground("Rumania")
    player.answer("Airlift 2 infantry from Germany to Rumania")


def test_bots_play_to_the_limit_and_the_replay_steps_through_it(player, page):
    player.start([], rounds=1)
    opening = ["Germany: 3 infantry", "Germany: 1 artillery", "Germany: 1 tank"]
    player.button("Pause").click()
    with player.changing_step():
        player.button("Step").click()
    page.get_by_label("Speed").select_option("Turn by turn")
    player.button("Resume").click()
    assert "no winner" in page.locator(".game-over").inner_text()
    last, ending = player.step, player.stacks("West Russia")

    with player.changing_step():
        player.button("Watch the replay").click()
    assert (player.step, player.stacks("West Russia")) == (0, opening) != (0, ending)
    with player.changing_step():
        page.get_by_label("Next step").click()
    assert player.step == 1
    with player.changing_step():
        page.get_by_label("Next turn").click()
    assert "Germany" in page.locator(".turn-order [aria-current]").inner_text()
    with player.changing_step():
        player.button("Back to the game").click()
    assert (player.step, player.stacks("West Russia")) == (last, ending)


def test_free_undo_takes_back_what_bots_have_done_since(player, page):
    page.get_by_text("Allow undo after dice").click()
    player.start(["USSR"])
    for _ in range(3):
        player.answer("Done")
    page.locator(".game:not([data-step='3'])").wait_for()
    player.button("Undo").click()
    player.await_decision("noncombat-move", "USSR")
    assert player.step == 2


def test_one_side_never_sees_the_others_card_at_one_screen(player, page):
    player.choose_rules("revised", ["wonder-weapons"])
    player.start("all")
    player.button("I am playing USSR").click()
    assert page.locator(".tally").inner_text() == "Left: 20 of 20 IPC"
    player.answer("Draw")
    card = page.locator(".prompt").inner_text().split()[2].rstrip(".")
    assert card in player.tab("Log").inner_text()
    player.answer("Keep")

    def is_hidden():
        shown = (player.tab("Log").inner_html() + player.tab("Powers").inner_html()).lower()
        return "1 face down" in shown and card not in shown and card.replace("-", " ") not in shown

    player.finish_double_click(player.button("I am playing Germany"))
    assert is_hidden()
    player.button("I am playing Germany").click()
    player.await_decision(power="Germany")
    assert is_hidden()


def test_a_bad_save_leaves_the_game_as_it_is_and_a_deleted_game_says_so(player, page, write):
    player.start(["USSR"])
    player.button("New or load").click()
    player.upload("Load a saved game…", write("bad.json", '{"kind": "grandfront save", "format": 1'))
    assert "Cannot open" in page.locator(".start-screen > .error:visible").inner_text()
    player.button("Back to the game").click()
    player.answer("Done")
    host = page.url.partition("#game=")[2]
    page.evaluate("async id => (await import('./rpc.js')).call('close', {id})", host)
    page.locator(".trouble", has_text="leads to no game").wait_for()
    page.reload()
    assert "leads to no game" in page.locator(".start-screen > .error").inner_text()


def test_troops_load_sail_and_land_in_separate_orders_and_a_tank_blitzes_out_and_back(page, resume):
    player = resume("revised", {"power": "Germany", "phase": "combat-move", "spaces": {"Karelia": {"units": {}}}})
    player.pick_up("Eastern Europe", "tank")
    page.keyboard.down("Shift")
    player.click_space("Karelia S.S.R.")
    page.keyboard.up("Shift")
    page.get_by_text("Via Karelia").wait_for()
    with player.changing_step():
        page.locator("select[name=to]").select_option("Eastern Europe")
    assert "Germany captures Karelia" in player.tab("Log").inner_text()

    player.pick_up("Southern Europe", "tank")
    player.send("SZ14")
    assert "Not done yet" in page.locator(".obstacle:visible").inner_text()
    player.pick_up("SZ14", "transport", "battleship", "tank")
    player.send("SZ15")
    player.pick_up("SZ15", "tank")
    player.send("Trans-Jordan")
    page.locator(".attack", has_text="Trans-Jordan").wait_for()


def test_losses_are_chosen_by_type_and_where_units_differ_by_name(page, resume):
    fleets = {
        "SZ5": {"units": {"Germany": "2 transports, 1 destroyer, 1 tank"}},
        "SZ6": {"units": {"UK": "2 fighters, 1 carrier"}},
    }
    player = resume(
        "revised", {"power": "UK", "phase": "combat-move", "spaces": fleets}, "move 2 fighters from SZ6 to SZ5", "done"
    )
    player.await_decision("casualties", "Germany")
    assert page.locator(".battle .die").count() > 0
    player.finish_double_click(page.locator(".answers .primary"))
    player.add("destroyer")
    assert page.locator(".tally").inner_text() == "Chosen: 2 of 2"
    assert player.button("Lose 1 transport, 1 destroyer").is_enabled()
    page.get_by_text("Choose which ones").click()
    page.locator(".which label", has_text="carrying 1 tank").click()
    player.accept_default()
    while player.await_decision() == "casualties":
        player.accept_default()
    assert [stack for stack in player.stacks("SZ5") if "Germany" in stack] == ["Germany: 1 transport"]
