"""Games of several turns under the whole variant. Each is saved midway, and the reopened game must keep in step."""

import pytest

import grandfront
from grandfront.testing import Scene

HIT, MISS = [1], [6]


class Script(Scene):
    def __init__(self, game, path):
        self.game, self.events, self.path, self.twins = game, list(game.events), path, []

    def save_and_reopen(self):
        self.game.save(self.path)
        self.twins.append(grandfront.open_game(self.path))
        assert self.twins[-1].decision == self.game.decision
        self.check_positions()

    def check_positions(self):
        assert {twin.digest() for twin in self.twins} == {self.game.digest()}

    def play(self, *actions):
        for action in actions:
            super().play(action)
            for twin in self.twins:
                assert [event.text for event in twin.push(action)] == [event.text for event in self.game.events]
        return self

    def cash(self, *powers):
        return [self.view.cash(power) for power in powers]

    def owners(self, *spaces):
        return [self.view.owner(space) for space in spaces]

    def powers_asked_in_a_round(self):
        asked, end = set(), self.game.round + 2
        while self.game.round < end:
            if self.game.round == end - 1:
                asked.add(self.decision.power)
            self.play(self.decision.default)
        return asked


@pytest.fixture
def follow(tmp_path):
    scripts = []

    def follow(game):
        scripts.append(Script(game, tmp_path / "game.json"))
        return scripts[-1]

    yield follow
    for script in scripts:
        if script.twins:
            script.check_positions()


@pytest.fixture
def script(enhanced, follow):
    return lambda *position, **more: follow(enhanced(*position, **more).game)


def test_the_fall_of_france_vichy_and_the_liberation(enhanced, follow):
    colonies = ("Algeria", "French West Africa", "French Equatorial Africa", "Madagascar", "Syria", "Indo-China")
    poland, france = HIT * 6 + MISS * 4, HIT * 15 + MISS * 11
    loyalties, fleets = [1, 3, 5, 6, 4, 2], [6, 3, 1]
    game = follow(enhanced.rules.new_game(0, dice=poland + france + loyalties + fleets))

    game.play("buy 2 infantry", "done", "buy 1 tank", "done")
    game.refuses("done")
    game.play("move 3 infantry, 1 tank from Czech-Hungary to Poland", "move 2 infantry from Rumania to Poland", "done")
    game.refuses("move 1 tank from Italy to France")
    game.play("done")
    assert game.at("Poland") == "Germany: 5 infantry, 1 tank"
    game.play("done", "done", "move 10 infantry, 5 tanks from Germany to France")
    game.save_and_reopen()
    game.play("done", "done").until("noncombat-move")

    assert game.at("France") == "Germany: 10 infantry, 5 tank"
    assert game.owners(*colonies) == ["Vichy", "Vichy", "Britain", "Britain", "Vichy", "Vichy"]
    assert game.at("SZ7") == "Britain: 1 submarine, 1 cruiser"
    assert (game.at("SZ13"), game.at("SZ17")) == ("Vichy: 1 transport, 1 battleship", "Germany: 1 cruiser")
    paid = 6 + 1 + 2
    assert game.cash("Germany", "Britain", "France") == [21 - 6 + paid, 29 + 13 - paid, 0]
    game.play("done", "done", "place 2 infantry in Germany").until("placement", "Italy").play("place 1 tank in Italy")
    game.until("purchase", "USSR")
    assert game.cash("Germany", "Italy") == [21 - 6 + paid + 19 + 3 + paid, 9 - 6 + 6]

    game.until("purchase", "Germany").play("recruit 1 in Algeria")
    game.save_and_reopen()
    assert (game.game.round, game.at("Algeria")) == (2, "Vichy: 2 infantry")
    assert game.until("combat-move", "Italy").decision.allows("move 1 infantry from Libya to Egypt")
    game.until("noncombat-move", "Germany").play("move 10 infantry, 5 tanks from France to Germany")
    game.refuses("redeploy 2 infantry from Algeria to Syria")

    game.until("combat-move", "Britain").play("move 2 infantry from United Kingdom to France via SZ2, SZ8, SZ7", "done")
    assert game.owners("France", *colonies) == ["Britain"] * 6 + ["Japan"]
    assert [game.at(colony) for colony in colonies] == [""] * 6
    assert (game.at("SZ13"), game.at("SZ17")) == ("Britain: 1 transport, 1 battleship", "Germany: 1 cruiser")
    [before] = game.until("purchase", "Germany").cash("Germany")
    game.refuses("recruit 1 in Algeria")
    assert game.until("purchase", "USSR").cash("Germany") == [before + 19 + 3]
    assert "France" not in game.powers_asked_in_a_round()


