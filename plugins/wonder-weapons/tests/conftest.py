import pytest

import grandfront
from grandfront.testing import Scene

WEAPONS = [
    "heavy-bombers", "long-range-aircraft", "improved-fighters", "rockets", "super-subs", "fleet-train", "gunnery",
    "radar", "heavy-tanks", "intelligence", "railroad-grid", "production-technology", "fanaticism", "blitzkrieg",
    "war-mobilization", "atomic-bomb",
]  # fmt: skip


@pytest.fixture(scope="session")
def rules():
    return grandfront.load("revised", ["wonder-weapons"])


@pytest.fixture(scope="session")
def weapons():
    return WEAPONS


@pytest.fixture
def armed(rules):
    """A scene in which powers hold weapons face up: armed("UK: radar, gunnery; USA: rockets", power, phase, units)."""

    def armed(holders, *position, under=rules, **more):
        techs = {power.strip(): held.split(",") for power, held in (each.split(":") for each in holders.split(";"))}
        return Scene(under, *position, techs=techs, **more)

    return armed


@pytest.fixture
def strengths():
    """The strength and number of the dice that one side's units have rolled in one round."""

    def strengths(scene, side, round=1):
        volleys = [
            e.data for e in scene.events if e.kind == "volley" and (e.data["side"], e.data["round"]) == (side, round)
        ]
        return sorted((shot["unit"], shot["strength"], shot["dice"]) for volley in volleys for shot in volley["shots"])

    return strengths
