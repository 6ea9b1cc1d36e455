"""The engine's loop: lines in, framed replies out."""

from __future__ import annotations

import re
import traceback
from typing import IO, Any

from nogo._protocols.streams import engine_streams
from nogo.errors import FormatError
from nogo.gtp._commands import Engine, Refusal
from nogo.rules import Rules
from nogo.search import PlayerLike


def serve(
    player: PlayerLike,
    *,
    rules: Rules | int = 9,
    name: str | None = None,
    input: IO[Any] | None = None,
    output: IO[Any] | None = None,
) -> None:
    """Answer GTP commands until `quit` or the end of the input.

    Meanwhile, whatever else is written to standard output goes to stderr. An exception in the
    player becomes an error reply, with its traceback on stderr.

    Args:
        player: Anything with `choose_move`, or a function of the board.
        rules: The rules until the controller sets others.
        name: The answer to `name`.
        input: In place of standard input.
        output: In place of standard output.

    >>> import io
    >>> serve(lambda board: board.legal_moves()[0], input=io.StringIO("7 genmove b"))
    =7 A9
    <BLANKLINE>
    """
    engine = Engine(player, rules, name)
    with engine_streams(input, output) as streams:
        while not engine.has_quit:
            try:
                line = streams.read()
            except FormatError as error:
                streams.write(_frame("?", str(error)))
                continue
            if line is None:
                return
            words = re.sub(r"[\0-\x08\x0a-\x1f\x7f]", "", line).partition("#")[0].split()
            if words:
                streams.write(_answer(engine, words))


def _answer(engine: Engine, words: list[str]) -> str:
    number = words.pop(0) if words[0].isascii() and words[0].isdigit() else ""
    try:
        return _frame("=" + number, engine.run(words[0].lower() if words else "", words[1:]))
    except Refusal as refusal:
        return _frame("?" + number, " ".join(str(refusal).split()))
    except Exception as error:
        traceback.print_exc()
        return _frame("?" + number, " ".join(f"{type(error).__name__}: {error}".split()))


def _frame(head: str, text: str) -> str:
    return f"{head} {text}\n\n"
