from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from nogo.board import Board

def graphs(boards: Iterable[Board]) -> list[NDArray[np.int64]]: ...
