"""The odds of a battle in a game.

`current` is the way in. `line_up` begins the battle on a copy of the position, and reads it from there. Where other
battles must be fought first, `preceding_battles` chains them, with `endings` and `weighted_odds`. The rules take part
through the `odds-*` handlers, which `standard/combat/odds_handlers.py` gives.
"""
