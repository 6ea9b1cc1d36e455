"""The searches' tuned constants. A change needs a pass in benchmarks/tuning.py."""

from typing import NamedTuple


class Constants(NamedTuple):
    # With a network
    exploration: float = 0.42
    first_play: float = 0.07  # how much worse than its siblings an untried move is taken to be
    policy_scale: float = 0.85  # of the logits
    value_scale: float = 1.0
    caution: float = 1.0  # the move played has the best value less this / sqrt(visits)
    # With the solver
    solver_share: float = 0.5  # of the time
    solver_points: float = 27  # the most live points at which it gets a second
