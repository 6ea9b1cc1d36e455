"""Games in files: SGF, `.save`, Botzone JSON and diagrams. Reading tells them apart by content.

>>> game = loads("(;SZ[9]PB[me];B[ee];W[cc]RE[B+R])")
>>> game
<Game me against ?: 2 moves, Black won (resign)>
>>> loads(dumps(game)) == game
True
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, overload

from nogo import diagram
from nogo._arguments import show
from nogo._files import (
    PathLike,
    as_path,
    read_limited,
    require_size,
    wide_encoding,
    write_atomically,
)
from nogo.board import Board
from nogo.errors import FormatError, InvalidPositionError
from nogo.game import Game
from nogo.primitives import Color
from nogo.records import _botzone, _save, _sgf_encoding, _sgf_reader, _sgf_writer

__all__ = [
    "FORMATS",
    "MAX_BYTES",
    "dumps",
    "dumps_all",
    "load",
    "load_all",
    "loads",
    "loads_all",
    "save",
    "save_all",
]

#: A larger file is refused unread. It would hold some 200,000 games.
MAX_BYTES = 128 * 2**20


class _Format(NamedTuple):
    suffix: str
    write: Callable[[Game], bytes]
    holds_many: bool


_FORMATS = {
    "sgf": _Format(".sgf", _sgf_writer.write, True),
    "save": _Format(".save", _save.write, False),
    "botzone": _Format(".json", _botzone.write, True),
    "diagram": _Format(".txt", lambda game: f"{game.board()}\n".encode(), False),
}
#: The names of the formats.
FORMATS = tuple(_FORMATS)


def load(path: PathLike, *, turn: Color | None = None) -> Game:
    """The game in a file. Of several, the first, with a warning.

    `turn` sets the side to move in a record of a position without moves.
    """
    return _first(load_all(path, turn=turn))


def loads(text_or_bytes: str | bytes, *, turn: Color | None = None) -> Game:
    """As `load`, from a file's contents."""
    return _first(loads_all(text_or_bytes, turn=turn))


def load_all(path: PathLike, *, turn: Color | None = None) -> list[Game]:
    """Every game in a file. A fault raises `FormatError`, with its cause and its place."""
    try:
        with as_path(path).open("rb") as file:
            return loads_all(read_limited(file, MAX_BYTES), turn=turn)
    except FormatError as error:
        error.args = (f"{path}: {error}",)
        raise


def loads_all(text_or_bytes: str | bytes, *, turn: Color | None = None) -> list[Game]:
    """As `load_all`, from a file's contents."""
    if not isinstance(text_or_bytes, str | bytes | bytearray | memoryview):
        raise TypeError(f"a record is a str or bytes, not {show(text_or_bytes)}")
    if turn is not None and not isinstance(turn, Color):
        raise TypeError(f"turn must be a Color, not {show(turn)}")
    require_size(len(text_or_bytes), MAX_BYTES)
    try:
        if isinstance(text_or_bytes, str):
            return _read(text_or_bytes.encode(errors="replace"), True, turn)
        data = bytes(text_or_bytes)
        wide = None if data.startswith(_save.MAGIC) else wide_encoding(data)
        if wide:
            return _read(data.decode(wide, errors="replace").encode(), True, turn)
        return _read(data, False, turn)
    except InvalidPositionError as error:
        raise FormatError(str(error)) from None


def _read(data: bytes, is_utf8: bool, turn: Color | None) -> list[Game]:
    if data.startswith(_save.MAGIC):
        return [_save.read(data, turn)]
    if data.startswith((b"PK\3\4", b"\x1f\x8b", b"Rar!", b"7z\xbc")):
        raise FormatError("this is a compressed archive: unpack it first")
    data = data.removeprefix(b"\xef\xbb\xbf")
    if not data.strip():
        raise FormatError("the record is empty")
    is_sgf = re.search(rb"\(\s*+;|;\s*+[BW]\[", data)
    if re.match(rb"[\s\[]*+\{", data) and (re.search(rb'"requests"\s*+:', data) or not is_sgf):
        return _botzone.read(data.decode(errors="replace"))
    if is_sgf:
        return _sgf_reader.read(data if is_utf8 else _sgf_encoding.to_utf8(data), turn)
    if b'"requests"' in data:
        raise FormatError("Botzone JSON must stand alone, with no text before its '{'")
    if len(data) > 4 * diagram.MAX_LENGTH:
        raise FormatError("this is not SGF, a .save or Botzone JSON, and too large for a diagram")
    return [Game.from_board(Board.from_diagram(diagram.decode(data), turn))]


def _first(games: list[Game]) -> Game:
    if len(games) > 1:
        message = f"this record holds {len(games)} games: load_all reads them all"
        warnings.warn(message, stacklevel=3)
    return games[0]


@overload
def dumps(game: Game, format: Literal["sgf", "botzone", "diagram"] = "sgf") -> str: ...
@overload
def dumps(game: Game, format: Literal["save"]) -> bytes: ...
@overload
def dumps(game: Game, format: str) -> str | bytes: ...
def dumps(game: Game, format: str = "sgf") -> str | bytes:
    """A game as text, or as bytes for "save".

    A format that cannot hold the position or the rules raises `FormatError`.
    """
    return dumps_all([game], format)


def dumps_all(games: Iterable[Game], format: str = "sgf") -> str | bytes:
    """As `dumps`, for several games."""
    data = _write(games, format)
    return data if format == "save" else data.decode()


def save(game: Game, path: PathLike, format: str | None = None) -> None:
    """Write a game in the format that the suffix names. A failed save leaves the old file whole."""
    save_all([game], path, format)


def save_all(games: Iterable[Game], path: PathLike, format: str | None = None) -> None:
    """As `save`, for several games."""
    path = as_path(path)
    if format is None:
        by_suffix = {kind.suffix: name for name, kind in _FORMATS.items()}
        format = by_suffix.get(path.suffix.lower())
        if format is None:
            raise FormatError(f"{path}: the suffix must be one of {', '.join(by_suffix)}")
    write_atomically(path, _write(games, format))


def _write(games: Iterable[Game], format: str) -> bytes:
    if format not in FORMATS:
        raise FormatError(f"format must be one of {', '.join(FORMATS)}, not {show(format)}")
    games = list(games)
    for game in games:
        if not isinstance(game, Game):
            hint = ": use Game.from_board(board)" if isinstance(game, Board) else ""
            raise TypeError(f"a record holds a nogo.Game, not {show(game)}{hint}")
    if not games:
        raise FormatError("there are no games to write")
    if len(games) > 1 and not _FORMATS[format].holds_many:
        raise FormatError(f"the {format} format holds one game, not {len(games)}")
    return b"".join(map(_FORMATS[format].write, games))
