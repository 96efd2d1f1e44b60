"""What a plugin's author may get wrong either works, or is refused by name."""

import operator
from itertools import product
from random import Random

import pytest

import grandfront
from grandfront import GrandfrontError
from grandfront.engine.plugin_checks import DECISIONS

VERB = "Verb({!r}, '', lambda state, power, order: state.earn(power, 1, 'as a gift'))"
ASKER = """
class Asker(Phase):
    def decide(self, state):
        return None if state["closed"] else Question(state.power, "wish", "", [DONE], "done")
"""


def adding(decision, name):
    return f"rules.verbs({decision!r}).add({name!r}, {VERB.format(name)})"


@pytest.fixture
def load(variant):
    def load(*calls, head=""):
        source = f"{head}\nRULES = [Rule('r', '', lambda rules: [{', '.join(calls)}])]"
        return grandfront.load("1942", [variant("mine", source)])

    return load


@pytest.fixture(scope="module")
def state():
    return grandfront.load("1942").new_game(1).view().state


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (adding("purchse", "beg"), "mine:r adds a verb to 'purchse'.*Did you mean 'purchase'"),
        (adding("shopping", "beg"), "'shopping', but no decision is of that kind"),
        (adding("income", "beg"), "'income', but no decision is of that kind"),
        (adding("purchase", "buy"), "mine:r.*already has the verb 'buy'"),
        (adding("purchase", "Buy"), "already has the verb 'Buy'"),
        (adding("retreat", "stay"), "already has the verb 'stay'"),
        (f"rules.verbs('purchase').add('mend', {VERB.format('repair')})", "1942:factory-damage already has the verb"),
        ("rules.verbs('purchase').add('beg', print)", "must be a Verb"),
        ("rules.verbs('purchase').add('go', Verb('go', '', print, fields={'to': 'spcae'}))", "Did you mean 'space'"),
        ("rules.phases.add('mine', Phase)", "the phase mine must be an instance of Phase"),
        ("rules.on('income').add('gift', Income(1, ''))", "handler gift of the event income must be a function"),
        ("rules.battle('land').add('x', Modifier(Units(['tank']), add=1))", r"step x gives Units \['tank'\]"),
        ("rules.phases.add('x', Phase(), before='purchase', after='combat')", "both before 'purchase' and after"),
        ("rules.uses('1942:blits')", "Did you mean '1942:blitz'"),
        ("rules.uses('1924:blitz')", "Did you mean '1942:blitz'"),
        ("rules.uses('1942:Blitz')", "Did you mean '1942:blitz'"),
    ],
)
def test_refused_at_load(load, call, message):
    with pytest.raises(GrandfrontError, match=message):
        load(call)


def test_a_verb_may_go_to_a_decision_whose_rule_is_off_and_uses_may_ask_after_an_absent_variant(load):
    assert load(adding("bid", "beg"), "rules.uses('not-installed:some-rule')").enabled("mine:r")


def test_uses_knows_the_games_rules_by_their_bare_ids(load):
    rules = load("rules.merge({'units': {'tank': {'cost': 4 + rules.uses('blitz') + 2 * rules.uses('escorts')}}})")
    assert rules.units["tank"]["cost"] == 5


def test_a_verb_may_go_to_a_plugins_own_decision(load):
    game = load("rules.phases.add('asker', Asker(), first=True)", adding("wish", "beg"), head=ASKER).new_game(1)
    assert str(game.push("beg")[0]) == "USSR collects 1 IPC as a gift."


def test_a_verb_that_a_plugins_own_decision_has_already(load):
    game = load("rules.phases.add('asker', Asker(), first=True)", adding("wish", "done"), head=ASKER).new_game(1)
    with pytest.raises(GrandfrontError, match="mine:r: wish already has the verb 'done'"):
        game.decision.to_json()


@pytest.mark.parametrize(("game", "options"), [("1942", {"escorts": True, "bid": "UK:3"}), ("revised", {})])
def test_the_table_of_decisions_has_whatever_the_printed_games_ask(game, options):
    played, rng = grandfront.load(game, options=options).new_game(1, max_rounds=4), Random(1)
    while decision := played.decision:
        assert {verb.name for verb in decision._question.verbs} <= set(DECISIONS[decision.kind])
        played.push(decision.sample(rng))


def test_a_hook_with_no_mark(variant):
    name = variant("mine", "RULES = [Rule('r', '')]\ndef configure_rules(rules): ...")
    with pytest.raises(GrandfrontError, match="configure_rules, which will not run without @hookimpl"):
        grandfront.load("1942", [name])


