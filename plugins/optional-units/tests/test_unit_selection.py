import pytest

import grandfront
from grandfront.testing import Scene

EDITIONS = {
    "flames": [
        "hardened-infantry", "blood-and-iron", "aa-gun", "torpedo-bomber", "improved-torpedo-bomber",
        "stealth-bomber", "medium-bomber",
    ],
    "flames-advanced": ["advanced-aa-gun", "mechanized-infantry", "military-truck", "advanced-medium-bomber"],
}  # fmt: skip
RULES = [(game, rule) for game, rules in EDITIONS.items() for rule in rules]
NEEDS = {"blood-and-iron": "hardened-infantry", "improved-torpedo-bomber": "torpedo-bomber"}
BRINGS = {unit: extra for extra, unit in NEEDS.items()}


@pytest.fixture
def in_play(measure, on_offer):
    """The rules that show in play."""

    def in_play(rules, game):
        prices = measure(rules, "Germany").prices()
        if game == "flames-advanced":
            return {rule for rule in EDITIONS[game] if rule.removeprefix("advanced-").replace("-", "_") in prices}
        late = {"round": 6, "techs": {"Germany": ["jets"]}, "stock": {"Germany": {"RP": 20}, "USA": {"RP": 20}}}
        techs = [on_offer(Scene(rules, power, "research", {}, **late)) for power in ("Germany", "USA")]
        shown = {rule for rule in EDITIONS[game] if rule.replace("-", "_") in set(prices).union(*techs)}
        armies = {"India": "Germany: 2 infantry; UK: 1 infantry"}
        victors = Scene(rules, "Germany", "combat", armies, dice=[1] * 4 + [6]).view.units("India")["Germany"]
        return shown | set(EDITIONS[game][: victors.get("hardened_infantry", 0)])

    return in_play


@pytest.mark.parametrize("game", EDITIONS)
def test_the_whole_variant_gives_each_edition_its_own_rules(load, in_play, game):
    assert in_play(load(game, "optional-units"), game) == set(EDITIONS[game])
    assert in_play(load(game), game) == set()


@pytest.mark.parametrize(("game", "rule"), RULES)
def test_each_rule_alone(load, in_play, game, rule):
    assert in_play(load(game, f"optional-units:{rule}"), game) == {rule, NEEDS.get(rule, rule), BRINGS.get(rule, rule)}


@pytest.mark.parametrize(("game", "rule"), RULES)
def test_each_rule_dropped(load, in_play, game, rule):
    kept = {each for each in EDITIONS[game] if rule not in (each, NEEDS.get(each))}
    assert in_play(load(game, "optional-units", without=(rule,)), game) == kept


def test_dropping_a_unit_restores_what_it_changed(load, measure):
    japan = measure(load("flames", "optional-units", without=("torpedo-bomber",)), "Japan")
    assert japan.stats("dive_bomber", "naval", "hit_points") == (4, 5)
    assert measure(load("flames", "optional-units", without=("medium-bomber",)), "UK").move("strategic_bomber") == 6


@pytest.mark.parametrize(("game", "rule"), RULES)
def test_a_rule_of_the_other_edition_is_refused_by_name(game, rule):
    (other,) = set(EDITIONS) - {game}
    with pytest.raises(grandfront.GrandfrontError, match=f"{rule}.*for {game}, not {other}"):
        grandfront.load(other, [f"optional-units:{rule}"])


@pytest.mark.parametrize("game", ["1942", "revised"])
def test_other_games_are_refused_by_name(game):
    with pytest.raises(grandfront.GrandfrontError, match=f"optional-units.*not {game}"):
        grandfront.load(game, ["optional-units"])


@pytest.fixture
def with_rules(load):
    pytest.importorskip("grandfront_optional_rules")
    return load("flames-advanced", "optional-units", "optional-rules")


def test_all_the_units_come_with_the_optional_rules(with_rules, in_play):
    assert in_play(with_rules, "flames-advanced") == set(EDITIONS["flames-advanced"])


def test_initial_confusion_halves_the_new_units(with_rules):
    armies = "Germany: 1 infantry; USSR: 3 mechanized infantry, 2 aa guns"
    scene = Scene(with_rules, "Germany", "combat", {"Russia": armies})
    volleys = [event.data for event in scene.events if event.kind == "volley"]
    assert next(each["pool"] for each in volleys if each["side"] == "defender") == 25


def test_japan_receives_no_medium_bomber_tech(with_rules):
    techs = {"Germany": ["medium_bombers_1"], "Japan": ["japanese_tech_transfer"]}
    scene = Scene(with_rules, "Japan", "research", {}, techs=techs, round=9)
    assert "medium_bombers_1" in scene.refuses("receive medium bombers 1").reason


def test_a_variant_file_changes_a_figure_only_with_overrides(measure, tmp_path):
    (path := tmp_path / "house.toml").write_text("units.torpedo_bomber.cost = 11")
    with pytest.raises(grandfront.GrandfrontError, match="overrides"):
        grandfront.load("flames", ["optional-units", path])
    path.write_text('overrides = ["optional-units"]\nunits.torpedo_bomber.cost = 11')
    assert measure(grandfront.load("flames", ["optional-units", path]), "UK").prices()["torpedo_bomber"] == {"PU": 11}
