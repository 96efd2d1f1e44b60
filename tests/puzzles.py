"""Small positions with one clearly right answer. The bot plays the whole turn, for both sides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

import grandfront

CAPITALS = {
    "USSR": "Russia",
    "Germany": "Germany",
    "UK": "United Kingdom",
    "Japan": "Japan",
    "USA": "Eastern United States",
}
TROOPS = ("infantry", "artillery", "tank")


@dataclass
class Puzzle:
    name: str
    game: str
    position: dict
    solved: Callable  # of the view after the turn
    answer: Sequence[str] = ()  # each is played as soon as it is legal; other decisions take their defaults
    given: Sequence[str] = ()  # the mover's orders, where they are not the question
    dice: Sequence[int] | None = None
    options: dict = field(default_factory=dict)

    def attempt(self, new_player, seed):
        options = {"victory_cities": 9} if self.game == "revised" else {}
        game = grandfront.load(self.game, options=options | self.options).new_game(
            seed, position=self.position, dice=self.dice
        )
        mover, rng = self.position["power"], Random(seed)
        players, given = {name: new_player() for name in CAPITALS}, Script(self.given)
        while game.decision and game.view().state.power.name == mover:
            view = game.view(game.decision.power)
            scripted = view.power == mover and given.orders
            game.push((given if scripted else players[view.power]).choose(view, rng))
        return self.solved(game.view())


class Script:
    def __init__(self, orders):
        self.orders = list(orders)

    def choose(self, view, rng):
        if self.orders and view.decision.allows(self.orders[0]):
            return self.orders.pop(0)
        return view.decision.default


def board(power, units, owners=None, cash=0):
    """Only these units, as {space: (power, army)}, and a garrison and factory in each capital that is not listed."""
    units = {space: (owner, "6 infantry, 1 factory") for owner, space in CAPITALS.items()} | units
    spaces = {space: {"units": {owner: army}} for space, (owner, army) in units.items()}
    for space, owner in (owners or {}).items():
        spaces.setdefault(space, {})["owner"] = owner
    powers = {name: {"cash": cash if name == power else 0} for name in CAPITALS}
    return {"round": 4, "power": power, "clear": True, "powers": powers, "spaces": spaces}


def count(view, power, *types, at=None):
    units = view.to_json()["units"]
    return sum(u["owner"] == power and u["type"] in types and at in (None, u["space"]) for u in units)


def take_the_capital(game, power, zone, capital, beach, cargo):
    """A capital is all but empty, and a loaded fleet is in range."""
    enemy = next(name for name, space in CAPITALS.items() if space == capital)
    return Puzzle(
        f"take-the-capital-{capital}",
        game,
        board(power, {capital: (enemy, "1 factory"), zone: (power, f"1 transport, {cargo}")}),
        lambda view: view.owner(capital) == power,
        [f"move 1 transport from {zone} to {beach}", f"move {cargo} from {beach} to {capital}"],
    )


def sink_bare_transports(power, base, aircraft, zone, ships):
    """Transports have no escort, and an aircraft is in range."""
    return Puzzle(
        f"sink-bare-transports-{zone}",
        "1942",
        board(power, {base: (power, f"4 infantry, 1 {aircraft}"), zone: ("USA", f"{ships} transport")}),
        lambda view: count(view, "USA", "transport") == 0 and count(view, power, aircraft) == 1,
        [f"move 1 {aircraft} from {base} to {zone}"],
    )


def block_the_blitz(game, infantry, tanks, start, gate):
    """One infantry keeps the tanks out of Moscow for a round."""
    units = {"Russia": ("USSR", f"{infantry} infantry, 1 factory"), start: ("Germany", f"{tanks} tank")}
    return Puzzle(
        f"block-the-blitz-{start}-{tanks}",
        game,
        board("USSR", units, {gate: "USSR", start: "Germany"}),
        lambda view: count(view, "USSR", "infantry", at=gate) >= 1,
        [f"move 1 infantry from Russia to {gate}"],
    )


def buy_for_the_siege(game, garrison, besiegers):
    """Moscow will be stormed next turn at about even odds: the money must go into eight defenders."""
    units = {"Russia": ("USSR", f"{garrison} infantry, 1 factory"), "West Russia": ("Germany", besiegers)}
    return Puzzle(
        f"buy-for-the-siege-{garrison}",
        game,
        board("USSR", units, {"Caucasus": "Germany"}, cash=24),
        lambda view: count(view, "USSR", *TROOPS, at="Russia") == garrison + 8,
        ["buy 8 infantry"],
    )


def hold_the_deciding_city(garrison, enemy):
    """If Calcutta falls, the Axis wins this round. The garrison has the better odds and must stay."""
    owners = {"Karelia S.S.R.": "Germany", "Hawaiian Islands": "Japan", "Burma": "Japan", "Persia": "Germany"}
    return Puzzle(
        f"hold-the-deciding-city-{garrison}",
        "1942",
        board("UK", {"India": ("UK", f"{garrison} infantry, 1 factory"), "Burma": ("Japan", enemy)}, owners),
        lambda view: count(view, "UK", "infantry", at="India") >= garrison - 1,
    )


def submerge(hunters, submarines):
    """With no destroyer there, submarines can dive before a far stronger fleet fires."""
    return Puzzle(
        f"submerge-from-{hunters}",
        "1942",
        board("UK", {"SZ8": ("UK", hunters), "SZ9": ("Germany", f"{submarines} submarine")}),
        lambda view: count(view, "Germany", "submarine") == submarines,
        ["submerge"],
        given=[f"move {hunters} from SZ8 to SZ9", "done", "fight"],
    )


def spare_the_loaded_transport(escorts, kind, cargo):
    """The hit must fall on the escort, and not on the transport whose troops will take Berlin."""
    fleet = f"{escorts} {kind}, 1 transport"
    units = {"Germany": ("Germany", "1 factory"), "SZ5": ("Germany", "1 destroyer"), "SZ6": ("UK", f"{fleet}, {cargo}")}
    return Puzzle(
        f"spare-the-loaded-transport-{kind}-{cargo}",
        "revised",
        board("UK", units),
        lambda view: view.owner("Germany") == "UK",
        [f"move {fleet} from SZ6 to SZ5", f"move {cargo} from SZ5 to Germany", f"lose 1 {kind}"],
        dice=[1] * 40,
    )


def strafe(game, infantry, tanks, prey):
    """One round kills all but one of the tanks. To take the territory would lose the army, and Moscow."""
    army = f"{infantry} infantry, {tanks} tank"
    units = {
        "Russia": ("USSR", f"{army}, 1 factory"),
        "West Russia": ("Germany", f"{prey} tank"),
        "Belorussia": ("Germany", "24 infantry, 10 artillery"),
    }
    return Puzzle(
        f"strafe-{game}-{prey}",
        game,
        board("USSR", units),
        lambda view: count(view, "Germany", "tank") <= 1 and count(view, "USSR", "tank", at="Russia") == tanks,
        [f"move {army} from Russia to West Russia", "retreat to Russia"],
        options={"low_luck": True},
    )


def blitz_for_free(game, start, empty, tanks):
    """A tank can take an empty territory and drive back to safety, at no cost."""
    units = {start: ("Germany", f"{tanks} tank"), "Russia": ("USSR", "14 infantry, 4 artillery, 1 factory")}
    return Puzzle(
        f"blitz-for-free-{game}-{empty}",
        game,
        board("Germany", units, {start: "Germany"}),
        lambda view: view.owner(empty) == "Germany" and not count(view, "Germany", "tank", at=empty),
        [f"move 1 tank from {start} to {start} via {empty}"],
    )


def no_aircraft_for_infantry(game, fighters, infantry):
    """Fighters alone cannot take a territory, and would lose more than they kill."""
    units = {
        "Russia": ("UK", f"{fighters} fighter"),
        "West Russia": ("Germany", f"{infantry} infantry"),
        "Kazakh S.S.R.": ("USSR", "8 infantry"),
    }
    return Puzzle(
        f"no-fighters-for-infantry-{game}-{fighters}",
        game,
        board("UK", units),
        lambda view: (
            count(view, "UK", "fighter") == fighters
            and count(view, "Germany", "infantry", at="West Russia") == infantry
        ),
    )


def garrison_caucasus(game):
    """In the printed opening, the factory must not be left for one German infantry to walk into."""
    return Puzzle(
        f"garrison-caucasus-{game}",
        game,
        {"power": "USSR"},
        lambda view: count(view, "USSR", *TROOPS, at="Caucasus") >= 1 or view.owner("Ukraine S.S.R.") == "USSR",
    )


PUZZLES = [
    take_the_capital("1942", "UK", "SZ6", "Germany", "SZ5", "1 infantry, 1 tank"),
    take_the_capital("revised", "USA", "SZ57", "Japan", "SZ60", "1 infantry"),
    take_the_capital("1942", "Germany", "SZ5", "United Kingdom", "SZ6", "2 infantry"),
    sink_bare_transports("Germany", "France", "bomber", "SZ13", 3),
    sink_bare_transports("Japan", "Iwo Jima", "fighter", "SZ58", 1),
    block_the_blitz("1942", 4, 10, "Belorussia", "West Russia"),
    block_the_blitz("revised", 7, 14, "Belorussia", "West Russia"),
    buy_for_the_siege("revised", 12, "9 infantry, 9 tank"),
    buy_for_the_siege("1942", 6, "6 infantry, 3 artillery, 5 tank"),
    hold_the_deciding_city(9, "6 infantry, 3 artillery"),
    hold_the_deciding_city(5, "4 infantry, 1 tank"),
    submerge("2 battleship", 1),
    submerge("4 cruiser", 2),
    spare_the_loaded_transport(3, "destroyer", "1 infantry"),
    spare_the_loaded_transport(2, "destroyer", "1 tank"),
    strafe("1942", 12, 6, 6),
    strafe("revised", 12, 4, 5),
    strafe("1942", 18, 6, 7),
    blitz_for_free("1942", "Karelia S.S.R.", "Archangel", 8),
    blitz_for_free("revised", "Karelia S.S.R.", "Archangel", 3),
    no_aircraft_for_infantry("revised", 2, 1),
    no_aircraft_for_infantry("1942", 3, 2),
    garrison_caucasus("revised"),
    garrison_caucasus("1942"),
    Puzzle(  # one destroyer in the way keeps a battle fleet from transports that cannot outrun it
        "block-at-sea",
        "1942",
        board(
            "UK",
            {"SZ16": ("UK", "4 transport"), "SZ17": ("UK", "1 destroyer"), "SZ14": ("Germany", "3 cruiser")},
            {"Egypt": "Germany"},
        ),
        lambda view: count(view, "UK", "destroyer", at="SZ15") == 1 and count(view, "UK", "transport", at="SZ15") == 0,
        ["done", "done", "move 1 destroyer from SZ17 to SZ15"],
    ),
    Puzzle(  # the gun has fired, and the battle is close: it goes before an infantry that can still fire
        "lose-the-spent-gun",
        "1942",
        board("Germany", {"West Russia": ("Germany", "1 tank"), "Russia": ("USSR", "1 infantry, 1 aa_gun, 1 factory")}),
        lambda view: view.owner("Russia") == "USSR",
        ["lose 1 aa_gun"],
        given=["move 1 tank from West Russia to Russia", "done", "stay", "stay"],
        dice=[1, 6, 1, 1] + [6] * 20,
    ),
    Puzzle(  # the direct way to the front crosses a gun
        "fly-round-guns",
        "revised",
        board(
            "UK",
            {
                "United Kingdom": ("UK", "3 fighter, 1 factory, 4 infantry"),
                "Norway": ("Germany", "1 aa_gun, 5 infantry"),
                "Karelia S.S.R.": ("Germany", "1 aa_gun, 5 infantry"),
            },
            {"Karelia S.S.R.": "Germany"},
        ),
        lambda view: count(view, "UK", "fighter") == 3,
        dice=[1] * 20,
    ),
]
