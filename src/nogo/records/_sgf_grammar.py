"""From SGF text to the nodes of each game's main line, over sgfmill's tokeniser."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from sgfmill import sgf_grammar

from nogo._arguments import show
from nogo.errors import FormatError

Node = dict[bytes, list[bytes]]

# Tokens take far more memory than text, so one game has a lower limit than a file.
MAX_GAME_BYTES = 16 * 2**20

_OPEN, _CLOSE = ("D", b"("), ("D", b")")
_START = re.compile(rb"\(\s*+;")
_MOVE = re.compile(rb";\s*+[BW]\s*+\[")
# "(;" in UTF-16 among UTF-8, and the other way round.
_OTHER_WIDTH = re.compile("[(]\0;|\u3b28|\u283b".encode())
_UNFINISHED = re.compile(rb"\s*+(?:\[|[\0\x1a]*+\Z)")


def main_lines(data: bytes) -> Iterator[tuple[int, list[Node]]]:
    """Where each game starts, and its main line. Text around the games is skipped."""
    position = 0
    while True:
        match = _START.search(data, position)
        start = match.start() if match else len(data)
        if stray := _MOVE.search(data, position, start):
            raise FormatError(
                "this move is outside any game: a '(;' is missing, or a ')' came too soon",
                *place(data, stray.start()),
            )
        if stray := _OTHER_WIDTH.search(data, position, start):
            raise FormatError(
                "UTF-16 and another encoding are mixed here: save the games in one",
                *place(data, stray.start()),
            )
        if match is None:
            if data[position:].rstrip().endswith(b"("):
                raise FormatError(
                    "the file is cut off at the start of a game", *place(data, len(data))
                )
            return
        tokens, length = sgf_grammar.tokenise(memoryview(data)[start : start + MAX_GAME_BYTES])
        position = start + length
        try:
            nodes = _main_line(tokens)
        except FormatError as error:
            raise FormatError(str(error), *place(data, start)) from None
        closed = tokens.count(_CLOSE)
        if tokens.count(_OPEN) != closed:
            raise _unfinished(data, start, position, nodes)
        if closed > 1 and any(
            a == _CLOSE and b not in (_OPEN, _CLOSE) for a, b in pairwise(tokens)
        ):
            raise FormatError(
                f"{_after(nodes)}, the game goes on after a variation: a '(' is missing",
                *place(data, start),
            )
        yield start, nodes


def place(data: bytes, offset: int) -> tuple[int, int]:
    """The line and the column."""
    start = max(data.rfind(b"\n", 0, offset), data.rfind(b"\r", 0, offset)) + 1
    breaks = max(data.count(b"\n", 0, offset), data.count(b"\r", 0, offset))
    return breaks + 1, len(data[start:offset].decode(errors="replace")) + 1


def _main_line(tokens: list[tuple[str, bytes]]) -> list[Node]:
    """The first variation always comes first, so the main line is all before the first ')'."""
    nodes: list[Node] = []
    node: Node = {}
    values: list[bytes] | None = None
    for kind, token in tokens:
        if kind == "V":
            if values is None:
                raise FormatError(f"{_after(nodes)}, the value {_quoted(token)} has no property")
            values.append(token)
        elif values == []:
            name = next(name for name in node if not node[name]).decode()
            raise FormatError(
                f"{_after(nodes)}, {show(name)} has no value: in a text, ']' must be written '\\]'"
            )
        elif kind == "I":
            if not token:
                raise FormatError(
                    f"{_after(nodes)}, a word is in lower case: properties are in capitals, "
                    "and in a text ']' must be written '\\]'"
                )
            values = node.setdefault(token, [])
        elif token == b")":
            break
        else:
            values = None
            if token == b";":
                nodes.append(node := {})
    return nodes


def _unfinished(data: bytes, start: int, end: int, nodes: list[Node]) -> FormatError:
    if not _UNFINISHED.match(data, end) and end - start < MAX_GAME_BYTES:
        end += len(data[end : end + 1000]) - len(data[end : end + 1000].lstrip())
        fault = f"{_after(nodes)}, {_quoted(data[end : end + 20])} is not SGF"
    elif len(data) - start > MAX_GAME_BYTES:
        fault = f"this game has not ended after {MAX_GAME_BYTES // 2**20} MB, which is the limit"
    else:
        fault = f"the game is cut off {_after(nodes)}: its closing ')' is missing"
    return FormatError(fault, *place(data, end))


def _after(nodes: list[Node]) -> str:
    moves = sum(bool(node.get(b"B") or node.get(b"W")) for node in nodes)
    return f"after move {moves}" if moves else "at the start"


def _quoted(raw: bytes) -> str:
    return show(raw.decode(errors="replace"))
