"""Players become powers: their sides, their order of play, and who is at war with whom."""

from collections import Counter
from collections.abc import Callable
from itertools import combinations
from typing import Any

from grandfront_triplea.document import MONEY, NULL_PLAYER, Document
from grandfront_triplea.edition import Edition
from grandfront_triplea.relationships import Relationships

MOST_MONEY = 1_000_000

# Variants and people call the usual powers by these names.
_ALIASES = {
    "Russians": ["USSR", "Russia", "Soviet Union"],
    "Germans": ["Germany"],
    "British": ["UK", "Britain", "United Kingdom"],
    "Japanese": ["Japan"],
    "Americans": ["USA", "US", "United States"],
    "Italians": ["Italy"],
    "Chinese": ["China"],
    "French": ["France"],
}
_MOVE, _PURCHASE = "MoveDelegate", "PurchaseDelegate"
_STANDARD_STEPS = (
    *(_MOVE, _PURCHASE, "InitializationDelegate", "BidPurchaseDelegate", "BidPlaceDelegate", "BattleDelegate"),
    *("PlaceDelegate", "NoAirCheckPlaceDelegate", "EndTurnDelegate", "EndRoundDelegate"),
)
_RESEARCH_STEPS = "TechnologyDelegate", "TechActivationDelegate"
_TECHS = {
    "jetPower": "jet_fighters",
    "rocket": "rockets",
    "superSub": "super_submarines",
    "longRangeAir": "long_range_aircraft",
    "destroyerBombard": "combined_bombardment",
    "heavyBomber": "heavy_bombers",
}


def _steps(document: Document, edition: Edition) -> list[tuple[str, str]]:
    """The player and the class of each step that comes round again and again."""
    root, steps = document.root, []
    classes = {each["name"]: each["javaClass"].rpartition(".")[2] for each in root.all("gamePlay", "delegate")}
    for step in root.all("gamePlay", "sequence", "step"):
        if step["delegate"] not in classes:
            raise step.error(f"the delegate {step['delegate'][:70]!r} is not declared")
        kind, player = classes[step["delegate"]], document.player_or_nobody(step.get("player"), step)
        if kind not in (*_STANDARD_STEPS, *_RESEARCH_STEPS * edition.has_research):
            document.note("Steps that are not played, or are played as in the standard turn", kind)
        for setting in step.all("stepProperty"):
            document.note("Step properties that are ignored", setting.get("name"))
        if step.get("maxRunCount") and step.number("maxRunCount", step["maxRunCount"]) >= 0:
            if not kind.startswith(("Bid", "Initialization")):
                document.note("Steps that run only a set number of times are not played", step.get("name", kind))
        elif player:
            steps.append((player, kind))
    return steps


