"""What each search does with a fixed seed and a fixed amount of work.

A refactoring leaves these alone. A change that is meant to alter play updates one, and comes with a
match. The playout search's is in the tests of MCTS, and the ladder's in those of the arena.
"""

import zlib

import numpy as np
import pytest
from helpers import random_board

from nogo import MCTSPlayer, Minimax, Rules, gomoku
from nogo.rl import NetworkPlayer


def signature(player, board):
    """The nodes of three searches in a row, the moves, and a checksum of every candidate."""
    nodes, moves, candidates = 0, [], []
    for _ in range(3):
        result = player.search(board)
        board.push(result.move)
        nodes += result.nodes
        moves.append(board.rules.vertex(result.move))
        candidates += [(*move, visits) for move, _, visits in result.candidates]
    return nodes, " ".join(moves), zlib.crc32(repr(candidates).encode())


def network(planes, masks):
    """Exact in binary, so that no platform rounds it differently."""
    stones = planes[:, :2].sum(1).reshape(len(masks), -1)
    priors = np.arange(masks.shape[1]) * 7 % 16 / 8
    return masks * priors, (stones @ (np.arange(masks.shape[1]) % 5) % 9 - 4) / 8


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda: MCTSPlayer(simulations=2000, seed=1), (6000, "J3 F9 G9", 1531496990)),
        (lambda: Minimax(depth=3), (11769, "J3 F9 G9", 474948740)),
        (lambda: Minimax(depth=4, evaluate="mobility"), (39765, "E9 G9 A3", 3858542315)),
        (lambda: NetworkPlayer(network, simulations=500, seed=1), (1500, "F4 H7 A4", 204081288)),
    ],
    ids=["mcts", "minimax", "mobility", "network-player"],
)
def test_nogo(make, expected, simd):
    assert signature(make(), random_board(Rules(9), 1, left=55)) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"depth": 3}, (8280, "H9 H7 K7", 2906039181)),
        ({"depth": 6, "beam": 8}, (19384, "H9 K7 H7", 4137256211)),
    ],
)
def test_gomoku(options, expected):
    board = gomoku.Board()
    for move in ("H8", "J9", "G9", "J7", "J8", "G8"):
        board.push(move)
    assert signature(gomoku.Minimax(**options), board) == expected
