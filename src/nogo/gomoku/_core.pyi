from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Weights:
    def __new__(
        cls, scores: NDArray[np.int16], nearness: NDArray[np.int16], tempo: int
    ) -> Self: ...

__pyx_capi__: dict[str, object]
