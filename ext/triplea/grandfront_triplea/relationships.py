"""How each two players stand as the game begins, as the file has it."""

from grandfront_triplea.document import Document, checked_name

_FLYOVER = "canMoveAirUnitsOverOwnedLand"


class Relationships:
    """Alliances give the relationship only of players for whom none is written."""

    def __init__(self, document: Document) -> None:
        self.alliances: dict[str, list[str]] = {player: [] for player in document.players}
        for element in document.root.all("playerList", "alliance"):
            self.alliances[document.players.named_by(element, "player")].append(checked_name(element, "alliance"))
        self._kinds = {each.target: each for each in document.attachments.of("relationshipType")}
        document.attached += [("relationship", each) for each in self._kinds.values()]
        self._archetypes = {name: kind.text("archeType").lower() or "war" for name, kind in self._kinds.items()}
        self._written: dict[frozenset[str], str] = {}
        for element in document.root.all("initialize", "relationshipInitialize", "relationship"):
            pair = [document.player_or_nobody(element[key], element) for key in ("player1", "player2")]
            self._written[frozenset(filter(None, pair))] = element["type"]
        self.may_change = any(
            option.get("name").lower() == "relationshipchange"
            for option in document.root.all("attachmentList", "attachment", "option")
        )

    def share_an_alliance(self, one: str, other: str) -> bool:
        return not set(self.alliances[one]).isdisjoint(self.alliances[other])

    def of(self, one: str, other: str) -> str:
        """It is "allied", "neutral" or "war"."""
        if (kind := self._written.get(frozenset((one, other)))) is None:
            return "allied" if self.share_an_alliance(one, other) else "war"
        return self._archetypes.get(kind, "allied" if "allied" in kind.lower() else "war")

    def may_fly_over(self, flier: str, owner: str) -> bool:
        kind = self._kinds.get(self._written.get(frozenset((flier, owner)), ""))
        said = kind.text(_FLYOVER).lower() if kind else ""
        return said == "true" if said in ("true", "false") else self.of(flier, owner) != "neutral"
