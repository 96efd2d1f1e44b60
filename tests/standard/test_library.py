"""Each rule of the printed games works in a stranger's game, which gives it no stat, number or tech."""

import re
from typing import NamedTuple

import pytest

import grandfront
from editions import BOTH, DATA
from grandfront import GrandfrontError, IllegalAction
from grandfront.basegame import standard_rule, standard_rules
from grandfront.testing import Scene

GAME = """
from grandfront.basegame import DATA, configure, standard_rule, standard_rules
from grandfront.plugin import *
GRANDFRONT_API = 1
@hookimpl
def describe_plugin(): return Plugin("A test.", data=[*DATA, *{files!r}])
@hookimpl
def declare_rules(): return {rules}
@hookimpl
def configure_rules(rules): configure(rules)
"""


@pytest.fixture
def isles(install, write):
    def isles(rules, data=""):
        files = [str(DATA / "isles.toml"), str(write("own.toml", data))]
        install("isles", GAME.format(files=files, rules=rules), "games")
        return "isles"

    return isles


class Case(NamedTuple):
    """North does `actions`, and the defaults end its turn. `sign` is in the story only while the rule is on."""

    units: dict[str, str]
    actions: str
    sign: str
    dice: str = ""
    phase: str = "combat-move"
    beside: tuple[str, ...] = ()  # other rules that are on either way
    tech: str = ""
    data: str = ""


def story(rules, case):
    techs = {"North": [case.tech]} if case.tech and rules.enabled(case.tech.replace("_", "-")) else None
    scene = Scene(rules, "North", case.phase, case.units, dice=[*map(int, case.dice), *[6] * 40], techs=techs)
    lines, wanted = [], [action for action in case.actions.split("; ") if action]
    for _ in range(14):
        if not scene.game.decision or scene.game.view().state["round"] > 1:
            break
        lines.append(f"asked: {scene.decision.kind}")
        try:
            scene.play(wanted.pop(0) if wanted else scene.decision.default)
        except IllegalAction as refusal:
            lines.append(f"refused: {refusal}")
    return "\n".join([*lines, *(event.text for event in scene.events)])


def on_land(attack, defend, sign, dice="", **more):
    units = {"Norhold": f"North: {attack}", "March": f"South: {defend}"}
    return Case(units, f"move {attack} from Norhold to March", sign, dice, **more)


def at_sea(attack, defend, sign, dice="", **more):
    return Case(
        {"Bay": f"North: {attack}", "Gulf": f"South: {defend}"}, f"move {attack} from Bay to Gulf", sign, dice, **more
    )


def raid(defend, sign, dice="", **more):
    units = {"Norhold": "North: 1 airship", "Sudmark": f"South: {defend}"}
    return Case(units, "raid 1 airship from Norhold to Sudmark", sign, dice, **{"beside": ("raids",)} | more)


def landing(ship, sign, dice="", enemy="", **more):
    units = {"Gulf": f"North: 1 barge, 1 militia, 1 {ship}{enemy}", "Sudmark": "South: 1 militia"}
    return Case(units, "move 1 militia from Gulf to Sudmark", sign, dice, **more)


def buying(actions, sign, dice="", units="1 works", **more):
    return Case({"Norhold": f"North: {units}"}, actions, sign, dice, "purchase", **more)


