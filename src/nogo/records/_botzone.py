"""Botzone's JSON: a game as one side sees it, the opponent's requests and its own responses."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any

from nogo._arguments import show
from nogo.board import Board
from nogo.errors import FormatError
from nogo.game import Game
from nogo.primitives import Color
from nogo.records._moves import Step, replay, require_plain_9x9

#: Black's first request, and the answer of a side that has no move.
NO_MOVE = (-1, -1)

_SPACE = re.compile(r"[\s\ufeff]*+")


def read(text: str) -> list[Game]:
    """One object, several in a row, or a list of them."""
    values: list[Any] = []
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = decode(text, position)
        values += value if isinstance(value, list) else [value]
    games = []
    for number, value in enumerate(values, 1):
        try:
            board = Board()
            result = replay(board, steps_of(pairs_of(value)))
        except FormatError as error:
            raise FormatError(f"game {number}: {error}") if len(values) > 1 else error from None
        games.append(Game.from_board(board, **result))
    return games


def decode(text: str, position: int = 0) -> tuple[Any, int]:
    """The JSON value that starts at `position`, and where it ends."""
    try:
        return json.JSONDecoder().raw_decode(text, position)
    except json.JSONDecodeError as error:
        raise FormatError(f"this is not JSON: {error.msg}", error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise FormatError("this JSON is nested too deeply, or has a huge number") from None


def pair_of(value: Any, place: str) -> tuple[int, int]:
    x, y = (value.get(key) if isinstance(value, dict) else None for key in "xy")
    x, y = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (x, y))
    if type(x) is not int or type(y) is not int:
        raise FormatError(f'{place} must be {{"x": integer, "y": integer}}, not {show(value)}')
    return x, y


def pairs_of(value: Any) -> list[tuple[int, int]]:
    """Requests and responses in turn."""
    if not isinstance(value, dict) or not isinstance(value.get("requests"), list):
        raise FormatError('Botzone JSON is an object with the lists "requests" and "responses"')
    requests, responses = value["requests"], value.get("responses") or []
    if not isinstance(responses, list):
        raise FormatError(f'"responses" must be a list, not {show(responses)}')
    if len(requests) - len(responses) not in (0, 1):
        raise FormatError(
            f"there are {len(requests)} requests and {len(responses)} responses, "
            "where there should be one more request"
        )
    pairs = [NO_MOVE] * (len(requests) + len(responses))
    pairs[::2] = [pair_of(item, f"requests[{i}]") for i, item in enumerate(requests)]
    pairs[1::2] = [pair_of(item, f"responses[{i}]") for i, item in enumerate(responses)]
    return pairs


def steps_of(pairs: Sequence[tuple[int, int]]) -> list[Step]:
    moves = pairs[1:] if pairs and pairs[0] == NO_MOVE else pairs
    return [
        (Color.WHITE if i % 2 else Color.BLACK, None if move == NO_MOVE else move)
        for i, move in enumerate(moves)
    ]


def pairs_for(moves: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Requests and responses in turn, for the side to move after `moves`."""
    return [*moves] if len(moves) % 2 else [NO_MOVE, *moves]


def as_json(pairs: Sequence[tuple[int, int]]) -> dict[str, Any]:
    objects = [{"x": x, "y": y} for x, y in pairs]
    return {"requests": objects[::2], "responses": objects[1::2]}


def write(game: Game) -> bytes:
    board, start = game.board(), game.board(0)
    require_plain_9x9(board, "Botzone JSON", bans_center=False)
    if start.to_numpy().any():
        raise FormatError("Botzone JSON holds only moves, and this game has set-up stones")
    pairs = pairs_for(board.moves)
    if start.turn is Color.WHITE or steps_of(pairs) != board.history:
        raise FormatError("in Botzone JSON Black starts and the sides take turns, unlike here")
    last: Any = NO_MOVE if game.losing_move == "pass" else game.losing_move
    if last == NO_MOVE or (last in board.rules.points and not board.is_legal(last)):
        pairs.append(last)
    return json.dumps(as_json(pairs)).encode() + b"\n"
