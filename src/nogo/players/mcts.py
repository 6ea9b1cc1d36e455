"""Monte Carlo tree search."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeAlias

from numpy.typing import ArrayLike

from nogo._engine.playout_search import Search
from nogo._player_base.searching import starting_position
from nogo._player_base.tree_player import UNLIMITED, TreePlayer
from nogo._support import arguments as check
from nogo._support.control import Control, useful_threads
from nogo.board import Board
from nogo.hooks import NativeFunction, NodeStats
from nogo.players._evaluation import function_for, network_for, read_evaluation
from nogo.players._pondering import Pondering
from nogo.players.network import Network
from nogo.primitives import MoveLike, Point
from nogo.tree import Node

__all__: list[str] = []

# So that a forgotten player does not keep a processor busy.
_PONDER_SECONDS, _PONDER_TURNS = 60.0, 3

#: What `MCTSPlayer` takes as `evaluate`: a name, a network or its file, or a function.
MCTSEvaluation: TypeAlias = (
    Literal["auto", "learned", "playouts"]
    | os.PathLike[str]
    | Network
    | Callable[
        [Board], SupportsFloat | tuple[SupportsFloat, Mapping[Any, SupportsFloat] | ArrayLike]
    ]
    | NativeFunction
)


class MCTSPlayer(TreePlayer):
    """Monte Carlo tree search that proves wins and losses, and keeps its tree between moves.

    Its arguments are attributes too, and setting one starts the player afresh.

    Args:
        time: Seconds a move. With neither this nor `simulations`, 1.
        simulations: Simulations a move. With both limits, the first one reached ends the search.
        threads: Threads that share the tree, up to 1,024. At most twice the processors are started.
        seed: With one thread and no time limit, makes the play repeat exactly.
        evaluate: "learned" (the built-in network), "playouts", "auto" (the network, unless
            there is a `playout`), a `Network`, the Path of a weights file, or a function
            of the board. The file is read at once, and travels inside a pickle. The function
            returns a value in [-1, 1] for the side to move, or `(value, priors)`, with priors as
            `{move: prior}` or an array over the points. It gets a copy of the board, and never a
            finished one.
        playout: Chooses the moves of the playouts: a `PatternPolicy`, or a function from a board to
            a move. With it, "auto" means playouts, and no other evaluation is taken.
        select: `select(node)` gives the index of the child to visit, from a `NodeStats`. It takes
            the place of `exploration`. Like `evaluate` and `playout`, it may be a native function.
        exploration: The weight of the exploration term, for values scaled to [0, 1]. None is 0.42
            with a network, 0.005 with RAVE, 0.3 without, and 1.25 with a function's priors.
        rave: Whether a playout also informs the moves that it made later. Playouts only.
        max_memory_mb: The most that the tree takes. With a network, a full tree drops its least
            visited half. Otherwise it grows more slowly as it nears this, and then stops growing.
        solver: Whether to solve endgames exactly, when time is the only limit. That takes up to
            half of the time and 5 s, and a quarter of `max_memory_mb` more.
        ponder: Whether to go on searching in the background after choosing a move, until the next
            call. See `start_pondering`. Such play does not repeat.

    >>> board = Board.from_diagram("...")
    >>> result = MCTSPlayer(simulations=1000, seed=1).search(board)
    >>> board.rules.vertex(result.move), result.winner
    ('B1', Color.BLACK)
    """

    threads: int
    evaluate: MCTSEvaluation
    playout: Callable[[Board], MoveLike] | NativeFunction | None
    select: Callable[[NodeStats], SupportsIndex] | NativeFunction | None
    rave: bool
    solver: bool
    ponder: bool

    def __init__(
        self,
        *,
        time: float | None = None,
        simulations: int | None = None,
        threads: int = 1,
        seed: int | None = None,
        evaluate: MCTSEvaluation = "auto",
        playout: Callable[[Board], MoveLike] | NativeFunction | None = None,
        select: Callable[[NodeStats], SupportsIndex] | NativeFunction | None = None,
        exploration: float | None = None,
        rave: bool = True,
        max_memory_mb: float = 128,
        solver: bool = True,
        ponder: bool = False,
    ) -> None:
        self._weights = read_evaluation(evaluate, "playouts")
        _check_hooks(evaluate, playout, select, exploration)
        super().__init__(
            time=time,
            simulations=simulations,
            threads=check.thread_count(threads),
            seed=seed,
            evaluate=evaluate,
            playout=playout,
            select=select,
            exploration=exploration,
            rave=check.flag("rave", rave),
            max_memory_mb=max_memory_mb,
            solver=check.flag("solver", solver),
            ponder=check.flag("ponder", ponder),
        )
        self._pondering: Pondering | None = None

    @property
    def is_pondering(self) -> bool:
        """Whether the player is searching in the background now."""
        pondering = self._pondering
        return pondering is not None and pondering.is_running()

    def start_pondering(self, board: Board) -> None:
        """Search a position in the background, and return at once. A later search keeps the tree.

        It ends at the player's next call, at a proof, or after a minute or three times `time`,
        whichever is longer. With `ponder=True`, each search does this for the position after its
        move, unless it was given `moves` or was stopped.
        """
        board = starting_position(board)
        with self._exclusive():
            self._ponder(board)

    def stop_pondering(self) -> None:
        """End the search in the background, if there is one, and keep its tree."""
        with self._exclusive():
            pass

    def tree(self, depth: int | None = None) -> Node | None:
        """Return a read-only copy of the tree, or None if the player holds none.

        Its root is the position that was last searched or pondered, and pondering goes on. `depth`
        leaves out what lies more moves below the root.
        """
        pondering = self._pondering if self.is_pondering else None
        root = super().tree(depth)
        if pondering is not None:
            with self._exclusive():
                self._ponder(pondering.board, pondering.seconds_left())
        return root

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        with super()._exclusive():
            if self._pondering is not None:
                pondering, self._pondering = self._pondering, None
                self._native = pondering.finish()
            yield

    def _after_move(self, board: Board, move: Point) -> None:
        if self.ponder:
            board.push(move)
            if not board.is_over():
                self._ponder(board)

    def _ponder(self, board: Board, seconds: float | None = None) -> None:
        if seconds is None:
            seconds = max(_PONDER_SECONDS, _PONDER_TURNS * (self.time or 0))
        search, self._native = self._search_for(board), None
        work = UNLIMITED, useful_threads(self.threads), self._random.getrandbits(64)
        self._pondering = Pondering(self, search, board, seconds, work)

    def _search_for(self, board: Board) -> Any:
        if self._native is not None:
            return self._native
        evaluate, exploration = self._settings["evaluate"], self.exploration
        network = network_for(evaluate, self._weights, self.playout is None)
        select = function_for("select", self.select)
        if network is None:
            function, playout = (
                function_for("evaluate", evaluate),
                function_for("playout", self.playout),
            )
            return Search(self.max_memory_mb, function, exploration, self.rave, playout, select)
        from nogo._engine.network_search import LearnedSearch

        constants = self._constants
        if exploration is not None:
            constants = constants._replace(exploration=exploration)
        return LearnedSearch(self.max_memory_mb, network, constants, select)

    def _run(
        self, search: Any, board: Board, control: Control, simulations: int, moves: list[int] | None
    ) -> None:
        threads = useful_threads(self.threads)
        search.run(board, control, simulations, threads, self._random.getrandbits(64), moves)


def _check_hooks(evaluate: object, playout: object, select: object, exploration: object) -> None:
    for name, hook, kinds in (
        ("playout", playout, "a PatternPolicy or a function from a board to a move"),
        ("select", select, "a function from a node to the index of a child"),
    ):
        if hook is not None and (isinstance(hook, type) or function_for(name, hook) is None):
            raise TypeError(f"{name} must be {kinds}, not {check.show(hook)}")
    if playout is not None and not (isinstance(evaluate, str) and evaluate in ("auto", "playouts")):
        raise ValueError(
            f"playout would go unused, since evaluate={check.show(evaluate)} values the leaves "
            "in place of playouts: give one of the two"
        )
    if select is not None and exploration is not None:
        raise ValueError("exploration would go unused, since select replaces the rule that has it")
