import grandfront
from grandfront.testing import Scene


def test_a_fighter_may_be_placed_where_both_sides_have_troops():
    rules = grandfront.load("flames", without=["main-combat", "stand-offs"])
    units = {"Russia": "USSR: 1 major_complex, 1 infantry", "West Russia": "Germany: 1 infantry"}
    scene = Scene(rules, "Germany", "combat-move", units).play("move 1 infantry from West Russia to Russia")
    scene.until("purchase", "USSR").play("buy 1 fighter").until("purchase", "Germany")
    assert scene.view.units("Russia")["USSR"]["fighter"] == 1
