"""A registered game that is based on another."""

import json

import pytest

import grandfront
from editions import DATA
from grandfront import GrandfrontError
from grandfront.rules.loading.discovery import catalogue
from grandfront.testing import Scene

GAME = """
from grandfront.basegame import standard_rule, standard_rules
from grandfront.plugin import *
GRANDFRONT_API = 1
@hookimpl
def describe_plugin(): return Plugin("A test.", data=[{file!r}], **{about!r})
@hookimpl
def declare_rules(): return [{rules}]
"""
WINTER = """
units.skiers = { domain = "land", cost = 4, attack = 1, defence = 2, move = 2 }
units.battleship.hit_points = 3
numbers.research_die = 4
rules.blitz.units.skiers.blitz = true
rules.dear-tanks = { summary = "Tanks cost 7.", units.tank.cost = 7 }
"""


@pytest.fixture
def game(install, write):
    def game(name, data="", rules="", **about):
        install(name, GAME.format(file=str(write(f"{name}-data.toml", data)), about=about, rules=rules), "games")
        return name

    return game


@pytest.fixture
def winter(game):
    guns, options = "standard_rule('aa-fire', edition='1942')", {"low_luck_raids": True}
    return game("winter", WINTER, guns, based_on="revised", without=["fighters-as-cargo"], options=options)


def test_it_inherits_adds_and_drops(winter):
    rules = grandfront.load(winter)
    assert (rules.game, rules.variants, rules.new_game(1).view().cash("Germany")) == ("winter", (), 40)
    assert (rules.units["tank"]["cost"], rules.units["battleship"]["hit_points"]) == (7, 3)
    assert rules.enabled("revised:research") and rules.enabled("winter:dear-tanks") and rules.enabled("low-luck-raids")
    assert not rules.enabled("fighters-as-cargo") and not rules.units["fighter"]["rides"]
    assert Scene(rules, "UK", "purchase", {}).play("research 1 for jets").view.cash("UK") == 26


def test_the_base_game_is_not_changed(winter):
    grandfront.load(winter)
    rules = grandfront.load("revised")
    assert "skiers" not in rules.units and "aa_shots" not in rules.units["aa_gun"]


@pytest.mark.parametrize("name", ["blitz", "revised:blitz", "winter:blitz"])
def test_its_data_for_an_inherited_rule_goes_with_that_rule(winter, name):
    rules, fewer = grandfront.load(winter), grandfront.load(winter, without=[name])
    assert rules.units["skiers"]["blitz"] and rules.new_game(1).view().state.rules.uses(name)
    assert not (fewer.units["skiers"]["blitz"] or fewer.units["tank"]["blitz"])


def test_a_rule_takes_the_place_of_its_namesake(winter):
    rules, units = (
        grandfront.load(winter),
        {"Ukraine S.S.R.": "Germany: 4 fighters", "Russia": "USSR: 1 tank, 1 aa_gun"},
    )
    scene = Scene(rules, "Germany", "combat-move", units, dice=[6] * 9)
    scene.play("move 4 fighters from Ukraine S.S.R. to Russia", "done")
    assert scene.rolls("aa-fire") == [[6, 6, 6]]  # Revised's gun would fire at all four
    assert rules.enabled("aa-fly-over")  # which needs aa-fire


def raid(rules, defenders="1 factory"):
    units = {"United Kingdom": "UK: 1 bomber", "Germany": f"Germany: {defenders}"}
    scene = Scene(rules, "UK", "combat-move", units, dice=[4] * 9)
    return scene.play("raid 1 bomber from United Kingdom to Germany", "done")


def factory_fires_on_land(rules):
    guarded, bare = (rules.odds("2 fighter", army).attacker_wins for army in ("2 infantry, 1 factory", "2 infantry"))
    return guarded != pytest.approx(bare)


@pytest.mark.parametrize("base, name", [("1942", "aa-fire"), ("revised", "factory-defence")])
def test_a_factory_that_defends_itself_is_not_one_of_reviseds_guns(game, base, name):
    rules = grandfront.load(game("mixed", rules=f"standard_rule({name!r}, edition='revised')", based_on=base))
    assert not factory_fires_on_land(rules)