def test_italy_collapses_and_does_not_return(script):
    units = {
        "Italy": "Italy: 1 infantry, 1 factory",
        "Libya": "Italy: 2 infantry",
        "Balkans": "Italy: 1 tank",
        "SZ16": "Italy: 1 cruiser",
        "Germany": "Germany: 2 tanks, 1 factory",
        "Egypt": "Britain: 3 infantry",
        "SZ15": "Britain: 1 transport",
    }
    dice = HIT * 2 + MISS * 2 + HIT * 2 + MISS * 2
    game = script("Germany", "purchase", units, owners={"Balkans": "Italy"}, dice=dice)
    game.play("done", "buy 1 infantry").until("placement").play("place 1 infantry in Italy")
    game.until("combat-move", "Britain").play("move 2 infantry from Egypt to Italy via SZ15, SZ14")
    assert game.cash("Germany", "Italy", "Britain") == [21 + 19, 9 - 3 + 9, 29]
    game.save_and_reopen()
    game.until("noncombat-move")
    assert game.cash("Germany", "Italy", "Britain") == [21 + 19, 0, 29]
    assert game.owners("Italy", "Libya", "Balkans", "Italian East Africa") == ["Britain"] + ["Germany"] * 3
    assert [game.at(space) for space in ("Italy", "Libya", "Balkans", "SZ16")] == ["Britain: 2 infantry", "", "", ""]

    game.save_and_reopen()
    game.until("combat-move", "Germany").play("move 2 tanks from Germany to Italy via Balkans", "done")
    assert (game.owners("Italy"), game.at("Italy")) == (["Germany"], "Germany: 2 tank")
    assert game.until("purchase", "USSR").cash("Germany", "Italy") == [21 + 19 + 25 + 3, 0]
    assert "Italy" not in game.powers_asked_in_a_round()


@pytest.fixture
def losing(script):
    """Germany's turn, just after the liberation of France has brought the joint income from 29 to 23."""

    def losing(*dice):
        units = {
            "Germany": "Germany: 2 tanks, 1 fighter, 1 factory",
            "Czech-Hungary": "Germany: 1 infantry; Italy: 1 infantry",
            "Norway": "Germany: 2 infantry",
            "Italy": "Italy: 2 infantry",
            "SZ7": "Britain: 1 transport, 1 tank",
        }
        owners = {"France": "Germany", "Norway": "Germany", "Rumania": "USSR"}
        owners |= dict.fromkeys(("Libya", "Italian East Africa"), "Britain")
        wars = ["Germany-USSR", "Germany-US"]
        game = script("Germany", "politics", units, owners=owners, wars=wars, out=["France"], round=6, dice=dice)
        game.refuses("plot")
        game.until("combat-move", "Britain").play("move 1 tank from SZ7 to France")
        return game.until("politics", "Germany")

    return losing


