"""Shared turns, impulses, politics and limits, tried on Revised through small plugins and files."""

import pytest
from pytest import approx

import grandfront
from grandfront.testing import Scene, check_battle, check_random_play

SHARED = """
    [powers.USA]
    plays_with = "UK"
"""


@pytest.fixture
def rules_with(variant, write):
    def rules_with(*lines, data=None):
        body = "".join(f"    {line}\n" for line in lines or ["pass"])
        source = f"from grandfront.basegame import *\ndef set_up(rules):\n{body}RULES = [Rule('r', '', set_up)]"
        return grandfront.load("revised", [variant("trial", source), *([write("data.toml", data)] if data else [])])

    return rules_with


def asked(game, count):
    for _ in range(count):
        yield game.decision.power, game.decision.kind
        game.push(game.decision.default)


def test_partners_play_each_phase_in_turn_and_have_no_turn_of_their_own(rules_with):
    game = Scene(rules_with(data=SHARED), "UK", "purchase", {}).game
    shared = [(power, kind) for kind in ("purchase", "combat-move", "noncombat-move") for power in ("UK", "USA")]
    japan = [("Japan", kind) for kind in ("purchase", "combat-move", "noncombat-move")]
    assert list(asked(game, 10)) == [*shared, *japan, ("USSR", "purchase")]
    assert (game.round, game.view().cash("UK"), game.view().cash("USA")) == (2, 60, 84)


def test_partners_keep_their_purchases_apart(rules_with):
    factories = {"United Kingdom": "UK: 1 factory", "Eastern United States": "USA: 1 factory"}
    scene = Scene(rules_with(data=SHARED), "UK", "purchase", factories).play("buy 2 inf", "done", "buy 1 tank")
    assert scene.until("placement").refuses("place 1 tank in United Kingdom").code == "not-enough-units"
    scene.until("purchase", "Japan")
    assert scene.at("United Kingdom") == "UK: 2 infantry, 1 factory"
    assert scene.at("Eastern United States") == "USA: 1 tank, 1 factory"


def test_partners_fight_one_battle_and_the_larger_army_takes_the_land(rules_with):
    units = {"Anglo-Egypt": "UK: 1 inf; USA: 2 inf", "Libya": "Germany: 1 inf"}
    scene = Scene(rules_with(data=SHARED), "UK", "combat-move", units, dice=[6, 6, 1, 6])
    scene.play("move 1 inf from Anglo-Egypt to Libya", "done", "move 2 inf from Anglo-Egypt to Libya")
    # Three dice at 1 miss with chance 125/216, and the defender hits with 1/3.
    assert scene.game.odds_at("Libya", retreat_after=1).attacker_wins == approx(91 / 216)
    scene.play("done")
    assert (scene.rolls(side="attacker"), scene.view.owner("Libya")) == ([[6, 6, 1]], "USA")


def test_a_partners_fighter_rides_the_carrier_that_sails_after_its_own_move(rules_with):
    scene = Scene(rules_with(data=SHARED), "UK", "noncombat-move", {"SZ2": "UK: 1 fighter; USA: 1 carrier"})
    scene.play("done", "move 1 carrier from SZ2 to SZ1", "done")
    assert scene.at("SZ1") == "UK: 1 fighter; USA: 1 carrier"


def test_a_second_impulse_refreshes_movement_but_builds_nothing_in_new_land(rules_with):
    rules = rules_with("rules.phases.add('again', Impulses('combat-move', lambda state: 2), after='noncombat-move')")
    units = {"Russia": "USSR: 1 inf", "West Russia": "Germany: 1 factory"}
    scene = Scene(rules, "USSR", "purchase", units).play("buy 1 inf", "done")
    scene.play("move 1 inf from Russia to West Russia", "done", "done")
    scene.play("move 1 inf from West Russia to Belorussia", "done", "done")
    assert (scene.view.owner("Belorussia"), scene.at("West Russia")) == ("USSR", "USSR: 1 factory")
    assert (scene.decision.power, scene.view.cash("USSR")) == ("Germany", 24 - 3 + 24 + 2 + 2)


