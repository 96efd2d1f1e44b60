import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.rules.loading.discovery import catalogue

COSTS = """
def cost(unit, amount):
    return lambda rules: rules.merge({"units": {unit: {"cost": amount}}})
RULES = [
    Rule("tanks", "", cost("tank", 4)),
    Rule("guns", "", cost("artillery", 2), needs=["tanks"]),
    Rule("ships", "", lambda rules: cost("cruiser", rules.option("price"))(rules), options=[Option("price", 9, "")]),
]
"""


def costs(rules):
    return [rules.units[unit]["cost"] for unit in ("tank", "artillery", "cruiser")]


def test_installing_a_variant_does_not_switch_it_on(variant):
    name = variant("costs", COSTS)
    assert costs(grandfront.load("1942")) == [6, 4, 12]
    assert costs(grandfront.load("1942", [name])) == [4, 2, 9]


def test_a_rule_is_taken_with_what_it_needs_and_dropped_with_what_needs_it(variant):
    name = variant("costs", COSTS)
    assert costs(grandfront.load("1942", ["costs:guns"])) == [4, 2, 12]
    assert costs(grandfront.load("1942", [name], without=["tanks"])) == [6, 4, 9]


def test_options(variant):
    name = variant("costs", COSTS)
    for key in ("price", "costs:price"):
        assert costs(grandfront.load("1942", [name], options={key: "7"}))[2] == 7
    with pytest.raises(GrandfrontError, match="Did you mean 'costs:price'"):
        grandfront.load("1942", [name], options={"prise": 7})
    with pytest.raises(GrandfrontError, match="whole number"):
        grandfront.load("1942", [name], options={"price": "cheap"})


def test_a_bare_name_must_be_unambiguous(variant):
    names = variant("one", COSTS), variant("two", COSTS)
    with pytest.raises(GrandfrontError, match="one:tanks, two:tanks"):
        grandfront.load("1942", names, without=["tanks"])


def test_rules_that_change_one_step_differently_conflict(variant):
    source = "RULES = [Rule('fire', '', lambda rules: rules.battle('land').replace('attack', Volley(dice={})))]"
    names = variant("one", source.format(2)), variant("two", source.format(3))
    with pytest.raises(GrandfrontError, match="one:fire and two:fire set 'attack' in the land battle differently"):
        grandfront.load("1942", names)
    assert grandfront.load("1942", names, without=["one:fire"]).enabled("two:fire")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "broken: ModuleNotFoundError"),
        ("def (", "broken: SyntaxError"),
        ("raise SystemExit(1)", "broken: SystemExit"),
        ("GRANDFRONT_API = 99", "incompatible.*99"),
        ("GRANDFRONT_API = 1\nfrom grandfront.plugin import *\n@hookimpl\ndef declare_rulez(): ...", "declare_rulez"),
    ],
)
def test_a_broken_plugin_is_named_and_stops_nothing_else(install, source, cause):
    install("wreck", source)
    assert grandfront.load("1942").odds("1 tank", "1 tank").method == "exact"
    assert "wreck" in next(entry["error"] for entry in catalogue("variant") if entry["name"] == "wreck")
    with pytest.raises(GrandfrontError, match=f"(?s)the plugin wreck is .*{cause}"):
        grandfront.load("1942", ["wreck"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("rules.battle('land').remove('atack')", "Did you mean 'attack'"),
        ("rules.battle('land').add('x', Volley(Units('tanc')))", "unknown unit 'tanc'"),
        ("rules.on('incme')", "Did you mean 'income'"),
        ("1 / 0", "typo is broken: ZeroDivisionError"),
    ],
)
def test_a_plugins_mistakes_are_reported_at_load(variant, call, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront.load("1942", [variant("typo", f"RULES = [Rule('r', '', lambda rules: {call})]")])


def test_a_missing_variant_is_said_to_be_not_installed():
    with pytest.raises(GrandfrontError, match="the variant 'nonesuch' is not installed"):
        grandfront.load("1942", ["nonesuch"])


def test_advice_for_a_rule_that_does_not_exist_is_refused(variant):
    source = """
    RULES = [Rule("thrift", "Save.", lambda rules: rules.merge({"units": {"tank": {"cost": 9}}}))]
    @hookimpl
    def advise_bot(view): yield Advice("done", 1, rule="thirft")
    """
    with pytest.raises(grandfront.GrandfrontError, match="thirft"):
        assert grandfront.load("1942", [variant("miser", source)]).new_game(1).view("USSR").advice


def test_a_plugin_that_is_installed_after_the_first_search_is_found(variant, tmp_path):
    grandfront.load("1942", [variant("costs", COSTS)])
    record = tmp_path / "site" / "late-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: late\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[grandfront.variants]\nlate = fake_costs\n")
    assert grandfront.load("1942", ["late"]).enabled("late:tanks")
