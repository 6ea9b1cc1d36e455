"""A copy of a search tree, to walk and to draw."""

from __future__ import annotations

import heapq
import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nogo._support.arguments import integer
from nogo.pickles import Versioned
from nogo.primitives import Color, Point
from nogo.rules import Rules

if TYPE_CHECKING:
    from nogo.svg import SVG

__all__ = ["Node"]

_COLUMN, _ROW, _RADIUS = 96, 46, 14
_FILL_AND_INK = {
    Color.BLACK: ("#1c1c1c", "#fff"),
    Color.WHITE: ("#fafafa", "#000"),
    None: ("#e6c27a", "#000"),
}


@dataclass(frozen=True, repr=False)
class Node(Versioned):
    """A move in the tree that `player.tree()` copies, and what the search knows of it.

    Jupyter shows it as a picture. Nodes that reach the same position may share their children,
    whose visits then count the simulations that came through any of them.

    Attributes:
        move: None at the root.
        visits: The simulations that made the move, or that began at the root.
        value: In [-1, 1], for the side that makes the move, as a candidate's is. The root has its
            best move's, for the side to move.
        prior: The move's share of its siblings' priors; None at the root, and without priors.
        winner: The winner with perfect play from here, only when that is proven.
        children: The replies that have a visit or a proof, best first.
        color: The side that makes the move; None at the root.
        rules: Those of the board, which name the moves.

    >>> from nogo import Board, MCTSPlayer
    >>> player = MCTSPlayer(simulations=100, seed=1)
    >>> result = player.search(Board())
    >>> root = player.tree()
    >>> root.visits, root.children[0].move == result.move
    (100, True)
    """

    move: Point | None
    visits: int
    value: float
    prior: float | None
    winner: Color | None
    children: tuple[Node, ...]
    color: Color | None
    rules: Rules

    def svg(self, *, nodes: int = 30) -> SVG:
        """Draw the most visited `nodes` from here on, up to 1,000, with their visits and values.

        The best line is the top row. A line between moves is as thick as its share of the visits.
        """
        from nogo.svg import SVG

        places = _lay_out(self, integer("nodes", nodes, 1, 1000))
        width = _COLUMN * (1 + max(place.column for place in places))
        height = _ROW * (1 + max(place.row for place in places)) + 12
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">',
            "<title>The search tree</title>",
            '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
            *(_branch(place, child, self.visits) for place in places for child in place.children),
            *map(_stone, places),
        ]
        return SVG("\n".join([*parts, "</svg>\n"]))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        return f"<Node {self._summary()}, {len(self.children)} children>"

    def _name(self) -> str:
        return "root" if self.move is None else self.rules.vertex(self.move)

    def _summary(self) -> str:
        prior = "" if self.prior is None else f", prior {self.prior:.3f}"
        proof = "" if self.winner is None else f", {self.winner.name.title()} wins"
        return f"{self._name()}: {self.visits:,} visits, value {self.value:+.3f}{prior}{proof}"


class _Place:
    """Where a node is drawn. A node with several parents can have several."""

    def __init__(self, node: Node, column: int) -> None:
        self.node, self.column, self.row = node, column, 0
        self.children: list[_Place] = []

    @property
    def center(self) -> tuple[int, int]:
        return _COLUMN * self.column + _COLUMN // 2, _ROW * self.row + _RADIUS + 8


def _lay_out(root: Node, count: int) -> list[_Place]:
    """Grows the picture by the most visited of the next children that its nodes have."""
    places, order = [_Place(root, 0)], itertools.count()
    waiting: list[tuple[int, int, _Place]] = []

    def offer_next_child(place: _Place) -> None:
        children, shown = place.node.children, len(place.children)
        if shown < len(children):
            # The best child goes with its parent's visits, since a proven one may have few.
            visits = children[shown].visits if shown else place.node.visits
            heapq.heappush(waiting, (-visits, next(order), place))

    offer_next_child(places[0])
    while waiting and len(places) < count:
        _, _, parent = heapq.heappop(waiting)
        place = _Place(parent.node.children[len(parent.children)], parent.column + 1)
        parent.children.append(place)
        places.append(place)
        offer_next_child(parent)
        offer_next_child(place)

    row, stack = 0, [places[0]]
    while stack:
        place = stack.pop()
        place.row = row
        row += not place.children
        stack += reversed(place.children)
    return places


def _branch(parent: _Place, child: _Place, total: int) -> str:
    (x, y), (end_x, end_y) = parent.center, child.center
    width = 1 + 5 * min(child.node.visits / max(total, 1), 1) ** 0.5
    return (
        f'<path d="M{x} {y}H{(x + end_x) // 2}V{end_y}H{end_x}" fill="none" stroke="#b9a67c" '
        f'stroke-width="{width:.1f}" stroke-linejoin="round"/>'
    )


def _stone(place: _Place) -> str:
    node, (x, y) = place.node, place.center
    fill, ink = _FILL_AND_INK[node.color]
    value = f"{node.value:+.2f}" if node.winner is None else f"{node.winner.name[0]} wins"
    return (
        f'<g class="node" font-size="11"><title>{node._summary()}</title>'
        f'<circle cx="{x}" cy="{y}" r="{_RADIUS}" fill="{fill}" stroke="#1c1c1c"/>'
        f'<text x="{x}" y="{y + 4}" fill="{ink}">{node._name()}</text>'
        f'<text x="{x}" y="{y + _RADIUS + 12}">{node.visits:,} · {value}</text></g>'
    )
