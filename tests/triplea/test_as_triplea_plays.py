"""Where TripleA does not do what a file seems to say, or has a default of its own."""

from random import Random

import pytest

from grandfront import IllegalAction
from grandfront.bots import make_bot
from grandfront.testing import check_random_play
from triplea.snippets import attachment, placement, switches

SEA = {"isSea": "true", "attack": 4}
# Vale belongs to nobody, and is the only way from Norhold to Birch, and the short way to Südmark.
VALE = {
    "map": '<territory name="Vale"/><territory name="Birch"/>'
    + "".join(f'<connection t1="Vale" t2="{other}"/>' for other in ("Norhold", "Birch", "Südmark")),
    "ownerInitialize": '<territoryOwner territory="Birch" owner="North"/>',
}


def start(game, phase, units, **spaces):
    spaces["Norhold"] = {"units": {"North": units}}
    return game.rules.new_game(1, position={"power": "North", "phase": phase, "spaces": spaces})


def test_a_nameless_property(imported):
    assert imported(propertyList='<property name="" value="true"/><property value="1"/>').data == imported().data


@pytest.mark.parametrize("properties", ["", '<property name="Neutral Flyover Allowed" value="false"/>'])
@pytest.mark.parametrize("garrison", ["", placement(2, "infantry", "Vale")])
def test_aircraft_do_not_cross_neutral_land(imported, properties, garrison):
    game = imported(**VALE, propertyList=properties, unitInitialize=garrison)
    played = start(game, "noncombat-move", "1 fighter")
    assert "Birch" not in played.reach("Norhold", "fighter", phase="noncombat")
    assert "Birch" not in played.reach("Norhold", "fighter")
    for order in ("to Birch", "to Birch via Vale"):
        with pytest.raises(IllegalAction, match="may not fly over Vale"):
            played.push(f"move 1 fighter from Norhold {order}")


def test_they_cross_it_if_the_map_allows_or_once_it_is_conquered(imported):
    allowed = start(imported(**VALE, propertyList=switches("Neutral Flyover Allowed")), "noncombat-move", "1 fighter")
    conquered = start(imported(**VALE), "noncombat-move", "1 fighter", Vale={"owner": "South"})
    for played in (allowed, conquered):
        assert played.reach("Norhold", "fighter", phase="noncombat")["Birch"] == 2
        played.push("move 1 fighter from Norhold to Birch")


def test_aircraft_attack_neutral_land_and_fly_home(imported):
    played = start(
        imported(**VALE, unitInitialize=placement(1, "aaGun", "Birch", "North") + placement(1, "infantry", "Vale")),
        "combat-move",
        "9 fighters",
    )
    assert played.reach("Norhold", "fighter", phase="combat")["Vale"] == 1
    played.push("move 9 fighters from Norhold to Vale")
    while played.decision.kind != "noncombat-move":
        played.push(played.decision.default)
    played.push("move 1 fighter from Vale to Birch")
    assert played.view().units("Birch")["North"]["fighter"] == 1


def test_tanks_blitz_through_neutral_land_only_if_the_map_allows(imported):
    order = "move 1 tank from Norhold to Birch via Vale"
    start(imported(**VALE, propertyList=switches("Neutrals Are Blitzable")), "combat-move", "1 tank").push(order)
    played = start(imported(**VALE), "combat-move", "1 tank")
    assert "Birch" not in played.reach("Norhold", "tank", phase="combat")
    with pytest.raises(IllegalAction, match="must stop in Vale, which is neutral"):
        played.push(order)


def test_play_holds_together_round_neutral_land(imported):
    units = placement(9, "infantry", "Vale") + placement(3, "fighter", "Norhold", "North")
    rules = imported(**VALE, unitInitialize=units + placement(2, "fighter", "Birch", "North")).rules
    check_random_play(rules, games=3, max_rounds=3)
    game, rng = rules.new_game(1, max_rounds=4), Random(1)
    bots = {power: make_bot("general") for power in ("North", "South")}
    while game.decision:
        game.push(bots[game.decision.power].choose(game.view(game.decision.power), rng))
    assert game.round > 1


