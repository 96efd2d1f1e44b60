"""Battles as the board shows them, with scripted dice: the attacker's come first."""

import json
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import pytest

import grandfront
from grandfront.testing import Scene
from web.player import Player

expect = pytest.importorskip("playwright.sync_api").expect
load = cache(grandfront.load)
HIT, MISS, NO_TENTH = 1, 6, 10


@pytest.fixture
def watch(page, site):
    """Open the game of a scene. People play every power that is not among the `bots`."""

    def watch(scene, bots=()):
        params = {"save": scene.game.dumps(), "bots": dict.fromkeys(bots, "general")}
        request = {"jsonrpc": "2.0", "id": 1, "method": "open", "params": params}
        opened = page.request.post(f"{site.rstrip('/')}/rpc", data=request).json()["result"]
        page.goto("about:blank")
        page.goto(f"{site}#game={opened['id']}")
        (player := Player(page)).await_board()
        return player

    return watch


def forces(page, side):
    """The stacks that the battle shows, by power and fate."""
    return page.locator(f".battle [data-side={side}] .force").evaluate_all(
        """forces => Object.fromEntries(forces.map(force => [force.dataset.power, Object.fromEntries(
            [...force.querySelectorAll(".fighters")].map(group =>
                [group.dataset.fate, [...group.querySelectorAll(".chip")].map(chip => chip.ariaLabel).join(", ")])
        )]))"""
    )


def volleys(page):
    return page.locator(".battle .volley").evaluate_all(
        "volleys => volleys.map(volley => [...volley.children].map(part => part.textContent).join(' '))"
    )


def set_count(page, unit, count):
    page.get_by_label(f"Number of {unit}").fill(str(count))
    page.get_by_label(f"Number of {unit}").press("Tab")


def bombing(bombers, targets):
    """The UK is to share out its hits. Each of its bombers brings 2.7, and outlasts the facilities' fire."""
    units = {"United Kingdom": f"UK: {bombers} bombers", "France": f"Germany: {targets}"}
    scene = Scene(load("flames-advanced"), "UK", "combat-move", units, dice=[NO_TENTH] * 6)
    return scene.play(f"raid {bombers} bombers from United Kingdom to France", "done").until("casualties", "UK")


def test_the_default_of_a_raid_by_ten_bombers_is_a_complete_form(page, watch):
    player = watch(bombing(10, "1 ic_4, 1 rail_5"))
    expect(page.locator(".tally")).to_have_text("Chosen: 27 of 27 hits")
    expect(page.locator(".answers .primary")).to_be_enabled()
    set_count(page, "ic 4", 27)
    # Each level takes 10.
    expect(page.locator(".foresight")).to_have_text(
        "Destroys nothing. Turns 1 ic 4 into ic 2 (3 of 10 hit points left)."
    )
    player.answer("Put 27 hits on ic 4")
    player.answer("Retreat")
    assert forces(page, "defenders") == {"Germany": {"standing": "1 ic 2, 1 rail 5"}}
    assert forces(page, "attackers") == {"UK": {"withdrawn": "10 strategic bomber"}}
    expect(page.locator(".battle .outcome")).to_have_text("Germany's ic 4 becomes ic 2.")

    # Of two alike, one can be wrecked: 10 hits take its last level, and 30 more destroy it.
    watch(bombing(15, "2 ic_1"))
    expect(page.locator(".tally")).to_have_text("Chosen: 40 of 40 hits")
    set_count(page, "ic 1", 10)
    set_count(page, "ic 0", 30)
    expect(page.locator(".foresight")).to_have_text("Destroys 1 ic 1.")


def two_fronts():
    """A tank wins Libya at once. Over Germany the gun downs one bomber of two, and the other rolls 4."""
    units = {
        "United Kingdom": "UK: 2 bombers",
        "Germany": "Germany: 1 factory, 1 aa gun, 3 infantry",
        "Anglo-Egypt": "UK: 1 tank",
        "Libya": "Germany: 1 infantry",
    }
    scene = Scene(load("revised"), "UK", "combat-move", units, dice=[HIT, MISS, HIT, MISS, 4], cash={"Germany": 20})
    return scene.play("raid 2 bombers from United Kingdom to Germany", "move 1 tank from Anglo-Egypt to Libya", "done")