def test_a_power_collapses_and_returns(rules_with):
    rules = rules_with(
        "def politics(state):",
        "    germany, japan = state.world.power('Germany'), state.world.power('Japan')",
        "    if state.power.name == 'USSR' and state['round'] == 1:",
        "        collapse(state, germany, japan, '')",
        "    elif state.power.name == 'USSR':",
        "        enter_play(state, germany, '')",
        "        hand_over(state, [germany.capital], germany, 'again')",
        "rules.on('turn-ends').add('politics', politics)",
    )
    scene = Scene(rules, "USSR", "income", {"Germany": "Germany: 1 factory, 2 tanks"})
    assert (scene.decision.power, scene.at("Germany"), scene.view.cash("Germany")) == ("UK", "Japan: 1 factory", 0)
    assert scene.until("purchase", "Germany").game.round == 2
    assert (scene.at("Germany"), scene.view.owner("Norway")) == ("Germany: 1 factory", "Japan")


def test_a_skirmish_is_fought_on_land_only(rules_with):
    relations = {"relations": {"USSR": {"Germany": "skirmish"}, "Germany": {"USSR": "skirmish"}}}
    units = {"Russia": "USSR: 1 inf", "SZ4": "USSR: 1 destroyer", "SZ3": "Germany: 1 destroyer"}
    scene = Scene(rules_with(), "USSR", "combat-move", units, state=relations)
    scene.play("move 1 inf from Russia to West Russia", "done", "move 1 destroyer from SZ4 to SZ6")
    assert (scene.view.owner("West Russia"), scene.at("SZ6")) == ("USSR", "USSR: 1 destroyer")


def test_a_neutral_side_takes_no_turn_and_is_never_asked(rules_with):
    data = """
        sides.Neutrals = { cities_to_win = 0, neutral = true }
        powers.Finland = { side = "Neutrals", takes_over = ["Norway"] }
    """
    rules = rules_with(data=data)
    view = rules.new_game(0).view()
    assert (view.units("Norway"), view.units("SZ5").keys()) == ({"Finland": {"infantry": 3, "fighter": 1}}, {"Finland"})
    war = {"relations": {"USSR": {"Finland": "war"}, "Finland": {"USSR": "war"}}}
    units = {"Norway": "USSR: 1 fighter; Finland: 1 inf, 1 tank"}
    scene = Scene(rules, "USSR", "combat", units, state=war, dice=[1, 6, 6])
    assert (scene.decision.kind, scene.at("Norway")) == ("retreat", "USSR: 1 fighter; Finland: 1 tank")
    assert "Finland" not in {power for power, _ in asked(Scene(rules, "USSR", "purchase", {}).game, 20)}


def test_a_ban_is_refused_by_name_and_left_out_of_answers_and_reach(rules_with):
    rules = rules_with(
        "def bans(state, power):",
        "    spaces = state.world.set_of([state.world.space('Archangel')])",
        "    yield Ban(spaces, 'r', 'no tank stays in {space}', units=lambda stats: stats.blitz, evicts=True)",
        "rules.on('move-bans').add('mud', bans)",
    )
    scene = Scene(rules, "USSR", "noncombat-move", {"Russia": "USSR: 1 tank, 1 inf"})
    refusal = scene.refuses("move 1 tank from Russia to Archangel")
    assert (refusal.rule, refusal.reason) == ("trial:r", "no tank stays in Archangel")
    moves = (answer["fields"] for answer in scene.decision.answers if answer["do"] == "move")
    listed = {name: fields["to"]["choices"] for fields in moves for name in fields["units"]["most"]}
    for unit in ("tank", "infantry"):
        assert set(listed[unit]) == set(scene.game.reach("Russia", unit, phase="noncombat"))
        assert ("Archangel" in listed[unit]) == (unit == "infantry")
    assert "Karelia S.S.R." in listed["tank"]
    scene = Scene(rules, "USSR", "noncombat-move", {"Archangel": "USSR: 1 tank"})
    assert scene.refuses("done").rule == "trial:r"
    assert scene.play(scene.decision.default, "done").at("Archangel") == ""


