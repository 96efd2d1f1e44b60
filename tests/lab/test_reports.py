import csv
import re
import shlex
import shutil
import subprocess
import sys
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from grandfront.cli import main
from grandfront.lab import simulate
from grandfront.lab.reports.charts import Mark, line_chart, row_chart
from grandfront.lab.reports.commands.compare import _bid

HOSTILE = "=<script>&[bold]"

TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}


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


@pytest.mark.parametrize(
    ("command", "charts"),
    [
        ("sweep --vary units.tank.cost=3,9 --games 2 --max-rounds 2", {"wins", "demand", "purchases", "lead"}),
        ("sweep --vary low_luck=false,true --games 2 --max-rounds 2", {"wins", "purchases", "lead"}),
        ("balance --games 12", {"bids"}),
        ("duel --budget 24", {"land", "sea"}),
        ("compare --games 2 --max-rounds 1", {"difference", "uses", "wins", "length", "income", "purchases"}),
    ],
)
def test_a_report_as_a_page_and_as_markdown(run, board, write, command, charts):
    name = "*x* | <b> [a](b) @all"
    variant = write("odd.toml", f'name = "{name}"\nunits."Big {name}" = {{ domain = "land", like = "tank", cost = 4 }}')
    files = "--html", "r.html", "--markdown", "r.md", "--csv", "r.csv", "--charts", "charts"
    result = run(*command.split(), "revised", "--with", board, "--with", variant, "--seed", 1, *files, "--json")
    assert {path.stem for path in Path("charts").iterdir()} == charts
    assert not re.search(r"<b>|<image|src=", Path("r.html").read_text())
    assert len({len(row) for row in csv.reader(Path("r.csv").read_text().splitlines())}) == 1
    page = MarkdownIt("commonmark").enable("table").render(Path("r.md").read_text())
    assert set(re.findall(r"<(\w+)", page)) <= {"h1", "p", "strong", "ul", "li", "pre", "code", *TABLE_TAGS}
    assert escape(name, quote=False) in page.partition("</h1>")[0]
    assert "<table>" in page
    assert f"<code>{result['command_line']}\n</code>" in page


@pytest.mark.parametrize(
    "command",
    [
        "simulate --with duel.toml --bot USSR=greedy --bot Axis=random --set low_luck=true",
        "compare --both-with duel.toml --both-set bid=USSR:3 --set bid=Axis:6 --without blitz --side axis --unpaired",
        "compare --both-with duel.toml --with simple-flak-subs:plain-subs --lead-round 1 --second-bot greedy",
        "balance --with duel.toml --bid-to USSR --max-bid 9",
        "sweep --with duel.toml --vary spaces.Poland.value=1..3:2",
        "rank --with duel.toml --only blitz",
    ],
)
def test_the_command_in_a_report_gives_the_same_result(run, board, command):
    shutil.copy(board, ".")
    result = run(*command.split(), "revised", "--games", 3, "--max-rounds", 2, "--json")
    assert run(*shlex.split(result["command_line"])[1:], "--json") == result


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
        ("compare --precision 0.05", "in percentage points, from 1 to 50"),
        ("compare --lead-round 0", "lead_round must be"),
        ("compare --second-bot general", "must be another than general"),
        ("compare --second-bot nobody", "not installed"),
        ("compare --markdown r --html r", "named twice"),
        ("balance --without bids", "have no bids"),
        ("balance --bid-to Allies,UK", "one power of each side"),
        ("balance --max-bid 0", "--max-bid must be"),
        ("sweep --vary units.crusier.cost=8..12", "unknown unit"),
        ("sweep --vary units.tank.cots=8..12", "Did you mean 'cost'"),
        ("sweep --vary unit_s.tank=1,2", "expected a table"),
        ("sweep --vary victory_citys=8..10", "Did you mean"),
        ("sweep --vary units.tank.cost=12..8", "is empty"),
        ("sweep --vary units.tank.cost=8..12:0", "is empty"),
        ("sweep --vary units.tank.cost=", "from 1 to 32 values"),
        ("sweep --vary units.tank.cost=1..999999999", "from 1 to 32 values"),
        ("sweep --vary units.tank.cost=8..", "is no range"),
        ("sweep --vary units.tank.cost=-2..2", "whole number"),
        ("sweep --vary units.tank.cost=4,5,4", "given twice"),
        ("sweep --vary units.tank.cost=cheap,dear", "whole number"),
        ("sweep --vary units.tank.cost", "varies one thing"),
        ("sweep --vary units..cost=1,2", "is no key"),
        ("sweep --vary victory_cities=11..13", "the board has only 12"),
        ("sweep --vary bid=0..9", "bid.Allies"),
        ("sweep --vary bid.Prussia=3,6", "unknown side or power"),
        ("sweep --vary bid_factories=true,false", "a rule that is off"),
        ("sweep --vary rules.mine.die=6,8", "no variant file"),
        ("sweep --vary die=6,8 --vary die=4,6", "--vary once"),
        ("duel --budget 2", "buys no units"),
        ("duel --budget 5000", "at most 200"),
        ("duel --attacker Prussia", "unknown power"),
        ("duel --attacker UK --defender USA", "cannot attack its ally"),
        ("duel --bot Axis=greedy", "leave out --bot"),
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
