"""The picks that are offered make every listed answer that is legal, and nothing else."""

from collections import Counter
from itertools import product
from random import Random

import pytest

import grandfront
from editions import SECOND
from grandfront import Action, IllegalAction
from grandfront.learning import OrderBuilder, Picks
from recorded_games import RULESETS

MODES = pytest.mark.parametrize("stack", [None, 0], ids=["free", "sweep"])
CASINO = """
def accept(state, power, order):
    if order.get("count") == 7 or sum((order.get("units") or {}).values()) == 1:
        raise state.refusal("unlucky", "casino", "not that")

def verb(name, fields, *answers):
    return Verb(name, "Anything.", accept, fields=fields, answers=lambda state, power: answers)

class Casino(Phase):
    def decide(self, state):
        verbs = [
            verb("bet", {"count": "number"}, Answer({"count": Number(5, 112)}, caveat="Not 7.")),
            verb("tip", {"count": "number?", "power": "power"}, Answer({"count": OneOf([0, 10, 100]), "power": "UK"}),
                 Answer({"power": OneOf(["Germany", "Japan"])})),
            verb("tour", {"via": "spaces", "using": "ids?"},
                 Answer({"via": OneOf([["Russia"], ["Russia", "India"]]), "using": OneOf([None, [1, 12], [1]])})),
            verb("parade", {"units": "army", "unit": "unit_type"},
                 Answer({"units": Army({"tank": 2, "infantry": 1}), "unit": "bomber"}, caveat="Not one alone."),
                 Answer({"units": OneOf([{"fighter": 2}, {"fighter": 1, "tank": 3}]), "unit": "tank"})),
            verb("hire", {"units": "army"}, Answer({"units": Army(
                {"tank": 3, "infantry": 3}, total=Number(3, 4), prices={"tank": {"IPC": 6}, "infantry": {"IPC": 3}},
                budget={"IPC": 12})})),
            verb("never", {"in": "space"}, Answer({"in": OneOf([])})),
            DONE,
        ]
        return None if state["closed"] else Question(state.power, "casino", "Play.", verbs, "done")

RULES = [Rule("casino", "A casino.", lambda rules: rules.phases.add("casino", Casino(), first=True))]
"""


def frozen(action):
    return tuple(sorted((key, str(sorted(it.items()) if isinstance(it, dict) else it)) for key, it in action.items()))


def reachable(rules, decision, stack):
    """Every order that some series of offered picks makes. No series may come to a dead end."""
    picks, found, begun, seen = Picks(rules), set(), [()], set()
    while begun:
        order, series = OrderBuilder(picks, decision, stack), begun.pop()
        for pick in series:
            order.pick(pick)
        if order.action is not None:
            found.add(frozen(order.action))
            continue
        assert order.offered, series
        units = tuple(sorted(pick for pick in series if pick in picks.ranges["unit_type"]))
        if (key := (units, *(pick for pick in series if pick not in units))) not in seen:
            seen.add(key)
            begun += [(*series, pick) for pick in order.offered]
    return found


def values_of(field):
    if field["type"] != "army":
        return field.get("choices") or range(field["least"], field["most"] + 1)
    counts = product(*(range(most + 1) for most in field["most"].values()))
    armies = [+Counter(dict(zip(field["most"], each, strict=True))) for each in counts]

    def is_affordable(army):
        budget = field.get("budget", {}).items()
        return all(sum(field["prices"][unit][key] * n for unit, n in army.items()) <= most for key, most in budget)

    total = field["total"]
    return [dict(army) for army in armies if total["least"] <= army.total() <= total["most"] and is_affordable(army)]


def listed(decision):
    """By brute force, from the decision as the protocol gives it."""
    orders = [
        {"do": answer["do"]} | {key: it for key, it in zip(answer["fields"], values, strict=True) if it is not None}
        for answer in decision.answers
        for values in product(*map(values_of, answer["fields"].values()))
    ]
    return {frozen(order) for order in orders if decision.allows(order)}


@MODES
@pytest.mark.parametrize(
    ("turn", "before"),
    [("UK", []), ("Germany", ["done"]), ("Japan", ["done"]), ("USA", ["done"] * 2), ("UK", ["buy 1 carrier", "done"])],
)
def test_the_offered_orders_are_the_legal_listed_ones(turn, before, stack):
    game = SECOND.new_game(1, position={"power": turn, "powers": {"UK": {"cash": 14 if before else 11}}})
    for action in before:
        game.push(action)
    expected = listed(game.decision)
    assert len(expected) > 15 and reachable(SECOND, game.decision, stack) == expected


@MODES
def test_so_are_those_of_an_unknown_variant(variant, stack):
    variant("casino", CASINO)
    rules = grandfront.load("1942", ["casino"])
    decision = rules.new_game(1).decision
    verbs = Counter(dict(order)["do"] for order in listed(decision))
    assert verbs == {"bet": 107, "tip": 5, "tour": 6, "parade": 5, "hire": 2, "done": 1}
    assert reachable(rules, decision, stack) == listed(decision)


@MODES
@pytest.mark.parametrize("name", RULESETS)
def test_random_play_is_legal_and_can_make_any_sampled_answer(name, stack):
    game_name, variants, options = RULESETS[name]
    rules = grandfront.load(game_name, variants, options=options)
    game, picks, rng, verbs = rules.new_game(1, max_rounds=2), Picks(rules), Random(1), set()
    while decision := game.decision:
        order = OrderBuilder(picks, decision, stack)
        if rng.random() < 0.3:
            sampled = decision.sample(rng)
            for pick in order.picks_for(sampled):
                order.pick(pick)
            assert order.action == sampled
        while order.action is None:
            order.pick(rng.choice(order.offered))
        game.push(order.action)
        verbs.add(order.action["do"])
    assert {"buy", "move", "place"} <= verbs


def test_a_sweep_comes_back_once_to_the_stacks_that_it_has_passed():
    game, picks = SECOND.new_game(1), Picks(SECOND)
    game.push("done")
    onward, done = picks.names.index("next"), picks.names.index("verb done")

    def stacks(first):
        order, shown = OrderBuilder(picks, game.decision, first), []
        while onward in order.offered:
            shown.append({picks.names[pick]: count for pick, count in order.shown.items()})
            assert (done in order.offered) == (not order.shown)
            order.pick(onward)
        assert order.offered == [done]
        return shown

    whole = stacks(0)
    assert {"space Russia": 1, "unit_type tank": 2} in whole
    later = stacks(5)
    assert later[later.index({}) + 1 :] == whole and later[: later.index({})] == whole[-later.index({}) :]


def test_a_pick_that_is_not_offered_changes_nothing():
    picks = Picks(SECOND)
    order = OrderBuilder(picks, SECOND.new_game(1).decision)
    for pick in picks.names.index("verb move"), -1, len(picks):
        with pytest.raises(IllegalAction, match="is not offered now"):
            order.pick(pick)
    with pytest.raises(IllegalAction, match="not among the answers"):
        order.picks_for("buy 9 infantry")
    series = order.picks_for("buy 2 tanks")
    assert [picks.names[pick] for pick in series] == ["verb buy", "unit_type tank", "unit_type tank", "end"]
    assert list(map(order.pick, series)) == [None, None, None, Action(do="buy", units={"tank": 2})]
