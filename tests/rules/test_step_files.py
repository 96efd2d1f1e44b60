"""A file that edits battle steps, through every way of using one."""

import json

import pytest
from pytest import approx

import grandfront
from editions import DATA
from grandfront.testing import Scene, check_battle
from protocol_client import Client

SAMPLE = DATA / "format-1" / "battle-steps.toml"
RULES = grandfront.load("1942", [SAMPLE])
# The barrage wins at once with 1/6. Otherwise the first round is 2 against 3, and the rest 2 against 2, which the
# attacker wins 2/5 of the time.
ARTILLERY_WINS = 1 / 6 + 5 / 6 * (1 / 3 * 1 / 2 + 2 / 3 * 1 / 2 * 2 / 5)
FRONT = {"attacker": "USSR", "defender": "Germany", "where": "West Russia"}


def attack(rules, attackers, defenders, dice):
    units = {"Russia": f"USSR: {attackers}", "West Russia": f"Germany: {defenders}"}
    scene = Scene(rules, "USSR", "combat-move", units, dice=dice)
    return scene.play(f"move {attackers} from Russia to West Russia", "done")


def test_odds(run):
    odds = run("odds", "1942", "--with", SAMPLE, "--attack", "1 artillery", "--defend", "1 infantry", "--json")
    assert odds["attacker_wins"] == approx(ARTILLERY_WINS)
    assert RULES.odds("1 tank", "1 infantry").attacker_wins == approx(1 / 2)
    check_battle(RULES, "2 artillery, 1 fighter", "2 infantry, 1 aa", **FRONT, plays=40)


def test_play():
    scene = attack(RULES, "1 artillery", "1 infantry", [1])
    assert (scene.rolls(), scene.at("West Russia")) == ([[1]], "USSR: 1 artillery")
    assert attack(RULES, "1 fighter", "1 infantry, 1 aa", [6, 6, 6, 6]).rolls("aa-fire") == []


def test_a_changed_retreat():
    scene = attack(RULES, "1 tank, 1 infantry", "1 infantry", [6] * 30)
    assert (scene.decision.kind, len(scene.rolls("attack"))) == ("retreat", 2)
    assert scene.play("retreat").at("Russia") == "USSR: 1 tank"


def test_a_save_in_mid_battle_needs_no_file(write, tmp_path, run):
    file = write("mine.toml", SAMPLE.read_text())
    game = attack(grandfront.load("1942", [file]), "1 tank, 1 artillery", "1 infantry", [6] * 7).game
    game.save(tmp_path / "war.json")
    file.unlink()
    opened = grandfront.open_game(tmp_path / "war.json")
    assert opened.odds_at().attacker_wins == approx(game.odds_at().attacker_wins)
    assert run("replay", tmp_path / "war.json", "--json")["digest"] == game.digest()


def test_bots_play_it_and_its_uses_are_counted(run):
    flags = "1942", "--with", SAMPLE, "--seed", 1, "--max-rounds", 1, "--json"
    assert run("play", *flags)["rounds"] == 1
    uses = run("compare", *flags, "--games", 1, "--jobs", 1, "--bid-games", 0)["rule_uses"]
    assert uses["trenches:barrage"] > 0 < uses["trenches:dig-in"]


def test_inline_through_the_protocol():
    call, variants = Client(), [{"toml": SAMPLE.read_text()}]
    odds = call("odds", game="1942", variants=variants, attack="1 artillery", defend="1 infantry")
    assert odds["attacker_wins"] == approx(ARTILLERY_WINS)
    assert call("decision", id=call.start(variants=variants))["kind"] == "purchase"
    error = call.error("new_game", game="1942", variants=[{"toml": "battles.land.atack.dice = 2", "file": "x.toml"}])
    assert "x.toml: battles.land.atack: unknown step. Did you mean 'attack'" in error["message"]


def test_rules_shows_the_steps(run):
    land = {step["name"]: step for step in run("rules", "1942", "--with", SAMPLE, "--json")["battles"]["land"]}
    assert list(land)[:2] == ["barrage", "opening-losses"]
    assert land["dig-in"] == {
        "name": "dig-in",
        "sort": "modifier",
        "rule": "trenches:dig-in",
        "summary": "units: infantry; side: defender; when: round 1 and not enemy tank; add: 1",
    }
    assert "aa-fire" in run("rules", "revised").partition("Steps of battles.flyover")[2]


def test_a_game_file_may_edit_steps_too(write, run):
    step = '[battles.land.sure]\nnew = "modifier"\nunits = "militia"\nside = "defender"\nto = 6'
    game = write("game.toml", f"{(DATA / 'format-1' / 'game.toml').read_text()}\n{step}")
    assert grandfront.load(game).odds("1 militia", "1 militia").attacker_wins == 0
    assert run("rules", game, "--json")["battles"]["land"][-1]["rule"] == "1942"


def test_two_files_that_change_one_step_must_say_which_wins(write):
    one, text = write("one.toml", "battles.land.attack.dice = 2"), "battles.land.attack.dice = 3"
    with pytest.raises(grandfront.GrandfrontError, match=r"two\.toml: battles\.land\.attack: one:one and two:two set"):
        grandfront.load("1942", [one, write("two.toml", text)])
    two = write("two.toml", f'overrides = ["one"]\n{text}')
    for files in ([one, two], [two, one]):
        odds = grandfront.load("1942", files).odds("1 tank", "1 infantry", retreat_after=1)
        assert odds.defender_left["infantry"] == approx(1 / 8)


@pytest.mark.parametrize(
    "steps",
    [
        'flak = { new = "volley", units = "artillery", at = "aircraft", before = "attack" }',
        'duck = { new = "choose", verb = "duck", summary = "Duck.", before = "attack" }\n'
        + "".join(f'{step}.except = {{ flag = "chosen" }}\n' for step in ("attack", "defence")),
    ],
)
def test_steps_that_keep_everyone_from_hitting_end_in_a_stalemate(write, steps):
    rules = grandfront.load("1942", [write("stall.toml", f"[battles.land]\n{steps}")])
    assert rules.odds("1 artillery", "1 artillery").stalemate == approx(1)
    assert rules.odds("1 artillery", "1 artillery", trials=50).stalemate == 1
    scene = attack(rules, "1 artillery", "1 artillery", []).until("noncombat-move")
    assert [event.data["outcome"] for event in scene.events if event.kind == "battle-end"] == ["stalemate"]


def test_attackers_that_are_forced_out_lose_in_the_odds_as_in_play(write):
    step = 'battles.land.out = { new = "leave", side = "attacker", forced = true, after = "losses" }'
    rules = grandfront.load("1942", [write("out.toml", step)])
    assert rules.odds("1 tank", "1 infantry").defender_wins == approx(1 / 2)
    check_battle(rules, "1 tank", "2 infantry", **FRONT, plays=20)


def test_an_ordinary_first_strike_needs_no_limit_on_rounds(write, run):
    file = write("first.toml", 'battles.land.guns = { new = "volley", units = "art", before = "opening-losses" }')
    assert "deadlock" not in json.dumps(run("rules", "1942", "--with", file, "--json")["battles"])