def as_first_stored(route):
    """Events with only the fields that a store in format 1 began with."""
    reply = route.fetch().json()
    for step in reply.get("result", {}).get("steps", ()) if isinstance(reply, dict) else ():
        kept = [event for event in step["events"] if event["kind"] != "raid-end"]
        step["events"] = [{key: event[key] for key in event if not key.endswith("_by_power")} for event in kept]
    route.fulfill(body=json.dumps(reply), content_type="application/json")


@pytest.mark.parametrize("is_old", [False, True], ids=["new events", "stored events"])
def test_the_chosen_battle_stays_until_it_is_seen_and_a_raid_shows_its_own_dead(page, watch, is_old):
    if is_old:
        page.route("**/rpc", as_first_stored)
    player = watch(two_fronts())
    page.locator("select[name=in]").select_option("Libya")
    player.accept_default()
    player.await_decision("noncombat-move")  # the raid has been flown too
    expect(page.locator(".battle h2")).to_have_text("Battle for Libya")
    assert forces(page, "defenders") == {"Germany": {"lost": "1 infantry"}}
    assert "UK captures Libya" in page.locator(".battle .outcome").inner_text()

    player.button("Next: Germany").click()
    expect(page.locator(".battle h2")).to_have_text("Raid: Germany")
    assert forces(page, "attackers") == {"UK": {"standing": "1 bomber", "lost": "1 bomber"}}
    assert "infantry" not in str(forces(page, "defenders"))
    told = page.locator(".battle .outcome").inner_text()
    assert "UK loses 1 bomber" in told and "Germany pays 4" in told
    assert "Libya" not in told + page.locator(".battle .rounds").inner_text()
    page.locator(".battle").get_by_label("Close").click()
    expect(page.locator(".battle")).to_be_hidden()
    page.unroute_all(behavior="wait")


def test_survivors_of_a_retreat_are_shown_alive(page, watch):
    units = {"Russia": "USSR: 3 infantry", "West Russia": "Germany: 2 infantry"}
    scene = Scene(load("revised"), "USSR", "combat-move", units, dice=[MISS, MISS, MISS, HIT, MISS])
    player = watch(scene.play("move 3 infantry from Russia to West Russia", "done"))
    player.answer("Retreat to Russia")
    assert forces(page, "attackers") == {"USSR": {"withdrawn": "2 infantry", "lost": "1 infantry"}}
    assert forces(page, "defenders") == {"Germany": {"standing": "2 infantry"}}
    survivors = page.locator(".battle [data-fate=withdrawn]")
    expect(survivors).to_contain_text("Retreated to Russia")
    expect(survivors.locator(".chip")).to_have_css("opacity", "1")


def test_a_shared_turn_names_its_attacker_and_allied_defenders_stand_apart(page, watch, write):
    rules = grandfront.load("revised", [write("shared.toml", 'powers.USA.plays_with = "UK"')])
    units = {"SZ7": "USA: 2 destroyers", "SZ6": "Germany: 1 destroyer; Japan: 1 destroyer"}
    scene = Scene(rules, "UK", "combat-move", units, dice=[HIT, MISS, MISS, MISS, HIT, MISS, MISS])
    player = watch(scene.until("combat-move", "USA").play("move 2 destroyers from SZ7 to SZ6", "done"))
    assert forces(page, "attackers") == {"USA": {"standing": "2 destroyer"}}
    assert forces(page, "defenders") == {power: {"standing": "1 destroyer"} for power in ("Germany", "Japan")}
    colours = page.locator(".battle .chip").evaluate_all("chips => chips.map(chip => chip.style.cssText)")
    assert len(set(colours)) == 3

    page.get_by_text("Choose which ones").click()
    expect(page.locator(".which label")).to_contain_text(["(Germany)", "(Japan)"])
    expect(page.locator(".which label")).to_have_count(2)
    page.locator(".which label", has_text="Japan").click()
    player.accept_default()
    player.answer("Stay")
    assert forces(page, "attackers") == {"USA": {"standing": "2 destroyer"}}
    assert forces(page, "defenders") == {power: {"lost": "1 destroyer"} for power in ("Germany", "Japan")}


