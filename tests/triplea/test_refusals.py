"""Bad files get the file, the line and the cause, and nothing is written."""

import pytest

from editions import DATA
from triplea.snippets import attachment, placement, variable

LINES = (DATA / "strait.xml").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('t2="Fells"', 't2="Fell"', "unknown territory 'Fell'. Did you mean 'Fells'?"),
        ('t2="Fells"', 't2="Moor"', "Moor cannot border itself"),
        ('t2="Fells"', "", "<connection> needs the attribute t2"),
        ('t2="Fells"', "t2=Fells", "not well-formed XML"),
        ('t2="Fells"', 't2="Fel&x;ls"', "not well-formed XML: Entity 'x' not defined"),
        ('<territory name="Fells"', '<territory name="Moor"', "the territory 'Moor' is already declared on line 12"),
        ('water="false"', 'water="no"', "water must be true or false"),
        ('"transportCost" value="2"', '"transportCost" value="two"', "transportCost must be a whole number, not 'two'"),
        ('quantity="0"', 'quantity="-1"', "quantity cannot be negative"),
        ('attachTo="armour"', 'attachTo="Armour"', "unknown unit 'Armour'"),
        ('"North" frontier="usual"', '"North" frontier="rare"', "the productionFrontier 'rare' is not declared"),
        ("$capitals$:$rulers$", "$capitals$:$kings$", "the variable 'kings' is not declared"),
        ("$capitals$:$rulers$", "$capitals$^$rulers$^$rulers$", "foreach may have at most one ^"),
        ('SYSTEM "game.dtd"', '[<!ENTITY a "b">]', "the DOCTYPE declares things of its own"),
    ],
)
def test_the_line_and_the_cause(refused, old, new, cause):
    line = next(number for number, text in enumerate(LINES, 1) if old in text)
    assert f"line {line}: {cause}" in refused((old, new))


def test_a_dtd_that_lies_beside_the_file_is_not_read(xml, refused):
    xml().with_name("game.dtd").write_text('<!ENTITY place "Fells">')
    assert "Entity 'place' not defined" in refused(('t2="Fells"', 't2="&place;"'))


def test_a_line_far_down_a_long_file(refused):
    line = 70_000 + next(number for number, text in enumerate(LINES, 1) if 't2="Fells"' in text)
    assert f"line {line}: unknown territory" in refused(("<map>", "<map>" + "\n" * 70_000), ('t2="Fells"', '\nt2="X"'))


def _many(template, count):
    return "".join(template.format(number) for number in range(count))


def _doubling(levels):
    return variable("v0", "a") + "".join(variable(f"v{n + 1}", f"$v{n}$", f"$v{n}$") for n in range(levels))


@pytest.mark.parametrize(
    ("additions", "limit"),
    [
        (lambda: {"game": " " * (32 << 20)}, "larger than 32 MB"),
        (lambda: {"game": "<a>" * 64 + "</a>" * 64}, "at most 64 deep"),
        (lambda: {"map": _many('<territory name="T{}"/>', 5000)}, "at most 5,000"),
        (lambda: {"playerList": _many('<player name="P{}"/>', 98)}, "at most 99"),
        (lambda: {"unitList": _many('<unit name="u{}"/>', 500)}, "at most 500"),
        (lambda: {"unitInitialize": placement(10**9, "infantry", "Moor", "North")}, "at most 100,000 units"),
        (lambda: {"variableList": _doubling(60)}, "at most 500,000 items"),
        (
            lambda: {"variableList": _doubling(12), "attachmentList": attachment("Unit", "armour", "$v12$^$v11$")},
            "at most 500,000 items",
        ),
        (
            lambda: {"variableList": _doubling(15), "attachmentList": attachment("Unit", "armour", x="$v15$" * 400)},
            "20,000,000 characters",
        ),
    ],
)
def test_limits(refused, additions, limit):
    assert limit in refused(**additions())


def test_other_files(refused, run, xml, tmp_path):
    assert "not a TripleA game" in refused(saved_as=lambda _: b"<html/>")
    assert "line 1: not well-formed" in refused(saved_as=lambda _: b"")
    assert "line 6: this is not utf-8" in refused(saved_as=lambda text: text.encode("latin-1"))
    assert "cannot read" in run("import-triplea", tmp_path / "none.xml", "--out", tmp_path / "g.toml", status=2)
    assert "cannot write" in run("import-triplea", xml(), "--out", tmp_path / "none/g.toml", status=2)
    assert "would overwrite" in run("import-triplea", xml(), "--out", xml(), status=2)


def test_a_game_that_would_not_load_is_not_written(refused, monkeypatch):
    monkeypatch.setattr("grandfront.cli.importing.convert", lambda _: ('based_on = "revised"', {}))
    assert "would not load, so nothing is written" in refused()
