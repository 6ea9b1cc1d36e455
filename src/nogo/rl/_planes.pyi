import numpy as np
from numpy.typing import NDArray

from nogo.board import Board

PLANE_COUNT: int

def encode_boards(boards: tuple[Board, ...], out: NDArray[np.float32]) -> None: ...
def encode_history(board: Board, out: NDArray[np.float32]) -> None: ...

__pyx_capi__: dict[str, object]
