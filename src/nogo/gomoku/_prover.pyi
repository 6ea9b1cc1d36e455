from typing import Self, final

from nogo._control import Control
from nogo.gomoku.board import Board
from nogo.players._table import Table
from nogo.primitives import Point

@final
class Prover:
    def __new__(cls, board: Board, table: Table) -> Self: ...
    @property
    def nodes(self) -> int: ...
    def prove(self, control: Control, only_fours: bool, nodes: int) -> list[Point] | None: ...
