"""A record of one game, and the loop that plays one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from threading import Event
from typing import Any, Self

from nogo import _arguments as check
from nogo.board import Board
from nogo.errors import FormatError, IllegalMoveError, Resign
from nogo.primitives import BoardLike, Color, MoveLike, Point
from nogo.search import PlayerLike, move_function

__all__ = ["Game", "Reason", "play_game"]


class Reason(StrEnum):
    """Why a game ended. Each equals its name in lower case."""

    NO_MOVES = "no_moves"
    FIVE = "five"
    DRAW = "draw"
    RESIGN = "resign"
    ILLEGAL = "illegal"
    TIME = "time"
    ERROR = "error"


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """A game's moves from its set-up position, its players and its result.

    Attributes:
        black: Black's name.
        white: White's name.
        winner: None if the game is unfinished or drawn.
        reason: Why it ended; None if it is unfinished.
        losing_move: A final pass or illegal move, which `moves` never holds.
        human: The side that a person played, where the record says.
    """

    _final: Any
    _: KW_ONLY
    black: str | None = None
    white: str | None = None
    winner: Color | None = None
    reason: Reason | None = None
    losing_move: MoveLike | None = None
    human: Color | None = None

    def __post_init__(self) -> None:
        for name, kind in (("black", str), ("white", str), ("winner", Color), ("human", Color)):
            value = getattr(self, name)
            if value is not None and not isinstance(value, kind):
                raise TypeError(f"{name} must be a {kind.__name__}, not {check.show(value)}")
        if self.reason is not None and self.reason not in list(Reason):
            raise ValueError(
                f"reason must be one of {', '.join(Reason)}: {check.show(self.reason)}"
            )
        board = _copy(self._final)
        winner, reason = self.winner, None if self.reason is None else Reason(self.reason)
        if (
            board.is_over()
            and reason in (None, Reason.NO_MOVES)
            and winner in (None, board.winner())
        ):
            winner, reason = board.winner(), Reason.NO_MOVES
        elif reason is Reason.NO_MOVES:
            raise ValueError("the reason is no_moves, but the board does not show that result")
        vars(self).update(_final=board, winner=winner, reason=reason)

    @classmethod
    def from_board(cls, board: BoardLike, **details: Any) -> Self:
        """The game that a board's history holds. A finished board gives the winner and reason.

        >>> board = Board(2)
        >>> for move in ("A1", "B2", "A2"):
        ...     board.push(move)
        >>> Game.from_board(board, black="me")
        <Game me against ?: 3 moves, Black won (no_moves)>
        """
        return cls(board, **details)

    @property
    def moves(self) -> list[Point]:
        """The legal moves made, as a new list."""
        return list(self._final.moves)

    def board(self, ply: int | None = None) -> Board:
        """A new board after `ply` moves, by default all. A negative `ply` counts from the end."""
        board: Board = self._final.copy()
        length = len(board.moves)
        ply = length if ply is None else check.integer("ply", ply)
        if not -length <= ply <= length:
            raise IndexError(f"ply {check.show(ply)} is not in a game of {length} moves")
        for _ in range(length - ply if ply >= 0 else -ply):
            board.pop()
        return board

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Game):
            return NotImplemented
        return (
            vars(self) == vars(other)
            and self._final.history == other._final.history
            and self.board(0) == other.board(0)
        )

    def __repr__(self) -> str:
        result = f"{self.winner.name.title()} won" if self.winner else "no winner"
        return (
            f"<Game {self.black or '?'} against {self.white or '?'}: "
            f"{len(self.moves)} moves, {result} ({self.reason or 'unfinished'})>"
        )


def play_game(
    black: PlayerLike,
    white: PlayerLike,
    board: BoardLike | None = None,
    *,
    seed: int | None = None,
    stop: Event | None = None,
    progress: Callable[[Any], object] | None = None,
) -> Game:
    """Play from `board`, by default an empty 9x9 one, to the end.

    Players get copies of the board. One that resigns, passes or moves illegally loses; any other
    exception in a player propagates. `seed` reseeds the players through their `new_game`.
    `progress` gets a copy of the board after each move. After `stop` the game is unfinished.

    >>> from nogo import GreedyPlayer, RandomPlayer
    >>> play_game(GreedyPlayer(), RandomPlayer(), seed=1).winner
    Color.BLACK
    """
    players = {Color.BLACK: black, Color.WHITE: white}
    choosers = {color: _chooser(player, stop) for color, player in players.items()}
    names = {"black": _name(black), "white": _name(white)}
    check.optional_event(stop)
    check.optional_callback("progress", progress)
    board = Board() if board is None else _copy(board)
    seeds = None if seed is None else check.generator(seed)
    for player in players.values():
        if hasattr(player, "new_game"):
            player.new_game(None if seeds is None else seeds.getrandbits(31))

    while not board.is_over() and not (stop is not None and stop.is_set()):
        color = board.turn
        try:
            move = choosers[color](board.copy())
        except Resign:
            return Game.from_board(board, **names, winner=color.other, reason=Reason.RESIGN)
        if stop is not None and stop.is_set():
            break
        try:
            board.push(move)
        except (IllegalMoveError, FormatError) as error:
            move = error.move if isinstance(error, IllegalMoveError) else move
            return Game.from_board(
                board, **names, winner=color.other, reason=Reason.ILLEGAL, losing_move=move
            )
        except TypeError as error:
            raise TypeError(f"{_name(players[color])} did not return a move: {error}") from None
        if progress is not None:
            progress(board.copy())
    return Game.from_board(board, **names)


def _chooser(player: PlayerLike, stop: Event | None) -> Callable[[Any], MoveLike]:
    choose = move_function(player)
    if stop is not None and hasattr(player, "search"):
        return lambda board: player.search(board, time=None, stop=stop).move
    return choose


def _copy(board: BoardLike) -> BoardLike:
    if not hasattr(board, "legal_moves"):
        raise TypeError(f"board must be a nogo.Board, not {check.show(board)}")
    return board.copy()


def _name(player: object) -> str:
    name = getattr(player, "name", None) or getattr(player, "__name__", None)
    return name if isinstance(name, str) else type(player).__name__
