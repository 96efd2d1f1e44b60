"""`odds --batch`, and its CSV file as people save it."""

import re

import pytest
from pytest import approx

import brute_force
from editions import DATA
from grandfront.odds import api

SAMPLE = DATA / "format-1" / "battles.csv"


@pytest.fixture
def batch(run, tmp_path):
    def batch(text, *flags, encoding="utf-8", status=0):
        (tmp_path / "b.csv").write_bytes(text.encode(encoding))
        return run("odds", "1942", "--batch", tmp_path / "b.csv", *flags, status=status)

    return batch


def test_the_sample_opens(run):
    battles = {each["name"]: each for each in run("odds", "1942", "--batch", SAMPLE, "--json")["battles"]}
    assert list(battles) == ["Duel", "Karelia", "Strafe", "Téhéran", "Sampled"]
    armies = "3 infantry, 1 artillery, 1 fighter", "2 infantry, 1 tank"
    karelia = brute_force.odds("1942", *armies, keep_land=True, retreat_chance=0.25).figures()
    assert [battles[name]["captures"] for name in ("Duel", "Karelia", "Strafe", "Téhéran")] == approx(
        # Each infantry leaves the defender standing 5 times in 8, and kills both once; the tank then wins half.
        [1 / 4, float(karelia["captures"]), 1 - (1 / 2) ** 2, 1 - (5 / 8) ** 2 / 2]
    )
    assert (battles["Duel"]["attack"], len(battles["Téhéran"]["waves"])) == ("1 inf", 3)
    assert (battles["Sampled"]["method"], battles["Sampled"]["trials"]) == ("sampled", 2000)


def test_the_table_shows_each_battle_with_its_waves_and_keywords(run):
    rows = [re.split(r" {2,}", line) for line in run("odds", "1942", "--batch", SAMPLE).splitlines()[1:]]
    assert rows[0][:6] == ["battle", "attack", "defend", "wins", "captures", "loses"]
    assert rows[1][:6] == ["Duel", "1 inf", "1 inf", "25.00%", "25.00%", "62.50%"]
    assert rows[2][-1] == "keep_land; retreat_chance=0.25"
    assert rows[4][1] == "1 inf, then 1 inf, then 1 tank"
    assert rows[5][8].startswith("sampled")


def test_a_flag_is_for_the_cells_that_are_empty(batch):
    text = "attack,defend,retreat_after\n1 inf,1 inf,\n1 inf,1 inf,2\n"
    battles = batch(text, "--retreat-after", 1, "--json")["battles"]
    assert [each["retreat"] for each in battles] == approx([5 / 9, (5 / 9) ** 2])
    assert re.search("line 2 +1 inf, then 1 tank", batch(text, "--wave", "1 tank"))


PLAIN = 'attack,defend,retreat_after,retreat_chance\n"1 inf, 1 tank",1 inf,1,0.05\n'
FORMS = {
    "plain": PLAIN,
    "windows": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "no last newline": PLAIN.strip(),
    "european": "sep=;\nattack;defend;retreat_after;retreat_chance\n1 inf, 1 tank;1 inf;1,0;0,05\n",
    "tabs": "attack\tdefend\tretreat_after\tretreat_chance\n1\u00a0inf, 1 tank\t1 inf\t1\t5%\n",
    "typed": 'Attack , Defend , Retreat after\n\n"1 inf, 1 tank" , 1 inf , 1\n\n',
    "title": "Plans; attack, and how to defend\n,,,\n" + PLAIN,
    "margins": ',attack,defend,retreat-after,,\n,"1 inf, 1 tank",1 inf,1,,\n,,,,,\n',
    "pandas": 'attack,defend,retreat_after,retreat_chance,keep_land\n"1 inf, 1 tank",1 inf,1.0,5e-02,False\n',
    "remarks": 'attack,defend,retreat_after,Remarks\n"1 inf, 1 tank",1 inf,1,"risky,\nbut worth it"',
}


@pytest.mark.parametrize("form", FORMS)
def test_as_people_save_it(batch, form):
    [battle] = batch(FORMS[form], "--json")["battles"]
    assert battle["attacker_wins"] == approx(1 - 5 / 6 * 1 / 2)


def test_encodings(batch):
    text = "name,attack,defend\nTéhéran,1 inf,1 inf\n"
    assert batch(text, "--json", encoding="utf-16")["battles"][0]["name"] == "Téhéran"
    assert "line 2 is not UTF-8" in batch(text, encoding="cp1252", status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it lists no battle"),
        ("attack,defend\n", "it lists no battle"),
        ("1 inf,1 inf\n", "line 1: unknown column '1 inf'"),
        ("attacker,defender\n1 inf,1 inf\n", "line 1: the heading has no column attack"),
        ("attack,defend,Attack\n", "line 1: the heading names the column attack more than once"),
        ("Plans\nattack,defend,keep_lnad\n", "line 2: unknown column 'keep_lnad'. Did you mean 'keep_land'?"),
        ("attack,defend\n1 inf,1 inf\n\n1 inf,1 tnak\n", "line 4: unknown unit 'tnak'"),
        ("attack,defend\n1 inf, 1 tank,1 inf\n", "line 2: a cell has no heading; put an army with commas in quotes"),
        ("attack,defend\n1 inf\n", "line 2: it has 1 of the 2 columns"),
        ('attack,defend,name\n1 inf,1 inf,"Oslo\n2 inf,1 inf,Rome\n', "line 2: a quote is never closed"),
        ("attack,defend,keep_land\n1 inf,1 inf,maybe\n", "line 2: keep_land must be true or false, not 'maybe'"),
        ("attack,defend,trials\n1 inf,1 inf,2.000\n", "line 2: trials must be a whole number"),
        ("attack,defend,waves\n1 inf,1 inf,1 inf|1 tnak\n", "line 2: wave 3: unknown unit 'tnak'"),
    ],
)
def test_a_fault_names_its_file_and_line(batch, text, message):
    assert f"b.csv: {message}" in batch(text, status=2)


def test_a_bad_flag_is_not_blamed_on_a_line(batch):
    assert batch(PLAIN, "--retreat-below", "x", status=2).startswith("grandfront: retreat_below must be")
    assert "--attack does not go with --batch" in batch(PLAIN, "--attack", "1 inf", status=2)


def test_a_missing_file(run, tmp_path):
    assert "cannot read" in run("odds", "1942", "--batch", tmp_path / "none.csv", status=2)


def test_too_many_lines(batch, monkeypatch):
    monkeypatch.setattr(api, "MOST_BATTLES", 2)
    assert len(batch("attack,defend\n" + "1 inf,1 inf\n" * 2, "--json")["battles"]) == 2
    assert "at most 2 battles" in batch("attack,defend\n" + "1 inf,1 inf\n" * 3, status=2)
