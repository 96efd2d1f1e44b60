"""Chooses the nearest standard rules, from the file's properties."""

from typing import Any

from grandfront_triplea.document import Document

REVISED, SECOND = "revised", "1942"

# With neither master switch on, a file that sets most of these is nearer to the later rules.
_SIGNS_OF_LATER_RULES = (
    "Transport Casualties Restricted",
    "Air Attack Sub Restricted",
    "Defending Subs Sneak Attack",
    "Sub Retreat Before Battle",
    "Damage From Bombing Done To Units Instead Of Territories",
)
# What each set of rules does whatever the file says.
_ALWAYS = {
    REVISED: ("Produce fighters on carriers", "Allied Air Dependents", "Roll AA Individually"),
    SECOND: (
        *("Produce fighters on carriers", "Allied Air Dependents", "Produce new fighters on old carriers"),
        *("Land existing fighters on new carriers", "Partial Amphibious Retreat", "Attacker Retreat Planes"),
        *("Naval Bombard Casualties Return Fire", "Defending Subs Sneak Attack", "Sub Retreat Before Battle"),
        *("Multiple AA Per Territory", "Blitz Through Factories And AA Restricted", "Choose AA Casualties"),
        "Damage From Bombing Done To Units Instead Of Territories",
    ),
}
# Rules that are left out unless their property is on.
_RULES = {
    REVISED: {"research": "Tech Development", "new-carrier-boarding": "Move existing fighters to new carriers"},
    SECOND: {
        "transports-lost-last": "Transport Casualties Restricted",
        "defenceless-transports": "Transport Casualties Restricted",
    },
}
_LOW_LUCK = {"low_luck": "Low Luck", "low_luck_raids": "Low Luck for Bombing and Territory Damage"}
_OPTIONS = {
    REVISED: _LOW_LUCK | {"low_luck_research": "Low Luck for Technology"},
    SECOND: _LOW_LUCK | {"escorts": "Raids May Be Preceeded By Air Battles"},
}


class Edition:
    def __init__(self, document: Document) -> None:
        properties = document.properties
        earlier, later = properties.switch("WW2V2"), properties.switch("WW2V3")
        signs = sum(map(properties.peek, _SIGNS_OF_LATER_RULES))
        self.name = name = SECOND if later or (not earlier and 2 * signs > len(_SIGNS_OF_LATER_RULES)) else REVISED
        if not (earlier or later):
            document.note(f"The file sets neither WW2V2 nor WW2V3, and the rules of {name} are the nearest")
        self.without = [rule for rule, switch in _RULES[name].items() if not properties.switch(switch)]
        self.options: dict[str, Any] = {
            key: True for key, switch in _OPTIONS[name].items() if properties.switch(switch)
        }
        self.numbers = {"bombard_per_landed": int(properties.switch("Shore Bombard Per Terrain Unit Restricted"))}
        for switch in _ALWAYS[name]:
            if not properties.switch(switch):
                document.note(f"Properties that the file does not set, but the rules of {name} play as true", switch)
        self.die = 6
        for element in document.root.all("diceSides"):
            self.die = element.count("value")
            if not 2 <= self.die <= 100:
                raise element.error(f"a die has from 2 to 100 sides, not {self.die}")
        self.has_research = name == REVISED and "research" not in self.without
        if self.has_research:
            document.note("Research is that of revised, with its six technologies")
