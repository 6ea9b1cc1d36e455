"""From the nodes of an SGF main line to a `Game`."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

import numpy as np

from nogo._arguments import show
from nogo._board_base import AnyBoard
from nogo._games import KINDS, is_exact_rule, new_board, refuse_variant
from nogo._grid import Grid
from nogo.errors import FormatError
from nogo.game import Game, Reason
from nogo.primitives import Color, Point
from nogo.records import _sgf_values as values
from nogo.records._botzone import decode
from nogo.records._moves import Step, replay
from nogo.records._sgf_grammar import Node, main_lines, place

_SET_UP = {b"AE": 0, b"AB": 1, b"AW": -1}
_MOVERS = {b"B": Color.BLACK, b"W": Color.WHITE}
_PLAYERS = {"B": 1, "BLACK": 1, "1": 1, "W": -1, "WHITE": -1, "2": -1}
_TEXTS = {name.encode(): name for name in (*values.INFO, "PB", "PW")}


def read(data: bytes, turn: Color | None, hint: Grid | None) -> list[Game]:
    """Every game of a file in UTF-8."""
    games: list[Game] = []
    for start, nodes in main_lines(data):
        try:
            games.append(_game(nodes, turn, hint))
        except ValueError as error:
            if not games:
                raise FormatError(str(error)) from None
            raise FormatError(f"game {len(games) + 1}: {error}", place(data, start)[0]) from None
    return games


def _game(nodes: list[Node], turn: Color | None, hint: Grid | None) -> Game:
    first_move = next(
        (i for i, node in enumerate(nodes) if b"B" in node or b"W" in node), len(nodes)
    )
    # Some writers spread the root's properties over the first nodes.
    root = {name: raw for node in reversed(nodes[: first_move + 1]) for name, raw in node.items()}
    options = _options(root)
    rules = _rules(root, options, hint)
    steps, texts = _walk(nodes, rules)
    if not options:
        _require_no_swallowed_move(steps, texts)
    exact = options.get("texts", {})
    for slot, text in texts.items():
        # Unless another program has changed the text since.
        if slot in exact and values.as_read(slot.rstrip("0123456789"), exact[slot]) == text:
            texts[slot] = exact[slot]

    if steps:
        turn = None
    board = _set_up(nodes[: first_move + 1], rules, turn, steps, texts.get("HA", ""))
    try:
        details = replay(board, steps)
    except FormatError:
        # Where the rule is not given, play that goes on after an overline shows it.
        if rules.game == "gomoku" and board.winner() and not (options or hint or b"RU" in root):
            return _game(nodes, turn, _shared_rules("gomoku", 15, 15, exact_five=True))
        raise
    last = nodes[-1]
    if (
        steps
        and b"PL" in last
        and _MOVERS.keys().isdisjoint(last)
        and _player(last) is steps[-1][0]
    ):
        raise FormatError(f"after move {len(steps)}, PL gives one side two turns in a row")
    details = details or _result(texts.get("RE", ""), options)
    if texts.get("RE") == values.result_text(details["winner"], details["reason"]):
        del texts["RE"]
    if texts.get("RU") == values.rule_set(rules):
        del texts["RU"]
    if "losing_move" in options and (note := exact.get(f"C{len(steps) + 1}")) is not None:
        texts[f"C{len(steps) + 1}"] = note
    return Game.from_board(
        board,
        black=texts.get("PB"),
        white=texts.get("PW"),
        human=values.SIDES.get(options.get("human", "")),
        comment=texts.pop("C0", None),
        move_comments={int(s[1:]): text for s, text in texts.items() if s[1:].isdigit()},
        info={slot: text for slot, text in texts.items() if slot in values.INFO},
        **details,
    )


def _word(node: Node, name: bytes, default: str = "") -> str:
    return node[name][0].decode(errors="replace").strip() if name in node else default


def _options(root: Node) -> dict[str, Any]:
    raw = root.get(values.OPTIONS.encode())
    if raw is None:
        return {}
    try:
        options = decode(values.read_text(values.OPTIONS, raw[0]).strip())[0]
    except FormatError:
        options = None
    if not isinstance(options, dict) or type(options.get("version")) is not int:
        raise FormatError(f"the {values.OPTIONS} property is damaged")
    if options["version"] != values.VERSION:
        raise FormatError(f"this file is in format {show(options['version'])}: upgrade nogo")
    kinds: dict[str, Any] = {
        "version": int,
        "holes": str,
        "forbid_center_opening": bool,
        "exact_five": bool,
        "human": str,
        "reason": str,
        "losing_move": str | list,
        "texts": dict,
    }
    for key, value in options.items():
        if not isinstance(value, kinds.get(key, ())) or (
            key == "texts" and not all(isinstance(text, str) for text in value.values())
        ):
            raise FormatError(f"the {values.OPTIONS} property is damaged at {show(key)}")
    return options


def _rules(root: Node, options: dict[str, Any], hint: Grid | None) -> Grid:
    number = _word(root, b"GM") or (KINDS[hint.game].sgf_number if hint else "1")
    game = next((name for name, kind in KINDS.items() if kind.sgf_number == number), None)
    if game is None:
        raise FormatError(
            f"GM is {show(number)}, but NoGo is recorded as Go, GM[1], and Gomoku as GM[4]"
        )
    size = _word(root, b"SZ", str(KINDS[game].sgf_size))
    match = re.fullmatch(r"([0-9]{1,9})(?:\s*+[:xX]\s*+([0-9]{1,9}))?", size)
    if match is None:
        raise FormatError(f"SZ is {show(size)}, not a size such as 9 or 9:13")
    given = {name: options[name] for name in values.RULE_OPTIONS if name in options}
    if "holes" in given:
        given["holes"] = (*given["holes"].split(),)
    if game == "gomoku" and not options:
        given["exact_five"] = _is_exact(_word(root, b"RU"), hint)
    try:
        return _shared_rules(game, int(match[1]), int(match[2] or match[1]), **given)
    except TypeError:
        raise FormatError(f"the {values.OPTIONS} property has another game's rules") from None
    except ValueError as error:
        raise FormatError(f"no such board as SZ[{size}]: {error}") from None


@lru_cache(maxsize=64)
def _shared_rules(game: str, width: int, height: int, **options: Any) -> Grid:
    rules: Grid = KINDS[game].get("Rules")(width, height, **options)
    return rules


def _is_exact(rule: str, hint: Grid | None) -> bool:
    """RU has words, or the number of the Gomocup protocol."""
    refuse_variant("Renju" if rule.upper() == "RIF" else rule)
    if re.fullmatch("[0-9]{1,9}", rule):
        return is_exact_rule(int(rule))
    if not rule and hint is not None:
        return "exact_five" in hint._options
    return re.search(r"(?i)(?<!non-)standard|exact", rule) is not None


def _walk(nodes: list[Node], rules: Grid) -> tuple[list[Step], dict[str, str]]:
    """The moves, and the texts by property; a comment's key is C and its move number."""
    steps: list[Step] = []
    pieces: dict[str, list[str]] = {}
    passes = (b"", b"pass", b"tt") if max(rules.width, rules.height) <= 19 else (b"", b"pass")
    for index, node in enumerate(nodes):
        before = len(steps)
        for name, raw in node.items():
            if name in _MOVERS:
                if len(raw) > 1 or len(steps) > before:
                    raise FormatError(f"move {before + 1}: a node holds two moves; is a ';' lost?")
                text = raw[0].strip()
                if text not in passes and text not in values.POINTS:
                    word = show(text.decode(errors="replace"))
                    raise FormatError(f"move {before + 1}: {word} is not a point such as 'ee'")
                steps.append((_MOVERS[name], None if text in passes else values.POINTS[text]))
            elif name in _TEXTS:
                slot = _TEXTS[name]
                pieces.setdefault(slot, [values.read_text(slot, raw[0])])
            elif name in _SET_UP and before and any(raw):
                raise FormatError(
                    f"after move {before}, {name.decode()} changes the stones: "
                    "a set-up is read only before the first move"
                )
            elif name in (b"SZ", b"FF") and before:
                raise FormatError(f"after move {before}, another game starts: is a ')' lost?")
        if b"C" in node:
            comments = pieces.setdefault(f"C{len(steps) if index else 0}", [])
            comments += (values.read_text("C", raw) for raw in node[b"C"])
    return steps, {slot: "\n".join(texts) for slot, texts in pieces.items()}