def test_limits_on_buying_and_placing(rules_with):
    rules = rules_with(
        "def buying(state, power):",
        "    tank = state.world.unit_type('tank')",
        "    yield Limit(2 - bought(state).count(tank), 'r', 'two tanks a turn', kind=tank)",
        "def placing(state, power, kind):",
        "    yield Limit(0, 'r', '{space} is on strike', spaces=state.world.set_of([power.capital]))",
        "rules.on('purchase-limits').add('steel', buying)",
        "rules.on('placement-limits').add('strike', placing)",
    )
    scene = Scene(rules, "USSR", "purchase", {"Russia": "USSR: 1 factory", "Caucasus": "USSR: 1 factory"})
    assert scene.play("buy 1 tank").refuses("buy 2 tanks").reason == "two tanks a turn"
    assert next(a for a in scene.decision.answers if a["do"] == "buy")["fields"]["units"]["most"]["tank"] == 1
    assert scene.until("placement").refuses("place 1 tank in Russia").reason == "Russia is on strike"
    assert str(scene.decision.default) == "place 1 tank in Caucasus"


def test_a_modifier_takes_its_value_from_a_number_that_a_file_changes(rules_with):
    rules = rules_with(
        "rules.merge({'numbers': {'dug_in': 3}})",
        "rules.battle('land').add('dug-in', Modifier(side='defender', to='dug_in'))",
        data="overrides = ['trial']\nnumbers.dug_in = 5",
    )
    assert rules.odds("1 tank", "1 infantry", retreat_after=1).attacker_left["tank"] == approx(1 / 6)


def test_units_can_be_forced_out_of_a_battle(rules_with):
    rules = rules_with("rules.battle('land').add('raid', Leave(side='attacker', forced=True), after='losses')")
    assert rules.odds("1 tank", "1 tank").attacker_wins == approx(1 / 4)
    assert rules.odds("1 tank", "1 tank").attacker_left["tank"] == approx(1 / 2)
    scene = Scene(rules, "UK", "combat", {"Norway": "UK: 1 fighter; Germany: 1 tank"}, dice=[6, 6])
    assert (scene.rolls(), scene.decision.kind) == ([[6], [6]], "noncombat-move")


def test_random_play_with_shared_turns_and_impulses(rules_with):
    rules = rules_with(
        "rules.phases.add('again', Impulses('combat-move', lambda state: 2), after='noncombat-move')",
        data=SHARED + '[powers.Japan]\nplays_with = "Germany"',
    )
    assert check_random_play(rules, games=1, max_rounds=2)
    check_battle(rules, "2 tanks", "2 infantry", attacker="USA", defender="Japan", where="Kwangtung", plays=40)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SHARED + '[powers.UK]\nplays_with = "USSR"', "UK has no turn of its own to share"),
        ('powers.UK.like = "USA"\npowers.USA.like = "UK"', "is itself like another power"),
        ("units.tank.premium_over = { tank = 1 }", "is itself priced by a premium"),
        ("ours.units.tank.cost = 4\nsourced.units.tank.cost = 4", "units.tank.cost: it is given under two marks"),
        ("units.tank.ours.cots = 4", "Did you mean 'cost'"),
        ('regions.alps = ["Germny"]', "Did you mean 'Germany'"),
        ('new_board = true\nspaces.Russia.kind = "land"', "the new board has no Germany"),
    ],
)
def test_bad_data_is_refused_with_its_cause(write, data, message):
    with pytest.raises(grandfront.GrandfrontError, match=message) as refusal:
        grandfront.load("revised", [write("bad.toml", data)])
    assert "bad.toml" in str(refusal.value)


def test_a_stat_that_was_already_called_ours_is_no_mark(write):
    path = write("old.toml", "stats.ours = { default = 0 }\nunits.tank.ours = 2")
    assert grandfront.load("revised", [path]).units["tank"]["ours"] == 2


def test_a_printed_games_variant_may_use_the_names_of_stats_that_only_other_games_have(write):
    path = write("old.toml", "stats.lifts = { default = false }\nunits.bomber.lifts = true")
    assert grandfront.load("1942", [path]).units["bomber"]["lifts"] is True
