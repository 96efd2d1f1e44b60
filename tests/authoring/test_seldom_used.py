"""The events and keys that no shipped variant happens to use."""

import pytest

import grandfront
from grandfront.testing import Scene


@pytest.fixture
def told(variant):
    """A variant that reports the arguments of an event."""

    def told(handlers):
        handler = "lambda state, *given: state.emit('told', '', given=list(given))"
        return variant("teller", f"RULES = [Rule('r', '', lambda rules: {handlers}.add('r', {handler}))]")

    return told


def reports(scene):
    return [event.data["given"] for event in scene.events if event.kind == "told"]


def test_the_event_mover_changes_names_the_power_that_acted_before(told, write):
    shared = write("shared.toml", 'powers.USA.plays_with = "UK"')
    rules = grandfront.load("revised", [told("rules.on('mover-changes')"), shared])
    assert reports(Scene(rules, "UK", "purchase", {}).play("done")) == [["UK"]]


def test_the_event_unplaced_names_what_is_left_over(told):
    scene = Scene(grandfront.load("revised", [told("rules.on('unplaced')")]), "UK", "purchase", {}).play("buy 2 tanks")
    assert reports(scene.until("purchase", "Japan")) == [["UK", {"tank": 2}]]


def test_a_file_may_pool_the_dice_and_give_credit(write, run):
    file = write("pooled.toml", 'pooled_dice = true\nsummary = "Pools."\n' + 'credit = "By our club."')
    assert grandfront.load("1942", [file]).odds("2 tanks", "1 infantry").attacker_wins == pytest.approx(1)
    assert "By our club." in " ".join(run("rules", "1942", "--with", file).split())


def test_a_file_may_declare_a_conflict(write):
    with pytest.raises(grandfront.GrandfrontError, match="mine:mine conflicts with 1942:blitz"):
        grandfront.load("1942", [write("mine.toml", 'conflicts = ["blitz"]')])


@pytest.mark.parametrize("morale", [1, 5])
def test_a_new_stat_keeps_to_its_range(write, morale):
    file = write("mine.toml", f"stats.morale = {{ default = 3, min = 2, max = 4 }}\nunits.tank.morale = {morale}")
    with pytest.raises(grandfront.GrandfrontError, match="from 2 to 4"):
        grandfront.load("1942", [file])
