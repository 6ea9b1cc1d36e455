"""The top of the proof tree. A position that outlasts its job is split into its children.

Progress, checkpoints and executors all work on this tree, and the native search below it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from nogo._engine.solver.solver import Solver
from nogo._support.control import useful_threads
from nogo.board import Board
from nogo.primitives import Color, Point

Line = tuple[Point, ...]


class Settings(NamedTuple):
    megabytes: float
    threads: int
    seed: int

    def solver(self) -> Solver:
        return Solver(self.megabytes, useful_threads(self.threads), self.seed)


class Node:
    """A position in the plan. Moves that mirror each other lead to the same child.

    `wins` is for the side to move. Nodes are many and boards large, so a node keeps only its way
    from the root's board, and shares all but the last move of that with its siblings.
    """

    __slots__ = ("_before", "_last", "_root", "children", "move", "wins")

    def __init__(self, root: Board, before: Line = (), last: Point | None = None) -> None:
        self._root, self._before, self._last = root, before, last
        self.wins: bool | None = None
        self.move: Point | None = None
        self.children: dict[Point, Node] | None = None

    @property
    def line(self) -> Line:
        return () if self._last is None else (*self._before, self._last)

    @property
    def board(self) -> Board:
        board = self._root.copy()
        for move in self.line:
            board.push(move)
        return board

    @property
    def winner(self) -> Color | None:
        turn = self.board.turn
        return None if self.wins is None else turn if self.wins else turn.other

    def distinct(self) -> list[Node]:
        return [*dict.fromkeys((self.children or {}).values())]


class Plan:
    def __init__(self, board: Board, solver: Solver, all_moves: bool) -> None:
        self.root = Node(board)
        self._board = board
        self._solver = solver
        self._all_moves = all_moves
        solver.focus(board)
        if all_moves:
            self.split(self.root)

    def split(self, node: Node) -> dict[Point, Node]:
        if node.children is None:
            board, line, children = node.board, node.line, dict[Point, Node]()
            mirrors = [s for s in board.rules.symmetries if board.transformed(s) == board]
            for move in board.legal_moves():
                if move not in children:
                    child = Node(self._board, line, move)
                    children |= {board.rules.transform(move, mirror): child for mirror in mirrors}
            node.children = {move: children[move] for move in self._solver.ranked_moves(board)}
            for child in node.distinct():
                board.push(child.line[-1])
                child.wins = self._solver.known(board)
                board.pop()
            self._propagate(line)
        return node.children

    def settle(self, node: Node, wins: bool, move: Point | None = None) -> None:
        node.wins, node.move = wins, move
        self._learn(node)
        self._propagate(node.line[:-1])

    def report(self, node: Node, wins: bool | None, move: Point | None) -> None:
        """Take in a job's answer."""
        if wins is None:
            self.split(node)
        else:
            self.settle(node, wins, move)

    def _learn(self, node: Node) -> None:
        board = node.board
        self._solver.learn(board, bool(node.wins))
        if node.line:
            board.pop()
            self._solver.note(board, node.line[-1], not node.wins)

    def _propagate(self, line: Line) -> None:
        path = [self.root]
        for move in line:
            path.append((path[-1].children or {})[move])
        for node in reversed(path):
            if node.wins is None and node.children is not None:
                node.move = next((m for m, c in node.children.items() if c.wins is False), None)
                if node.move is None and not all(child.wins for child in node.children.values()):
                    return
                node.wins = node.move is not None
                self._learn(node)

    def open_leaves(self) -> Iterator[Node]:
        """The positions worth a job now, the most urgent first."""
        if self._all_moves:
            for child in self.root.distinct():
                yield from _leaves(child, hopes_to_win=True)
        else:
            yield from _leaves(self.root, hopes_to_win=True)

    def winning_moves(self) -> tuple[Point, ...] | None:
        children = self.root.children or {}
        if not self._all_moves or any(child.wins is None for child in children.values()):
            return None
        return tuple(move for move in self.root.board.legal_moves() if not children[move].wins)

    def trying(self) -> tuple[Point | None, float]:
        """The first move that is open, and the share of the answers to it that are refuted."""
        for move, child in (self.root.children or {}).items():
            if child.wins is None and (self._all_moves or self.root.wins is None):
                return move, _refuted(child)
        return None, 0.0

    def results(self) -> Iterator[Node]:
        """The settled nodes that the rest of the work depends on."""
        stack = [self.root]
        while stack:
            for child in stack.pop().distinct():
                if child.wins is None:
                    stack.append(child)
                else:
                    yield child


def _leaves(node: Node, hopes_to_win: bool) -> Iterator[Node]:
    # A win needs one move, and its refutation needs every answer.
    if node.wins is None and node.children is None:
        yield node
    elif node.wins is None:
        unsettled = [child for child in node.distinct() if child.wins is None]
        for child in unsettled[:1] if hopes_to_win else unsettled:
            yield from _leaves(child, not hopes_to_win)


def _refuted(node: Node) -> float:
    answers = node.distinct()
    done = 0.0
    for answer in answers:
        reply = next((child for child in answer.distinct() if child.wins is None), None)
        done += 1 if answer.wins is not None else 0 if reply is None else _refuted(reply)
    return done / (len(answers) or 1)
