"""The terminal tells what the browser does."""

import re


def test_cards_techs_rules_and_research_can_be_read_in_play(run, write):
    position = write("at.toml", 'power = "Germany"\nphase = "purchase"\n[powers.Germany]\ntechs = ["heavy-tanks"]')
    rules = ["revised", "--with", "wonder-weapons", "--set", "start=none", "--set", "victory_cities=7"]
    typed = "units tank\ntechs production\nrules\nresearch radar\nstatus\nunits tnak\nquit\n"
    shown = re.sub(
        r"\s+", " ", run("play", *rules, "--position", position, "--human", "Germany", "--seed", 1, typed=typed)
    )
    assert "attack 4 (printed 3), defence 4 (printed 3), hit points 1, move 2" in shown
    assert "two infantry cost 5. Artillery: cost 3." in shown
    assert "revised:victory_cities 7" in shown and "wonder-weapons:secrecy A weapon stays face down" in shown
    assert "6 victory cities, 7 to win" in shown and "Program 1: radar." in shown
    assert "At war with USSR, UK and USA. Income: +40 from its territories" in shown
    assert "unknown unit 'tnak'" in shown


def test_an_action_of_a_variant_comes_before_a_command_of_the_same_name(run, write):
    rule = write("gift.toml", "effects.techs = { choice = true, once = true, cash = 5 }")
    assert "USSR collects 5 IPC" in run("play", "1942", "--with", rule, "--human", "USSR", typed="techs\nquit\n")
