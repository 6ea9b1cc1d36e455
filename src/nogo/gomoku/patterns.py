"""What a stone makes on each line through its point."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

__all__: list[str] = []


class Pattern(IntEnum):
    """The best that a stone is part of on one line, gaps allowed. Stronger is greater.

    A four has one point that completes a five, and an open four has more. Each lesser pattern is
    one stone short of the next of its kind: `.X.XX.` is an open three, and `OXX.X.` a three.
    NONE has no room for a five.
    """

    NONE = 0
    ONE = 1
    OPEN_ONE = 2
    TWO = 3
    OPEN_TWO = 4
    THREE = 5
    OPEN_THREE = 6
    FOUR = 7
    OPEN_FOUR = 8
    FIVE = 9

    def __repr__(self) -> str:
        return f"Pattern.{self.name}"

    __str__ = __repr__


class Threats(NamedTuple):
    """A pattern for each direction. `diagonal` runs down to the right."""

    horizontal: Pattern
    vertical: Pattern
    diagonal: Pattern
    antidiagonal: Pattern