def test_a_unit_that_cannot_move_is_not_offered_by_name(page, watch):
    units = {"Russia": "USSR: 1 tank", "Archangel": "USSR: 1 tank", "Soviet Far East": "USSR: 1 infantry"}
    scene = Scene(load("revised"), "USSR", "noncombat-move", units | {"Yakut S.S.R.": "USSR: 1 tank"})
    player = watch(scene.play("move 1 tank from Archangel to Russia", "move 1 tank from Yakut S.S.R. to Russia"))
    player.pick_up("Russia", "tank")
    page.get_by_text("Choose which ones").click()
    expect(page.locator(".which label").first).to_be_visible()
    assert "moved 2" not in page.locator(".which").inner_text()  # Yakut is two steps away


def test_a_battleships_free_hit_is_not_called_a_loss(page, watch):
    units = {"United Kingdom": "UK: 1 bomber", "SZ6": "Germany: 1 battleship, 1 transport, 1 tank"}
    scene = Scene(load("revised"), "UK", "combat-move", units, dice=[HIT, MISS, MISS])
    player = watch(scene.play("move 1 bomber from United Kingdom to SZ6", "done"))
    expect(page.locator(".answers .primary")).to_have_text("Put 1 hit on battleship")
    expect(page.locator(".toughness")).to_have_text("2 hits destroy one")
    effects = page.locator(".foresight")
    expect(effects).to_have_text("Destroys nothing. Damages 1 battleship (1 of 2 hit points left).")
    player.add("transport")
    expect(page.locator(".answers .primary")).to_have_text("Lose 1 transport")
    expect(effects).to_have_text("Destroys 1 transport, with 1 tank aboard.")


def test_pooled_dice_are_explained_and_hits_say_what_they_kill(page, watch):
    def attack(game, army, garrison, dice):
        units = {"India": f"UK: {army}", "Burma": f"Japan: {garrison}"}
        scene = Scene(load(game), "UK", "combat-move", units, owners={"Burma": "Japan"}, dice=dice)
        watch(scene.play(f"move {army} from India to Burma", "done"))

    # Tanks bring 1.8 each for the UK. Infantry brings 1 and has 2 hit points, and a blockhouse 1.5 and 5.
    attack("flames-advanced", "3 tanks", "1 infantry, 1 blockhouse", [9, 5])
    assert volleys(page) == [
        "Main combat pools 5.4: 5 outright, 1 more on 4 or less: 9 = 5 hits",
        "Main combat pools 2.5: 2 outright, 1 more on 5 or less: 5 = 3 hits",
    ]
    expect(page.locator(".battle .die.hit")).to_have_text(["5"])
    set_count(page, "infantry", 2)
    expect(page.locator(".foresight")).to_have_text(
        "Destroys 1 infantry. Damages 1 blockhouse (2 of 5 hit points left)."
    )

    attack("flames", "2 infantry", "1 infantry", [HIT, MISS, MISS])
    assert volleys(page)[0] == "Main combat pools 2: 2 to roll for, each stands on 4 or less: 1 6 = 1 hit"


def sinking_chance(subs):
    """Submarines strike first, on 2. A carrier that lives answers on 3, and its two fighters on 4."""
    if subs <= 0:
        return 0
    missed, answers = Fraction(4, 6) ** subs, [0] * 4
    for hits in product((0, 1), repeat=3):
        answers[sum(hits)] += prod(Fraction(n if hit else 6 - n, 6) for n, hit in zip((3, 4, 4), hits, strict=True))
    later = sum(answers[lost] * sinking_chance(subs - lost) for lost in (1, 2, 3))
    return (1 - missed + missed * later) / (1 - missed * answers[0])


