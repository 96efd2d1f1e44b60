"""The one kind of support that the standard rules have: a gun adds 1 to the attack of one other land unit."""

from grandfront_triplea.attachments import Attachment
from grandfront_triplea.document import Document
from grandfront_triplea.units import UnitTypes


def _is_like_artillery(support: Attachment, players: list[str]) -> bool:
    traits = [support.items(key) for key in ("faction", "side", "dice", "bonus", "number")]
    for_all = set(support.items("players")) >= set(players)
    return for_all and traits == [["allied"], ["offence"], ["strength"], ["1"], ["1"]]


def add_support(document: Document, units: UnitTypes, players: list[str]) -> None:
    on_land = {name: units.options[name] for name, unit in units.stats.items() if unit["domain"] == "land"}
    guns = {name for name, options in on_land.items() if options.switch("artillery")}
    helped = {name for name, options in on_land.items() if options.switch("artillerySupportable")}
    for name in (name for name in on_land if name in guns and on_land[name].number("unitSupportCount", default=1) > 1):
        document.note("These support one unit each, whatever their unitSupportCount", name)
    for support in document.attachments.of("unitSupport"):
        gun, served = document.units.check(support.target, support.element), set(support.items("unitType"))
        fits = served and {gun, *served} <= on_land.keys() and (not guns or served == helped)
        if fits and _is_like_artillery(support, players):
            guns, helped = guns | {gun}, served
            support.every("bonusType")  # it only keeps bonuses from adding up, and ours never do
            document.attached.append(("support", support))
        else:
            what = f"{gun} to {' and '.join(sorted(served)) or 'nothing'}"
            document.note("Support that is not like artillery's, or that not every player has, is ignored", what)
    for name in on_land:
        units.stats[name] |= {"supports": name in guns, "supported": name in helped}
