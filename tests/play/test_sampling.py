"""`View.sample_game`."""

from collections import Counter
from random import Random

import pytest

import grandfront
from editions import REVISED, RULESETS, SECOND
from grandfront import GrandfrontError
from grandfront.bots import make_bot
from grandfront.testing import Scene
from old_saves import played

ATTACK = ["done", "move 3 infantry, 1 artillery, 2 tank from Russia to West Russia"]
# Germany hides a number from 1 to 6, and the phase cannot go on without one. With rockets it would not be asked.
HIDING = """
class Hiding(Phase):
    def decide(self, state):
        germany = state.world.power("Germany")
        if not state["hid"]:
            state["hid"], state["hidden", germany] = 1, 3
        if not state.has_tech(germany, "rockets"):
            verbs = [Verb("wait", "Wait.", lambda *_: None)]
            prompts = {number: f"You hide {number}." for number in range(1, 7)}
            return Question(germany, "hiding", prompts[state["hidden", germany]], verbs, "wait")

def hide(rules):
    rules.declare_slot("hid")
    rules.declare_slot("hidden", per=["power"], secret=True)
    rules.opening.add("hiding", Hiding())

def guess(state, power, rng):
    state["hidden", power] = rng.randint(1, 6)

RULES = [Rule("hide", "A test.", hide), Rule("guess", "A test.", lambda r: r.on("sample-secrets").add("guess", guess))]
"""


def saved(game, path):
    game.save(path)
    return path.read_text()


def holding(rules=REVISED, seed=1, **secrets):
    powers = {power: {"secret_techs": techs} for power, techs in secrets.items()}
    return rules.new_game(seed, position={"opening": True, "powers": powers})


def test_it_starts_at_the_view_and_rolls_the_dice_of_its_seed():
    game, twin = played(ATTACK, seed=7, max_rounds=4), played(ATTACK, seed=9)
    sample = game.view("USSR").sample_game(9)
    assert (sample.digest(), sample.decision, sample.events) == (game.digest(), game.decision, game.events)
    assert (sample.seed, sample.max_rounds, sample.log) == (9, 4, [])
    with pytest.raises(GrandfrontError, match="no action to undo"):
        sample.pop()
    assert sample.push("done") == twin.push("done") != game.push("done")


def test_with_no_seed_it_gets_a_new_one():
    view = SECOND.new_game(1).view()
    assert len({1, view.sample_game().seed, view.sample_game().seed}) == 3


def test_it_tells_nothing_of_the_real_seed_or_of_supplied_dice(tmp_path):
    seeded = played([*ATTACK, "done"], seed=7)
    rolled = [die for event in seeded.events if event.kind == "volley" for die in event.data["dice"]]
    games = [seeded, *(played([*ATTACK, "done"], seed=s, dice=[*rolled, left]) for s, left in ((None, 1), (0, 6)))]
    assert len({saved(game.view("Germany").sample_game(3), tmp_path / "war.json") for game in games}) == 1


@pytest.mark.parametrize("viewer", [None, "UK"])
def test_it_tells_nothing_of_a_real_secret(viewer, tmp_path):
    views = [holding(seed=seed, Germany=[tech]).view(viewer) for seed, tech in enumerate(["rockets", "heavy-bombers"])]
    for seed in range(6):
        assert len({saved(view.sample_game(seed), tmp_path / "war.json") for view in views}) == 1


def test_the_viewers_side_keeps_its_secrets_and_the_others_are_drawn_evenly():
    powers = {"USA": {"secret_techs": ["rockets"]}, "Japan": {"techs": ["rockets"], "secret_techs": ["heavy-bombers"]}}
    view, drawn = REVISED.new_game(1, position={"powers": powers}).view("UK"), Counter()
    for seed in range(500):
        sample = view.sample_game(seed)
        assert (sample.view("UK").techs("USA"), sample.view("Japan").techs("Germany")) == (["rockets"], [])
        assert sample.view("UK").techs("Japan") == ["rockets"]
        drawn.update(sample.view("Japan").techs("Japan"))
    assert drawn.pop("rockets") == 500
    assert (len(drawn), drawn.total()) == (5, 500)  # Revised has six techs
    assert all(65 < count < 135 for count in drawn.values())


def test_a_tech_that_would_change_the_pending_decision_is_never_drawn(variant):
    view = holding(grandfront.load("revised", [variant("hiding", HIDING)]), Germany=["heavy-bombers"]).view()
    samples = [view.sample_game(seed) for seed in range(60)]
    assert {sample.decision.kind for sample in samples} == {"hiding"}
    drawn = {tech for sample in samples for tech in sample.view("Germany").techs("Germany")}
    assert (len(drawn), "rockets" in drawn) == (5, False)


def test_a_rule_that_cannot_do_without_its_secret_is_told_to_draw_it(variant):
    game = grandfront.load("revised", [variant("hiding", HIDING)], without=["guess"]).new_game(1)
    assert game.view("Japan").sample_game(1).digest() == game.digest()
    with pytest.raises(GrandfrontError, match="must fill it in at the event sample-secrets"):
        game.view("UK").sample_game(1)


def test_one_from_mid_battle_saves_replays_and_undoes(tmp_path, run):
    units = {"Ukraine": "Germany: 6 infantry, 2 tank", "Caucasus": "USSR: 5 infantry, 1 tank"}
    scene = Scene(REVISED, "Germany", "combat-move", units, secret_techs={"USSR": ["rockets"]})
    scene.play("move 6 infantry, 2 tank from Ukraine to Caucasus", "done").until("retreat")
    sample, path = scene.game.view("Germany").sample_game(5), tmp_path / "war.json"
    start = sample.digest()
    for _ in range(5):
        sample.push(sample.decision.default)
    sample.save(path)
    assert run("replay", path, "--json")["digest"] == sample.digest()
    opened = grandfront.open_game(path)
    while opened.log:
        opened.pop()
    assert opened.digest() == start


def test_it_ends_at_the_games_round_limit_and_a_finished_game_stays_finished():
    sample = SECOND.new_game(1, max_rounds=2).view().sample_game(2)
    while sample.decision:
        sample.push(sample.decision.default)
    again = sample.view("UK").sample_game(3)
    assert (sample.round, again.round, again.decision, again.digest()) == (2, 2, None, sample.digest())


@pytest.mark.parametrize(("name", "variants"), RULESETS, ids=str)
def test_it_fits_the_view_at_any_decision_of_every_installed_ruleset(name, variants):
    game, rng, bots = grandfront.load(name, variants).new_game(1, max_rounds=1), Random(1), {}
    seen = Counter()
    while decision := game.decision:
        action = bots.setdefault(decision.power, make_bot("greedy")).choose(game.view(decision.power), rng)
        seen[decision.kind] += 1
        if seen[decision.kind] <= 3:
            for viewer in (None, decision.power):
                sample = game.view(viewer).sample_game(seen.total())
                assert sample.view(viewer) == game.view(viewer)
            sample.push(action)
        game.push(action)
    assert len(seen) > 4