class Players:
    def __init__(self, document: Document, edition: Edition) -> None:
        self._document = document
        self.powers: dict[str, dict[str, Any]] = {name: {"side": ""} for name in document.players}
        self.sides: dict[str, dict[str, Any]] = {}
        self._nobody = ""
        steps = _steps(document, edition)
        self.order = self._turn_order(steps)
        self._note_uneven_steps(steps)
        self._written = Relationships(document)
        self._form_sides()
        self._share_turns(steps)
        self._keep_peace([name for name in self.order if "plays_with" not in self.powers[name]])
        for name in (name for name in self.powers if name not in self.order):
            self._settle_bystander(name)
        self.closed_skies = set(filter(self._closes_its_sky, self.powers))
        self._note_changed_relations()
        self._endow(edition)

    def _turn_order(self, steps: list[tuple[str, str]]) -> list[str]:
        """A player's turn is where it first moves or, if it never does, where it buys."""
        note, movers = self._document.note, {player for player, kind in steps if kind == _MOVE}
        order = list(dict.fromkeys(who for who, kind in steps if kind == (_MOVE if who in movers else _PURCHASE)))
        if not order:
            note("No player has a step in which it moves or buys, so all take turns in the order of the playerList")
            return list(self.powers)
        turns: dict[str, list[str]] = {player: [] for player in order}
        for player, kind in steps:
            if player in turns and kind in (_PURCHASE, _MOVE, "BattleDelegate"):
                turns[player].append(kind)
        for player in (who for who, kinds in turns.items() if kinds != [_PURCHASE, _MOVE, "BattleDelegate", _MOVE]):
            note("Players with other phases take the standard turn: buy, move, fight, move, place, collect", player)
        return order

    def _note_uneven_steps(self, steps: list[tuple[str, str]]) -> None:
        for ending, does in (("PlaceDelegate", "place units"), ("EndTurnDelegate", "collect income")):
            counts = Counter(player for player, kind in steps if kind.endswith(ending) and not kind.startswith("Bid"))
            for player in (player for player in self.order if counts and counts[player] != 1):
                self._document.note(f"These {does} once a round, whatever their steps", player)

    def _form_sides(self) -> None:
        """Players that start allied share a side. So do those of one alliance that start at peace."""
        written, labels = self._written, self._written.alliances
        groups = [[player] for player in self.order]

        def join_where(belong: Callable[[str, str], bool]) -> None:
            for one, other in (pair for pair in combinations(self.order, 2) if belong(*pair)):
                first, second = (next(group for group in groups if player in group) for player in (one, other))
                if first is not second and not any(written.of(a, b) == "war" for a in first for b in second):
                    first += second
                    groups.remove(second)

        join_where(lambda one, other: written.of(one, other) == "allied")
        join_where(written.share_an_alliance)
        for group in sorted(groups, key=lambda group: min(map(self.order.index, group))):
            named = Counter(label for player in group for label in labels[player] if label not in self.sides)
            side = named.most_common(1)[0][0] if named else self._unused_side(group[0])
            for player in group:
                self._join(player, side)

    def alliance_of(self, side: str) -> str:
        """The label under which the file gives a side's victory targets."""
        labels = [
            label
            for player in self.order
            if self.powers[player]["side"] == side
            for label in self._written.alliances[player]
        ]
        return side if side in labels or not labels else labels[0]

    def _keep_peace(self, movers: list[str]) -> None:
        """Unless the file counts on politics to end it, or it would leave nobody to fight."""
        written = self._written
        at_war = any(written.of(*pair) == "war" for pair in combinations(movers, 2))
        for one, other in combinations(self.order, 2) if at_war and not written.may_change else ():
            if written.of(one, other) != "war" and (
                written.of(one, other) == "neutral" or not self.are_allied(one, other)
            ):
                self.powers[one].setdefault("at_peace_with", []).append(other)

    def _closes_its_sky(self, player: str) -> bool:
        """Whether its land is neutral to someone who may not fly over it."""
        neutral = self.sides[self.powers[player]["side"]].get("neutral")
        return any(
            not self._written.may_fly_over(other, player)
            for other in self.order
            if other != player and (neutral or self._at_peace(player, other))
        )

    def _unused_side(self, name: str) -> str:
        while name in self.sides or any(name in self._written.alliances[player] for player in self.order):
            name += "+"
        return name

    def _join(self, player: str, side: str, **traits: Any) -> None:
        self.powers[player]["side"] = side
        self.sides.setdefault(side, {"cities_to_win": 0} | traits)

    def _share_turns(self, steps: list[tuple[str, str]]) -> None:
        """A player that buys but never moves is a second treasury of the ally who moves next."""
        movers = {player for player, kind in steps if kind == _MOVE}
        for player in (player for player in self.order if movers and player not in movers):
            later = steps[steps.index((player, _PURCHASE)) :]
            senior = next((who for who, kind in later if kind == _MOVE), None)
            if senior and self.are_allied(player, senior):
                self.powers[player]["plays_with"] = senior
                self.order.remove(player)
                self.order.insert(self.order.index(senior) + 1, player)
                self._document.note("Players that only buy share an ally's turn, and move their own units", player)

    def _settle_bystander(self, player: str) -> None:
        """It has no turn. It is a sleeping member of the one side that it is allied with, or else a neutral."""
        friends, enemies = (
            {self.powers[other]["side"] for other in self.order if self._written.of(player, other) == relation}
            for relation in ("allied", "war")
        )
        if len(friends - enemies) == 1:
            self._join(player, (friends - enemies).pop())
            self.powers[player]["in_play"] = False
            self._document.note("Allies with no turn keep their land and units, and only defend", player)
            return
        self._join(player, self._unused_side(player), neutral=True)
        if enemies:
            self.powers[player]["at_war_with"] = [who for who in self.order if self.powers[who]["side"] in enemies]

    def _note_changed_relations(self) -> None:
        for one, other in combinations(self.powers, 2):
            now = "allied" if self.are_allied(one, other) else "war" if self.are_at_war(one, other) else "neutral"
            if (one in self.order or other in self.order) and now != self._written.of(one, other):
                words = {"allied": "allied", "war": "at war", "neutral": "at peace"}[now]
                self._document.note(f"Relations never change, so these are {words} from the start", f"{one}/{other}")

    def _endow(self, edition: Edition) -> None:
        document = self._document
        for element in document.root.all("initialize", "resourceInitialize", "resourceGiven"):
            player = document.players.named_by(element, "player")
            if element["resource"] == MONEY:
                cash = self.powers[player].get("cash", 0) + element.number("quantity", element["quantity"])
                self.powers[player]["cash"] = document.within(cash, 0, MOST_MONEY, "Cash", player)
        for player, options in document.options_of("tech", document.players).items():
            if edition.has_research and (techs := [ours for theirs, ours in _TECHS.items() if options.switch(theirs)]):
                self.powers[player]["techs"] = techs
            if player in _ALIASES:
                self.powers[player]["aliases"] = _ALIASES[player]
            if player in self.order and (bid := document.properties.number(f"{player} bid")):
                edition.options.setdefault("bid", {})[player] = document.within(bid, 0, MOST_MONEY, "A bid", player)

    def nobody(self) -> str:
        """The power that stands for TripleA's null player, which is at war with all."""
        if not self._nobody:
            self._nobody = NULL_PLAYER
            while self._nobody in self.powers:
                self._nobody += " units"
            self.powers[self._nobody] = {"side": "", "at_war_with": list(self.order)}
            self._join(self._nobody, self._unused_side(self._nobody), neutral=True)
        return self._nobody

    def _at_peace(self, one: str, other: str) -> bool:
        return any(b in self.powers[a].get("at_peace_with", ()) for a, b in ((one, other), (other, one)))

    def are_allied(self, one: str, other: str) -> bool:
        return self.powers[one]["side"] == self.powers[other]["side"] and not self._at_peace(one, other)

    def are_at_war(self, one: str, other: str) -> bool:
        if any(self.sides[self.powers[each]["side"]].get("neutral") for each in (one, other)):
            return any(b in self.powers[a].get("at_war_with", ()) for a, b in ((one, other), (other, one)))
        return not (self.are_allied(one, other) or self._at_peace(one, other))
