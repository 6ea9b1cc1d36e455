from typing import Self, final

from typing_extensions import disjoint_base

from nogo._control import Control
from nogo.board import Board
from nogo.players._descent import Descent
from nogo.players._root import Root
from nogo.players._tree import Tree
from nogo.rl._network import Evaluate

MAX_LANES: int

@disjoint_base
class Guide(Descent):
    def __new__(
        cls,
        tree: Tree,
        board: Board,
        seed: int,
        lanes: int,
        exploration: float | None,
        *others: object,
    ) -> Self: ...

@final
class Search(Root):
    def run(
        self,
        board: Board,
        control: Control,
        evaluate: Evaluate,
        simulations: int,
        lanes: int,
        exploration: float | None,
        seed: int,
    ) -> None: ...
