"""The general's weights, tuned by self-play. Worths are in the game's money, and distances in turns."""

from collections.abc import Mapping

Weights = Mapping[str, float]

WEIGHTS = {
    # What things are worth
    "conquest": 2.39,  # the turns of income that a capture brings at once
    "holding": 2.97,  # the turns of income that a territory is worth, if the side that loses it cannot take it back
    "trading": 1.71,  # and if it can
    "recapture": 0.841,  # the share of a city's or a factory's worth that is saved by taking it back
    "parity": 1.01,  # the troops that it takes to win a territory back, for each that the enemy could bring
    "factory": 1.1,  # for each unit of its output
    "air_worth": 0.273,  # the share by which an aircraft is worth more than its price
    "capital": 170.0,
    "city": 3.68,
    "city_at_stake": 94.4,  # divided by the square of the cities that a side still needs
    "near_victory": 45.8,  # a city that would leave a side one short at the end of this round
    "victory": 350.0,
    "impatience": 0.1,  # cities and capitals gain this share of their worth in each round
    # Its own attacks
    "daring": 0.02,  # after the opening, its own losses and risks lose this share of their weight in a round
    "caution": 1.13,  # the weight of its own losses
    "strafe_caution": 1.0,  # and in an attack that means to retreat
    "sinking": 1.07,  # the weight of the enemy's losses at sea
    "attrition": 0.98,  # the share of them that lessens its threat, in a battle that may not be won
    "patience": 0.685,  # the share of a great prize that is not counted in a hopeless attack on it
    "counter": 0.951,  # the weight of the counter-attack on what it has taken
    "prudence": 0.232,  # the price of an uncertain outcome, since the rest of the plan counts on a win
    "trust": 0.803,  # that a partner will finish a stack that it has weakened
    # The enemy's attacks
    "fear": 0.629,  # the share of all that could attack a territory that is expected to
    "sea_fear": 0.75,  # and a sea zone
    "landing_fear": 0.745,  # the share of a transport's room that is expected to be filled
    "vigilance": 26.7,  # for a prize of this worth, half of the rest is expected too
    "later": 0.967,  # the share of a threat that is left if an ally moves before it comes
    "second_wave": 0.327,  # the weight of each further enemy power that could attack
    "scatter": 1.07,  # so many troops take only half of the small prizes that they threaten
    "unguarded": 1.5,  # the further turns of income that a factory risks with no garrison
    "toll": 0.236,  # what it costs the enemy to have to fight, for each of the first few defenders
    "their_caution": 1.05,  # the weight that the enemy gives to its own losses
    "doubt": 0.368,  # how far it may misjudge an attack, as a share of the smaller force
    "land_risk": 0.715,  # the weight of what it could gain in a territory
    "sea_risk": 0.962,  # and in a sea zone
    "exposure": 0.441,  # the share of its attacking troops that a counter-attack is expected to win back
    "least_exposure": 3.44,  # the troops that it must send to take an empty territory
    "most_exposure": 11.0,
    # The influence map
    "income_sway": 4.07,  # what the sway over a territory is worth, in turns of its income
    "guard_sway": 0.222,  # and over a city, capital or factory of its side, as a share of its worth
    "siege_sway": 0.17,  # and over one of the enemy's
    "objective_sway": 0.603,  # and over the capital that its side goes for first
    "hunting": 0.298,  # and over the waters of an enemy fleet, as a share of its price
    "guarding": 0.0742,  # and of its own side's
    "income_reach": 0.358,  # the share of a unit's influence on income that outlasts a turn on the way
    "prize_reach": 0.529,
    "fleet_reach": 0.346,
    "air_sway": 0.633,  # the weight of an aircraft's influence on land
    "air_income": 0.14,  # and the share of that which counts for income, since it takes no land
    "naval_air_sway": 0.706,
    "air_pace": 0.558,  # the share of its range that it has to get somewhere, since it must land again
    "sealift": 0.276,  # the weight of troops that need ships to get there
    "reserves": 0.431,  # the units that a factory stands for, for each that it builds in a turn
    "tenure": 0.15,  # and those that owning a territory does
    "forfeit": 0.5,  # the share of its influence that is charged for a unit that will be lost
    "most_sway": 0.55,  # the most that a unit's influence is worth, as a share of its price
    # The way to the front
    "march": 0.0524,  # what a turn nearer to the front is worth, as a share of a unit's price
    "flight": 0.0506,
    "sail": 0.0173,
    "idle_ship": 0.68,  # what an empty transport loses for each turn that it is from its port
    "return_trip": 0.487,  # and one that has unloaded
    "remoteness": 1.95,  # the turns by which a worthless goal counts as further off than a priceless one
    "focus": 0.239,  # and those by which it does for each step that it lies from the main objective
    "boarding": 1.93,
    "voyage": 1.73,  # a step at sea counts for more than one on land, because it ties up a ship
    "waiting": 3.4,  # the turns that troops wait for a ship where none is near
    "stranded": 1.16,  # and those that are added for needing one at all
    "afloat": 6.2,  # and so does ending a turn aboard
    "desertion": 12.5,  # a further price for taking ship from a landmass that needs its troops
    "mopping_up": 10.4,  # a goal counts as this much further off where the enemy is few or far outnumbered
    "relief": 1.82,  # a capital of its side counts as this much nearer when the enemy is at its gates
    # What it buys
    "defence_share": 0.58,  # how much defence counts beside attack
    "alarm": 0.124,  # and how much more when the enemy is near its factories
    "air_attack": 1.2,  # the weight of an aircraft's attack, where that of troops and their defence add up to 1
    "air_defence": 0.43,
    "speed_premium": 0.3,  # each further step of a land unit adds this share to its worth
    "variety": 0.3,  # and so does being the first of its type
    "navy": 1.74,  # the weight of a ship's strength, where the sea is most in dispute
    "naval_air": 0.987,  # and of an aircraft's
    "navy_need": 0.286,  # the sway that a ship must gain for that weight to be half
    "thrift": 0.25,  # money is kept if it would add less than this share of what the best buy does
    "fleet_risk": 0.11,  # the share of its price that a fleet may risk before it gets more escort
    "shipping": 0.9,  # the room in transports that it wants for each unit that will wait for one
    "repaid": 0.338,  # a defender is bought for its own sake if it saves this share of its price
    "unit_price": 4.09,  # money that a place in a factory can put to good use
    "overseas_output": 1.1,  # the worth of such a place if its troops need ships
    "safe_site": 0.766,  # for a new factory: the most enemy troops within two turns, for each of ours there
    "rear_site": 1.3,  # and the most turns from the front, for each that its other factories are
    "raid_gain": 0.236,  # the gain for which a bomber with nothing else to do raids
}
OPENING, LAST_DARING = 8, 28  # rounds


def weights_in(weights: Weights, round_: int) -> Weights:
    """A stand-off wins nothing, so the longer that a game lasts, the more it risks."""
    share = 1 - weights["daring"] * (min(round_, LAST_DARING) - OPENING)
    return {**weights, **{name: weights[name] * share for name in ("caution", "fear")}} if share < 1 else weights
