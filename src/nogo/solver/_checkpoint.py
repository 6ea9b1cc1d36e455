"""A checkpoint: the settled positions near the root, as JSON that no solver's insides are in."""

from __future__ import annotations

import json
import zlib
from pathlib import Path
from typing import Any

from nogo._files import read_limited, write_atomically
from nogo.board import Board
from nogo.errors import FormatError
from nogo.solver._plan import Plan

_FORMAT = "nogo solver checkpoint"
_VERSION = 1
_MAX_BYTES = 2**26


def _checksum(position: str, winners: dict[str, str]) -> int:
    # A changed winner would be believed, and would spoil the answer.
    return zlib.crc32(json.dumps([position, winners], sort_keys=True).encode())


def save(plan: Plan, path: Path) -> None:
    root = plan.root
    lines = {node.line: node.wins for node in plan.results()}
    if root.wins is not None:
        lines[() if root.move is None else (root.move,)] = False
    turns = root.board.turn, root.board.turn.other
    winners = {}
    for line, wins in lines.items():
        winner = turns[(len(line) + (not wins)) % 2]
        winners[" ".join(map(root.board.rules.vertex, line))] = winner.name.lower()
    position = str(root.board)
    contents = {"format": _FORMAT, "version": _VERSION, "position": position, "winners": winners}
    contents["checksum"] = _checksum(position, winners)
    write_atomically(path, json.dumps(contents, indent=1).encode() + b"\n")


def load(plan: Plan, path: Path) -> None:
    """A file that is missing or empty is a fresh start."""
    try:
        with path.open("rb") as file:
            data = read_limited(file, _MAX_BYTES)
        if data:
            _restore(plan, _parse(data))
    except FileNotFoundError:
        pass
    except ValueError as error:
        raise FormatError(f"{path}: {error}") from None


def _parse(data: bytes) -> dict[str, Any]:
    try:
        contents = json.loads(data)
    except (ValueError, RecursionError):
        contents = None
    if not isinstance(contents, dict) or contents.get("format") != _FORMAT:
        raise FormatError("not a whole solver checkpoint")
    if contents.get("version") != _VERSION:
        raise FormatError("a checkpoint from a later release of nogo")
    position, winners = contents.get("position"), contents.get("winners")
    is_whole = isinstance(position, str) and isinstance(winners, dict)
    if not is_whole or contents.get("checksum") != _checksum(
        contents["position"], contents["winners"]
    ):
        raise FormatError("the checkpoint is damaged")
    return contents


def _restore(plan: Plan, contents: dict[str, Any]) -> None:
    board = plan.root.board
    if Board.from_diagram(contents["position"]) != board:
        raise FormatError("the checkpoint is for another position")
    for line, winner in contents["winners"].items():
        node = plan.root
        for move in map(board.rules.point, line.split()):
            child = plan.split(node).get(move)
            if child is None or (node.line and child.line[-1] != move):
                raise FormatError(f"the checkpoint has a line that cannot be played: {line}")
            node = child
        wins = winner == node.board.turn.name.lower()
        # A root that wins needs its move, which has a line of its own.
        if node.wins is None and (node.line or not wins):
            plan.settle(node, wins)
