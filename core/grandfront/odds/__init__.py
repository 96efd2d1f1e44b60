"""The odds calculator.

A question goes through these modules, in order:

- `api` takes it. `options` reads its keywords and `armies` its units; `idle_options` refuses a keyword that would
  change nothing.
- `scenario` turns those into a `prepared_battle`: a compiled program, the players' policy, and a count for each cell.
- `dispatch` picks one of the `solvers`, within the call's `budget`, and spreads any sampling over `threads`.
- `result` sums the endings up as an `Odds`.

`waves`, `raids` with `raid_damage`, `cheapest` and `on_board` answer the questions that take more than one battle.
"""
