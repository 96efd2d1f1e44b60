"""The compiled solvers and samplers. `odds/dispatch.py` picks one, by the shape of the battle's program.

| The battle                                  | Exact            | Sampled                                        |
| ------------------------------------------- | ---------------- | ---------------------------------------------- |
| Is one exchange of fire a round, and linear | `linear.exact`   | `monte_carlo`, from `linear.loss_tables`       |
| Becomes so, as when its guns have fired     | Both, in turn    | As for any other                               |
| Has only pooled volleys, and no choices     | `markov.forward` | `pooled.sampler`                               |
| Is any other                                | `markov.forward` | `markov.sampler` if it pays, or `monte_carlo`  |

`markov.forward` passes each state that has become linear to `linear.hand_off`.

Each takes a `policy.PolicyProgram` and a count for each cell, and fills an `outcomes.Endings`.
"""
