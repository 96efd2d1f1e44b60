"""A person plays a whole turn by clicking, saves it, and comes back to it."""

import grandfront


def take_over(player, power):
    player.button(f"I am playing {power}").click()
    player.await_decision(power=power)


def fight_every_battle(player):
    """Return the kinds of decision that came up, and all that the battle panel showed."""
    kinds, shown = set(), ""
    while not player.page.locator(".hand-over").count():  # no battle is hidden from either side
        kinds.add(player.await_decision())
        player.accept_default()
        shown += player.page.locator(".battle").text_content()
    return kinds, shown


def test_a_turn_with_a_battle_and_a_landing_is_saved_reloaded_and_played_on(player, page, tmp_path):
    player.choose_rules("revised", ["wonder-weapons"])
    player.set_option("wonder-weapons:start", "historical")
    player.start(["USSR", "Germany", "UK"], seed=7)
    take_over(player, "USSR")
    player.answer("Done")
    player.answer("Done")
    take_over(player, "Germany")  # a power with a face-down card is asked to react to each enemy's combat move
    player.answer("Pass")
    take_over(player, "USSR")
    player.answer("Done")
    take_over(player, "Germany")

    player.button("Research", ".verbs").click()
    page.locator("select[name=weapon]").select_option("Radar")
    assert page.locator(".verdict:visible").inner_text() == "Costs 20 IPC."
    player.answer("Research radar")
    assert "Dice for research" in page.locator(".decision .outcome").inner_text()
    assert "Program 1: radar." in player.tab("Powers").inner_text()
    player.add("infantry", 2)
    player.add("tank")
    assert page.locator(".tally").inner_text() == "Left: 9 of 20 IPC"
    assert player.button("Done").is_disabled()
    assert page.get_by_label("More fighter").is_disabled()
    player.answer("Buy 2 infantry, 1 tank")
    player.answer("Done")

    player.await_decision("combat-move")
    player.pick_up("Eastern Europe", "infantry", "tank", "fighter")
    assert "Karelia S.S.R." in player.marked("target")
    player.point_at("Karelia S.S.R.")
    assert "Attacker wins" in page.locator(".tip .odds").inner_text()
    player.send("Karelia S.S.R.")
    player.pick_up("Belorussia", "infantry")
    player.send("Karelia S.S.R.")
    player.pick_up("Germany", "tank")
    page.get_by_label("Fewer tank").click()
    player.add("infantry")
    player.send("Karelia S.S.R.")  # too far for infantry, except by sea
    assert {"Germany: 1 infantry, aboard", "Germany: 1 tank, aboard"} <= set(player.stacks("SZ5"))
    assert page.locator(".attack").inner_text().startswith("Karelia S.S.R.")
    player.answer("Done")

    take_over(player, "USSR")
    player.answer("Pass")
    player.await_decision("reaction", "UK")  # an ally, so the screen is not handed over
    player.answer("Pass")
    take_over(player, "Germany")
    player.answer("Done")
    kinds, shown = fight_every_battle(player)
    assert "casualties" in kinds
    assert "Germany captures Karelia S.S.R." in shown
    assert not any("aboard" in stack for stack in player.stacks("SZ5"))

    take_over(player, "Germany")
    player.pick_up("Karelia S.S.R.", "fighter")
    player.send("Norway")
    player.answer("Done")
    player.await_decision("placement")
    player.add("infantry", 2)
    player.send("Southern Europe")
    player.await_decision("placement")
    player.click_space("Germany")  # with nothing chosen, it takes all that fit
    player.answer("Place 1 tank in Germany")
    take_over(player, "UK")

    with page.expect_download() as download:
        player.button("Save").click()
    download.value.save_as(save := tmp_path / download.value.suggested_filename)
    game = grandfront.open_game(save)
    assert (game.decision.power, game.view().owner("Karelia S.S.R.")) == ("UK", "Germany")
    assert "move 1 infantry, 1 tank from Germany to Karelia S.S.R. via SZ5" in map(str, game.log)

    step, garrison = player.step, player.stacks("Karelia S.S.R.")
    page.reload()
    take_over(player, "UK")
    assert (player.step, player.stacks("Karelia S.S.R.")) == (step, garrison)
    player.add("bomber")
    player.answer("Buy 1 bomber")

    player.button("New or load").click()
    player.upload("Load a saved game…", save)
    page.once("dialog", lambda warning: warning.accept())  # the bomber was bought after the save
    player.button("Continue the game").click()
    take_over(player, "UK")
    assert (player.step, player.stacks("Karelia S.S.R.")) == (step, garrison)
    assert "Germany captures Karelia S.S.R." in player.tab("Log").inner_text()
    player.add("fighter", 3)
    player.answer("Buy 3 fighter")
    player.answer("Done")
    player.await_decision("combat-move", "UK")


def test_a_purchase_reaches_what_a_discount_allows(player, page, tmp_path):
    position = {"power": "UK", "phase": "purchase", "powers": {"UK": {"cash": 20, "techs": ["production-technology"]}}}
    grandfront.load("revised", ["wonder-weapons"]).new_game(1, position=position).save(tmp_path / "game.json")
    player.upload("Load a saved game…", tmp_path / "game.json")
    player.button("Continue the game").click()
    player.await_board()
    take_over(player, "UK")
    for _ in range(8):
        page.get_by_label("More infantry").click()
    assert page.locator(".tally").first.inner_text() == "Left: 0 of 20 IPC"
