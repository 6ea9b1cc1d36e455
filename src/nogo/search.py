"""What a player is, and what a search returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, runtime_checkable

from nogo._support.generics import BoardT, BoardT_contra
from nogo.pickles import Versioned
from nogo.primitives import Color, MoveLike, Point

__all__ = ["Candidate", "Player", "PlayerLike", "SearchResult"]


@runtime_checkable
class Player(Protocol[BoardT_contra]):
    """Anything that chooses moves. A bare `Player` plays NoGo, and `Player[gomoku.Board]` Gomoku.

    These methods are optional, and used when present:

    - `search(board, *, time, stop)`, returning a `SearchResult`, so that a clock can be kept;
    - `new_game(seed)`, to clear what was kept. A seed of None keeps the random stream going;
    - `close()`, to release what the player holds.

    >>> from nogo import Board, RandomPlayer, play_game
    >>> class FirstMove:
    ...     def choose_move(self, board: Board) -> Point:
    ...         return board.legal_moves()[0]
    >>> play_game(FirstMove(), RandomPlayer()).moves[0]
    Point(x=0, y=0)
    """

    def choose_move(self, board: BoardT_contra, /) -> MoveLike:
        """Choose a move for the side to move, or raise `Resign`."""


#: A `Player`, or a plain function from a board to a move. It is generic in the board as that is.
PlayerLike: TypeAlias = Player[BoardT] | Callable[[BoardT], MoveLike]


class _Triple(NamedTuple):
    move: Point
    value: float
    visits: int


class Candidate(_Triple):
    """A move at the root of a search. It unpacks, and compares, as `(move, value, visits)`.

    Attributes:
        move: The move.
        value: For the side that makes it. Without a visit or a proof, MCTS gives the mean of the
            other unproven moves, or else its guess at the position.
        visits: The work spent on it.

    >>> move, value, visits = candidate = Candidate(Point(0, 0), 0.5, 7, prior=0.25)
    >>> visits, candidate.prior, candidate.pv
    (7, 0.25, (Point(x=0, y=0),))
    """

    move: Point
    value: float
    visits: int
    _details: tuple[float | None, tuple[Point, ...], Color | None] = None, (), None

    def __new__(
        cls,
        move: Point,
        value: float,
        visits: int,
        prior: float | None = None,
        pv: tuple[Point, ...] = (),
        winner: Color | None = None,
    ) -> Self:
        self = tuple.__new__(cls, (move, value, visits))
        self._details = prior, pv, winner
        return self

    @property
    def prior(self) -> float | None:
        """Its share of the candidates' priors, or None from a search without priors."""
        return self._details[0]

    @property
    def pv(self) -> tuple[Point, ...]:
        """The expected line of play, starting with `move`."""
        return self._details[1] or (self.move,)

    @property
    def winner(self) -> Color | None:
        """The winner with perfect play after this move, only when that is proven."""
        return self._details[2]

    def _replace(self, /, **changes: Any) -> Self:
        details: dict[str, Any] = dict(zip(("prior", "pv", "winner"), self._details, strict=True))
        return type(self)(**self._asdict() | details | changes)

    __replace__ = _replace

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self, *self._details)


@dataclass(frozen=True)
class SearchResult(Versioned):
    """The outcome of a search. Values are for the side to move.

    Attributes:
        move: The move to play.
        value: In [-1, 1] from MCTS. From Minimax, in the evaluation's units, and infinite when
            the game is decided.
        winner: The winner with perfect play, only when that is proven.
        pv: The expected line of play, starting with `move`.
        candidates: Best first: every legal move, or all of `moves` (MCTS), or the moves searched
            (Minimax). From Minimax, every value after the first `lines` is an upper bound.
        nodes: This call's simulations (MCTS) or positions (Minimax).
        depth: The length of `pv` (MCTS), or the last depth that was finished (Minimax).
        seconds: The time taken.
    """

    move: Point
    value: float
    winner: Color | None
    pv: tuple[Point, ...]
    candidates: tuple[Candidate, ...]
    nodes: int
    depth: int
    seconds: float
