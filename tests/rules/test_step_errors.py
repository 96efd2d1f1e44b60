import re

import pytest

import grandfront

VOLLEY = 'x = {{ new = "volley", before = "attack", {} }}'.format
BONUS = 'x = {{ new = "modifier", add = 1, {} }}'.format


def refusal(write, text, game="1942"):
    with pytest.raises(grandfront.GrandfrontError) as failure:
        grandfront.load(game, [write("bad.toml", text)])
    return str(failure.value).partition("bad.toml: ")[2]


@pytest.mark.parametrize(
    ("steps", "key", "advice"),
    [
        ("atack.dice = 2", "atack", "Did you mean 'attack'.*new = "),
        ("attack = 3", "attack", "expected a table"),
        ("attack.dcie = 2", "attack.dcie", "Did you mean .*'dice'"),
        ("attack.add = 1", "attack.add", "a key of modifier; volley takes"),
        ("attack = { dice = 1, Dice = 2 }", "attack.Dice", "dice again"),
        ("attack = { remove = true, dice = 2 }", "attack.remove", "no other key"),
        ('attack.new = "volley"', "attack.new", "already has.*`replace`"),
        ('attack.after = "attack"', "attack.after", "itself"),
        ('retreat.side = "defender"', "retreat.side", '"leave"'),
        ('x.new = "voley"', "x.new", "Did you mean 'volley'"),
        ('x.new = "volley"', "x", "`before` or `after` one of: aa-fire"),
        ('x = { new = "volley", after = "defence" }', "x", "already fired in attack and defence.*spends = false"),
        ('x = { new = "choose", before = "attack", verb = "go" }', "x", "needs the key `summary`"),
        ('x = { new = "leave", before = "attack", verb = "stay" }', "x.verb", "already uses"),
        ('x = { new = "modifier" }', "x", "changes nothing"),
        ('x = { new = "aim" }', "x", "changes nothing"),
        ('x = { new = "round-limit", last = 0 }', "x.last", "from 1 to 100"),
        ('x = { new = "convert", into = "inf" }', "x.units", "only land units"),
        ('x = { new = "convert", units = "land", into = "inf" }', "x.into", "never end"),
        ('x = { new = "convert", units = "tank", into = "inf", on_hit = "big" }', "x.on_hit", "no volley"),
        (VOLLEY('after = "defence"'), "x.after", "either"),
        (VOLLEY('units = "tnaks"'), "x.units", "Did you mean 'tank'"),
        (VOLLEY('units = { except = { powr = "UK" } }'), "x.units.except.powr", "Did you mean 'power'"),
        (VOLLEY("units = []"), "x.units", "empty"),
        (VOLLEY(f"units = {['tank'] * 200}"), "x.units", "at most 100"),
        (VOLLEY('strength = "atack"'), "x.strength", "Did you mean 'attack'"),
        (VOLLEY("strength = 1.5"), "x.strength", "whole number"),
        (VOLLEY("confirm = 3"), "x.confirm", "pooled = true"),
        (VOLLEY('when = "first round"'), "x.when", "such as { round = 1 }"),
        (VOLLEY("when = { from_round = 3, until_round = 2 }"), "x.when.until_round", "before from_round"),
        (VOLLEY("when = { at_least = 2 }"), "x.when.at_least", "`own` or `enemy`"),
        (VOLLEY('when = { can_hit = "all" }'), "x.when", "not for volleys"),
        (BONUS("to = 3"), "x.to", "either"),
        (BONUS('volleys = ["atack"]'), "x.volleys", "Did you mean 'attack'"),
        ("\n".join(f'x{n} = {{ new = "aim", last = "inf", when.round = 1 }}' for n in range(9)), "x0", "at most 8"),
    ],
    ids=lambda value: value[:60],
)
def test_a_bad_step_is_refused_with_its_key_and_what_would_work(write, steps, key, advice):
    assert re.match(rf"battles\.land\.{re.escape(key)}: .*{advice}", refusal(write, f"[battles.land]\n{steps}"))


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("1942", "batles.land.attack.dice = 2", "batles: .*Did you mean 'battles'"),
        ("1942", "battles.lnad.attack.dice = 2", "battles.lnad: .*Did you mean 'land'"),
        ("1942", "[[battles.land]]\ndice = 2", r"battles.land: expected a table such as \[battles.land.STEP\]"),
        ("1942", 'rules.r = { summary = "R.", battles.sea.x.remove = true }', "rules.r.battles.sea.x: unknown step"),
        ("flames", "battles.land.main-combat.remove = true", "battles.land.main-combat: the step target-order names"),
        ("flames", "battles.land." + BONUS('units = "all"'), "battles.land.x: .*give it `volleys`"),
    ],
)
def test_other_faults_name_their_key_too(write, game, text, message):
    assert re.match(message, refusal(write, text, game))
