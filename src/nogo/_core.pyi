from collections.abc import Container
from typing import Self, final

from nogo.primitives import Point

@final
class Geometry:
    def __new__(cls, width: int, height: int, holes: Container[Point], ban: bool) -> Self: ...

__pyx_capi__: dict[str, object]
