"""Writes a winning strategy: the winner's move in every position that can arise against it."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable
from pathlib import Path

from nogo._files import write_atomically
from nogo.board import Board
from nogo.primitives import Color, Point
from nogo.solver._checker import FORMAT, STONES, VERSION

# What Python keeps for a position, besides the characters of its picture.
_BYTES_EACH = 200


class _Unfinished(Exception):
    pass


def write_proof(
    path: Path,
    board: Board,
    winner: Color,
    winning_move: Callable[[Board], Point | None],
    megabytes: float,
) -> bool:
    """False, with no file written, if `winning_move` gives up or the memory would not do."""
    board, rules = board.copy(), board.rules
    start = "".join(board.diagram().split())
    most = megabytes * 2**20 / (_BYTES_EACH + 4 * len(start))
    moves: dict[str, Point] = {}
    covered: set[str] = set()

    def after(picture: str, move: Point) -> str:
        index = move.y * rules.width + move.x
        return picture[:index] + STONES[board.turn] + picture[index + 1 :]

    def answer_all(picture: str) -> None:
        covered.add(picture)
        for move in board.legal_moves():
            if (following := after(picture, move)) not in moves:
                board.push(move)
                choose(following)
                board.pop()

    def choose(picture: str) -> None:
        if len(moves) > most:
            message = f"no proof was written: it needs more than max_memory_mb={megabytes:g}"
            warnings.warn(message, stacklevel=1)
            raise _Unfinished
        # A move into a position that is already covered adds nothing to the proof.
        for known in board.legal_moves():
            if after(picture, known) in covered:
                moves[picture] = known
                return
        if (move := winning_move(board)) is None:
            raise _Unfinished
        moves[picture], following = move, after(picture, move)
        board.push(move)
        answer_all(following)
        board.pop()

    header = {
        "format": FORMAT,
        "version": VERSION,
        "rows": board.diagram().split(),
        "turn": board.turn.name.lower(),
        "forbid_center_opening": rules.forbid_center_opening,
        "winner": winner.name.lower(),
    }
    try:
        (choose if board.turn is winner else answer_all)(start)
    except _Unfinished:
        return False
    covered.clear()
    vertices = {point: rules.vertex(point) for point in rules.points}
    lines = "".join(f"{picture} {vertices[move]}\n" for picture, move in moves.items())
    write_atomically(path, f"{json.dumps(header)}\n{lines}".encode())
    return True