def test_the_plot_succeeds(losing):
    game = losing(1)
    game.save_and_reopen()
    game.play("plot")
    assert game.owners("Norway", "Italy") == ["Neutral", "Neutral"]
    assert (game.at("Norway"), game.at("Italy")) == ("", "Neutral: 3 infantry")
    assert game.at("Germany") == "Germany: 2 infantry, 2 tank, 1 factory, 1 fighter"
    game.save_and_reopen()
    game.until("combat-move").refuses("move 1 tank from Germany to France")
    game.play("move 1 infantry from Czech-Hungary to Rumania", "done")
    assert game.until("purchase", "USSR").cash("Germany", "Italy") == [21 + 25 + 19, 0]
    game.until("combat-move", "Britain").refuses("move 1 tank from France to Germany")
    assert "Italy" not in game.powers_asked_in_a_round()
    game.until("combat-move", "Germany").refuses("declare-war Britain")


def test_the_plot_fails_unnoticed_twice_and_then_succeeds(losing):
    game = losing(2, 4, 1)
    for _ in range(2):
        game.play("plot")
        game.save_and_reopen()
        game.refuses("plot")
        assert game.until("combat-move").decision.allows("move 2 tanks from Germany to France")
        assert game.until("politics", "Germany").owners("Norway", "Italy") == ["Germany", "Italy"]
    assert game.play("plot").owners("Norway", "Italy") == ["Neutral", "Neutral"]
    assert game.game.round == 9


def test_the_plot_is_discovered(losing):
    game = losing(5, 1, 1, 6).play("plot")
    game.save_and_reopen()
    game.until("combat-move").refuses("move 2 tanks from Germany to France")
    game.until("noncombat-move").refuses("move 1 tank from Germany to Czech-Hungary")
    game.refuses("move 1 fighter from Germany to Norway")
    game.play("move 1 infantry from Czech-Hungary to Germany")
    game.save_and_reopen()
    game.until("purchase", "US").play("done").until("purchase", "Germany")
    assert [event.data["outcome"] for event in game.events if event.kind == "plot"] == ["revenge"]
    game.until("combat-move").play("move 2 tanks from Germany to France").until("noncombat-move")
    assert (game.owners("France"), game.at("France")) == (["Germany"], "Germany: 2 tank")


@pytest.mark.parametrize("retaken", [True, False])
def test_britain_falls_and_has_a_last_chance(script, retaken):
    units = {
        "United Kingdom": "Britain: 1 infantry, 1 factory",
        "SZ6": "Germany: 1 transport, 2 infantry",
        "Burma": "Britain: 1 tank",
        "Persia": "Japan: 1 infantry",
    }
    lost = ("Persia", "Eastern Canada", "Western Canada", "Australia", "New Zealand", "South Africa")
    owners = dict.fromkeys(lost, "Japan")
    dice = HIT * 2 + MISS + HIT + MISS + (HIT + MISS if retaken else MISS + HIT)
    game = script("Germany", "combat-move", units, owners=owners, wars=["Japan-Britain"], dice=dice)
    game.play("move 2 infantry from SZ6 to United Kingdom").until("noncombat-move")
    assert (game.owners("United Kingdom"), game.cash("Germany", "Britain")) == (["Germany"], [21, 29])
    assert [event.data["space"] for event in game.events if event.kind == "capital"] == ["India"]

    game.until("purchase", "Britain").play("buy 1 infantry").until("placement").play("place 1 infantry in India")
    purse = 29 - 3 + 29 - 8 - 9
    assert (game.until("purchase", "US").cash("Britain"), game.at("India")) == ([purse], "Britain: 1 infantry")
    [yen] = game.until("combat-move", "Japan").cash("Japan")
    game.play("move 1 infantry from Persia to India", "done", "hold")
    assert (game.owners("India"), game.cash("Britain", "Japan")) == (["Japan"], [purse, yen])

    game.save_and_reopen()
    game.until("combat-move", "Britain").play("move 1 tank from Burma to India")
    axis = game.cash("Germany", "Italy", "Japan")
    game.until("purchase", "US")
    assert game.cash("Germany", "Italy", "Japan") == axis
    assert game.cash("Britain") == [purse + 29 - 8 - 9 if retaken else 0]
    assert game.owners("India", "Egypt") == (["Britain", "Britain"] if retaken else ["Japan", None])
    asked = game.powers_asked_in_a_round()
    assert ("Britain" in asked, "France" in asked) == (retaken, True)


