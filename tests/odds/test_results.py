"""A result is plain data, and a seed fixes it."""

import copy
import dataclasses
import json
import pickle
from collections import OrderedDict

import pytest
from pytest import approx

from editions import REVISED, SECOND
from grandfront import Odds

BATTLES = {
    "land": {"attack": "6 inf, 2 art, 2 fighters", "defend": "7 inf, 1 aa"},
    "sea": {"attack": "2 subs, 1 dd, 1 bb", "defend": "1 sub, 1 carrier, 2 fighters"},
    "retreat": {"attack": "5 inf, 1 tank", "defend": "5 inf", "retreat_chance": 0.3},
    "waves": {"attack": "3 inf", "defend": "4 inf", "waves": ["2 tanks"]},
    "raid": {"attack": "2 bombers", "defend": "", "raid": True, "where": "Germany"},
}
EACH = pytest.mark.parametrize("battle", BATTLES.values(), ids=list(BATTLES))
SAMPLE = {"trials": 10_001, "seed": 5}


@EACH
def test_a_seed_gives_one_result_on_any_number_of_threads(battle):
    alone = SECOND.odds(**battle, **SAMPLE)
    assert [SECOND.odds(**battle, **SAMPLE, threads=n) for n in (1, 2, 3)] == [alone] * 3
    assert SECOND.odds(**battle, **SAMPLE | {"seed": 6}) != alone


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("sampling", [{}, SAMPLE], ids=["exact", "sampled"])
def test_a_batch_gives_what_single_calls_do(sampling, threads):
    singly = [SECOND.odds(**battle, **sampling) for battle in BATTLES.values()]
    assert SECOND.odds_batch(iter(BATTLES.values()), **sampling, threads=threads) == singly


ROUND_TRIPS = {
    "pickle": lambda odds: pickle.loads(pickle.dumps(odds)),
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "replace": dataclasses.replace,
}


@EACH
@pytest.mark.parametrize("trip", ROUND_TRIPS)
def test_a_result_survives(battle, trip):
    # The copy is made before any attribute is read, since the distributions are spelt out on demand.
    copied, fresh = ROUND_TRIPS[trip](SECOND.odds(**battle)), SECOND.odds(**battle)
    assert copied == fresh
    assert sum(copied.attacker_survivors.values()) == approx(1)


@EACH
def test_asdict_holds_every_field_and_is_json(battle):
    odds = SECOND.odds(**battle, trials=100, seed=1)
    plain = dataclasses.asdict(odds)
    assert Odds(**plain | {"waves": [Odds(**stage) for stage in plain["waves"]]}) == odds
    loaded = json.loads(json.dumps(plain, allow_nan=False))
    assert (loaded["attacker_armies"], loaded["interval"]) == (odds.attacker_armies, list(odds.interval))


def test_a_result_is_frozen_and_shares_nothing():
    odds = SECOND.odds("1 inf", "1 inf")
    with pytest.raises(dataclasses.FrozenInstanceError):
        odds.draw = 0
    assert dataclasses.replace(odds, attacker_survivors={}) != odds
    assert not hasattr(odds, "attacker_luck")
    odds.attacker_left.clear()
    odds.attacker_survivors.clear()
    again = SECOND.odds("1 inf", "1 inf")
    assert again.attacker_left == approx({"infantry": 1 / 4})
    assert again.attacker_survivors == approx({0: 3 / 4, 1: 1 / 4})


def test_the_cheapest_army_survives_too():
    best = SECOND.cheapest_army("1 inf", 0.2)
    assert pickle.loads(pickle.dumps(best)) == best
    assert json.loads(json.dumps(dataclasses.asdict(best)))["units"] == {"infantry": 1}


@EACH
def test_its_attributes_are_all_public_data(battle):
    odds = SECOND.odds(**battle)
    assert json.loads(json.dumps(vars(odds), default=vars))["captures"] == Odds(**vars(odds)).captures == odds.captures


def test_a_keyword_may_be_an_iterator_in_any_wave():
    def battle(given):
        later = {"attack": "1 tank, 1 infantry", "attack_order": given(["tank"])}
        techs = OrderedDict(UK=given(["jet-fighters"]))
        army = {"attack": "2 tanks, 2 infantry", "defend": "UK: 3 fighters"}
        return {**army, "attack_order": given(["tank"]), "defend_tech": techs, "waves": given([later])}

    expected = REVISED.odds(**battle(list))
    assert REVISED.odds(**battle(iter)) == expected
    assert REVISED.odds_batch([battle(iter)]) == [expected]
    shared = battle(iter)
    armies = shared.pop("attack"), shared.pop("defend")
    assert REVISED.odds_batch([armies] * 2, **shared) == [expected] * 2
