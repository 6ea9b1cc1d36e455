"""Monte Carlo tree search."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from threading import Event
from typing import Any, SupportsFloat, TypeAlias

from nogo import _arguments as check
from nogo._control import Control, useful_threads
from nogo.board import Board
from nogo.players import _base
from nogo.players._mcts import Search
from nogo.primitives import Point
from nogo.search import SearchResult

__all__ = ["MCTSPlayer"]

Evaluation: TypeAlias = Callable[
    [Board], SupportsFloat | tuple[SupportsFloat, Mapping[Any, SupportsFloat]]
]

_UNLIMITED = 2**62


class MCTSPlayer(_base.SearchingPlayer):
    """Monte Carlo tree search that proves wins and losses, and keeps its tree between moves.

    Args:
        time: Seconds a move. With neither this nor `simulations`, 1.
        simulations: Simulations a move. With both limits, the first one reached ends the search.
        threads: Threads that share the tree.
        seed: With one thread and no time limit, makes the play repeat exactly.
        evaluate: "auto" (the strongest for the rules), "playouts", or a function of the board.
            That returns a value in [-1, 1] for the side to move, or `(value, {move: prior})`. It
            gets a copy of the board, and never a finished one.
        exploration: The weight of the exploration term; None suits the evaluation.
        rave: Whether a playout also informs the moves that it made later. Playouts only.
        max_memory_mb: The size at which the tree stops growing. The search goes on.

    >>> board = Board.from_diagram("...")
    >>> result = MCTSPlayer(simulations=1000, seed=1).search(board)
    >>> board.rules.vertex(result.move), result.winner
    ('B1', Color.BLACK)
    """

    simulations: int | None
    threads: int
    exploration: float | None
    rave: bool
    _native: Search | None

    def __init__(
        self,
        *,
        time: float | None = None,
        simulations: int | None = None,
        threads: int = 1,
        seed: int | None = None,
        evaluate: str | os.PathLike[str] | Evaluation = "auto",
        exploration: float | None = None,
        rave: bool = True,
        max_memory_mb: float = 128,
    ) -> None:
        _base.check_evaluation(evaluate, "playouts")
        if simulations is not None:
            simulations = check.integer("simulations", simulations, 1)
        if exploration is not None:
            exploration = check.real("exploration", exploration, 0, 1e6)
        self._random = check.generator(seed)
        super().__init__(
            time=check.optional_seconds(time),
            simulations=simulations,
            threads=check.thread_count(threads),
            seed=seed,
            evaluate=evaluate,
            exploration=exploration,
            rave=check.flag("rave", rave),
            max_memory_mb=_base.memory_limit(max_memory_mb),
        )

    def choose_move(self, board: Board) -> Point:
        """The best move found. A forced move is played at once."""
        board = _base.starting_position(board)
        return self.search(board, simulations=1 if board.count_legal() == 1 else None).move

    def search(
        self,
        board: Board,
        *,
        time: float | None = None,
        simulations: int | None = None,
        stop: Event | None = None,
        progress: _base.Progress | None = None,
    ) -> SearchResult:
        """Search until a limit, `stop` or a proof.

        A limit given here replaces the player's own of that name. `progress` gets the result so
        far about ten times a second, and the final one.
        """
        time, simulations = self._limits(time, "simulations", simulations)
        check.optional_callback("progress", progress)
        control = Control(time, stop)
        board = _base.starting_position(board)
        with self._exclusive():
            # An exception can leave simulations half done, so the tree is put back only at the end.
            search, self._native = self._native or self._new_search(), None
            if progress is not None:
                control.report = lambda: progress(search.result(control.seconds))
            search.run(
                board,
                control,
                min(simulations or _UNLIMITED, _UNLIMITED),
                useful_threads(self._settings["threads"]),
                self._random.getrandbits(64),
            )
            self._native = search
            result = search.result(control.seconds)
            if progress is not None:
                progress(result)
            return result

    def new_game(self, seed: int | None = None) -> None:
        """Clear the tree and, given a seed, play as a fresh player with that seed would."""
        with self._exclusive():
            if seed is not None:
                self._random = check.generator(seed)
            if self._native is not None:
                self._native.forget()

    def _new_search(self) -> Search:
        settings = self._settings
        evaluate = settings["evaluate"] if callable(settings["evaluate"]) else None
        return Search(
            evaluate, settings["exploration"], settings["rave"], settings["max_memory_mb"]
        )
