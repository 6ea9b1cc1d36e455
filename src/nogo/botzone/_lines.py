"""The lines that both sides of the protocol read."""

from __future__ import annotations

import re

KEEP_RUNNING = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"

_PAIR = re.compile(r"\s*+(-?[0-9]{1,9})\s++(-?[0-9]{1,9})\s*+")


def simple_pair(line: str) -> tuple[int, int] | None:
    """The move in a line `x y`, if it is one."""
    match = _PAIR.fullmatch(line)
    return (int(match[1]), int(match[2])) if match else None