def test_an_attack_that_cannot_win_shows_what_it_may_sink(page, watch):
    units = {"SZ7": "Germany: 3 submarines", "SZ6": "UK: 1 carrier, 2 fighters"}
    watch(Scene(load("revised"), "Germany", "combat-move", units).play("move 3 submarines from SZ7 to SZ6"))
    chance = sinking_chance(3)
    expect(page.locator(".attack")).to_contain_text("Attacker wins 0%")
    expect(page.locator(".attack [data-role=defender]")).to_contain_text(f"carrier ({float(chance):.0%})")
    expect(page.locator(".attack [data-role=attacker]")).to_contain_text("3 of 3 submarine, worth 24")


def test_a_player_who_gets_the_turn_back_is_told_what_happened_and_the_log_reads_forwards(page, watch):
    units = {
        "Eastern Europe": "Germany: 2 tanks",
        "Karelia S.S.R.": "USSR: 1 infantry",
        "Libya": "Germany: 1 infantry",
        "Anglo-Egypt": "UK: 1 tank",
        "West Russia": "Germany: 1 infantry",
        "United Kingdom": "UK: 1 factory",
        "Germany": "Germany: 1 factory",
    }
    dice = [HIT, MISS, HIT, MISS, HIT]
    scene = Scene(load("revised"), "USSR", "noncombat-move", units, dice=dice).until("purchase", "Germany")
    scene.play("buy 2 infantry").until("combat-move")
    scene.play("move 2 tanks from Eastern Europe to Karelia", "move 1 infantry from Libya to Anglo-Egypt")
    scene.play("move 1 infantry from West Russia to Archangel", "done", "fight in Karelia")
    page.set_viewport_size({"width": 1280, "height": 720})
    player = watch(scene.until("noncombat-move"), bots=["Axis"])
    player.await_decision(power="UK")

    def line(space):
        return page.locator(f".recap li[data-space='{space}']")

    expect(page.locator(".recap li")).to_have_count(3)
    expect(page.locator(".recap .toll")).to_have_text("You lost 1 infantry. Taken from you: Archangel, Karelia S.S.R.")
    expect(line("Anglo-Egypt")).to_contain_text("Held by UK against Germany.")
    expect(page.locator(".recap")).to_contain_text("Germany buys 2 infantry.")
    expect(line("Archangel")).to_contain_text("Germany captures Archangel")
    expect(line("Karelia S.S.R.")).to_contain_text("Germany captures Karelia")
    expect(line("Karelia S.S.R.").locator(".losses")).to_have_text("Germany loses 1 tank. USSR loses 1 infantry.")
    expect(line("Anglo-Egypt").locator(".losses")).to_have_text("Germany loses 1 infantry.")
    player.button("Next: Anglo-Egypt").click()  # Karelia, which Germany chose first, is on show
    page.locator(".battle").get_by_label("Close").click()
    assert (player.marked("captured"), player.marked("fought")) == ({"Archangel", "Karelia S.S.R."}, {"Anglo-Egypt"})
    expect(player.marker("Archangel")).to_have_attribute("data-note", "Taken by Germany")
    line("Anglo-Egypt").locator("button").click()
    assert forces(page, "defenders") == {"UK": {"standing": "1 tank"}}
    player.answer("Done")
    expect(page.locator(".recap li, .marker[data-mark=captured]")).to_have_count(0)
    player.button("Since your last turn").click()
    expect(page.locator(".recap li")).to_have_count(3)

    log = player.tab("Log")
    told = log.inner_text()
    story = ["Round 1: Germany", "Battle for Karelia", "Germany captures Karelia", "Battle for Anglo", "Round 1: UK"]
    assert sorted(story, key=told.index) == story
    assert log.bounding_box()["height"] > 300
    expect(page.locator(".log summary").last).to_be_in_viewport()
    expect(player.button("Done", ".decision")).to_be_in_viewport(ratio=1)
