"""The values of SGF properties, in both directions."""

from __future__ import annotations

import re
import string

from sgfmill import sgf_grammar

from nogo._games import KINDS
from nogo._grid import Grid
from nogo.game import Reason
from nogo.primitives import Color

#: The private property: a JSON object with what SGF has no place for.
OPTIONS = "NOGO"
VERSION = 1

#: Kept in `Game.info`. `RE` is kept only where it says more than the winner and the reason.
INFO = frozenset("AN BR BT CP DT EV GC GN HA KM ON OT PC RE RO RU SO TM US WR WT".split())  # noqa: SIM905
RULE_OPTIONS = "holes", "forbid_center_opening", "exact_five"
SIDES = {"B": Color.BLACK, "W": Color.WHITE}

_LETTERS = string.ascii_lowercase + string.ascii_uppercase
POINTS = {(a + b).encode(): (x, y) for x, a in enumerate(_LETTERS) for y, b in enumerate(_LETTERS)}

_WINNER = re.compile(
    r"(?:(b|w)(?:lack|hite)?\s*+(?:\+|wins?\b|won\b|$)|([黑白])[^黑白负負输輸对對超]{0,20}[胜勝])",
    re.IGNORECASE,
)
_WAYS = {
    Reason.RESIGN: re.compile(r"\+\s*+r|resign|中[盘盤]|认输|認輸", re.IGNORECASE),
    Reason.TIME: re.compile(r"\+\s*+t|time|超[时時]", re.IGNORECASE),
    Reason.ERROR: re.compile(r"\+\s*+f|forfeit", re.IGNORECASE),
}
_CODES = {Reason.RESIGN: "R", Reason.TIME: "T", Reason.ILLEGAL: "F", Reason.ERROR: "F"}


def rule_set(rules: Grid) -> str:
    return KINDS[rules.game].title + ", exactly five" * ("exact_five" in rules._options)


def point_value(point: tuple[int, int]) -> bytes:
    return (_LETTERS[point[0]] + _LETTERS[point[1]]).encode()


def read_text(name: str, raw: bytes) -> str:
    """Only comments have line breaks."""
    read = sgf_grammar.text_value if name in ("C", "GC") else sgf_grammar.simpletext_value
    text: str = read(raw).decode(errors="replace")
    return text


def text_value(text: str) -> bytes:
    printable = re.sub(r"[\0-\x08\x0e-\x1f\ud800-\udfff]", "\ufffd", text)
    value: bytes = sgf_grammar.escape_text(printable.encode())
    return value


def as_read(name: str, text: str) -> str:
    """What is left of a text in standard SGF, which has no tabs, for one."""
    return read_text(name, text_value(text))


def read_result(text: str) -> tuple[Color | None, Reason | None]:
    text = text.strip()
    if text.lower() in ("0", "draw", "jigo"):
        return None, Reason.DRAW
    match = _WINNER.match(text)
    if match is None:
        return None, None
    winner = Color.BLACK if (match[1] or match[2]) in "bB黑" else Color.WHITE
    return winner, next((reason for reason, way in _WAYS.items() if way.search(text)), None)


def result_text(winner: Color | None, reason: Reason | None) -> str:
    if winner is None:
        return "0" if reason is Reason.DRAW else ""
    return f"{winner.name[0]}+{_CODES.get(reason, '') if reason else ''}"
