"""A game of one's own, on an installed game's rules. Expected values are read off the sample, or worked out."""

import shutil

import pytest

import grandfront
from editions import DATA
from grandfront import GrandfrontError
from grandfront.testing import check_random_play

SAMPLE = DATA / "format-1" / "game.toml"
ON_REVISED = ('based_on = "1942"\nwithout = ["refunds"]', 'based_on = "revised"')
DICE = {"low_luck": False}


@pytest.fixture
def edited(write):
    def edited(*changes):
        text = SAMPLE.read_text(encoding="utf-8")
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return write("my game.toml", text)

    return edited


@pytest.mark.parametrize("changes", [[], [ON_REVISED]])
def test_nothing_of_the_base_game_is_on_the_board(edited, changes):
    rules = grandfront.load(edited(*changes))
    world = rules._ruleset.world
    assert (rules.game, list(rules.units)) == ("Two Shores", ["militia", "lancer", "barge", "works"])
    assert [len(things) for things in (world.spaces, world.powers, world.sides, world.canals)] == [6, 3, 3, 1]
    assert rules.new_game(1).decision.power == "South"
    with pytest.raises(GrandfrontError, match="unknown unit"):
        rules.odds("1 inf", "1 militia")
    check_random_play(rules, games=1, max_rounds=3)


def test_a_unit_with_a_printed_name_has_only_what_the_file_gives_it(edited):
    tank = grandfront.load(edited(("lancer", "tank"), ("blitz = true, ", ""), ("cost = 5, ", ""))).units["tank"]
    assert (tank["blitz"], tank["cost"], tank["defence"]) == (False, 0, 1)


def test_its_options_and_dropped_rules_are_defaults():
    rules = grandfront.load(SAMPLE)
    assert (rules.enabled("low-luck"), rules.enabled("refunds")) == (True, False)
    # 3/6 against 2/6, with rounds in which both miss divided out: (3 x 4) / (36 - 3 x 4).
    assert grandfront.load(SAMPLE, options=DICE).odds("1 horse", "1 militia").attacker_wins == pytest.approx(0.5)


def test_an_ability_goes_with_its_rule(edited):
    assert [grandfront.load(SAMPLE, without=off).units["lancer"]["blitz"] for off in ([], ["blitz"])] == [True, False]
    # Two rules let ships be passed by, so each takes that only from its own unit.
    ships = "barge = {", 'submarine = { domain = "sea", blocks = false }\nbarge = { blocks = false, evades_air = true,'
    units = grandfront.load(edited(ships), without=["submarines-do-not-block", "air-needs-destroyer"]).units
    assert (units["submarine"]["blocks"], units["barge"]["blocks"], units["barge"]["evades_air"]) == (
        True,
        False,
        False,
    )


def test_stats_and_numbers_of_a_rule_that_is_off_may_be_given(edited):
    path = edited(("blitz = true", "air_attack = 1"), ("[sides]", "numbers.repair_cost = 2\n[sides]"))
    assert grandfront.load(path, without=["factory-damage"]).units["lancer"]["air_attack"] == 0
    assert grandfront.load(path, options={"escorts": True}).units["lancer"]["air_attack"] == 1


def test_techs_work_on_namesakes(edited):
    rules = grandfront.load(edited(ON_REVISED, ('["horse"]', '["fighter"]')), options=DICE)
    # Jets raise a defence of 1 to 2. An attack at 1 then wins (1 x 4) / (36 - 5 x 4) of the time.
    assert rules.odds("1 militia", "1 lancer", defend_tech=["jets"]).attacker_wins == pytest.approx(4 / 16)


def test_a_neutral_can_be_at_war_with_some():
    game = grandfront.load(SAMPLE).new_game(1)
    assert "Highlands" not in game.reach("Sudmark", "militia", phase="combat")
    game = grandfront.load(SAMPLE).new_game(1, position={"game": "two shores", "power": "North"})
    assert "Highlands" in game.reach("Norhold", "militia", phase="combat")


@pytest.mark.parametrize("games", ['["1942"]', '["Two Shores"]'])
def test_variants_of_the_base_game_or_of_this_one_apply(write, games):
    variant = write("v.toml", f'games = {games}\nneeds = ["1942:blitz"]\nadd.units.lancer.cost = 2')
    assert grandfront.load(SAMPLE, [variant]).units["lancer"]["cost"] == 7


