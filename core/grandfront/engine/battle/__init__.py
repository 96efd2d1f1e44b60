"""Plays a battle on the board.

`driver` steps through the battle's program. `board_battle` ties the program's cells to real units. The other modules
each handle one sort of step: they roll its dice, or ask a player and carry out the answer.
"""