def _require_no_swallowed_move(steps: list[Step], texts: dict[str, str]) -> None:
    """A text whose ']' is lost or escaped runs on through the next move."""
    for slot, text in texts.items():
        if match := re.search(r";\s*+([BW])\[[a-zA-Z]{2}\Z", text):
            before = int(slot[1:]) if slot[1:].isdigit() else 0
            following = steps[before][0] if before < len(steps) else None
            due = steps[before - 1][0].other if before else Color.BLACK
            if values.SIDES[match[1]] is due and following is not due:
                raise FormatError(
                    f"move {before + 1} is inside the text before it, whose ']' is missing or "
                    "follows a backslash"
                )


def _player(node: Node) -> Color:
    word = _word(node, b"PL")
    if word.upper() not in _PLAYERS:
        raise FormatError(f"PL is {show(word)}, not B or W")
    return Color(_PLAYERS[word.upper()])


def _set_up(
    nodes: list[Node], rules: Grid, turn: Color | None, steps: list[Step], handicap: str
) -> AnyBoard:
    stones = np.zeros((rules.height, rules.width), np.int8)
    said = None
    for node in nodes:
        placed = np.zeros_like(stones)
        for name, stone in _SET_UP.items():
            for raw in node.get(name, ()):
                area = _area(name, raw, rules)
                if stone and (placed[area] == -stone).any():
                    raise FormatError(f"AW[{raw.decode()}] covers a point that AB has too")
                stones[area] = placed[area] = stone
        if b"PL" in node:
            said = _player(node)
    turn = turn or said or (steps[0][0] if steps else None)
    if turn is None:
        # Beyond what the counts say, the custom of Go: White answers a handicap.
        black, white = int((stones == 1).sum()), int((stones == -1).sum())
        handicapped = black and (not white or handicap.strip() not in ("", "0", "1"))
        turn = Color.WHITE if black == white + 1 or handicapped else Color.BLACK
    try:
        return new_board(rules)._replay(rules, stones.tobytes(), turn.value, ())
    except ValueError as error:
        raise FormatError(
            f"the set-up is not a {KINDS[rules.game].title} position: {error}"
        ) from None


