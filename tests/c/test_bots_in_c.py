import gc
import json
import shutil
from pathlib import Path
from random import Random

import pytest

import grandfront
import grandfront_c
from grandfront.bots import make_bot
from grandfront.lab import rerun, simulate
from grandfront.protocol import Server

ROOT = Path(__file__).parents[2]
HEAD = '#include <stdio.h>\n#include <string.h>\n#include "grandfront_bot.h"\n'
ABI = "int grandfront_bot_abi(void) { return GRANDFRONT_BOT_ABI; }\n"
SHORT = ["revised", "--with", ROOT / "tests/data/duel.toml", "--seed", 1, "--max-rounds", 2]


def choosing(body):
    return ABI + f"const char *grandfront_bot_choose(const grandfront_question *q, void **memory) {{ {body} }}\n"


@pytest.fixture
def compiled(cc, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def compiled(source):
        cc("-shared", "-fPIC", f"-I{Path(grandfront_c.__file__).parent}", write("b.c", HEAD + source), "-o", "bot.so")
        return "./bot.so"

    return compiled


@pytest.fixture
def example(compiled):
    return compiled((ROOT / "ext/c/examples/bot.c").read_text())


@pytest.fixture
def marking(compiled):
    """A bot that leaves a file behind as soon as it is loaded."""
    mark = '__attribute__((constructor)) static void mark(void) { fclose(fopen("loaded", "w")); }\n'
    return compiled(mark + choosing("return NULL;"))


@pytest.fixture(scope="module")
def view():
    return grandfront.load("1942").new_game(1).view("USSR")


def test_it_is_told_the_power_the_kind_its_luck_and_the_view(compiled, view):
    body = """static char text[1 << 17];
        snprintf(text, sizeof text, "%s %s %llu %s", q->power, q->kind, (unsigned long long)q->random, q->view(q));
        return q->view(q) == q->view(q) ? text : "";"""
    power, kind, luck, seen = make_bot(compiled(choosing(body))).choose(view, Random(5)).split(" ", 3)
    assert (power, kind, int(luck), json.loads(seen)) == ("USSR", "purchase", Random(5).getrandbits(64), view.to_json())


def test_it_may_try_actions(compiled, view):
    body = r"""static char text[8];
        const char *tried[] = {"buy 1 tank", "{\"do\": \"done\"}", "buy 99 tanks", "\xff", "", "{", NULL};
        for (int i = 0; i < 7; i++) text[i] = '0' + q->allows(q, tried[i]);
        return text;"""
    assert make_bot(compiled(choosing(body))).choose(view, Random(0)) == "1100000"


def test_an_interrupt_passes_through_it(compiled, view, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(grandfront.View, "to_json", interrupt)
    with pytest.raises(KeyboardInterrupt):
        make_bot(compiled(choosing('return strlen(q->view(q)) ? "done" : NULL;'))).choose(view, Random(0))


def test_each_instance_has_a_memory_that_is_released_once(compiled, view):
    source = """static char forgotten = '0', text[3];
        void grandfront_bot_forget(void *memory) { forgotten++; }
    """ + choosing("*memory = (char *)*memory + 1; text[0] = '0' + (size_t)*memory; text[1] = forgotten; return text;")
    first, second, unused = (make_bot(path) for path in [compiled(source)] * 3)
    assert [bot.choose(view, Random(0)) for bot in (first, first, second)] == ["10", "20", "10"]
    del first, unused
    gc.collect()
    assert second.choose(view, Random(0)) == "21"


def test_the_example_buys_and_otherwise_takes_the_default(example):
    game, bot = grandfront.load("1942").new_game(1), make_bot(example)
    answers = []
    while game.decision.power == "USSR":
        answers.append(str(bot.choose(game.view("USSR"), Random(0))))
        game.push(answers[-1])
    assert answers[0] in ("buy 8 infantry", "buy 4 tanks")
    assert "done" in answers


def test_workers_play_the_same_games(run, example):
    lab = ["simulate", *SHORT, "--games", 4, "--bot", f"Axis={example}", "--json"]
    alone, shared = run(*lab), run(*lab, "--jobs", 2)
    assert (alone["failed"], alone["signature"]) == (0, shared["signature"])
    assert alone["bots"]["Germany"] == str(Path(example).resolve())


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("int other;", "does not export grandfront_bot_abi"),
        (ABI, "does not export grandfront_bot_choose"),
        ("int grandfront_bot_abi(void) { return 2; }", "is written for ABI 2, and this grandfront supports 1"),
        ("int lost(void);" + choosing("lost(); return NULL;"), "undefined symbol: lost"),
        (choosing('return "buy 99 tanks";'), "made an illegal move for Germany"),
        (choosing(r'return "\xff\xfe";'), "made an illegal move for Germany"),
        (choosing('return "";'), "made an illegal move for Germany"),
    ],
    ids=["no-abi", "no-choose", "newer-abi", "unresolved", "illegal", "not-utf-8", "empty"],
)
def test_a_broken_bot_is_named(run, compiled, source, cause):
    error = run("play", *SHORT, "--bot", f"Axis={compiled(source)}", status=2)
    assert "bot.so" in error
    assert cause in error


def test_a_file_that_is_missing_or_no_library(run, write, tmp_path):
    assert "there is no such file" in run("play", *SHORT, "--bot", f"Axis={tmp_path / 'lost.so'}", status=2)
    assert "cannot load the bot" in run("play", *SHORT, "--bot", f"Axis={write('text.so', 'text')}", status=2)


def test_the_protocol_loads_no_path(marking):
    server = Server()

    def call(method, **params):
        return json.loads(server.handle(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))

    game = call("new_game", game="1942")["result"]["id"]
    for name in (marking, "bot.so", str(Path(marking).resolve())):
        assert "is not installed" in call("bot", id=game, name=name)["error"]["message"]
    assert not Path("loaded").exists()


def test_rerun_loads_only_a_library_that_is_named_again(run, marking):
    games = []
    rules = grandfront.load("revised", [SHORT[2]])
    result = simulate(rules, games=1, seed=1, max_rounds=1, bots={"Axis": marking}, results="run", on_game=games.append)
    shutil.copy(marking, "other.so")
    gc.collect()
    Path("loaded").unlink()
    again = ["rerun", "run", "--seed", games[0]["seed"], "--save", "game.json"]
    assert "--allow-bot" in run(*again, status=2)
    assert "--allow-bot" in run(*again, "--allow-bot", "other.so", status=2)
    with pytest.raises(grandfront.GrandfrontError, match="would load the code in"):
        rerun(result, games[0]["seed"])
    assert not Path("loaded").exists()
    assert run(*again, "--allow-bot", marking, "--json")["digest"] == games[0]["digest"]
    assert rerun(result, games[0]["seed"], allow_bots=[Path(marking)]).digest() == games[0]["digest"]


def test_a_run_is_not_resumed_with_a_changed_library(run, example, compiled):
    lab = ["simulate", *SHORT, "--bot", f"Axis={example}", "--results", "run", "--games"]
    run(*lab, 1)
    run(*lab, 2)
    compiled(choosing("return NULL;"))
    assert "only those can add games" in run(*lab, 3, status=2)
