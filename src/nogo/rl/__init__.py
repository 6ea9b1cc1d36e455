"""Learning: feature planes, batched boards, self-play, and a player for your network.

`nogo.rl.pettingzoo` and `nogo.rl.openspiel` need the extras of those names.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from nogo.rl._batch import BoardBatch
from nogo.rl._encoding import PLANES, encode, transform
from nogo.rl._player import NetworkPlayer
from nogo.rl._samples import Samples
from nogo.rl._self_play import self_play

if TYPE_CHECKING:
    from nogo.rl import openspiel as openspiel
    from nogo.rl import pettingzoo as pettingzoo
else:

    def __getattr__(name: str) -> object:
        if name in ("openspiel", "pettingzoo"):
            return import_module(f"nogo.rl.{name}")
        raise AttributeError(f"module 'nogo.rl' has no attribute {name!r}")


__all__ = ["PLANES", "BoardBatch", "NetworkPlayer", "Samples", "encode", "self_play", "transform"]