def _area(name: bytes, raw: bytes, rules: Grid) -> tuple[slice, slice]:
    """A point, or a rectangle given by two corners."""
    if not raw.strip():
        return slice(0), slice(0)
    corners = [values.POINTS.get(corner.strip()) for corner in raw.split(b":", 1)]
    inside = [c for c in corners if c and c[0] < rules.width and c[1] < rules.height]
    if inside != corners:
        raise FormatError(
            f"{name.decode()} has {show(raw.decode(errors='replace'))}, "
            f"which is not on the {rules.width}x{rules.height} board"
        )
    xs, ys = zip(*inside, strict=True)
    return slice(min(ys), max(ys) + 1), slice(min(xs), max(xs) + 1)


def _result(text: str, options: dict[str, Any]) -> dict[str, Any]:
    winner, reason = values.read_result(text)
    # Unless another program has changed the result since.
    if options.get("reason") in list(Reason):
        exact = Reason(options["reason"])
        reason = exact if values.result_text(winner, exact) == text else reason
    result: dict[str, Any] = {"winner": winner, "reason": reason}
    move = options.get("losing_move")
    if isinstance(move, list):
        if len(move) != 2 or any(type(number) is not int for number in move):
            raise FormatError(f"the {values.OPTIONS} property is damaged at 'losing_move'")
        move = Point(*move)
    if move is not None:
        result["losing_move"] = move
    return result
