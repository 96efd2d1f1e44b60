"""Armies as players type them in forums and other calculators."""

import pytest

from editions import REVISED, SECOND
from grandfront import GrandfrontError


def read(army, rules=SECOND):
    """The largest army that can survive is the one given."""
    return rules.odds("1 bomber", army, retreat_after=1).defender_armies[0]["units"]


@pytest.mark.parametrize(
    "army",
    [
        *("inf x3, tank x2", "inf x 3 tank X2", "infx3, tankx2", "inf*3 + tank*2", "inf \u00d73, tank\u00d72"),
        *("3xinf, 2xtank", "3X inf 2 x tank", "3*inf, 2\u00d7tank", "3inf 2arm", "3 inf/2 tanks", "3 inf | 2 tanks."),
        *("infantry: 3, tank: 2", "Infantry: 3\nTank: 2\n", "inf:3 tank:2", "inf=3; tank=2", "inf - 3, tank - 2"),
        *("inf 3, tank 2", "inf 3 tank 2", "inf (3), tank (x2)", "3 inf\r\n2 tanks", "inf, inf, inf and tank x2"),
        *("UK: inf x3; USA: 2xtank", "UK: inf: 3, USA: tank: 2", "UK: 3 inf, tank: 2", "UK:\n3 inf\nUSA:\n2 tanks"),
        *(
            "inf: 3, tank: 2, art: 0",
            "inf: 3 and 2 tanks",
            "inf 3 / tank 2",
            "3\ninf, 2\ntanks",
            "inf\ninf\ninf\n2\ntanks",
        ),
    ],
)
def test_counts(army):
    assert read(army) == {"infantry": 3, "tank": 2}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ACC", "carrier"),
        ("Car", "carrier"),
        ("strategic bomber", "bomber"),
        ("RTL", "artillery"),
        ("Dest", "destroyer"),
    ],
)
@pytest.mark.parametrize("rules", [REVISED, SECOND], ids=["revised", "1942"])
def test_names(rules, typed, name):
    assert read(f"2 {typed}", rules) == {name: 2}


@pytest.mark.parametrize("army", ["1 DBat", "dBB x1", "1xdbat", "1 dmg bb", "damaged battleship: 1", "bb (damaged) x1"])
def test_damage(army):
    # Both hit on 4 and die of one hit: 2/9 win, out of the 8/9 that decide it.
    assert SECOND.odds("1 bomber", army).attacker_wins == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    ("army", "message"),
    [
        ("tnak x2", "Did you mean 'tank'"),
        ("2xtnak", "Did you mean 'tank'"),
        ("tnak: 2", "Did you mean 'tank'"),
        ("inf x1.5", "must be a whole number"),
        ("inf: -1", "must be a whole number"),
        ("inf: 1,000", "no comma"),
        ("2 inf x3", "unknown unit"),
        ("3 inf 2", "unknown unit"),
    ],
)
def test_what_cannot_be_read_is_refused(army, message):
    with pytest.raises(GrandfrontError, match=message):
        read(army)


def test_orders_are_read_alike():
    game = SECOND.new_game(1)
    game.push("buy inf x3, 2xtank")
    assert game.view().cash("USSR") == 24 - 3 * 3 - 2 * 6
