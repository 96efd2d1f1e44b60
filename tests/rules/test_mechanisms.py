"""General mechanisms that neither printed game uses, each tried through a small plugin."""

import pytest
from pytest import approx

import grandfront
from grandfront.testing import Scene, check_battle, check_random_play


@pytest.fixture
def rules_with(variant):
    def rules_with(*lines):
        body = "".join(f"    {line}\n" for line in lines)
        return grandfront.load(
            "revised", [variant("trial", f"def set_up(rules):\n{body}RULES = [Rule('r', '', set_up)]")]
        )

    return rules_with


def agree(rules, attack, defend, where="Norway"):
    check_battle(rules, attack, defend, attacker="UK", defender="Germany", where=where, plays=150)


def test_a_hit_turns_a_unit_into_another_type(rules_with):
    rules = rules_with("rules.battle('land').add('wreck', Convert(Units('tank'), into='infantry', on_hit='hit'))")
    assert rules.odds("1 tank", "1 tank", retreat_after=1).attacker_left == approx({"tank": 1 / 2, "infantry": 1 / 2})
    agree(rules, "2 tanks", "1 tank, 1 infantry")


def test_a_cap_on_strength_in_one_round(rules_with):
    rules = rules_with("rules.battle('land').add('fog', Modifier(cap=1, side='defender', when=rounds(1, 1)))")
    assert rules.odds("1 tank", "1 tank", retreat_after=1).attacker_left["tank"] == approx(5 / 6)
    agree(rules, "2 tanks", "2 tanks")


def test_pooled_dice_with_hit_points_assigned_by_the_firer(rules_with):
    rules = rules_with(
        "rules.merge({'units': {'tank': {'hit_points': 3}}})",
        "land, how = rules.battle('land'), dict(pooled=True, die=10, chosen_by='firer')",
        "land.replace('attack', Volley(side='attacker', marks_targets=True, **how))",
        "land.replace('defence', Volley(Units(flag='targeted'), side='defender', **how))",
    )
    # Four bombers pool 16 tenths: one hit, and a second 6 times in 10.
    assert rules.odds("4 bombers", "2 infantry", retreat_after=1).attacker_wins == approx(6 / 10)
    agree(rules, "2 tanks, 1 bomber", "1 tank, 2 infantry")


def test_a_defender_decides_in_the_movers_turn_and_keeps_a_secret(rules_with):
    rules = rules_with(
        "rules.declare_slot('plan', per=['power'], secret=True)",
        "rules.declare_slot('planned', lasts='phase')",
        "def plan(state, power, order):",
        "    state['plan', power], state['planned'] = order['number'], 1",
        "    state.emit('plan', str(order['number']), secret_of=power)",
        "answers = lambda state, power: [Answer({'number': Number(1, 9)})]",
        "verb = Verb('plan', '', plan, fields={'number': 'number'}, answers=answers)",
        "class Planning(Phase):",
        "    def decide(self, state):",
        "        if not state['planned']:",
        "            return Question(state.enemies(state.power)[0], 'plan', '', [verb], 'plan 1')",
        "rules.phases.add('planning', Planning(), after='combat-move')",
    )
    one, other = (Scene(rules, "USSR", "combat-move", {}).play("done", f"plan {number}").game for number in (3, 4))
    assert (one.view("UK"), one.view("UK").events) == (other.view("UK"), other.view("UK").events)
    assert one.view("Japan").to_json()["state"]["plan"] == {"Germany": 3}
    assert check_random_play(rules, games=1, max_rounds=2)


def test_peace_a_second_impulse_and_a_changing_territory_value(rules_with):
    rules = rules_with(
        "def politics(state):",
        "    ussr, germany = state.world.power('USSR'), state.world.power('Germany')",
        "    relation = 'war' if state['round'] > 1 else 'neutral'",
        "    state['relations', ussr, germany] = state['relations', germany, ussr] = relation",
        "    state['value', state.world.space('Russia')] = 10",
        "rules.on('turn-begins').add('politics', politics)",
        "again = next(entry.item for entry in rules.phases if entry.name == 'noncombat-move')",
        "rules.phases.add('second-impulse', again, after='noncombat-move')",
    )
    scene, attack = (
        Scene(rules, "USSR", "combat-move", {"Russia": "USSR: 1 inf"}),
        "move 1 inf from Russia to West Russia",
    )
    scene.refuses(attack)
    assert scene.play("done", "done").view.to_json()["phase"] == "second-impulse"
    assert scene.play("done").view.cash("USSR") == 24 + 26
    assert scene.until("combat-move", "USSR").play(attack, "done").view.owner("West Russia") == "USSR"


def test_a_second_hit_on_a_converted_unit_may_be_named_either_way(rules_with):
    rules = rules_with("rules.battle('land').add('wreck', Convert(Units('tank'), into='infantry', on_hit='hit'))")
    units = {"Norway": "UK: 2 bombers; Germany: 1 tank, 1 artillery"}
    for losses in ("2 tanks", "1 tank, 1 infantry"):
        scene = Scene(rules, "UK", "combat", units, dice=[1, 1, 6, 6]).play(f"lose {losses}")
        assert scene.at("Norway") == "Germany: 1 artillery; UK: 2 bomber"


def test_a_conversion_at_the_end_of_the_round_reaches_winners_and_those_that_retreat(rules_with):
    rules = rules_with("rules.battle('land').add('tire', Convert(Units('bomber'), into='fighter'))")
    assert rules.odds("1 bomber", "1 infantry", retreat_after=1).attacker_left == approx(
        {"bomber": 0, "fighter": 2 / 3}
    )
    units = {"Norway": "UK: 1 bomber; Germany: 1 infantry"}
    assert Scene(rules, "UK", "combat", units, dice=[1, 6]).at("Norway") == "UK: 1 fighter"
    assert Scene(rules, "UK", "combat", units, dice=[6, 6]).play("retreat").at("Norway").endswith("UK: 1 fighter")
