from collections.abc import Callable
from typing import Self, final

from nogo._control import Control
from nogo.board import Board
from nogo.players._descent import Descent
from nogo.players._root import Root

@final
class Search(Root):
    def __new__(
        cls,
        megabytes: float,
        evaluate: Callable[[Board], object] | None,
        exploration: float | None,
        rave: bool,
    ) -> Self: ...
    def run(
        self, board: Board, control: Control, simulations: int, threads: int, seed: int
    ) -> None: ...

@final
class Worker(Descent):
    def __new__(cls, search: Search, board: Board, seed: int) -> Self: ...
    def run(self, control: Control, leader: bool) -> None: ...
