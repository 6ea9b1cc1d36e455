"""Games of the search against itself, with what the network should learn from each position."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import lru_cache
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nogo._engine.constants import Constants
from nogo._engine.network.inference import Network
from nogo._engine.network.weights_file import network_of
from nogo._engine.network_search import LearnedSearch
from nogo._engine.playout_search import Search
from nogo._engine.solver.solver import Solver, count_live
from nogo._support.control import Control
from nogo.board import Board
from nogo.errors import StoppedError
from nogo.primitives import Point
from nogo.rules import Rules
from nogo.training import _turns
from nogo.training._solving import solve_ending, solve_margins
from nogo.training._turns import DECIDED, Turn

# Wider than in play, so that moves which the policy overlooks get their chance.
_CONSTANTS = Constants(exploration=0.8, first_play=0.05, policy_scale=0.8, value_scale=1.0)
_MEGABYTES = 64
PLAYOUTS_PER_SIMULATION = 3
# This share of the moves get all the simulations, and the others a fifth. A value is learned from
# games, so it wants many; a policy is learned from searches, so it wants deep ones.
_FULL_SHARE, _CHEAP_DIVISOR = 0.25, 5
_SOLVER_NODES_PER_SIMULATION = 80
# A game is followed by drills: other endings to it, played by the policy alone and then solved.
# They leave it at about this many live points. A solved position costs less than fitting one.
_DRILLS, _DRILL_POINTS = 8, (18, 34)
_DRILL_NODES_PER_SIMULATION = 16
# So few legal moves teach nothing.
_FEWEST_CHOICES = 5
_DRILL_WEIGHT = 0.5
# A game opens with random moves, on average this share of the points.
_RANDOM_SHARE = 0.04
# Some go on by the policy alone, up to this share of the points, since the middle game decides.
_LEAP_CHANCE, _LEAP_SHARE = 0.6, 0.55
# The opening's last move is the most even of this many.
_BALANCING_TRIES = 6
# Moves are drawn by their visits until this share of the points is taken.
_DRAWING_SHARE = 0.25


class Games(NamedTuple):
    """Each array runs through all the games, drills among them."""

    starts: NDArray[np.bytes_]  # by game, its empty board as text
    lengths: NDArray[np.int16]
    moves: NDArray[np.int16]  # by move
    values: NDArray[np.float16]  # before it, for the mover
    choices: NDArray[np.int16]  # the legal moves there, or 0 if it was not searched
    visits: NDArray[np.uint8]  # by choice, the square root of its share of the best's, in 255ths
    weights: NDArray[np.float16]  # by move, how often to draw the position before it
    margins: NDArray[np.float16]  # by move, the solver's for the mover less a half, or NaN
    drills: NDArray[np.bool_]  # by game, whether it is one

    @property
    def played(self) -> int:
        """The games that are not drills."""
        return int(np.count_nonzero(~self.drills))

    @classmethod
    def join(cls, parts: Sequence[Games]) -> Games:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Job(NamedTuple):
    weights: bytes | None  # None for playouts
    rules: Sequence[Rules]  # from which each game draws
    games: int
    simulations: int
    seed: int


def play(job: Job, stop: Event | None = None) -> Games:
    player = _SelfPlayer(job, stop)
    return Games.join([*map(player.game, player.rng.choices(job.rules, k=job.games))])


class _SelfPlayer:
    def __init__(self, job: Job, stop: Event | None) -> None:
        self.rng, self._stop, self._simulations = random.Random(job.seed), stop, job.simulations
        self._network = None if job.weights is None else network_of(job.weights)
        self._solver = Solver(_MEGABYTES)
        self._search: Search | LearnedSearch
        if self._network is None:
            self._search = Search(_MEGABYTES, None, None, True)
        else:
            self._search = LearnedSearch(_MEGABYTES, self._network, _CONSTANTS)

    def game(self, rules: Rules) -> Games:
        board, turns = Board(rules), []
        self._open(board)
        self._search.forget()
        is_decided = False
        while not board.is_over():
            turns.append(self._move(board, is_decided))
            is_decided = abs(turns[-1].value) > DECIDED
        solve_ending(board, turns, self._solver, _SOLVER_NODES_PER_SIMULATION * self._simulations)
        game = _record(board, turns, _turns.weights(turns), is_drill=False)
        if self._network is None or len(rules.points) < _DRILL_POINTS[0]:
            return game
        return Games.join([game, *(self._drill(board, self._network) for _ in range(_DRILLS))])

    def _drill(self, game: Board, network: Network) -> Games:
        board, points, turns = game.copy(), self.rng.randint(*_DRILL_POINTS), []
        while board.moves and count_live(board) < points:
            board.pop()
        while not board.is_over():
            turns.append(turn := _turns.unsearched(network.logits(board)))
            shares = _turns.softmax(turn.logits).tolist()
            board.push(self.rng.choices(board.legal_moves(), shares)[0])
        nodes = _DRILL_NODES_PER_SIMULATION * self._simulations
        turns = turns[len(turns) - solve_margins(board, turns, self._solver, nodes) :]
        weights = [_DRILL_WEIGHT] * len(turns)
        return _record(board, turns, weights, is_drill=True)

    def _open(self, board: Board) -> None:
        """Plays an opening that leaves a legal move."""
        rng, network, points = self.rng, self._network, len(board.rules.points)
        length = at_random = min(int(rng.expovariate(1 / (_RANDOM_SHARE * points))), points // 2)
        if network is not None and rng.random() < _LEAP_CHANCE:
            length = max(length, int(rng.random() * _LEAP_SHARE * points))
        for ply in range(length):
            moves, shares = board.legal_moves(), None
            if network is not None and ply >= at_random:
                shares = _turns.softmax(np.array(network.logits(board)[1])).tolist()
            if network is not None and ply == length - 1:
                board.push(_most_even(board, rng.choices(moves, k=_BALANCING_TRIES), network))
            else:
                board.push(rng.choices(moves, shares)[0])
            if board.is_over():
                board.pop()
                return

    def _move(self, board: Board, is_decided: bool) -> Turn:
        rng, network = self.rng, self._network
        is_full = network is None or (rng.random() < _FULL_SHARE and not is_decided)
        effort = self._simulations if is_full else self._simulations // _CHEAP_DIVISOR + 1
        effort *= PLAYOUTS_PER_SIMULATION if network is None else 1
        self._search.run(board, Control(None, self._stop), effort, 1, rng.getrandbits(64))
        if self._stop is not None and self._stop.is_set():
            raise StoppedError
        result, moves = self._search.result(0), board.legal_moves()
        turn = _turns.searched(board, result, network and network.logits(board), is_full)
        turn.played = moves.index(result.move)
        if len(board.moves) < _DRAWING_SHARE * len(board.rules.points) and not turn.is_exact:
            [turn.played] = rng.choices(range(len(moves)), np.square(turn.visits).tolist())
        board.push(moves[turn.played])
        return turn


def _record(board: Board, turns: Sequence[Turn], weights: ArrayLike, is_drill: bool) -> Games:
    """`turns` are the last of the game."""
    rules, earlier = board.rules, [0] * (len(board.moves) - len(turns))
    fewest = 0 if len(rules.points) < _DRILL_POINTS[0] else _FEWEST_CHOICES
    if not is_drill:  # so that every game has something to fit
        fewest = min(fewest, len(turns[0].policy))
    shares = np.hstack([[], *(turn.policy / (turn.policy.max() or 1) for turn in turns)])
    worth = [len(turn.policy) >= fewest for turn in turns]
    return Games(
        np.array([_start(rules)], np.bytes_),
        np.array([len(board.moves)], np.int16),
        np.array([*map(rules.index, board.moves)], np.int16),
        np.array([*earlier, *_turns.value_targets(turns)], np.float16),
        np.array([*earlier, *(len(turn.policy) for turn in turns)], np.int16),
        np.rint(255 * np.sqrt(shares)).astype(np.uint8),
        np.array([*earlier, *np.multiply(weights, worth)], np.float16),
        np.array([*earlier, *(turn.margin for turn in turns)], np.float16),
        np.array([is_drill]),
    )


@lru_cache
def _start(rules: Rules) -> str:
    return str(Board(rules))


def _most_even(board: Board, moves: Sequence[Point], network: Network) -> Point:
    return min(moves, key=lambda move: abs(network.logits(_turns.after(board, move))[0]))