def test_nor_is_it_if_a_variant_brings_its_defence(variant):
    name = variant("flak", "from grandfront.basegame import *\nRULES = [standard_rule('factory-defence')]")
    assert not factory_fires_on_land(grandfront.load("revised", [name]))


def test_a_variant_file_may_still_make_a_factory_a_gun(write):
    assert factory_fires_on_land(grandfront.load("revised", [write("armed.toml", "units.factory.anti_air = 1")]))


@pytest.mark.parametrize("defenders, by_guns", [("1 factory", []), ("1 factory, 1 aa_gun", [[4]])])
def test_a_factory_fires_once_at_a_raider(game, defenders, by_guns):
    scene = raid(grandfront.load(game("mixed", rules="standard_rule('raid-aa-fire')", based_on="1942")), defenders)
    assert (scene.rolls("factory-fire"), scene.rolls("aa-fire")) == ([[4]], by_guns)


def test_a_replacement_gives_its_ability_to_the_games_own_units(game):
    data = "units.cruiser = { domain = 'sea', cost = 12, move = 2 }\nunits.battleship.bombard = 2"
    name = game("fleet", data, "standard_rule('bombardment', edition='1942')", based_on="revised")
    units = grandfront.load(name).units
    assert (units["cruiser"]["bombard"], units["battleship"]["bombard"]) == (3, 2)
    assert not grandfront.load(name, without=["bombardment"]).units["cruiser"]["bombard"]


def test_and_to_those_of_its_own_world(game):
    data, guns = (DATA / "isles.toml").read_text(), "standard_rule('aa-fire', edition='1942')"
    flak = grandfront.load(game("isles", data, guns, based_on="revised", own_world=True)).units["flak"]
    assert (flak["anti_air"], flak["aa_shots"]) == (1, 3)


@pytest.mark.parametrize(
    "base, old, new", [("revised", "raid-treasury", "factory-damage"), ("1942", "factory-damage", "raid-treasury")]
)
def test_the_two_kinds_of_raid_damage_conflict(game, base, old, new):
    name = game("mixed", rules=f"standard_rule({new!r})", based_on=base)
    with pytest.raises(GrandfrontError, match=r"raid-treasury conflicts with \w+:factory-damage; switch one"):
        grandfront.load(name)
    told = " ".join(event.text for event in raid(grandfront.load(name, without=[old])).events)
    assert ("takes 4 damage" if new == "factory-damage" else "Germany pays 4") in told


def test_a_replacement_with_no_edition_keeps_the_old_rules_data(game):
    base = game("gunboats", "rules.bombardment.units.destroyer.bombard = 2", based_on="revised")
    rules = "standard_rule('bombardment', victims_fire_back=True), standard_rule('raids')"
    units = grandfront.load(game("mine", rules=rules, based_on=base)).units
    assert (units["battleship"]["bombard"], units["destroyer"]["bombard"], units["bomber"]["raid_dice"]) == (4, 2, 1)


def test_a_need_does_not_replace_an_inherited_rule(game):
    name = game("labs", rules="*standard_rules('combined-bombardment', edition='revised')", based_on="1942")
    rules = grandfront.load(name)
    assert rules.enabled("labs:research") and rules.enabled("combined-bombardment")
    assert rules.units["cruiser"]["bombard"] == 3


def test_a_need_that_the_base_game_left_out_is_brought(game):
    base = game("plain", based_on="revised", without=["research"])
    assert grandfront.load(game("labs", rules="*standard_rules('rockets')", based_on=base)).enabled("rockets")


def test_a_rule_that_was_left_out_may_be_declared_again(game):
    base = game("slow", based_on="revised", without=["blitz"])
    fast = game("fast", rules="standard_rule('blitz')", based_on=base)
    assert grandfront.load(fast).units["tank"]["blitz"]
    assert not grandfront.load(game("slow-again", based_on=fast, without=["blitz"])).enabled("blitz")


def test_a_game_may_leave_a_rule_out_and_declare_its_own(game):
    rules = grandfront.load(game("mine", rules="standard_rule('aa-fire')", based_on="revised", without=["aa-fire"]))
    assert rules.enabled("aa-fire") and rules.units["aa_gun"]["aa_shots"] == 3


def test_the_base_games_variants_apply(winter):
    rules = grandfront.load(winter, ["simple-flak-subs", "wonder-weapons"])
    assert not (rules.enabled("revised:aa-fire") or rules.enabled("revised:research"))
    assert rules.units["aa_gun"]["attack"] == 1
    assert "winter" in next(each["games"] for each in catalogue("variant") if each["name"] == "wonder-weapons")


