from typing import Self, final

from nogo._control import Control
from nogo.board import Board
from nogo.model._network import Network
from nogo.players._constants import Constants
from nogo.players._descent import Descent
from nogo.players._root import Root

@final
class LearnedSearch(Root):
    def __new__(cls, megabytes: float, network: Network, constants: Constants) -> Self: ...
    def run(
        self, board: Board, clock: Control, simulations: int, threads: int, seed: int
    ) -> None: ...

@final
class Worker(Descent):
    def __new__(cls, search: LearnedSearch, board: Board, seed: int) -> Self: ...
    def run(self, control: Control, leader: bool) -> None: ...
