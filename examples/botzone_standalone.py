"""A NoGo bot for Botzone in one file, on the standard library alone. Submit it as Python 3.

It speaks both interactions, JSON and simple. To make it yours, change `evaluate` or `choose_move`.
Check the rules after a change with `nogo.testing.check_rules`, as the project's tests do, and the
whole program with: nogo check "botzone:python botzone_standalone.py"

The site's Python may be as old as 3.6, so the annotations are strings.
"""

import json
import random
import sys
import time

STARTED = time.monotonic()
SECONDS = 0.8  # the site allows Python 6, or 4 when kept running
KEEP_RUNNING = False  # True needs the site's "keep running" box to be ticked as well

SIZE = 9
NO_MOVE = (-1, -1)
WIN = 1000
POINTS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
NEIGHBORS = {
    (x, y): [p for p in [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)] if p in POINTS]
    for x, y in POINTS
}


class Position:
    """Stones are 1 for Black and -1 for White."""

    def __init__(self) -> None:
        self.stones: "dict[tuple[int, int], int]" = {}
        self.turn = 1

    def play(self, point: "tuple[int, int]") -> None:
        self.stones[point] = self.turn
        self.turn = -self.turn

    def undo(self, point: "tuple[int, int]") -> None:
        del self.stones[point]
        self.turn = -self.turn

    def in_atari(self) -> "set[tuple[int, int]]":
        """The stones whose group has just one liberty."""
        found, seen = set(), set()
        for start, color in self.stones.items():
            if start in seen:
                continue
            seen.add(start)
            group, liberties = [start], set()
            for stone in group:
                for point in NEIGHBORS[stone]:
                    if point not in self.stones:
                        liberties.add(point)
                    elif self.stones[point] == color and point not in seen:
                        seen.add(point)
                        group.append(point)
            if len(liberties) == 1:
                found.update(group)
        return found

    def both_sides_moves(self) -> "dict[int, list[tuple[int, int]]]":
        """A move must take no opposing group's last liberty, and must leave its own group one."""
        stones, weak = self.stones, self.in_atari()
        moves: "dict[int, list[tuple[int, int]]]" = {1: [], -1: []}
        for point in POINTS:
            if point in stones:
                continue
            around = NEIGHBORS[point]
            endangered = [stones[p] for p in around if p in weak]
            supported = [stones.get(p, 0) for p in around if p not in weak]
            for color in (1, -1):
                if -color not in endangered and (0 in supported or color in supported):
                    moves[color].append(point)
        return moves

    def legal_moves(self) -> "list[tuple[int, int]]":
        return self.both_sides_moves()[self.turn]


def evaluate(position: Position) -> int:
    """For the side to move: its legal moves, less the opponent's."""
    moves = position.both_sides_moves()
    own, theirs = moves[position.turn], moves[-position.turn]
    return len(own) - len(theirs) if own else -WIN


def negamax(position: Position, depth: int, alpha: int, beta: int, deadline: float) -> int:
    if depth == 0 or time.monotonic() > deadline:
        return evaluate(position)
    for move in position.legal_moves():
        position.play(move)
        alpha = max(alpha, -negamax(position, depth - 1, -beta, -alpha, deadline))
        position.undo(move)
        if alpha >= beta or time.monotonic() > deadline:
            break
    return alpha


def choose_move(position: Position, deadline: float) -> "tuple[int, int]":
    """Searches one move deeper each time, and keeps the last depth that it finished."""
    moves = position.legal_moves()
    random.shuffle(moves)
    for depth in range(len(POINTS) - len(position.stones) if len(moves) > 1 else 0):
        best, values = -WIN, {}
        for move in moves:
            position.play(move)
            values[move] = -negamax(position, depth, -WIN, -best, deadline)
            position.undo(move)
            best = max(best, values[move])
            if depth and time.monotonic() > deadline:
                return moves[0]
        moves.sort(key=values.__getitem__, reverse=True)
        if abs(best) == WIN:
            break
    return moves[0] if moves else NO_MOVE


def read_moves(line: str) -> "list[tuple[int, int]]":
    """A request's moves: the whole game at first, and the opponent's last when kept running."""
    if line.startswith("{"):
        request = json.loads(line)
        objects = [request]
        if "requests" in request:
            objects = request["requests"] + request["responses"]
            objects[::2], objects[1::2] = request["requests"], request["responses"]
        return [(move["x"], move["y"]) for move in objects]
    lines = [line]
    if len(line.split()) == 1:
        lines = [sys.stdin.readline() for _ in range(2 * int(line) - 1)]
    return [(int(x), int(y)) for x, y in map(str.split, lines)]


def main() -> None:
    position = Position()
    for turn, line in enumerate(filter(str.strip, iter(sys.stdin.readline, ""))):
        start = time.monotonic() if turn else STARTED
        for move in read_moves(line):
            if move != NO_MOVE:
                position.play(move)
        x, y = choose_move(position, start + SECONDS)
        position.play((x, y))
        if line.startswith("{"):
            print(json.dumps({"response": {"x": x, "y": y}}))
        else:
            print(x, y)
        if not KEEP_RUNNING:
            return
        print(">>>BOTZONE_REQUEST_KEEP_RUNNING<<<", flush=True)


if __name__ == "__main__":
    main()
