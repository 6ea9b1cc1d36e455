"""Gomoku's own formats: Piskvork's `.psq`, and move strings such as `h8i9`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from nogo._arguments import show
from nogo._games import KINDS, new_board, refuse_variant
from nogo._grid import Grid
from nogo.errors import FormatError
from nogo.game import Game, Reason
from nogo.primitives import Color, Point
from nogo.records._moves import replay

IS_PSQ = re.compile(rb"\s*+piskvorky", re.IGNORECASE)
IS_MOVES = re.compile(
    rb"(?:[\s,;-]*+(?:[0-9]{1,3}+\.\s*+)?[a-z][0-9]{1,2}+)++[\s,;]*+", re.IGNORECASE
)

_HEADER = re.compile(r"piskvorky\s*+([0-9]{1,9})\s*+x\s*+([0-9]{1,9})(?![0-9])", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*+,\s*+(-?[0-9]{1,9})(?:\s*+,\s*+-?[0-9]*+)?")
_CODE = re.compile(r"-?[0-9]++")
# Gomocup's tournaments add the winner's number and the league.
_RESULT = re.compile(r"([012])\s*+,\s*+([a-z].*)", re.IGNORECASE)
_WINNERS = {"1": Color.BLACK, "2": Color.WHITE}
_SIZES = 15, 20, 22


def read_psq(text: str, hint: Grid | None) -> Game:
    lines = [(n, line.strip()) for n, line in enumerate(re.split(r"\r\n|\r|\n", text), 1)]
    (first, title), *body = [(number, line) for number, line in lines if line.strip("\0\x1a")]
    if (header := _HEADER.match(title)) is None:
        raise FormatError("the header gives no size, as in 'Piskvorky 20x20, 11:11, 0'", first)
    points, names, details, league = [], [], dict[str, Any](), ""
    has_ended = False
    for number, line in body:
        if move := _MOVE.fullmatch(line):
            if has_ended:
                raise FormatError("a move comes after a line that is not one", number)
            points.append(Point(int(move[1]) - 1, int(move[2]) - 1))
            continue
        has_ended = True
        if result := _RESULT.fullmatch(line):
            league, details = result[2], {"winner": _WINNERS.get(result[1])}
            details["reason"] = Reason.DRAW if result[1] == "0" else None
        elif re.fullmatch(r"[0-9]++[,;.\s][0-9,;.\s]*+", line) or IS_PSQ.match(line.encode()):
            raise FormatError(f"{show(line)} is not a move such as 8,8,0", number)
        elif not _CODE.fullmatch(line):
            names.append(line)
    if len(names) == 2:
        details |= {"black": names[0], "white": names[1]}
    try:
        refuse_variant(league)
        exact = "standard" in league.lower() if league else _exact(hint)
        return _game(int(header[1]), int(header[2]), exact, points, details)
    except ValueError as error:
        raise FormatError(str(error)) from None


def write_psq(game: Game) -> bytes:
    moves, rules = _plain_moves(game, "a .psq"), game.rules
    lines = [f"Piskvorky {rules.width}x{rules.height}, 11:11, 0"]
    lines += (f"{x + 1},{y + 1},0" for x, y in moves)
    names = [" ".join((name or "").split()) for name in (game.black, game.white)]
    # A name that starts like a line of another kind would be read as one.
    if all(re.match(r"(?i)(?!piskvorky|-?[0-9]++(?:[,;.\s]|$))[^\0\x1a]", name) for name in names):
        lines += names
    return "\r\n".join([*lines, "-1", ""]).encode(errors="replace")


def read_moves(text: str, hint: Grid | None) -> list[Game]:
    """A game for each line, unless every line has one move."""
    found = (re.findall(r"([a-z])([0-9]+)", line) for line in text.lower().splitlines())
    lines = [[(ord(x) - ord("a"), int(row)) for x, row in line] for line in found if line]
    if all(len(line) == 1 for line in lines):
        lines = [[line[0] for line in lines]]
    reach = max(max(x + 1, row) for line in lines for x, row in line)
    side = next((size for size in _SIZES if size >= reach), _SIZES[-1])
    width, height = (side, side) if hint is None else (hint.width, hint.height)
    games: list[Game] = []
    for line in lines:
        points = [Point(x, height - row) for x, row in line]
        try:
            games.append(_game(width, height, _exact(hint), points, {}))
        except FormatError as error:
            raise FormatError(f"game {len(games) + 1}: " * (len(lines) > 1) + str(error)) from None
    return games


def write_moves(games: Sequence[Game]) -> bytes:
    text = ""
    for game in games:
        moves = _plain_moves(game, "a move string")
        if not moves:
            raise FormatError("a move string needs a move")
        text += "".join(f"{chr(ord('a') + x)}{game.rules.height - y}" for x, y in moves) + "\n"
    read = read_moves(text, None)
    if len(read) != len(games):
        raise FormatError("move strings of one move each would be read as one game")
    for game in games:
        if game.rules != read[0].rules:
            raise FormatError(f"move strings have no size: these would not be read as {game.rules}")
    return text.encode()


def _exact(hint: Grid | None) -> bool | None:
    return None if hint is None else "exact_five" in hint._options


def _game(
    width: int, height: int, exact: bool | None, points: Sequence[Point], details: dict[str, Any]
) -> Game:
    """Where the rule is not known, play that goes on after an overline shows it."""
    board = new_board(KINDS["gomoku"].get("Rules")(width, height, exact_five=bool(exact)))
    try:
        ending = replay(board, [*zip(cycle(Color), points)])
    except FormatError:
        if exact is None and board.winner() is not None:
            return _game(width, height, True, points, details)
        raise
    return Game.from_board(board, **details | ending)


def _plain_moves(game: Game, what: str) -> list[Point]:
    start, history = game.board(0), game.board().history
    if game.rules.game != "gomoku" or game.rules._options:
        raise FormatError(f"{what} holds only freestyle Gomoku, not {game.rules}")
    if start.to_numpy().any():
        raise FormatError(f"{what} holds only moves, and this game has set-up stones")
    if start.turn is Color.WHITE or any(a is not b for (a, _), b in zip(history, cycle(Color))):
        raise FormatError(f"in {what} Black starts and the sides take turns, unlike here")
    return game.moves