def test_what_does_not_fit_is_refused_as_it_loads(write):
    with pytest.raises(GrandfrontError, match=r"v\.toml: units\.tank: unknown unit"):
        grandfront.load(SAMPLE, [write("v.toml", "units.tank.cost = 4")])
    with pytest.raises(GrandfrontError, match="needs a zone called SZ16"):
        grandfront.load(SAMPLE, options={"closed_straits": True})


def test_it_is_read_forgivingly(edited, tmp_path):
    changes = ('based_on = "1942"', '"Based On" = 1942'), ("neighbours", "Neighbors"), ('"Moor"', '" moor"')
    text = edited(*changes, ("centre", "center"), ("300,100", "300, 100")).read_text(encoding="utf-8")
    (tmp_path / "no suffix").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    rules, usual = grandfront.load(str(tmp_path / "no suffix")), grandfront.load(SAMPLE)
    assert (rules._ruleset.world.tree, rules._ruleset.outlines) == (usual._ruleset.world.tree, usual._ruleset.outlines)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('based_on = "1942"', "", "the key based_on is missing"),
        ('"1942"', '"1943"', "based_on: the game '1943' is not installed"),
        ("without =", "withuot =", "withuot: unknown key 'withuot'. Did you mean 'without'?"),
        ('["refunds"]', '["refnuds"]', "without: unknown rule 'refnuds'"),
        ("low_luck = true", "low_luck = 3", "options.low_luck: the option 1942:low_luck must be true or false"),
        ("[sides]", "numbers.repiar_cost = 1\n[sides]", "numbers.repiar_cost: unknown number"),
        ("blitz", "blizt", "units.lancer.blizt: unknown key"),
        ('owner = "Clans"', 'owner = "Germany"', "spaces.Highlands.owner: unknown power"),
        ('["South", "North"]', '["South"]', "turn_order: it must list every power"),
        ('at_war_with = ["North"]', 'at_war_with = ["Clans"]', "powers.Clans.at_war_with: Clans is on the same side"),
        ('"1 barge"', '"1 militia"', "the set-up: militia of South in South Sound is at sea"),
        ("spaces.Moor.rings", "spaces.Mor.rings", "outlines.spaces.Mor: unknown space"),
        ("0,0 600,0 600,200", "0,0 600 600,200", "outlines.spaces.Norhold.rings: expected points"),
        ("width = 900", "", "the key outlines.width is missing"),
    ],
)
def test_mistakes_name_the_file_and_the_key(edited, old, new, message):
    with pytest.raises(GrandfrontError) as refusal:
        grandfront.load(edited((old, new)))
    assert f"my game.toml: {message}" in str(refusal.value)


def test_the_format_1_save_opens_and_replays(run):
    save = SAMPLE.with_name("game-save.json")
    game = grandfront.open_game(save)
    assert (game.decision.power, game.view().cash("South")) == ("South", 8 - 5)
    assert game.view().units("Moor") == {"South": {"lancer": 2}}
    assert run("replay", save, "--json")["digest"] == game.digest()


def test_a_save_resumes_without_the_file_and_not_with_a_changed_one(edited, run, tmp_path):
    path, save = edited(), tmp_path / "war.json"
    run("play", path, "--seed", 1, "--max-rounds", 1, "--without", "blitz", "--save", save)
    whole = run("play", path, "--seed", 1, "--max-rounds", 2, "--without", "blitz", "--json")["digest"]
    resume = "--resume", save, "--max-rounds", 2
    assert run("play", path, *resume, "--json")["digest"] == whole
    assert "is not the game file" in run("play", edited(("cash = 9", "cash = 10")), *resume, status=2)
    path.unlink()
    for flags in ([], [path], ["two shores"], ["--without", "blitz"]):
        assert run("play", *flags, *resume, "--json")["digest"] == whole
    assert "is a game of Two Shores, not 1942" in run("play", "1942", *resume, status=2)


def test_the_commands_and_the_lab(run, tmp_path):
    path, results = shutil.copy(SAMPLE, tmp_path), tmp_path / "results.jsonl"
    shown = run("rules", path, "--without", "blitz", "--json")
    assert (shown["game"], shown["changed_from"]) == ("Two Shores", {"lancer": {"blitz": True}})
    assert run("reach", path, "Sudmark", "lancer", "--phase", "combat", "--json")["spaces"] == {"Moor": 1, "Norhold": 2}
    short = "--games", 2, "--seed", 1, "--max-rounds", 2, "--json"
    alone = run("simulate", path, *short)
    assert run("simulate", path, *short, "--jobs", 2, "--results", results)["signature"] == alone["signature"]
    assert run("compare", path, "--without", "blitz", *short)["rule_uses"].keys() == {"1942:blitz"}
