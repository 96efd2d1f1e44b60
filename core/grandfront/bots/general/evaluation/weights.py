"""The general's weights, tuned by play. Worths are in the game's money, and distances in turns."""

WEIGHTS = {
    # What things are worth
    "holding": 2.2,  # the turns of income that a territory brings if it is kept
    "factory": 1.4,  # for each unit of its output
    "capital": 160.0,
    "city": 8.0,
    "city_at_stake": 120.0,  # divided by the square of the cities that a side still needs
    "near_victory": 60.0,  # a city that would leave a side one short at the end of this round
    "victory": 600.0,
    "impatience": 0.1,  # cities and capitals gain this share of their worth in each round
    # How it judges a battle
    "daring": 0.025,  # after the opening, caution and fear each lose this share in a round
    "caution": 1.15,  # the weight of its own losses in an attack
    "fear": 0.8,  # the share of all that could attack a space that is expected to
    "vigilance": 0.6,  # how much of the rest is expected too, where everything is at stake
    "second_wave": 0.25,  # the weight of each further enemy power that could attack it
    "exposure": 0.6,  # the share of an enemy's attacking troops that a counter-attack is expected to win back
    # Where it goes
    "march": 0.06,  # what a turn nearer to the front is worth, as a share of a unit's price
    "flight": 0.03,
    "sail": 0.04,
    "idle_ship": 0.6,  # what an empty transport loses for each turn that it is from its port
    "remoteness": 3.5,  # the turns by which a worthless goal counts as further off than a priceless one
    "focus": 0.35,  # and those by which it does for each step that it lies from the main objective
    "boarding": 1.0,
    "voyage": 1.25,  # a step at sea counts for more than one on land, because it ties up a ship
    "afloat": 1.0,  # and so does ending a turn aboard
    "desertion": 8.0,  # a further price for taking ship from a landmass that needs its troops
    "mopping_up": 6.0,  # a goal counts as this much further off where the enemy is few or far outnumbered
    "relief": 1.0,  # a capital of its side counts as this much nearer when the enemy is at its gates
    # What it buys
    "defence_share": 0.45,  # how much defence counts beside attack
    "air_premium": 1.5,  # an aircraft's reach makes it worth this many times its strength
    "speed_premium": 0.35,  # and each further step of a land unit adds this
    "thrift": 0.25,  # money is kept if it would add less than this share of what the best buy does
    "fleet_risk": 0.12,  # the share of its price that a fleet may risk before it gets more escort
    "repaid": 0.4,  # a defender is bought for its own sake if it saves this share of its price
}
OPENING, LAST_DARING = 6, 24  # rounds


def weights_in(round_: int) -> dict[str, float]:
    """A stand-off wins nothing, so the longer that a game lasts, the more it risks."""
    share = 1 - WEIGHTS["daring"] * (min(round_, LAST_DARING) - OPENING)
    return WEIGHTS | {name: WEIGHTS[name] * share for name in ("caution", "fear")} if share < 1 else WEIGHTS
