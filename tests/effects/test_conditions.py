"""Each word of a condition or a place, seen through Germany's income of 41."""

import pytest

from grandfront.testing import Scene

UNITS = {
    "Germany": "Germany: 3 infantry, 1 factory",
    "France": "Germany: 1 infantry; Japan: 2 tanks",
    "SZ5": "Germany: 1 damaged battleship",
    "SZ6": "UK: 2 submarines",
}


@pytest.fixture
def bonus(house):
    def bonus(text, **more):
        rules = house(f'units.battleship.keeps_damage = true\n[effects.bonus]\nfor = "Germany"\n{text}', "1942")
        return Scene(rules, "Germany", "income", UNITS, cash={"Germany": 10}, **more).view.cash("Germany") - 51

    return bonus


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("{ round = 4 }", True),
        ("{ round = [3, 5] }", False),
        ("{ from_round = 4, until_round = 4 }", True),
        ("{ until_round = 3 }", False),
        ("{ every = 2 }", True),
        ("{ every = 3 }", False),
        ("{ every = 3, from_round = 1 }", True),
        ('{ phase = "income", turn = "own" }', True),
        ('{ turn = "enemy" }', False),
        ('{ holds = "France, Norway" }', True),
        ('{ holds = "France, Russia" }', False),
        ('{ holds = "France, Russia, Egypt", at_least = 1 }', True),
        ('{ holds = "France, Norway", at_most = 1 }', False),
        ('{ holds = "Russia", by = "enemy" }', True),
        ('{ holds = "Japan, France", by = "friendly" }', True),
        ("{ holds = { city = true }, at_least = 3 }", True),
        ("{ holds = { city = true }, at_least = 4 }", False),
        ('{ holds = { originally = "own" } }', True),
        ('{ holds = { capital = "enemy" }, at_least = 1 }', False),
        ('{ own = "infantry", at_least = 4 }', True),
        ('{ own = "infantry", in = "France", at_least = 2 }', False),
        ('{ own = "tank" }', False),
        ('{ friendly = "tank", in = { held_by = "own" }, at_least = 2, at_most = 2 }', True),
        ('{ enemy = "ships", in = { beside = "Norway" } }', True),
        ('{ enemy = "ships", in = { beside = "Germany" } }', False),
        ('{ enemy = "ships", in = { beside = "Germany", steps = 2 } }', True),
        ('{ anyone = "ships", at_least = 3 }', True),
        ("{ own = { damaged = true } }", True),
        ("{ enemy = { damaged = true } }", False),
        ("{ cash = 10, production = 41 }", True),
        ("{ production = 42 }", False),
        ('{ production = 71, by = "Axis" }', True),
        ('{ at_war = "USA" }', True),
        ('{ at_peace = "Allies" }', False),
        ('[{ round = 1 }, { holds = "France" }]', True),
        ('{ all = [{ round = 4 }, { holds = "Russia" }] }', False),
        ('{ round = 4, unless = { holds = "France" } }', False),
    ],
)
def test_a_condition(bonus, condition, holds):
    assert bonus(f"income = 7\nwhen = {condition}", round=4) == 7 * holds
    assert bonus(f"income = 7\nunless = {condition}", round=4) == 7 * (not holds)


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ('income = 2\nper = { own = "infantry" }', 8),
        ('income = 2\nper = { own = "infantry", every = 3 }', 2),
        ('income = 2\nper = { own = "infantry" }\nmost = 5', 5),
        ('loss = 1\nper = { own = "land units, ships" }', -5),
        ('income = "50%"', 20),
        ('income = 1\nin = "France, Norway, Russia"', 2),
        ('loss = "50%"\nin = { least_value = 6 }', -(5 + 3)),
        ('loss = 9\nin = "Norway"', -2),
        ('income = 1\nin = { city = true, except = { capital = "own" } }', 2),
        ('income = "2 dice"', 2 + 5),
        ("income = { dice = 2, up_to = 3 }", 2),
        # SZ6 touches Norway and Northwestern Europe, which are worth 2 each.
        ('loss = 1\nin = "land"\nper = { enemy = "submarine" }', -2),
        ('loss = 3\nin = "land"\nper = { enemy = "submarine" }', -4),
        ("loss = 500", -51),
    ],
)
def test_an_amount(bonus, text, amount):
    assert bonus(text, dice=[2, 5]) == amount


def test_named_conditions_and_regions_stand_on_one_another(bonus):
    text = """
        income = 1
        in = "west"
        when = "secure"
        [regions]
        north = "Norway"
        coast = ["north, Italy", { originally = "Germany", least_value = 6, city = true, except = "Germany" }]
        west = { spaces = "coast", except = "Italy" }
        [conditions]
        quiet = { enemy = "land units", in = "west", at_most = 0 }
        secure = { all = ["quiet", { holds = "coast" }] }
    """
    assert bonus(text) == 2
    assert bonus(text, owners={"Italy": "UK"}) == -3
