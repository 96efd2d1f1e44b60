"""What bears on play and is not carried over is listed."""

import pytest

from triplea.snippets import attachment


def _before(anchor, **options):
    marker = f'<option name="{anchor}"'
    return marker, "".join(f'<option name="{name}" value="{value}"/>' for name, value in options.items()) + marker


def _add(tag, more):
    return f"</{tag}>", f"{more}</{tag}>"


SECOND_CANAL = "".join(
    attachment("Canal", zone, canalName="Cut", landTerritories="Moor").replace("canalAttachment", "canalAttachmentCut")
    for zone in ("1 Sea Zone", "2 Sea Zone")
)
LIKE_ARTILLERY = {"faction": "allied", "side": "offence", "dice": "strength", "bonus": 1, "number": 1}
SUPPORT = attachment(
    "UnitSupport", "armour", unitType="infantry", players="North:South", impArtTech="true", **LIKE_ARTILLERY
)
INCOME = '<delegate name="pay" javaClass="EndTurnDelegate"/><sequence><step name="p" delegate="pay" player="North"/>'


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (_before("transportCapacity", canProduceUnits="true"), "canProduceUnits is ignored: transport"),
        (_before("isAir", isAA="true"), "isAA is ignored: fighter"),
        (_before("isAir", isSea="true"), "isAir is ignored: fighter"),
        (_before("canBlitz", carrierCost=1), "carrierCost is ignored: armour"),
        (('"production" value="2"', '"productionOnly" value="2"'), "not its unitProduction: Moor"),
        (_add("attachmentList", SECOND_CANAL), "needs all of them to be open: Narrows, Cut"),
        (_add("attachmentList", SUPPORT), "impArtTech is ignored: armour"),
        (("<sequence>", INCOME), "collect income once a round, whatever their steps: South"),
        (('name="Fells"/>', 'name="Fells" watter="true"/>'), "watter of 1 territory"),
        (('quantity="3" owner', 'quantity="3" originalOwner="South" owner'), "originalowner of 1 unitPlacement"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_it_is_listed(imported, change, words):
    assert words in imported(change).ignored
