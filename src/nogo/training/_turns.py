"""What a self-play game teaches, position by position."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nogo.board import Board
from nogo.primitives import Point
from nogo.search import SearchResult

Floats = NDArray[np.float64]

# A search moves the policy this many logits for each point of winning chance that it finds. The
# old logits fade, so the policy settles at a softness that follows the moves' values.
_VALUE_LOGITS, _KEPT = 16, 0.8
# A position's value is the later ones', each this much less than the one before: TD(lambda).
_LAMBDA = 0.85
# How often a position is drawn in fitting, beside one that had a full search.
_CHEAP_WEIGHT, _DECIDED_WEIGHT = 0.6, 0.5
DECIDED = 0.95
# A position that is drawn too often is learned by heart.
_MOST_SURPRISE = 2


@dataclass
class Turn:
    """A searched position. Values are for the mover, and arrays run over its legal moves."""

    guess: float  # the network's value
    logits: Floats  # and its policy
    value: float  # of the search's best move
    values: Floats
    visits: Floats
    policy: Floats  # to learn; zeros if every move loses
    is_exact: bool
    is_full: bool
    played: int = 0
    margin: float = math.nan  # in spare moves, from half of one up for a win

    def learn_winner(self, wins: bool) -> None:
        self.value, self.is_exact = 2.0 * wins - 1, True

    def learn_best_moves(self, best: Sequence[bool] | NDArray[np.bool_]) -> None:
        if any(best):
            self.policy = softmax(np.where(best, _KEPT * self.logits, -np.inf))


def searched(
    board: Board, result: SearchResult, seen: tuple[float, list[float]] | None, is_full: bool
) -> Turn:
    """`seen` is what the network says of the position, if there is a network."""
    by_move = {each.move: each for each in result.candidates}
    candidates = [by_move[move] for move in board.legal_moves()]
    values, visits = np.array([(each.value, each.visits) for each in candidates]).T
    is_proven = np.array([each.winner is not None for each in candidates])
    guess = result.value if seen is None else np.tanh(seen[0] / 2)
    logits = np.zeros(len(values)) if seen is None else np.array(seen[1])
    is_exact = result.winner is not None
    turn = Turn(guess, logits, result.value, values, visits, 0 * visits, is_exact, is_full)
    if result.winner is board.turn:
        turn.learn_best_moves(is_proven & (values > 0))
    elif result.winner is None:
        better = np.log(visits + 1e-9) if seen is None else _improved(logits, values, visits)
        turn.policy = softmax(better - 100 * is_proven)
    return turn


def unsearched(seen: tuple[float, list[float]]) -> Turn:
    """For the solver to fill in."""
    guess, logits = math.tanh(seen[0] / 2), np.array(seen[1])
    nothing = np.zeros(len(logits))
    return Turn(guess, logits, guess, nothing, nothing, nothing, False, False)


def after(board: Board, move: Point) -> Board:
    board = board.copy()
    board.push(move)
    return board


def softmax(logits: Floats) -> Floats:
    shares: Floats = np.exp(logits - logits.max())
    shares /= shares.sum()
    return shares


def _improved(logits: Floats, values: Floats, visits: Floats) -> Floats:
    """The logits, moved by the values that the search found. Few visits say less than these."""
    shares, is_tried = visits / visits.sum(), visits > 0
    # On this scale, the noise in a value is the same however far it is from even.
    chances = np.arcsin(values.clip(-1, 1)) / 2
    gains = _VALUE_LOGITS * (chances - shares @ chances) * visits / (visits + 1)
    faded = (_KEPT - 1) * (logits - shares @ logits)
    usual_gain = softmax(logits[is_tried]) @ gains[is_tried]
    improved: Floats = logits + np.where(is_tried, gains + faded, usual_gain)
    return improved


def value_targets(turns: Sequence[Turn]) -> list[float]:
    """Each search's value, corrected by how the move that was played turned out.

    So a poor move that was drawn for variety does not count against the position before it.
    """
    targets, later = [], -1.0
    for turn in reversed(turns):
        news = 0 if turn.is_exact else -later - turn.values[turn.played]
        later = min(max(turn.value + _LAMBDA * news, -1), 1)
        targets.append(later)
    return targets[::-1]


def weights(turns: Sequence[Turn]) -> Floats:
    """How often to draw each position: more where the search surprised the policy."""
    surprises = np.array([_surprise(turn) for turn in turns]) + 1e-3
    usual = [
        (1 if turn.is_full else _CHEAP_WEIGHT)
        * (_DECIDED_WEIGHT if abs(turn.guess) > DECIDED else 1)
        for turn in turns
    ]
    drawn: Floats = (1 + np.minimum(surprises / surprises.mean(), _MOST_SURPRISE)) / 2 * usual
    return drawn


def _surprise(turn: Turn) -> float:
    """The Kullback-Leibler divergence of the target from the network's policy."""
    return float(turn.policy @ np.log((turn.policy + 1e-9) / (softmax(turn.logits) + 1e-9)))
