"""Reports whatever the import has not read. It goes by what is known, so something new is reported too."""

from collections import Counter

from grandfront_triplea.document import MONEY, Document
from grandfront_triplea.markup import Element

# The elements that are read, with their children. Under None, nothing has a bearing on play.
Tree = dict[str, "Tree | None"]
_KNOWN: Tree = {
    **dict.fromkeys(("info", "loader", "triplea", "dicesides")),
    "variablelist": {"variable": {"element": {}}},
    "map": {"territory": {}, "connection": {}},
    "resourcelist": {"resource": {}},
    "playerlist": {"player": {}, "alliance": {}},
    "unitlist": {"unit": {}},
    "relationshiptypes": {"relationshiptype": {}},
    "gameplay": {"delegate": {}, "sequence": {"step": {"stepproperty": {}}}},
    "production": {
        "productionrule": {"cost": {}, "result": {}},
        "productionfrontier": {"frontierrules": {}},
        "playerproduction": {},
    },
    "attachmentlist": {"attachment": {"option": {}}},
    "initialize": {
        "ownerinitialize": {"territoryowner": {}},
        "unitinitialize": {"unitplacement": {}},
        "resourceinitialize": {"resourcegiven": {}},
        "relationshipinitialize": {"relationship": {}},
    },
    "propertylist": {"property": None},
}
# The attributes of the board and the set-up that are read. A misspelt one would change the game.
_ATTRIBUTES = {
    ("map", "territory"): ("name", "water"),
    ("map", "connection"): ("t1", "t2"),
    ("initialize", "ownerInitialize", "territoryOwner"): ("territory", "owner"),
    ("initialize", "unitInitialize", "unitPlacement"): (
        *("unittype", "territory", "quantity", "owner", "hitstaken", "unitdamage"),
    ),
}
_MEANINGS = {
    "TriggerAttachment": "triggers",
    "RulesAttachment": "national objectives, conditions and special rules",
    "PoliticalActionAttachment": "politics",
    "UserActionAttachment": "players' special actions",
    "PlayerAttachment": "players' special rules",
    "TechAbilityAttachment": "what technologies do",
    "TerritoryEffectAttachment": "terrain",
}


def _unknown(element: Element, known: Tree) -> Counter[str]:
    found = Counter[str]()
    for child in element.children:
        if child.tag not in known:
            found[child.written] += 1
        elif child.children and (inner := known[child.tag]) is not None:
            found.update(_unknown(child, inner))
    return found


def note_leftovers(document: Document) -> None:
    for kind, count in document.attachments.skipped.items():
        meaning = f" ({_MEANINGS[kind]})" if kind in _MEANINGS else ""
        document.note(f"{kind[:70]}{meaning} is ignored: {count:,} in the file")
    for tag, count in _unknown(document.root, _KNOWN).items():
        document.note("Elements that are ignored", f"{count:,} {tag}")
    for path, read in _ATTRIBUTES.items():
        found = Counter(key for element in document.root.all(*path) for key in element.attributes if key not in read)
        for key, count in found.items():
            document.note("Attributes that are ignored", f"{key[:70]} of {count:,} {path[-1]}")
    for resource in document.root.all("resourceList", "resource"):
        if resource.get("name") != MONEY:
            document.note(f"Resources other than {MONEY} are ignored", resource.get("name"))
    for kind, attachment in document.attached:
        for option in attachment.unread():
            document.note(f"The {kind} option {option[:70]} is ignored", attachment.target)
    if unread := document.properties.unread():
        document.note("Properties that are ignored, so that the standard rules apply", *unread)
