import csv
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from grandfront.cli import main
from grandfront.lab import simulate
from grandfront.lab.reports.charts import Mark, line_chart, row_chart
from grandfront.lab.reports.summary import _bid

HOSTILE = "=<script>&[bold]"


@pytest.mark.parametrize(
    ("command", "charts"),
    [
        (["simulate"], {"wins", "length", "income", "purchases"}),
        (["compare"], {"difference", "uses", "wins", "length", "income", "purchases"}),
        (["rank", "--only", "cheap"], {"ranking"}),
    ],
)
def test_every_form_of_a_result(run, board, write, command, charts):
    variant = write("odd.toml", f'name = "{HOSTILE}x"\n[rules.cheap]\nsummary = "A test."\nunits.tank.cost = 4')
    flags = "revised", "--with", board, "--with", variant, "--games", 2, "--max-rounds", 1
    text = run(*command, *flags, "--html", "r.html", "--csv", "r.csv", "--games-csv", "g.csv", "--charts", "a/b")
    page, drawn = Path("r.html").read_text(), list(Path("a/b").iterdir())
    assert HOSTILE in text
    assert "=&lt;script&gt;&amp;[bold]" in page
    assert not re.search(r"<script|<link|<img|src=|href=(?!.#)|url\((?!#)", page)
    assert {path.stem for path in drawn} == charts
    for path in drawn:
        assert "Bot play" in "".join(ElementTree.parse(path).getroot().itertext())
        assert path.read_text() in page
    assert "describe play between bots" in text and "describe play between bots" in page
    findings, games = (list(csv.DictReader(Path(name).read_text().splitlines())) for name in ("r.csv", "g.csv"))
    assert all(row["basis"].startswith("Bot play") for row in findings + games)
    assert len(games) == 2 * (1 + (command == ["compare"]))
    cells = [cell for row in findings for cell in row.values() if HOSTILE in cell]
    assert cells == [f"'{HOSTILE}x:cheap"] * (command != ["simulate"])


def test_a_failure_is_told_and_a_bot_that_prints_spoils_no_json(run, board, bot):
    name = bot("noisy", "print('hello'); return 'buy 99 tanks'")
    flags = "simulate", "revised", "--with", board, "--games", 2, "--bot", f"USSR={name}", "--failures", "wrecks"
    result = run(*flags, "--json")
    assert (result["failed"], len(list(Path("wrecks").iterdir()))) == (2, 2)
    assert f"seed {result['failures'][0]['seed']} failed: the bot noisy" in run(*flags, "--seed", result["seed"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("simulate --jobs 0", "--jobs must be a whole number"),
        ("simulate --jobs 2 --scheduler tcp://127.0.0.1:1", "leave out jobs"),
        ("simulate --html no/such/r.html", "there is no folder"),
        ("simulate --csv .", "not a regular file"),
        ("simulate --charts taken/charts", "cannot write in"),
        ("simulate --failures taken", "cannot write in"),
        ("simulate --results no/such/run.jsonl", "cannot write"),
        ("simulate --results r --csv ./r", "named twice"),
        ("simulate --results r --charts r", "named twice"),
        ("simulate --results r --failures r/saves", "named twice"),
        ("simulate --csv r --charts r/charts", "named twice"),
        ("simulate --results taken --games-csv games.csv", "not a grandfront results file"),
        ("compare --side Prussia", "unknown side"),
        ("compare --bid-to UK,USA", "one power of each side"),
        ("rank --by units", "techs, rules"),
        ("rank --by rules --only low-luck", "is off"),
        ("bench --repeats 2", "repeats must be"),
    ],
)
def test_bad_flags_are_refused_before_any_game(run, write, monkeypatch, tmp_path, arguments, message):
    monkeypatch.delattr("grandfront.lab.runner.GameRunner.play")
    write("taken", "Something else.")
    assert message in run(*arguments.split(), "revised", status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


@pytest.mark.parametrize("command", ["compare --without blitz", "rank --only rockets"])
def test_failed_games_yield_no_findings(run, bot, command):
    name, flags = bot("broken", "raise KeyError"), ("revised", "--games", 1, "--html", "r.html")
    text = run(*command.split(), *flags, "--bot", f"USSR={name}")
    for told in text, Path("r.html").read_text():
        assert "so there is nothing to" in told
        assert not re.search("Never came into play|no clear change|won no game", told)


def test_a_comparison_tells_of_pairs_left_out_and_of_games_too_short(run, board, bot, write):
    name = bot(
        "picky", "if view.cash('USSR') == 106 and view.decision.kind == 'purchase' and rng.random() < 0.5: 1 / 0"
    )
    rich = write("rich.toml", "add.powers.USSR.cash = 100")
    flags = "--both-with", board, "--with", rich, "--games", 6, "--seed", 1, "--max-rounds", 1, "--failures", "wrecks"
    text = run("compare", "revised", *flags, "--bot", f"USSR={name}")
    assert f"Pairs left out for a failed game: {len(list(Path('wrecks').iterdir()))}." in text
    assert "Nobody won a game by round 1" in text


def test_a_bid_with_only_an_upper_bound_gives_it():
    bid = {"status": "cannot tell", "side": "Axis", "power": "Japan", "interval": [None, 9], "tried": [{"games": 30}]}
    assert "less than 9 for Japan" in _bid(bid)


def test_each_power_of_a_large_game_has_its_own_colour():
    chart = line_chart("Income", "", {f"Power {n}": [n] for n in range(12)}, {})
    assert len(set(re.findall(r"stroke: (#\w+); stroke-width: 1.5", chart))) == 12


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [r"$\nosuch{ and $x^2$", "_private", "<b>&", "日本"])
def test_a_name_in_a_chart_stays_text(name):
    for chart in row_chart(name, name, name, [Mark(name, 1)], "d"), line_chart(name, name, {name: [1, 2]}, {}):
        texts = [each.text for each in ElementTree.fromstring(chart).findall(".//{*}text")]
        assert texts.count(name) >= 3


def test_a_chart_is_the_same_every_time_whatever_the_user_s_settings():
    import matplotlib

    marks = [Mark("Axis", 40, (30, 50)), Mark("Allies", 60, (50, 70), hollow=True)]
    first = row_chart("Wins", "Games", "", marks, ".1f")
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        assert row_chart("Wins", "Games", "", marks, ".1f") == first


def test_rerun_tells_why_a_game_failed(bot, duel, capsys):
    result = simulate(duel, 1, bots={"USSR": bot("broken", "raise KeyError('oops')")}, results="run.jsonl")
    assert main(["rerun", "run.jsonl", "--seed", str(result["failures"][0]["seed"]), "--save", "game.json"]) == 0
    assert "KeyError: 'oops'" in capsys.readouterr().err


def test_other_commands_do_not_load_the_lab():
    script = "import sys, grandfront.cli.odds; grandfront.cli.parser(); sys.exit('grandfront.lab' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_importing_the_lab_loads_no_large_library():
    libraries = {"numpy", "scipy", "matplotlib", "lxml", "tomlkit"}
    script = f"import sys, grandfront.cli.lab, grandfront.cli.odds.command; print(*{libraries} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