@pytest.mark.parametrize("won", [True, False])
def test_germanys_last_counter_attack(script, won):
    units = {
        "Poland": "USSR: 2 infantry",
        "Germany": "Germany: 1 infantry, 1 factory",
        "Czech-Hungary": "Germany: 2 tanks",
        "Italy": "Italy: 2 infantry, 1 factory",
        "SZ14": "Italy: 1 battleship",
        "France": "Britain: 1 infantry",
    }
    dice = HIT * 2 + MISS + (HIT * 2 + MISS * 2 if won else MISS * 2 + HIT * 2)
    game = script("USSR", "combat-move", units, owners={"Poland": "USSR"}, wars=["Germany-USSR"], round=5, dice=dice)
    game.play("move 2 infantry from Poland to Germany", "done")
    assert (game.owners("Germany"), game.cash("Germany", "Italy", "USSR")) == (["USSR"], [21, 9, 28])
    game.save_and_reopen()
    game.until("combat-move", "Britain").refuses("invade Spain")
    game.until("purchase", "Germany").play("buy 3 infantry", "done", "buy 1 tank", "done")
    game.play("move 2 tanks from Czech-Hungary to Germany")
    game.save_and_reopen()
    game.until("placement").play("place 3 infantry in Rumania").until("purchase", "USSR")
    forces = [game.at(space) for space in ("Germany", "Rumania", "SZ14")]
    if won:
        assert forces == ["Germany: 2 tank", "Germany: 3 infantry", "Italy: 1 battleship"]
        assert game.cash("Germany", "Italy") == [21 - 9 + 19, 9 - 6 + 6]
        assert {"Germany", "Italy"} <= game.powers_asked_in_a_round()
    else:
        assert (forces, game.at("Italy")) == (["USSR: 2 infantry", "", ""], "")
        assert game.cash("Germany", "Italy") == [0, 0]
        game.until("combat-move", "Britain").play("move 1 infantry from France to Italy").until("noncombat-move")
        assert game.owners("Italy", "Rumania") == ["Britain", None]
        assert game.powers_asked_in_a_round() == {"USSR", "Japan", "Britain", "France", "US", "China"}


def test_partisans_link_up_in_the_balkans_and_in_china(script):
    units = {"Manchuria": "Japan: 1 infantry", "Hupeh": "China: 2 infantry"}
    cash = {"Germany": 0, "Japan": 0}
    game = script(
        "USSR", "purchase", units, owners={"Balkans": "Germany"}, wars=["Germany-USSR"], cash=cash, dice=[1, 6, 6]
    )

    def raise_two():
        game.until("purchase", "USSR").play("buy 2 partisans").until("placement")
        game.play("place 1 partisan in Balkans", "place 1 partisan in Kiangsu").until("purchase", "Japan")

    raise_two()
    assert (game.at("Balkans"), game.at("Kiangsu")) == ("USSR: 1 partisan", "USSR: 1 partisan")
    game.save_and_reopen()
    assert game.until("purchase", "USSR").cash("Germany", "Japan") == [19, 16 - 2]
    raise_two()
    assert (game.at("Balkans"), game.at("Kiangsu")) == ("USSR: 1 infantry", "USSR: 1 infantry")
    assert game.owners("Balkans", "Kiangsu") == ["USSR", "USSR"]
    assert game.cash("USSR") == [28 - 2 + 28 - 2 + 28 + 3 + 2]

    game.save_and_reopen()
    game.until("combat-move", "China").play("invade Kiangsu", "move 2 infantry from Hupeh to Kiangsu", "done")
    assert (game.owners("Kiangsu"), game.at("Kiangsu")) == (["China"], "China: 2 infantry")
    game.until("purchase", "USSR").refuses("buy 1 partisan")
