"""The PettingZoo environment, and what its observations hold."""

import copy
import pickle
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import pytest

import grandfront
from editions import REVISED, RULESETS, SECOND
from grandfront import GrandfrontError, IllegalAction

pettingzoo_test = pytest.importorskip("pettingzoo.test")
grandfront_rl = pytest.importorskip("grandfront_rl")

EXAMPLE = Path(__file__).parents[2] / "docs/examples/learn.py"


class Passive:
    def choose(self, view, rng):
        return view.decision.default


def play(env, steps, seed=1):
    rng, rewards = Random(seed), Counter()
    for agent in env.agent_iter(steps):
        observation, reward, terminated, truncated, _ = env.last()
        rewards[agent] += reward
        env.step(None if terminated or truncated else rng.choice(np.flatnonzero(observation["action_mask"])))
    return rewards


def order(env, *actions):
    for action in actions:
        for pick in env.picks_for(action):
            env.step(pick)


def features(env, agent):
    """Those that are not 0, by name."""
    encoder = env.encoder
    spaces, game = encoder.split(env.observe(agent)["observation"])
    found = {encoder.game_features[at]: game[at] for at in np.flatnonzero(game)}
    return found | {
        (encoder.spaces[row], encoder.space_features[at]): spaces[row, at] for row, at in np.argwhere(spaces)
    }


@pytest.mark.filterwarnings("ignore:We recommend agents to be named", "ignore:Observation.* (is not a NumPy|space for)")
@pytest.mark.parametrize(("game", "variants"), RULESETS, ids=str)
def test_pettingzoos_own_tests_pass_on_every_installed_ruleset(game, variants):
    rules = grandfront.load(game, variants)
    pettingzoo_test.api_test(grandfront_rl.env(rules), num_cycles=40)
    pettingzoo_test.seed_test(lambda: grandfront_rl.env(rules), num_cycles=40)


@pytest.mark.filterwarnings("ignore:We recommend agents to be named")
@pytest.mark.parametrize("sweep", [True, False])
def test_they_pass_to_the_end_of_a_game_with_bots_and_a_score(sweep):
    def make():
        settings = {"bots": {"Axis": "random"}, "score": lambda view: view.cash(view.power), "max_rounds": 1}
        return grandfront_rl.env(SECOND, sweep=sweep, **settings)

    pettingzoo_test.api_test(make(), num_cycles=1000)
    pettingzoo_test.seed_test(make)


def test_an_observation_holds_the_position():
    env = grandfront_rl.env(SECOND)
    env.reset(seed=1)
    for _ in range(12):
        play(env, 53)
        seen, board = features(env, "UK"), env.game.view("UK").to_json()
        expected = Counter((unit["space"], f"units {unit['owner']} {unit['type']}") for unit in board["units"])
        for unit in board["units"]:
            expected.update((unit["space"], f"flag {flag}") for flag in unit.get("flags", ()))
            expected.update((unit["space"], f"{key} {unit['type']}") for key in ("moved", "aboard") if key in unit)
            side = "own" if unit["owner"] == "UK" else "friendly" if unit["owner"] in ("USA", "USSR") else "hostile"
            expected[unit["space"], f"{side} units"] += 1
        expected.update((name, f"owner {space['owner']}") for name, space in board["spaces"].items() if space["owner"])
        groups = {name.split()[0] for _, name in expected}
        shown = {key: n for key, n in seen.items() if type(key) is tuple and key[1].split()[0] in groups}
        assert {key: n for key, n in shown.items() if not key[1].endswith(("land", "here"))} == expected
        assert all(seen.get(f"cash {name} IPC", 0) == power["cash"] for name, power in board["powers"].items())
        assert seen[f"phase {board['phase']}"] == seen[f"turn {board['turn']}"] == seen["viewer UK"] == 1
    borders = {(name, near) for name, space in SECOND.spaces.items() for near in space["neighbours"]}
    assert {tuple(env.encoder.spaces[at] for at in pair) for pair in np.argwhere(env.adjacency)} == borders


def test_it_shows_the_order_that_is_being_made_to_its_maker_only():
    env = grandfront_rl.env(SECOND)
    env.reset(seed=1)
    order(env, "done")
    before, kept = features(env, "USSR"), env.observe("Germany")
    for pick in env.picks_for("move 2 tanks from Russia to West Russia")[:-1]:
        env.step(pick)
    expected = {("Russia", "picked first"): 1, ("Russia", "stack"): 1, "stack tank": 2, "picked unit_type tank": 2}
    assert features(env, "USSR").items() >= (expected | {"field to": 1, "picked verb move": 1}).items()
    assert before["decision combat-move"] == before["field do"] == 1
    other = env.observe("Germany")
    assert np.array_equal(other["observation"], kept["observation"]) and not other["action_mask"].any()


