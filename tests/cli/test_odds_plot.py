"""`odds --plot`."""

import shlex
import sys

import pytest

DUEL = "odds", "1942", "--attack", "1 inf", "--defend", "1 inf"


@pytest.fixture
def drawn(run, tmp_path):
    """An SVG file, which has each of its texts in a comment."""

    def drawn(flags):
        run("odds", "1942", *shlex.split(flags), "--plot", tmp_path / "odds.svg")
        return (tmp_path / "odds.svg").read_text(encoding="utf-8")

    return drawn


@pytest.mark.parametrize(("name", "mark"), [("a.png", b"\x89PNG"), ("my odds.PDF", b"%PDF")])
def test_png_and_pdf(run, tmp_path, name, mark):
    assert "25.00%" in run(*DUEL, "--plot", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(mark)


@pytest.mark.parametrize(
    ("flags", "texts"),
    [
        ("--attack '1 bomber' --raid --where Germany", ["1 bomber over Germany", "83.3%", "Damage: 2.9 on average"]),
        (
            "--attack '1 inf' --wave '1000 inf' --defend '300 inf' --trials 200 --seed 1",
            ["1 inf, then 1000 inf against 300 inf", "each wave: 0.0%, 100.0%", "each bar spans", "Sampled from 200"],
        ),
        # Punctuation in a name is ignored, but matplotlib would read this as a formula, and fail.
        ("--attack '1 inf$^^$' --defend ''", ["1 inf$^^$ against nothing", "100.0%"]),
    ],
)
def test_what_an_svg_says(drawn, flags, texts):
    picture = drawn(flags)
    assert [text for text in texts if text not in picture] == []
    assert "\u2212" not in picture  # no axis counts units below 0


@pytest.mark.parametrize(
    ("name", "message"), [("a.jpg", ".png, .svg or .pdf"), ("a", ".png, .svg or .pdf"), ("no/a.png", "no folder")]
)
def test_a_bad_path_is_refused_before_the_battle(run, tmp_path, name, message):
    endless = "odds", "1942", "--attack", "5000 inf", "--defend", "4000 inf", "--trials", 10**9
    assert message in run(*endless, "--plot", tmp_path / name, status=2)
    assert list(tmp_path.iterdir()) == []


def test_without_matplotlib(run, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "--plot needs matplotlib" in run(*DUEL, "--plot", tmp_path / "a.png", status=2)
