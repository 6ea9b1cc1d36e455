"""What both sides of the protocol read."""

from __future__ import annotations

import re

OWN, OTHER = 1, 2  # the fields of BOARD
UNLIMITED = 2**31 - 1


def numbers(text: str, count: int) -> list[int] | None:
    """Exactly `count` integers between commas."""
    words = text.split(",")
    is_whole = all(re.fullmatch(r"\s*[-+]?[0-9]{1,19}\s*", word) for word in words)
    return [*map(int, words)] if is_whole and len(words) == count else None