def test_an_agent_sees_its_sides_secrets_and_no_others():
    rules, seen = REVISED, []
    for tech in "heavy_bombers", "long_range_aircraft":
        env = grandfront_rl.env(rules, position={"powers": {"Germany": {"secret_techs": [tech]}}})
        env.reset(seed=len(seen))
        order(env, "done", "done")
        seen.append({agent: np.concatenate(list(env.observe(agent).values())) for agent in env.agents})
    same = {agent for agent in env.agents if np.array_equal(seen[0][agent], seen[1][agent])}
    assert same == {"USSR", "UK", "USA"}


def test_a_win_is_worth_one_to_each_power_of_the_side():
    env = grandfront_rl.env(grandfront.load("1942", options={"victory_cities": 7}), bots={"UK": Passive()})
    env.reset(seed=1)
    while env.game.decision:
        order(env, env.game.decision.default)
    assert all(env.terminations.values()) and not any(env.truncations.values())
    assert play(env, 10) == {"USSR": 1, "USA": 1, "Germany": -1, "Japan": -1} and env.agents == []


def test_rewards_add_up_to_the_change_in_a_score():
    env = grandfront_rl.env(SECOND, bots={"Axis": "greedy"}, score=lambda view: view.cash(view.power), max_rounds=1)
    env.reset(seed=1)
    rewards, start = play(env, 10**6), SECOND.new_game(1).view()
    assert rewards == {power: env.game.view().cash(power) - start.cash(power) for power in ("USSR", "UK", "USA")}


@pytest.mark.parametrize("limit", [{"max_rounds": 1}, {"max_steps": 20}])
def test_a_limit_truncates_with_no_reward(limit):
    env = grandfront_rl.env(SECOND, **limit)
    env.reset(seed=1)
    while not env.truncations[env.agent_selection]:
        play(env, 1)
    assert (env.game.decision is None) == ("max_rounds" in limit) and not any(env.terminations.values())
    assert not any(play(env, 10).values()) and env.agents == []


def test_a_seed_gives_that_game_and_fixes_the_episodes_after_it():
    env, seeds = grandfront_rl.env(SECOND), []
    for seed in 7, None, None, np.int64(7), None:
        env.reset(seed)
        seeds.append(env.game.seed)
    assert seeds[3:] == [7, seeds[1]] and len(set(seeds)) == 3
    env.reset(options={"position": {"power": "Japan"}})
    assert env.agent_selection == "Japan"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_from_the_middle_of_an_order(clone):
    env = grandfront_rl.env(SECOND, bots={"Axis": "random"})
    clone(env).reset()
    env.reset(seed=1)
    for _ in range(4):
        play(env, 37)
        twin = clone(env)
        for each in env, twin:
            play(each, 60)
        assert twin.game.log == env.game.log and features(twin, "UK") == features(env, "UK")


def test_a_masked_step_is_refused_and_changes_nothing():
    env = grandfront_rl.env(SECOND, render_mode="svg")
    with pytest.raises(GrandfrontError, match="call reset"):
        env.step(0)
    env.reset(seed=1)
    before = features(env, "USSR")
    with pytest.raises(IllegalAction, match="verb move"):
        env.step(env.action_names.index("verb move"))
    assert features(env, "USSR") == before and env.render() == env.game.view().to_svg()
    with pytest.raises(GrandfrontError, match="other rules"):
        env.encoder.encode(REVISED.new_game(1).view())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bots": {"Axsi": "general"}}, "Did you mean 'Axis'"),
        ({"bots": {"Axis": "genral"}}, "not installed"),
        ({"bots": {"Axis": 5}}, "is neither"),
        ({"bots": "general"}, "bots maps powers"),
        ({"bots": {"Axis": "random", "Allies": "random"}}, "no agent"),
        ({"render_mode": "human"}, "render_mode"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"max_steps": 0}, "max_steps"),
        ({"score": "production"}, "function of a view"),
    ],
)
def test_a_bad_setting_is_refused(settings, message):
    with pytest.raises(GrandfrontError, match=message):
        grandfront_rl.env(SECOND, **settings)


def test_the_example_learns_in_other_processes():
    ran = subprocess.run([sys.executable, EXAMPLE, "150"], capture_output=True, text=True, check=True)
    (untrained, error), (trained, other_error) = (
        map(float, line.split(": ")[1].split(" ± ")) for line in ran.stdout.splitlines() if "rained" in line
    )
    assert trained - untrained > error + other_error