def test_a_switch_that_is_no_option(variant):
    name = variant("mine", "RULES = [Rule('r', '', switch='fast_tank', options=[Option('fast_tanks', True, '')])]")
    with pytest.raises(GrandfrontError, match="Did you mean 'fast_tanks'"):
        grandfront.load("1942", [name])


def test_one_name_in_place_of_a_list(variant):
    rules = grandfront.load("1942", [variant("mine", "RULES = [Rule('r', '', games='1942', replaces='blitz')]")])
    assert rules.enabled("mine:r") and not rules.enabled("blitz")


def end_turn(game):
    while game.view().state.power.name == "USSR":
        game.push(game.decision.default)


@pytest.mark.parametrize("resource", ["None", "state.world.resources[0]", "'IPC'"])
@pytest.mark.parametrize("space", ["None", "power.capital", "'Russia'"])
def test_a_loss_of_income_is_charged_however_it_is_spelt(load, resource, space):
    line = f"Income(-3, 'to unrest', space={space}, resource={resource})"
    game = load(f"rules.on('income').add('unrest', lambda state, power: [{line}])").new_game(1)
    end_turn(game)
    state = game.view().state
    assert state.cash(state.world.power("USSR")) == 24 + 24 - 3


@pytest.mark.parametrize(
    ("event", "handler", "message"),
    [
        ("income", "lambda state, power: Income(1, '')", "mine:r: its handler h of the event income must yield"),
        ("income", "lambda state, power: None", "must yield its results"),
        ("income", "lambda state, power: [3]", "must yield Income lines, not 3"),
        ("turn-ends", "lambda state: (yield)", "would never run"),
        ("passable", "lambda state, spaces, power: None", "must return the value"),
    ],
)
def test_a_handler_of_the_wrong_sort(load, event, handler, message):
    rules = load(f"rules.on({event!r}).add('h', {handler})")
    with pytest.raises(GrandfrontError, match=message):
        game = rules.new_game(1)
        game.push("done")
        game.push("move 1 tank from Russia to West Russia")
        end_turn(game)


@pytest.mark.parametrize("query", ["units_of", "spaces_with", "territories"])
@pytest.mark.parametrize("collection", [list, set, frozenset, tuple, iter])
def test_queries_take_powers_or_names_in_any_collection(state, query, collection):
    ask, powers = getattr(state, query), state.world.powers[:2]
    expected = {*ask(powers[0]), *ask(powers[1])}
    assert expected and set(ask(collection(powers))) == expected
    assert set(ask(collection(power.name for power in powers))) == expected
    assert set(ask("USSR")) == set(ask(state.world.power("USSR")))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda state: state.units_of("Germny"), "unknown power 'Germny'"),
        (lambda state: state.units_of(state.power.side), "expected a power"),
        (lambda state: state.spaces_with([state.power.capital]), "expected a power"),
        (lambda state: state.units_of(grandfront.load("revised").new_game(1).view().state.power), "of this game"),
        (lambda state: state.units_of(state.power, domain="naval"), "unknown domain 'naval'"),
        (lambda state: state.units_of(state.power, having="blits"), "Did you mean .*'blitz'"),
        (lambda state: state.techs_in_force(state.power.capital), "expected a power"),
        (lambda state: state.stats(state.world.unit_types[0], state.power), "expected a Power"),
        (lambda state: state.units("Russia"), "'Russia' does not belong here: expected a Space"),
        (lambda state: state.copy().add_units({state.world.unit_types[0]: -1}, state.power, None), "negative"),
    ],
)
def test_queries_refuse_what_they_cannot_answer(state, ask, message):
    with pytest.raises((GrandfrontError, ValueError), match=message):
        ask(state)


def test_units_may_come_from_a_generator_and_a_flag_without_its_list(state):
    copy, germany = state.copy(), state.world.power("Germany")
    copy.transform((unit for unit in copy.units_of("USSR")), owner=germany)
    assert not copy.units_of("USSR")
    assert state.spaces_with(germany, without="submerged") == state.spaces_with(germany)


def test_sets_of_spaces_have_the_operators_of_a_set(state):
    world = state.world
    samples = [world.nowhere, world.sea, world.land, world.passable, state.territories("UK"), state.spaces_with("UK")]
    for one, other in product(samples, repeat=2):
        for compare in (operator.eq, operator.ne, operator.le, operator.lt, operator.ge, operator.gt):
            assert compare(one, world.set_of(other)) == compare(set(one), set(other))
        assert one ^ other == set(one) ^ set(other) and len(one) == len(set(one))
