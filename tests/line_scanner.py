"""Gomoku by the definitions, on lines as text, and strategies for its positions."""

from functools import cache

from hypothesis import strategies as st

from nogo import Color, gomoku
from nogo.gomoku import Pattern

DIRECTIONS = (1, 0), (0, 1), (1, 1), (-1, 1)


def line_through(board, point, color, direction):
    """Own stones as X, and the place of the point, which gets one."""
    spots = [(point[0] + i * direction[0], point[1] + i * direction[1]) for i in range(-21, 22)]
    spots = [(x, y) for x, y in spots if 0 <= x < board.rules.width and 0 <= y < board.rules.height]
    symbols = {None: ".", color: "X", color.other: "O"}
    return "".join("X" if s == point else symbols[board[s]] for s in spots), spots.index(point)


def is_five(line, place, exact):
    length = len(line) - len(line[:place].rstrip("X")) - len(line[place:].lstrip("X"))
    return length == 5 if exact else length >= 5


@cache
def pattern(line, place, exact):
    if is_five(line, place, exact):
        return Pattern.FIVE
    near = range(max(place - 4, 0), min(place + 5, len(line)))
    grown = [pattern(f"{line[:i]}X{line[i + 1 :]}", place, exact) for i in near if line[i] == "."]
    best = max(grown, default=Pattern.NONE)
    if best is Pattern.FIVE:
        return Pattern.OPEN_FOUR if grown.count(best) > 1 else Pattern.FOUR
    return Pattern(max(best - 2, 0))


def threats(board, point, color):
    if board[point] is color.other:
        return (Pattern.NONE,) * 4
    lines = (line_through(board, point, color, direction) for direction in DIRECTIONS)
    return tuple(
        pattern(line[max(at - 5, 0) : at + 6], min(at, 5), board.rules.exact_five)
        for line, at in lines
    )


def makes_five(board, point, color):
    lines = (line_through(board, point, color, direction) for direction in DIRECTIONS)
    return any(is_five(*line, board.rules.exact_five) for line in lines)


def five_points(board, color):
    return [p for p in board.legal_moves() if makes_five(board, p, color)]


def mover_wins(board, known):
    """Of a board that is nearly full: 1, 0 for a draw, or -1."""
    if board.key not in known:
        best = 0 if board.winner() is None and board.is_over() else -1
        for move in board.legal_moves():
            board.push(move)
            best = max(best, -mover_wins(board, known))
            board.pop()
            if best == 1:
                break
        known[board.key] = best
    return known[board.key]


sides = st.sampled_from([5, 6, 7, 9, 15, 22])
any_rules = st.builds(gomoku.Rules, sides, sides, exact_five=st.booleans())


@st.composite
def boards(draw, rules=any_rules, over=True):
    """Runs of stones along lines, so that patterns, edges and overlines are common."""
    board = gomoku.Board(draw(rules))
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(0, 14))):
        (x, y), (dx, dy) = chance.choice(board.rules.points), chance.choice(DIRECTIONS)
        color = chance.choice([*Color])
        for i in chance.sample(range(-3, 4), chance.randint(1, 7)):
            if board.is_legal((x + i * dx, y + i * dy)):
                board.push((x + i * dx, y + i * dy), color)
                if board.is_over() and (not over or chance.random() < 0.9):
                    board.pop()
    return board
