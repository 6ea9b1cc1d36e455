"""The shape of the board and the rule options."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from nogo._arguments import flag, integer, show
from nogo.coordinates import Symmetry, column_name, image, locate
from nogo.errors import OffBoardError
from nogo.primitives import MoveLike, Point

__all__ = ["MAX_POINTS", "MAX_SIDE", "Rules", "Symmetry"]

MAX_SIDE = 52
MAX_POINTS = 361


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A rectangle, square unless `height` is given, less its `holes`.

    `forbid_center_opening` keeps Black off the centre while the board is empty. It has no effect
    unless both sides are odd.

    >>> rules = Rules(5, 4)
    >>> rules.point("B1"), rules.index("B1"), rules.vertex((1, 3))
    (Point(x=1, y=3), 16, 'B1')
    """

    width: int
    height: int
    holes: frozenset[Point]
    forbid_center_opening: bool

    def __init__(
        self,
        width: int = 9,
        height: int | None = None,
        *,
        holes: Iterable[MoveLike] = (),
        forbid_center_opening: bool = False,
    ) -> None:
        width = integer("width", width, 1, MAX_SIDE)
        height = width if height is None else integer("height", height, 1, MAX_SIDE)
        if width * height > MAX_POINTS:
            raise ValueError(
                f"{width}x{height} is too large: a board has at most {MAX_POINTS} points"
            )
        if isinstance(holes, str | bytes | Point) or not isinstance(holes, Iterable):
            raise TypeError(f"holes must be a collection of points, not {show(holes)}")
        if type(holes) is tuple and len(holes) == 2 and all(type(n) is int for n in holes):
            raise TypeError(f"holes must be a collection of points: for one, write [{holes}]")
        fields = vars(self)
        if fields:
            raise TypeError("Rules are frozen: make new ones")
        fields.update(width=width, height=height)
        fields["holes"] = frozenset(self.point(hole) for hole in holes)
        fields["forbid_center_opening"] = flag("forbid_center_opening", forbid_center_opening)

    def point(self, move: MoveLike) -> Point:
        """The move as a `Point`. A hole has coordinates too; outside the rectangle is an error."""
        point = locate(move, self.width, self.height)
        if point is None:
            raise OffBoardError(f"{show(move)} is off the {self.width}x{self.height} board")
        return point

    def index(self, move: MoveLike) -> int:
        """The move as an action index, `y * width + x`."""
        x, y = self.point(move)
        return y * self.width + x

    def vertex(self, move: MoveLike) -> str:
        """The move as a GTP vertex."""
        x, y = self.point(move)
        return f"{column_name(x)}{self.height - y}"

    @cached_property
    def points(self) -> tuple[Point, ...]:
        """Every point that can hold a stone, in index order."""
        grid = (Point(x, y) for y in range(self.height) for x in range(self.width))
        return tuple(point for point in grid if point not in self.holes)

    def neighbors(self, move: MoveLike) -> tuple[Point, ...]:
        """The adjacent points, in index order and without holes."""
        x, y = self.point(move)
        around = (Point(x, y - 1), Point(x - 1, y), Point(x + 1, y), Point(x, y + 1))
        return tuple(
            point
            for point in around
            if 0 <= point.x < self.width and 0 <= point.y < self.height and point not in self.holes
        )

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """Those of the eight that keep the shape and the holes, the identity first."""
        return tuple(
            symmetry
            for symmetry in Symmetry
            if (self.width == self.height or not symmetry.swaps_axes)
            and {image(hole, symmetry, self.width, self.height) for hole in self.holes}
            == self.holes
        )

    def transform(self, move: MoveLike, symmetry: Symmetry) -> Point:
        """Where one of `symmetries` takes a move."""
        if not isinstance(symmetry, Symmetry):
            raise TypeError(f"symmetry must be a Symmetry, not {show(symmetry)}")
        if symmetry not in self.symmetries:
            raise ValueError(f"{symmetry} does not keep the shape and holes of {self}")
        return image(self.point(move), symmetry, self.width, self.height)

    @cached_property
    def _index_maps(self) -> dict[Symmetry, tuple[int, ...]]:
        """For each symmetry, the index that each index goes to."""
        cells = range(self.width * self.height)
        return {
            symmetry: tuple(self.index(self.transform(index, symmetry)) for index in cells)
            for symmetry in self.symmetries
        }

    def __repr__(self) -> str:
        arguments = [str(self.width)]
        if self.height != self.width:
            arguments.append(str(self.height))
        if self.holes:
            arguments.append(f"holes={_plain(self.holes)}")
        if self.forbid_center_opening:
            arguments.append("forbid_center_opening=True")
        return f"Rules({', '.join(arguments)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.width, self.height, _plain(self.holes), self.forbid_center_opening)


def _plain(points: Iterable[Point]) -> list[tuple[int, int]]:
    return sorted((x, y) for x, y in points)


def _restore(width: int, height: int, holes: list[tuple[int, int]], ban: bool) -> Rules:
    """Named by stored pickles."""
    return Rules(width, height, holes=holes, forbid_center_opening=ban)
