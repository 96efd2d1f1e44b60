"""The general's temperament. Worths are in the game's money, and distances in turns. They were tuned by play."""

WEIGHTS = {
    "holding": 2.5,  # the turns of income that a territory is worth if it is kept
    "caution": 1.1,  # the weight of its own losses in an attack
    "fear": 0.95,  # the share of all that could attack a space that is expected to
    "second_wave": 0.5,  # the weight of each further enemy power that could attack it
    "exposure": 0.4,  # the share of an enemy's attacking troops that a counter-attack is expected to win back
    "march": 0.06,  # what a turn nearer to the front is worth, as a share of a unit's price
    "flight": 0.03,
    "sail": 0.04,
    "idle_ship": 0.8,  # what an empty transport loses for each turn that it is from its troops
    "remoteness": 4.0,  # the turns by which a worthless goal counts as further off than a priceless one
    "focus": 0.35,  # and those by which it does for each step that it lies from the main objective
    "boarding": 1.0,
    "voyage": 1.1,  # a step at sea counts for more than one on land, because it ties up a ship
    "afloat": 1.0,  # and so does ending a turn aboard
    "longest_march": 5.0,  # troops that are further than this from the front wait for ships
    "defence_share": 0.45,  # how much defence counts beside attack in buying troops
    "air_premium": 1.5,  # an aircraft's reach makes it worth this many times its strength
    "speed_premium": 0.15,  # and each further step of a land unit adds this
}

CITY, CITY_AT_STAKE = 8.0, 120.0  # the second is divided by the square of the cities that a side still needs
CAPITAL = 160.0
FACTORY = 2.0  # for each unit of its output
VICTORY = 600.0
NEAR_VICTORY = 60.0  # for a city that would leave a side one short
