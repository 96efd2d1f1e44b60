"""`cheapest_army`, against trying every army with the brute-force solver."""

from collections import Counter

import pytest

import brute_force
from brute_force.compare import assert_exact
from editions import REVISED, SECOND

RULES = {"revised": REVISED, "1942": SECOND}
SEARCHES = [
    ("1942", "2 infantry", 0.9, {}),
    ("revised", "2 infantry", 0.7, {}),
    ("1942", "1 infantry, 1 aa_gun", 0.8, {}),
    ("revised", "1 fighter", 0.8, {"defend_tech": ["jet-fighters"]}),
    ("1942", "2 infantry", 0.9, {"low_luck": True}),
    ("1942", "2 infantry", 0.7, {"bombard": "2 battleship"}),
    ("revised", "1 infantry", 0.7, {"retreat_after": 1}),
    ("1942", "2 infantry", 0.8, {"units": ["tank", "fighter"]}),
    ("1942", "2 infantry", 0.8, {"units": {"infantry": 1, "artillery": 1, "tank": 1, "bomber": 1}}),
    ("1942", "2 infantry", 0.8, {"attack": "2 fighter"}),
    ("1942", "2 infantry", 0.8, {"attack": "2 fighter", "keep_land": False}),
    ("1942", "1 destroyer, 1 submarine", 0.7, {}),
    ("1942", "1 carrier, 1 fighter", 0.6, {}),
    ("revised", "1 destroyer", 0.8, {}),
]


def armies(prices, most, budget):
    """Every (army, cost) within the budget."""
    if not prices:
        yield {}, 0
        return
    (kind, price), *rest = prices
    for n in range(min(budget // price, most.get(kind, budget)) + 1):
        for army, cost in armies(rest, most, budget - n * price):
            yield ({kind: n} if n else {}) | army, n * price + cost


def search(game, defend, chance, units=None, attack="", keep_land=True, **keywords):
    """(the lowest cost, the solver's result for each army that is likeliest at it)."""
    table = brute_force.UNITS[game]
    at_sea = any(kind in defend for kind, (domain, *_) in table.items() if domain == "sea")
    kinds = [kind for kind in units or table if table[kind][0] in ("air", "sea" if at_sea else "land")]
    prices = [(kind, table[kind][1]) for kind in kinds if kind != "aa_gun"]
    for budget in range(1, 40):
        found = []
        for army, cost in armies(prices, units if isinstance(units, dict) else {}, budget):
            if cost == budget:
                text = ", ".join([attack] * bool(attack) + [f"{n} {kind}" for kind, n in army.items()])
                result = brute_force.odds(game, text, defend, keep_land=keep_land, **keywords)
                found.append((result.chance("attacker_wins" if at_sea else "captures"), army, result))
        best = max((p for p, _, _ in found), default=0)
        if best >= chance:
            return budget, [(army, result) for p, army, result in found if p == best]
    raise AssertionError("no small army is enough")


@pytest.mark.parametrize(("game", "defend", "chance", "keywords"), SEARCHES)
def test_no_army_is_cheaper_or_likelier(game, defend, chance, keywords):
    cost, likeliest = search(game, defend, chance, **keywords)
    best = RULES[game].cheapest_army(defend, chance, **keywords)
    assert (best.cost, best.proven) == (cost, True)
    matches = [result for army, result in likeliest if Counter(army) == Counter(best.units)]
    assert matches, f"{best.units} is not among {[army for army, _ in likeliest]}"
    assert_exact(best.odds, matches[0])
