from functools import partial

import pytest

from grandfront.bots import make_bot
from puzzles import PUZZLES, Script

each_puzzle = pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: puzzle.name)


@each_puzzle
def test_the_stated_answer_solves_it(puzzle):
    assert puzzle.attempt(partial(Script, puzzle.answer), 1)


@each_puzzle
def test_the_general_solves_it(puzzle):
    assert all(puzzle.attempt(partial(make_bot, "general"), seed) for seed in range(1, 6))


# In those left out, its playouts rate other lines as highly as the stated one, such as a block or a free capture.
CLEAR_CUT = [puzzle for puzzle in PUZZLES if not puzzle.name.startswith(("strafe", "buy-for-the-siege"))]


@pytest.mark.parametrize("puzzle", CLEAR_CUT, ids=lambda puzzle: puzzle.name)
def test_the_marshal_solves_it(puzzle):
    assert puzzle.attempt(partial(make_bot, "marshal"), 1)