@pytest.fixture
def three(imported):
    """With a third player, West. `relations` are its own with North and with South."""

    def three(alliances, relations, more=""):
        rows = "".join(
            f'<relationship player1="West" player2="{other}" type="{kind}"/>'
            for other, kind in zip(("North", "South"), relations, strict=False)
        )
        kinds = {"Pact": "allied", "Feud": "war", "Truce": "neutral"}
        game = imported(
            playerList='<player name="West"/>'
            + "".join(f'<alliance player="West" alliance="{a}"/>' for a in alliances),
            sequence='<step name="w" delegate="move" player="West"/>',
            attachmentList=more + "".join(attachment("RelationshipType", k, archeType=v) for k, v in kinds.items()),
            initialize=f"<relationshipInitialize>{rows}</relationshipInitialize>",
        )
        state = game.rules.new_game(1).view().state
        return [state["relations", state.world.power("West"), state.world.power(each)] for each in ("North", "South")]

    return three


@pytest.mark.parametrize(
    ("alliances", "relations", "expected"),
    [
        (["Own"], ["Pact", "Feud"], ["allied", "war"]),
        ([], ["Feud", "Pact"], ["war", "allied"]),
        (["Crown"], ["Feud", "Feud"], ["war", "war"]),
        (["Crown"], ["Feud", "Pact"], ["war", "allied"]),
        (["Own", "League"], [], ["war", "allied"]),
        (["Own"], ["Truce", "Feud"], ["neutral", "war"]),
        (["Crown"], ["Truce", "Feud"], ["neutral", "war"]),
    ],
)
def test_relations_come_from_the_starting_relationships(three, alliances, relations, expected):
    assert three(alliances, relations) == expected


def test_a_peace_that_politics_would_end_goes_by_the_alliances(three):
    politics = attachment("PoliticalAction", "West", relationshipChange="West:North:Feud")
    assert three(["League"], ["Truce", "Truce"], politics) == ["war", "allied"]


@pytest.mark.parametrize(
    ("name", "options", "properties", "stats"),
    [
        ("battleship", {"hitPoints": 2}, "", {"hit_points": 1}),
        ("battleship", {"isTwoHit": "true"}, "", {"hit_points": 1}),
        ("battleship", {}, switches("Two hit battleship"), {"hit_points": 2}),
        ("battleship", {"hitPoints": 3}, switches("Two hit battleship"), {"hit_points": 3}),
        ("monitor", {"hitPoints": 3, "isTwoHit": "true"}, "", {"hit_points": 2}),
        ("monitor", {"isTwoHit": "true", "hitPoints": 3}, "", {"hit_points": 3}),
        ("monitor", {"canBombard": "true", "bombard": 0}, "", {"bombard": 4}),
        ("monitor", {"canBombard": "true", "bombard": -1}, "", {"bombard": 4}),
        (
            "diver",
            {"isSub": "true", "isFirstStrike": "false", "canEvade": "false"},
            "",
            {"first_strike": True, "submerges": True},
        ),
        ("diver", {"isFirstStrike": "true", "isSub": "false"}, "", {"first_strike": True, "submerges": False}),
        ("diver", {"isSub": "true"}, '<property name="Submersible Subs" value="false"/>', {"passes": False}),
    ],
)
def test_units(imported, name, options, properties, stats):
    unit = attachment("Unit", name, **SEA | options)
    game = imported(unitList=f'<unit name="{name}"/>', attachmentList=unit, propertyList=properties)
    assert game.rules.units[name].items() >= stats.items()


def test_a_property_puts_artillery_on_sale(imported):
    rule = '<productionRule name="buyArtillery"><cost resource="PUs" quantity="4"/>'
    rule += '<result resourceOrUnit="artillery" quantity="1"/></productionRule>'
    changes = ('"usual"', '"production"'), ("WW2V2", "Use Destroyers and Artillery")
    assert (
        imported(*changes, production=rule, unitList='<unit name="artillery"/>').rules.units["artillery"]["cost"] == 4
    )
