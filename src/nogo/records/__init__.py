"""Games in files: SGF, `.save`, Botzone JSON, `.psq`, move strings and diagrams.

Reading tells them apart by content.

>>> game = loads("(;SZ[9]PB[me];B[ee];W[cc]RE[B+R])")
>>> game
<Game me against ?: 2 moves, Black won (resign)>
>>> loads(dumps(game)) == game
True
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, overload

from nogo import diagram
from nogo._arguments import show
from nogo._board_base import BoardBase
from nogo._encodings import wide_encoding
from nogo._files import (
    PathLike,
    as_path,
    read_limited,
    require_size,
    write_atomically,
)
from nogo._games import KINDS
from nogo._grid import Grid
from nogo.errors import FormatError, InvalidPositionError
from nogo.game import Game
from nogo.primitives import Color
from nogo.records import _botzone, _gomoku, _save, _sgf_encoding, _sgf_reader, _sgf_writer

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
    write: Callable[[Sequence[Game]], bytes]
    holds_many: bool


def _each(write: Callable[[Game], bytes]) -> Callable[[Sequence[Game]], bytes]:
    return lambda games: b"".join(map(write, games))


_FORMATS = {
    "sgf": _Format(".sgf", _each(_sgf_writer.write), True),
    "save": _Format(".save", _each(_save.write), False),
    "botzone": _Format(".json", _each(_botzone.write), True),
    "psq": _Format(".psq", _each(_gomoku.write_psq), False),
    "moves": _Format(".pos", _gomoku.write_moves, True),
    "diagram": _Format(".txt", _each(lambda game: f"{game.board()}\n".encode()), False),
}
#: The names of the formats.
FORMATS = tuple(_FORMATS)


def load(path: PathLike, *, turn: Color | None = None, rules: Grid | None = None) -> Game:
    """The game in a file. Of several, the first, with a warning.

    `turn` sets the side to move in a record of a position without moves. `rules` stand in for what
    a record leaves unsaid: its game, Gomoku's rule on overlines, and a move string's size.
    """
    return _first(load_all(path, turn=turn, rules=rules))


def loads(
    text_or_bytes: str | bytes, *, turn: Color | None = None, rules: Grid | None = None
) -> Game:
    """As `load`, from a file's contents."""
    return _first(loads_all(text_or_bytes, turn=turn, rules=rules))


def load_all(path: PathLike, *, turn: Color | None = None, rules: Grid | None = None) -> list[Game]:
    """Every game in a file. A fault raises `FormatError`, with its cause and its place."""
    try:
        with as_path(path).open("rb") as file:
            return loads_all(read_limited(file, MAX_BYTES), turn=turn, rules=rules)
    except FormatError as error:
        error.args = (f"{path}: {error}",)
        raise


def loads_all(
    text_or_bytes: str | bytes, *, turn: Color | None = None, rules: Grid | None = None
) -> list[Game]:
    """As `load_all`, from a file's contents."""
    if not isinstance(text_or_bytes, str | bytes | bytearray | memoryview):
        raise TypeError(f"a record is a str or bytes, not {show(text_or_bytes)}")
    if turn is not None and not isinstance(turn, Color):
        raise TypeError(f"turn must be a Color, not {show(turn)}")
    if rules is not None and not isinstance(rules, Grid):
        raise TypeError(f"rules must be Rules, not {show(rules)}")
    require_size(len(text_or_bytes), MAX_BYTES)
    try:
        if isinstance(text_or_bytes, str):
            return _read(text_or_bytes.encode(errors="replace"), True, turn, rules)
        data = bytes(text_or_bytes)
        wide = None if data.startswith(_save.MAGIC) else wide_encoding(data)
        if wide:
            return _read(data.decode(wide, errors="replace").encode(), True, turn, rules)
        return _read(data, False, turn, rules)
    except InvalidPositionError as error:
        raise FormatError(str(error)) from None


def _read(data: bytes, is_utf8: bool, turn: Color | None, rules: Grid | None) -> list[Game]:
    games = _by_content(data, is_utf8, turn, rules)
    for game in games:
        if rules and game.rules.game != rules.game:
            found, wanted = (KINDS[each.game].title for each in (game.rules, rules))
            raise FormatError(f"this is a record of {found}, not of {wanted}")
    return games


def _by_content(data: bytes, is_utf8: bool, turn: Color | None, rules: Grid | None) -> list[Game]:
    if data.startswith(_save.MAGIC):
        return [_save.read(data, turn)]
    if data.startswith((b"PK\3\4", b"\x1f\x8b", b"Rar!", b"7z\xbc")):
        raise FormatError("this is a compressed archive: unpack it first")
    data = data.removeprefix(b"\xef\xbb\xbf")
    if not data.strip():
        raise FormatError("the record is empty")
    if _gomoku.IS_PSQ.match(data):
        return [_gomoku.read_psq(diagram.decode(data), rules)]
    if _gomoku.IS_MOVES.fullmatch(data):
        return _gomoku.read_moves(
            data.decode(), rules if rules and rules.game == "gomoku" else None
        )
    is_sgf = re.search(rb"\(\s*+;|;\s*+[BW]\[", data)
    if re.match(rb"[\s\[]*+\{", data) and (re.search(rb'"requests"\s*+:', data) or not is_sgf):
        return _botzone.read(data.decode(errors="replace"))
    if is_sgf:
        return _sgf_reader.read(data if is_utf8 else _sgf_encoding.to_utf8(data), turn, rules)
    if b'"requests"' in data:
        raise FormatError("Botzone JSON must stand alone, with no text before its '{'")
    if len(data) > 4 * diagram.MAX_LENGTH:
        raise FormatError("this is in no known format, and too large for a diagram")
    text = diagram.decode(data)
    said = diagram.parse(text)
    kind = KINDS[said.game or (rules.game if rules else "nogo")]
    if rules and "exact_five" in rules._options and not said.game:
        text += "\nexactly five"
    return [Game.from_board(kind.get("Board").from_diagram(text, turn))]


def _first(games: list[Game]) -> Game:
    if len(games) > 1:
        message = f"this record holds {len(games)} games: load_all reads them all"
        warnings.warn(message, stacklevel=3)
    return games[0]


@overload
def dumps(
    game: Game, format: Literal["sgf", "botzone", "psq", "moves", "diagram"] = "sgf"
) -> str: ...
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
            hint = ": use Game.from_board(board)" if isinstance(game, BoardBase) else ""
            raise TypeError(f"a record holds a nogo.Game, not {show(game)}{hint}")
    if not games:
        raise FormatError("there are no games to write")
    if len(games) > 1 and not _FORMATS[format].holds_many:
        raise FormatError(f"the {format} format holds one game, not {len(games)}")
    return _FORMATS[format].write(games)