def test_a_variant_for_it_does_not_fit_its_base(winter, write):
    path = write("thaw.toml", 'games = ["winter"]\nreplaces = ["dear-tanks", "blitz"]\nunits.skiers.cost = 9')
    rules = grandfront.load(winter, [path])
    assert (rules.units["skiers"]["cost"], rules.units["tank"]["cost"], rules.enabled("blitz")) == (9, 5, False)
    with pytest.raises(GrandfrontError, match="thaw is for winter, not revised"):
        grandfront.load("revised", [path])


def test_a_plugin_is_told_the_nearest_game_that_it_names(winter, install):
    for name, games in (("for-base", ["revised"]), ("for-both", ["revised", "winter"]), ("for-any", [])):
        source = f"""
        from grandfront.plugin import *
        GRANDFRONT_API = 1
        @hookimpl
        def describe_plugin(): return Plugin("A test.", games={games})
        @hookimpl
        def declare_rules(game): return [Rule("told", game)]
        """
        install(name, source)
    rules = grandfront.load(winter, ["for-base", "for-both", "for-any"])
    assert [rule["summary"] for rule in rules.rules if rule["id"] == "told"] == ["revised", "winter", "revised"]


def test_a_third_game_and_a_game_file_may_build_on_it(winter, game, write, tmp_path):
    rules = grandfront.load(game("polar", "units.skiers.cost = 3", based_on=winter, without=["dear-tanks"]))
    assert (rules.units["skiers"]["cost"], rules.units["tank"]["cost"]) == (3, 5)
    path = write("file.toml", 'based_on = "polar"\n' + (DATA / "isles.toml").read_text())
    grandfront.load(path).new_game(1).save(tmp_path / "save.json")
    assert json.loads((tmp_path / "save.json").read_text())["rules"]["game"]["based_on"] == "polar"
    assert grandfront.open_game(tmp_path / "save.json").decision.power == "North"


def test_with_its_own_world_it_keeps_only_the_rules_and_techs(game):
    data = (DATA / "isles.toml").read_text() + "\n[rules.blitz]\nunits.lancer.blitz = true"
    rules = grandfront.load(game("isles", data, based_on="revised", own_world=True))
    assert "tank" not in rules.units and rules.units["lancer"]["blitz"]
    scene = Scene(rules, "North", "purchase", {}, dice=[1]).play("research 1 for jets")
    state = scene.view.state
    assert state.stats(state.power, state.world.unit_type("kite")).defence == 5


def test_a_game_on_a_plugins_game_plays_as_that_does(game, run):
    flags = "--seed", 1, "--max-rounds", 1, "--json"
    assert run("play", game("copy", based_on="waw"), *flags)["digest"] == run("play", "waw", *flags)["digest"]


def test_the_commands_and_a_save(winter, run, tmp_path):
    assert "winter" in run("list") and "off (winter leaves it out)" in run("rules", winter)
    path, flags = tmp_path / "save.json", ("--set", "winter:low_luck=true", "--without", "blitz")
    played = run("play", winter, *flags, "--seed", 1, "--max-rounds", 1, "--save", path, "--json")
    save = json.loads(path.read_text())
    assert (save["rules"]["game"], save["packages"]["fake_winter"]) == ("winter", "1.0")
    assert grandfront.open_game(path).digest() == played["digest"]
    assert "Verified" in run("replay", path)


@pytest.mark.parametrize(
    "about, message",
    [
        ({"based_on": "revized"}, "mine is based on another game, but .* not installed. Did you mean 'revised'"),
        ({"based_on": "mine"}, "mine is based on itself"),
        ({"based_on": "1942", "without": ["blits"]}, "mine: without: unknown rule 'blits'. Did you mean '1942:blitz'"),
        ({"based_on": "1942", "options": {"low_luck": 3}}, "mine: options.low_luck: .* true or false"),
        ({"without": ["blitz"]}, "are for a game that is based_on another"),
    ],
)
def test_mistakes_are_refused_and_stop_no_other_game(game, about, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront.load(game("mine", **about))
    assert not any("error" in each for each in catalogue("variant"))
