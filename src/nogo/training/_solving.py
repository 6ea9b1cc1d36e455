"""Exact answers for the end of a self-play game, as far back as the solver can afford."""

from __future__ import annotations

from collections.abc import Sequence

from nogo._engine.solver.solver import Solver, count_live
from nogo.board import Board
from nogo.training._turns import Turn, after

# A board of up to this many points is solved from its first move, whatever that takes.
_WHOLE_POINTS = 16
# The solver keeps what it learns while it stays inside one position's live points.
_FOCUS_POINTS = 32


def solve_ending(board: Board, turns: Sequence[Turn], solver: Solver, nodes: int) -> None:
    """Finds margins and best moves, last position first, and further back the winners.

    `turns` are the last of the finished game on `board`. Each of the two gets half the nodes.
    """
    if is_whole := len(board.rules.points) <= _WHOLE_POINTS:
        nodes = 2**40
    ending = _ending(board, turns, solver)
    solved = _find_margins(ending, solver, nodes // 2)
    last = solver.nodes + nodes // 2
    for position, turn in ending[solved:]:
        if (wins := _wins(position, solver, last)) is None:
            break
        turn.learn_winner(wins)
        if is_whole:  # An empty board has no margin.
            replies = (after(position, move) for move in position.legal_moves())
            turn.learn_best_moves([not _wins(reply, solver, last) for reply in replies])


def solve_margins(board: Board, turns: Sequence[Turn], solver: Solver, nodes: int) -> int:
    """The first part of `solve_ending`. Returns how many turns it solved."""
    return _find_margins(_ending(board, turns, solver), solver, nodes)


def _ending(board: Board, turns: Sequence[Turn], solver: Solver) -> list[tuple[Board, Turn]]:
    """The turns with their positions, last first. The solver is made ready for them."""
    board, ending = board.copy(), []
    for turn in reversed(turns):
        board.pop()
        ending.append((board.copy(), turn))
    near = [position for position, _ in ending if count_live(position) <= _FOCUS_POINTS]
    solver.focus(near[-1] if near else board)
    return ending


def _find_margins(ending: Sequence[tuple[Board, Turn]], solver: Solver, nodes: int) -> int:
    last, margin = solver.nodes + nodes, 0
    for solved, (position, turn) in enumerate(ending):
        if (answer := solver.margin(position, last - solver.nodes, 1 - margin)) is None:
            return solved
        margin, best = answer
        turn.margin = margin - 0.5
        turn.learn_winner(margin > 0)
        turn.learn_best_moves(best)
    return len(ending)


def _wins(board: Board, solver: Solver, last_node: int) -> bool | None:
    if (known := solver.known(board)) is not None or solver.nodes >= last_node:
        return known
    return solver.decide(board, nodes=last_node - solver.nodes)[0]