TO_SUDMARK = {"Norhold": "North: 1 lancer"}, "move 1 lancer from Norhold to Sudmark"
TAKING = {"Gulf": "North: 1 barge, 1 militia"}, "move 1 militia from Gulf to Sudmark"
PASSING = {"Bay": "North: 1 diver", "Gulf": "South: 1 sloop"}, "move 1 diver from Bay to Ocean"
OVER = {"Norhold": "North: 1 airship", "March": "South: 1 flak", "Sudmark": "South: 1 militia"}
FIRED, LOST = "aa-fire: the defender rolls 1", "South loses 1 militia"
CASES = {
    "artillery-support": on_land("1 militia, 1 cannon", "1 militia", "rolls 2 2, 2 hits", "22"),
    "submarine-targets": at_sea("1 diver", "1 tender, 1 kite", r"(?s)\A(?!.*casualties).*loses 1 tender", "1"),
    "canals": Case({"Gulf": "North: 1 sloop"}, "move 1 sloop from Gulf to Ocean", "Sluice", phase="noncombat-move"),
    "raids": raid("1 works", "raids with 1 airship", beside=()),
    "liberation": Case({"Norhold": "North: 1 militia"}, "move 1 militia from Norhold to March", "March for West"),
    "capitals": Case(*TAKING, "from the treasury of South"),
    "victory-cities": Case(*TAKING, "Victory for the Crown"),
    "low-luck": on_land("2 lancers", "1 militia", "needs no dice, 1 hit"),
    "low-luck-raids": raid("1 works", "takes 3 damage", "1", beside=("raids", "factory-damage")),
    "aa-fire": on_land("1 kite", "1 militia, 1 flak", FIRED, "1"),
    "aa-fly-over": Case(OVER, "move 1 airship from Norhold to Sudmark via March", FIRED, "1"),
    "raid-aa-fire": raid("1 works, 1 flak", FIRED, "1"),
    "raid-treasury": raid("1 works", "South pays 3", "5"),
    "bombardment": landing("ironclad", "bombardment: the attacker rolls 4, 1 hit", "4"),
    "call-off-landing": landing("ironclad", "asked: landing", "1", "; South: 1 sloop"),
    "retreat": on_land("1 militia", "1 militia", "asked: retreat"),
    "submarine-first-strike": at_sea("1 diver", "1 ironclad", "first-strike: the attacker rolls 1", "1"),
    "submarine-submerging": at_sea("1 diver", "1 ironclad", "asked: submerge"),
    "new-carrier-boarding": buying(
        "buy 1 tender; done; done; done; place 1 tender in Bay; board 1 kite from Norhold to Bay",
        "puts 1 kite from Norhold aboard",
        units="1 works, 1 kite",
    ),
    "research": buying("research 2 for jets", "North pays 10", beside=("jet-fighters",)),
    "low-luck-research": buying("research 2 for jets", "develops jet", "2", beside=("jet-fighters",)),
    "blitz": Case(*TO_SUDMARK, "captures Sudmark"),
    "two-hit-battleships": at_sea("1 sloop", "1 ironclad", "Round 2, attack", "1"),
    "aa-noncombat": on_land("1 militia, 1 flak", "1 militia", "refused.*aa-noncombat"),
    "destroyer-detection": Case(*PASSING, "refused", phase="noncombat-move", beside=("submarine-passing",)),
    "submarine-passing": Case(*PASSING, "moves 1 diver", phase="noncombat-move"),
    "aa-capture": on_land("1 militia", "1 flak", r"(?s)\A(?!.*loses 1 flak).*captures March"),
    "transport-second-phase": Case(
        {"Bay": "North: 1 barge, 2 militia", "Norhold": "North: 1 works"},
        "move 1 barge from Bay to Gulf; move 1 militia from Gulf to Sudmark; done; move 1 militia from Gulf to Sudmark",
        r"(?s)\A(?!.*refused)",
    ),
    "fighters-as-cargo": Case(
        {"Bay": "North: 1 tender, 1 kite"},
        "move 1 tender from Bay to Ocean; move 1 kite from Bay to Norhold",
        "refused",
        phase="noncombat-move",
    ),
    "jet-fighters": on_land("1 kite", "1 militia, 1 flak", LOST, "1", beside=("aa-fire",), tech="jet_fighters"),
    "rockets": Case({"Norhold": "North: 1 flak", "Sudmark": "South: 1 works"}, "", "a rocket on Sud", tech="rockets"),
    "super-submarines": at_sea("1 diver", "1 sloop", "rolls 3, 1 hit", "3", tech="super_submarines"),
    "long-range-aircraft": Case(
        {"Norhold": "North: 1 kite", "Ocean": "South: 1 sloop"},
        "move 1 kite from Norhold to Ocean",
        "Battle for Ocean",
        tech="long_range_aircraft",
    ),
    "combined-bombardment": landing("sloop", "bombardment: .* 1 hit", "3", tech="combined_bombardment"),
    "heavy-bombers": on_land("1 airship", "1 militia", "rolls 5 4, 1 hit", "54", tech="heavy_bombers"),
    "lone-aa": on_land(
        "1 militia",
        "1 flak",
        r"(?s)\A(?!.*rolls).*loses 1 flak",
        beside=("aa-fire",),
        data="units.flak.casualty = true",
    ),
    "battle-order": Case(
        {"Norhold": "North: 1 airship, 1 militia", "March": "South: 1 militia", "Sudmark": "South: 1 works"},
        "raid 1 airship from Norhold to Sudmark; move 1 militia from Norhold to March",
        r"(?s)\A(?!.*asked: battle)",
        beside=("raids",),
    ),
    "air-needs-destroyer": at_sea("1 kite", "1 diver, 1 tender", r"(?s)\A(?!.*casualties).*loses 1 tender", "1"),
    "transports-lost-last": at_sea("1 sloop", "1 barge, 1 sloop", r"(?s)\A(?!.*casualties).*loses 1 sloop", "1"),
    "defenceless-transports": at_sea("1 sloop", "1 barge", r"(?s)\A(?!.*rolls).*loses 1 barge"),
    "escorts": raid("1 works, 1 kite", "asked: interception"),
    "factory-defence": raid("1 works", "factory-fire: the defender rolls 1", "1"),
    "factory-damage": raid("1 works", "takes 5 damage", "5"),
    "carrier-placement": Case(
        {"Norhold": "North: 1 works", "Bay": "North: 1 tender"},
        "buy 1 kite; done; done; done; place 1 kite in Bay",
        "places 1 kite in Bay",
        phase="purchase",
    ),
    "purchase-limit": buying("buy 3 militia", "could place only 2"),
    "refunds": buying("buy 3 militia", "back for 1 militia"),
    "closed-straits": at_sea("1 sloop", "1 sloop", "no ship may enter or leave Gulf"),
    "submarines-do-not-block": Case(
        {"Bay": "North: 1 sloop", "Gulf": "South: 1 diver"},
        "move 1 sloop from Bay to Ocean",
        "moves 1 sloop",
        phase="noncombat-move",
    ),
    "transports-do-not-block": Case(
        {"Bay": "North: 1 sloop", "Gulf": "South: 1 barge"},
        "move 1 sloop from Bay to Ocean",
        "moves 1 sloop",
        phase="noncombat-move",
    ),
}
IN_BOTH_FORMS = ("aa-fire", "bombardment", "retreat", "submarine-first-strike", "submarine-submerging")


