"""The NoGo board."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from nogo._arguments import flag, show
from nogo._board import BoardCore
from nogo.errors import FormatError, InvalidPositionError
from nogo.primitives import Color, MoveLike
from nogo.rules import Rules, Symmetry

# Text and pictures are imported on first use, to keep `import nogo` quick.
if TYPE_CHECKING:
    from nogo.svg import SVG, Heatmap

__all__ = ["Board"]

_PICKLE_VERSION = 1
_COLORS = {color.value: color for color in Color}
_B = TypeVar("_B", bound="Board")


class Board(BoardCore):
    """A position, and the moves that led to it from its set-up.

    `Board(7)` is short for `Board(Rules(7))`. Boards are equal when their rules, stones and turn
    are. They are mutable, so unhashable: use `key`.

    >>> board = Board(3)
    >>> board.push("A2"); board.push("A3")
    >>> board.why_illegal("B3")
    Illegal.CAPTURE
    >>> print(board)
      A B C
    3 O . .
    2 X . .
    1 . . .
    Black to move
    """

    __slots__ = ("__weakref__",)
    __hash__ = None  # type: ignore[assignment]
    # Without this, Python would iterate by indexing.
    __iter__ = None

    @classmethod
    def from_diagram(
        cls, text: str, turn: Color | None = None, *, rules: Rules | None = None
    ) -> Self:
        """The position in a diagram, as `str(board)` prints it or as people type it.

        `turn` and `rules` override what the text says. If neither gives the turn, equal numbers of
        stones mean Black and one more black stone means White.

        >>> Board.from_diagram("X.|..").turn
        Color.WHITE
        """
        from nogo.diagram import parse

        read = parse(text)
        if rules is None:
            rules = read.rules
        _require_size(rules, read.rules.width, read.rules.height)
        if rules.holes != read.rules.holes:
            point = min(rules.holes ^ read.rules.holes)
            raise InvalidPositionError(
                f"the diagram and the rules disagree on whether {rules.vertex(point)} is a hole"
            )
        return cls.from_numpy(read.stones, read.turn if turn is None else turn, rules=rules)

    @classmethod
    def from_numpy(
        cls, array: ArrayLike, turn: Color | None = None, *, rules: Rules | None = None
    ) -> Self:
        """The position in an array of shape (height, width): 1 Black, -1 White, 0 otherwise."""
        try:
            cells = np.asarray(array)
        except ValueError:
            raise InvalidPositionError("the rows of a board must be equally long") from None
        if cells.dtype.kind not in "iuf":
            raise TypeError(f"a board's array must hold numbers, not {cells.dtype}")
        if cells.ndim != 2:
            raise InvalidPositionError(f"a board's array has two dimensions, not {cells.ndim}")
        if rules is None:
            try:
                rules = Rules(cells.shape[1], cells.shape[0])
            except ValueError as error:
                raise InvalidPositionError(str(error)) from None
        _require_size(rules, cells.shape[1], cells.shape[0])
        black, white = cells == 1, cells == -1
        wrong = ~(black | white | (cells == 0))
        if wrong.any():
            y, x = np.argwhere(wrong)[0]
            raise InvalidPositionError(f"array[{y}, {x}] is {cells[y, x]}, not 1, -1 or 0")
        if turn is None:
            turn = _turn_from_counts(int(black.sum()), int(white.sum()))
        board = cls(rules)
        board._set_up((black.astype(np.int8) - white).tobytes(), turn)
        return board

    @property
    def canonical_key(self) -> int:
        """The least `key` over `rules.symmetries`, so the same for mirrored positions."""
        return min(self._key_under(images) for images in self.rules._index_maps.values())

    def transformed(self, symmetry: Symmetry) -> Self:
        """A new board with the set-up and every move taken through one of `rules.symmetries`."""
        rules = self.rules
        rules.transform(0, symmetry)  # refuses a symmetry that these rules lack
        images = rules._index_maps[symmetry]
        stones, turn, history = self._record()
        moved = bytearray(len(stones))
        for index, stone in zip(images, stones, strict=True):
            moved[index] = stone
        history = [(color, images[index]) for color, index in history]
        board = self._replay(rules, bytes(moved), turn, history)
        getattr(board, "__dict__", {}).update(getattr(self, "__dict__", {}))
        return board

    def diagram(self) -> str:
        """Bare rows of X, O, . and # (a hole), top row first."""
        from nogo.diagram import rows

        return "\n".join(rows(self.rules, self.to_numpy()))

    def svg(
        self,
        *,
        size: int | None = None,
        coordinates: bool = True,
        last_move: bool = True,
        legal: bool | Color = False,
        heatmap: Heatmap | None = None,
        title: str | None = None,
    ) -> SVG:
        """A picture of the board, as text that Jupyter shows.

        Args:
            size: The longer side in pixels.
            coordinates: Whether to label the rows and columns.
            last_move: Whether to mark the last move.
            legal: Marks the legal points of a colour, or for True those of the side to move.
            heatmap: Numbers to shade points by, as `{move: number}` or an array of shape
                (height, width). The largest is the darkest. NaN leaves a point out.
            title: The picture's accessible name.
        """
        from nogo.svg import draw

        board = self.copy()
        color = legal if isinstance(legal, Color) else None
        return draw(
            board.rules,
            board.to_numpy(),
            size=size,
            coordinates=coordinates,
            last_move=board.moves[-1] if last_move and board.moves else None,
            marks=board.legal_moves(color) if color or flag("legal", legal) else (),
            heatmap=heatmap,
            title=title,
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        from nogo.diagram import render

        board = self.copy()
        return render(board.rules, board.to_numpy(), board.turn, board.winner())

    def __repr__(self) -> str:
        board = self.copy()
        rules, rows = board.rules, board.diagram().split()
        if board == Board(rules):
            return f"Board({rules!r})"
        options = f", rules={rules!r}" if rules.forbid_center_opening else ""
        return f"Board.from_diagram({'|'.join(rows)!r}, {board.turn!r}{options})"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        board = memo[id(self)] = self.copy()
        if hasattr(self, "__dict__"):
            vars(board).update(copy.deepcopy(vars(self), memo))
        return board

    def __reduce__(self) -> tuple[Any, ...]:
        state = getattr(self, "__dict__", None) or None
        return _restore, (type(self), _PICKLE_VERSION, self.rules, *self._record()), state

    def _record(self) -> tuple[bytes, int, list[tuple[int, int]]]:
        """The set-up stones and turn, and the (colour, index) of each move, in plain types."""
        start = self.copy()
        width = start.rules.width
        history = [(color._value_, y * width + x) for color, (x, y) in start.history]
        for _ in history:
            start.pop()
        return start.to_numpy().tobytes(), start.turn.value, history

    @classmethod
    def _replay(
        cls, rules: Rules, stones: bytes, turn: int, history: Iterable[tuple[int, MoveLike]]
    ) -> Self:
        """The board that `_record` describes. Every move is checked again."""
        board = BoardCore.__new__(cls)
        BoardCore.__init__(board, rules)
        board._set_up(stones, Color(turn))
        for color, move in history:
            BoardCore.push(board, move, _COLORS[color])
        return board

    def _with_turn(self, turn: Color) -> Self:
        """A new board with these stones. It has a history only if the turn stays."""
        if turn is self.turn:
            return self.copy()
        return self._replay(self.rules, self.to_numpy().tobytes(), turn.value, ())


def playable_board(rules: Rules | int) -> Board:
    """The empty board, for a caller that has no use for a game without moves."""
    board = Board(rules)
    if board.is_over():
        raise ValueError(f"Black has no first move under {board.rules}")
    return board


def _restore(
    cls: type[_B],
    version: int,
    rules: Rules,
    stones: bytes,
    turn: int,
    history: Iterable[tuple[int, MoveLike]],
) -> _B:
    """Named by stored pickles."""
    if version != _PICKLE_VERSION:
        raise FormatError(f"this board was pickled in format {show(version)}: upgrade nogo")
    try:
        return cls._replay(rules, stones, turn, history)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise FormatError(f"this pickled board is damaged: {error}") from None


def _require_size(rules: Rules, width: int, height: int) -> None:
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be Rules, not {show(rules)}")
    if (rules.width, rules.height) != (width, height):
        raise InvalidPositionError(
            f"the position is {width}x{height}, but the rules are for {rules.width}x{rules.height}"
        )


def _turn_from_counts(black: int, white: int) -> Color:
    if black - white not in (0, 1):
        raise InvalidPositionError(
            f"with {black} black and {white} white stones the turn cannot be told: "
            "give turn, or add a line such as 'Black to move' to a diagram"
        )
    return Color.BLACK if black == white else Color.WHITE
