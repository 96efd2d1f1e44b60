"""Each of TripleA's abilities, and the stats that say the same."""

import pytest

from triplea.snippets import LATER_RULES, attachment, switches

SEA, AIR, GUN = {"isSea": "true"}, {"isAir": "true"}, {"isAAforCombatOnly": "true", "movement": 1}
SUBMARINE = {"first_strike": True, "submerges": True, "torpedoes": True, "passes": True}
SUBMARINE_PARTS = dict.fromkeys(("canEvade", "isFirstStrike", "canMoveThroughEnemies"), "true")
FACTORY = {"domain": "fixed", "produces": True, "casualty": False, "captured": True}


@pytest.mark.parametrize(
    ("later", "options", "stats"),
    [
        (False, {"movement": 1, "attackRolls": 2, "defenseRolls": 0}, {"attack_dice": 2, "defence_dice": 0, "bulk": 0}),
        (False, {"isFactory": "true"}, FACTORY),
        (False, {"canProduceUnits": "true", "isInfrastructure": "true"}, FACTORY),
        (False, {"isConstruction": "true", "defense": 4}, {"domain": "fixed", "defence": 4, "casualty": True}),
        (
            False,
            {"isAA": "true", "movement": 1},
            {"anti_air": 1, "flyover": True, "combat_move": False, "captured": True},
        ),
        (True, GUN | {"maxAAattacks": 3}, {"anti_air": 1, "aa_shots": 3, "casualty": True}),
        (True, GUN | {"attackAA": 4, "attackAAmaxDieSides": 12}, {"anti_air": 2, "aa_shots": 100}),
        (True, {"isFactory": "true", "isAAforBombingThisUnitOnly": "true"}, {"anti_air": 1, "aa_shots": 0}),
        (False, AIR | {"isStrategicBomber": "true"}, {"raid_dice": 1, "carrier_based": False}),
        (False, AIR | {"isStrategicBomber": "true", "bombingTargets": "aaGun"}, {"raid_dice": 0}),
        (
            True,
            AIR | {"canIntercept": "true", "canEscort": "true", "airDefense": 2},
            {"air_defence": 2, "escorts": True},
        ),
        (False, SEA | {"isSub": "true"}, SUBMARINE | {"blocks": True}),
        (False, SEA | SUBMARINE_PARTS | {"canNotTarget": "fighter"}, SUBMARINE),
        (True, SEA | {"isSub": "true"}, SUBMARINE | {"blocks": False, "evades_air": True}),
        (True, SEA | {"canNotBeTargetedBy": "fighter", "canBeMovedThroughByEnemies": "true"}, {"evades_air": True}),
        (False, SEA | {"canBombard": "true", "attack": 3, "isDestroyer": "true"}, {"bombard": 3, "detects": True}),
        (False, SEA | {"canBombard": "true", "attack": 3, "bombard": 1}, {"bombard": 1}),
        (True, SEA | {"transportCapacity": 4}, {"holds": 4, "blocks": False}),
        (True, SEA | {"transportCapacity": 4, "isCombatTransport": "true"}, {"holds": 4, "blocks": True}),
    ],
)
def test_abilities(imported, later, options, stats):
    properties = switches("Air Attack Sub Restricted", "Ignore Sub In Movement", "Ignore Transport In Movement")
    properties += switches("Raids May Be Preceeded By Air Battles")
    game = imported(
        *[LATER_RULES] * later,
        unitList='<unit name="NewThing"/>',
        attachmentList=attachment("Unit", "NewThing", **options),
        propertyList=properties * later,
    )
    assert game.rules.units["new_thing"].items() >= stats.items()


def test_damage_stays_unless_a_property_repairs_it(imported):
    assert not imported().rules.units["flagship"]["keeps_damage"]
    assert imported(("Units Repair Hits End Turn", "Other")).rules.units["flagship"]["keeps_damage"]


def test_support_like_artillerys_is_taken_and_any_other_reported(imported):
    usual = {
        "unitType": "infantry",
        "faction": "allied",
        "side": "offence",
        "dice": "strength",
        "bonus": 1,
        "number": 1,
    }
    supports = attachment("UnitSupport", "armour", players="$rulers$", **usual)
    game = imported(attachmentList=supports + attachment("UnitSupport", "aaGun", players="North", **usual))
    units = game.rules.units
    assert (units["tank"]["supports"], units["infantry"]["supported"], units["aa_gun"]["supports"]) == (
        True,
        True,
        False,
    )
    assert "aaGun to infantry" in game.ignored


def test_a_gun_that_is_captured_is_not_destroyed_for_standing_alone(imported):
    assert not imported(LATER_RULES).rules.enabled("lone-aa")