@BOTH
def test_every_rule_of_a_printed_game_is_tried_here(rules):
    assert {rule["id"] for rule in rules.rules} <= {*CASES, "bids"}


@pytest.mark.parametrize("name, edition", [*((n, "1942") for n in CASES), *((n, "revised") for n in IN_BOTH_FORMS)])
def test_a_rule_changes_play_in_a_strangers_game(isles, name, edition):
    case, switch = CASES[name], standard_rule(name).switch
    game = isles(f"standard_rules(*{case.beside}, {name!r}, edition={edition!r})", case.data)
    options = {switch: True} if switch else {}
    assert re.search(case.sign, told := story(grandfront.load(game, options=options), case)), told
    assert not re.search(case.sign, told := story(grandfront.load(game, without=[name]), case)), told


def test_bids_open_a_strangers_game(isles):
    game = grandfront.load(isles("[standard_rule('bids')]"), options={"bid": "South:4"}).new_game(1)
    assert (game.decision.power, game.decision.kind) == ("South", "bid")


@pytest.mark.parametrize("edition, survives", [("'revised'", False), ("'1942'", True), ("None", True)])
def test_the_edition_chooses_between_two_forms(isles, edition, survives):
    """A sloop detects. In Revised the diver still fires first; in 1942 it does not."""
    game = isles(f"[standard_rule('destroyer-detection'), standard_rule('submarine-first-strike', edition={edition})]")
    assert ("first-strike" not in story(grandfront.load(game), at_sea("1 diver", "1 sloop", ""))) is survives


