from collections.abc import Callable
from typing import Self, final

from nogo._control import Control
from nogo.board import Board
from nogo.search import SearchResult

@final
class Search:
    def __new__(
        cls,
        evaluate: Callable[[Board], object] | None,
        exploration: float | None,
        rave: bool,
        megabytes: float,
    ) -> Self: ...
    def forget(self) -> None: ...
    def run(
        self, board: Board, control: Control, simulations: int, threads: int, seed: int
    ) -> None: ...
    def result(self, seconds: float) -> SearchResult: ...

@final
class Worker:
    def __new__(cls, search: Search, board: Board, seed: int) -> Self: ...
    def run(self, control: Control, leader: bool) -> None: ...
