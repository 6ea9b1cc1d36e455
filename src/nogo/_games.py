"""The games. Code that serves them all finds here what differs, and loads it on first use."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from nogo._arguments import show
from nogo._grid import Grid

if TYPE_CHECKING:
    from nogo._board_base import AnyBoard


class Kind(NamedTuple):
    title: str
    module: str  # has Board, Rules and the players
    won_by: str  # a `Reason`
    sgf_number: str
    sgf_size: int  # where a file gives none
    searchers: Mapping[str, str]  # classes by spec, the strongest first
    protocols: tuple[str, ...]

    def get(self, name: str) -> Any:
        return getattr(import_module(self.module), name)

    def strongest(self) -> Any:
        return self.get(next(iter(self.searchers.values())))


KINDS = {
    "nogo": Kind(
        "NoGo",
        "nogo",
        "no_moves",
        "1",
        19,
        {"mcts": "MCTSPlayer", "minimax": "Minimax", "greedy": "GreedyPlayer"},
        ("gtp", "botzone"),
    ),
    "gomoku": Kind("Gomoku", "nogo.gomoku", "five", "4", 15, {"minimax": "Minimax"}, ("gomocup",)),
}


def kind_named(name: str) -> Kind:
    if not isinstance(name, str):
        raise TypeError(f"game must be a str, not {show(name)}")
    if name not in KINDS:
        refuse_variant(name)
        raise ValueError(f"game must be {' or '.join(KINDS)}, not {show(name)}")
    return KINDS[name]


def refuse_variant(text: str) -> None:
    """Raises if the text names a kind of Gomoku with forbidden moves or blocked fives."""
    for name in ("Renju", "Caro"):
        if name.lower() in text.lower():
            raise ValueError(f"{name} is not supported: Gomoku here is freestyle or exactly five")


def is_exact_rule(number: int) -> bool:
    """Whether the Gomocup protocol's number means exactly five, and not freestyle."""
    refuse_variant("Renju" * bool(number & 4) + "Caro" * bool(number & 8))
    if number not in (0, 1):
        raise ValueError(f"rule {number} is not supported: give 0 or 1")
    return number == 1


def new_board(rules: Grid | int) -> AnyBoard:
    """The empty board of the game that the rules are for. A size means NoGo."""
    board: AnyBoard = KINDS[rules.game if isinstance(rules, Grid) else "nogo"].get("Board")(rules)
    return board