def test_the_games_own_figures_win_and_a_table_gives_the_ability_to_other_units(isles):
    data = "numbers.research_die = 2\nunits.ironclad.hit_points = 3\nrules.blitz.units.militia.blitz = true"
    game = isles("standard_rules('research', 'two-hit-battleships', 'blitz', edition='revised')", data)
    rules = grandfront.load(game)
    assert rules.new_game(1).view().state.world.numbers["research_die"] == 2
    assert rules.units["ironclad"]["hit_points"] == 3
    assert [name for name, unit in rules.units.items() if unit["blitz"]] == ["militia", "lancer"]
    assert not any(unit["blitz"] for unit in grandfront.load(game, without=["blitz"]).units.values())


def test_four_rules_give_no_unit_a_stat_unless_an_edition_is_named(isles):
    game = isles("map(standard_rule, ['artillery-support', 'submarine-targets', 'raids', 'bombardment'])")
    stats = ("supports", "supported", "torpedoes", "raid_dice", "bombard")
    assert not any(unit[stat] for unit in grandfront.load(game).units.values() for stat in stats)


def test_a_variant_may_take_a_rule_of_the_other_edition(variant):
    name = variant("labs", "from grandfront.basegame import *\nRULES = standard_rules('rockets', edition='revised')")
    scene = Scene(grandfront.load("1942", [name]), "UK", "purchase", {}, dice=[2]).play("research 1 for rockets")
    assert scene.events[-1].text == "UK develops rockets."


def test_a_parameter_changes_the_rule(isles):
    game = isles("[standard_rule('raids', edition='1942'), standard_rule('raid-treasury', capped=False)]")
    assert "South pays 5" in story(grandfront.load(game), CASES["raid-treasury"])


def test_the_closed_zone_is_named_in_the_summaries():
    rule = standard_rule("closed-straits", zone="Gulf")
    assert (rule.summary, rule.options[0].summary) == ("No ship may enter or leave Gulf.", "Close Gulf to ships.")


@pytest.mark.parametrize("order", [1, -1])
def test_a_declared_rule_is_not_declared_again_as_a_need(isles, order):
    calls = ["*standard_rules('aa-fire', edition='1942')", "*standard_rules('aa-fly-over', edition='revised')"]
    rules = grandfront.load(isles(f"[{', '.join(calls[::order])}, *standard_rules('raid-aa-fire')]"))
    assert [rule["id"] for rule in rules.rules] == ["aa-fire", "aa-fly-over", "raid-aa-fire"]
    assert rules.units["flak"]["aa_shots"] == 3


def test_a_variant_brings_only_the_needs_that_the_game_lacks(variant):
    name = variant("labs", "from grandfront.basegame import *\nRULES = standard_rules('combined-bombardment')")
    rules = grandfront.load("1942", [name])
    assert rules.enabled("labs:research") and rules.enabled("labs:combined-bombardment")
    assert [rule["id"] for rule in rules.rules].count("bombardment") == 1


def test_several_rules_come_once_each_after_what_they_need():
    rules = standard_rules("combined-bombardment", "research", "escorts", edition="revised")
    assert [rule.id for rule in rules] == ["research", "bombardment", "combined-bombardment", "raids", "escorts"]


@pytest.mark.parametrize(
    "name, keywords, message",
    [
        ("factory-damge", {}, "unknown standard rule 'factory-damge'. Did you mean 'factory-damage'"),
        ("retreat", {"edition": "revized"}, "unknown edition 'revized'. Did you mean 'revised'"),
        ("raid-treasury", {"cap": False}, "no parameter 'cap'; it takes capped"),
        ("blitz", {"units": "lancer"}, "no parameter 'units'; it takes none"),
    ],
)
def test_mistakes_are_refused(name, keywords, message):
    with pytest.raises(GrandfrontError, match=message):
        standard_rule(name, **keywords)


@pytest.mark.parametrize("bot", ["random", "general"])
@BOTH
def test_bots_play_a_strangers_game_that_takes_every_rule_of_an_edition(isles, run, tmp_path, rules, bot):
    game = isles(f"standard_rules(*{[rule['id'] for rule in rules.rules]}, edition={rules.game!r})")
    seats = "--bot", f"Crown={bot}", "--bot", f"League={bot}"
    run("play", game, *seats, "--seed", 1, "--max-rounds", 6, "--save", tmp_path / "save.json")
    assert "Verified" in run("replay", tmp_path / "save.json")
