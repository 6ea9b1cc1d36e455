"""Fits the model to self-play: the matrices by Muon, and the rest by AdamW."""

from __future__ import annotations

import io
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from nogo._engine.network import weights_file
from nogo._engine.network.arrays import Weights
from nogo._engine.network.features import FIRST_SUMMARY, PATTERNS
from nogo._engine.network.inference import WIDTH
from nogo._support.files import read_limited
from nogo._support.npz import DAMAGE, Archive
from nogo.training._gradient import Gradient
from nogo.training._model import LIMITS, Floats, Model
from nogo.training._positions import Positions

_WARM_UP_STEPS = 50
_MOST_SLOPE = 2.0
_MOMENTUM, _SQUARES_KEPT = 0.9, 0.99
_DECAY = 0.03
# A pattern keeps a row apart from its traits' only while there is evidence for it.
_PATTERN_DECAY = np.where(np.arange(PATTERNS) < FIRST_SUMMARY, 0.3, _DECAY).astype(np.float32)
# Of its file. The deepest network takes under two thirds of this.
_MOST_BYTES = 2**26


class Learner:
    BATCH = 512

    def __init__(self, layers: int, seed: int) -> None:
        self.layers, self.is_blank, self._steps = layers, True, 0
        self._model = self._average = Model.random(layers, np.random.default_rng(seed))
        self._means, self._squares = (Model(*map(np.zeros_like, self._model)) for _ in range(2))

    def adopt(self, weights: Weights) -> None:
        """Goes on from a network that is no deeper."""
        self._model = self._average = Model.of(weights).deepened(self.layers - weights.layers)
        self.is_blank = False

    def fit(
        self, positions: Positions, steps: int, rate: float, seed: int
    ) -> Iterator[tuple[float, float]]:
        """Yields each step's losses of the value and the policy.

        The steps stay long, and the network that plays is their average over the later half, in
        which their noise cancels.
        """
        rng, gradient = np.random.default_rng(seed), Gradient(self.layers)
        self._average = Model(*map(np.copy, self._model))
        for step in range(steps):
            for held, array in zip(gradient.weights, self._model.arrays(), strict=True):
                held[...] = array
            policy, *_, value = gradient.find(positions, positions.draw(self.BATCH, rng))
            with np.errstate(all="ignore"):  # the losses show a fit that diverges
                self._step(self._model.slopes(*gradient.slopes), rate)
                if step >= steps // 2:
                    for average, array in zip(self._average, self._model, strict=True):
                        average += (array - average) / (step - steps // 2 + 1)
            yield value, policy

    def _step(self, slopes: Model, rate: float) -> None:
        self._steps += 1
        rate *= min(self._steps / _WARM_UP_STEPS, 1)
        size = math.sqrt(sum(np.vdot(slope, slope) for slope in slopes))
        for name, array, slope, mean, square in zip(
            Model._fields, self._model, slopes, self._means, self._squares, strict=True
        ):
            slope *= _MOST_SLOPE / max(size, _MOST_SLOPE)
            # The least number keeps an unused row's means from sinking into slow, subnormal ones.
            slope += 1e-12
            mean += (1 - _MOMENTUM) * (slope - mean)
            array *= 1 - rate * (_PATTERN_DECAY[:, None] if name == "by_pattern" else _DECAY)
            if name == "matrices":
                array -= 1.5 * rate * _orthogonal(slope + _MOMENTUM * (mean - slope))
                np.clip(array, -LIMITS, LIMITS, out=array)
            else:
                square += (1 - _SQUARES_KEPT) * (slope * slope - square)
                floor = 3e-4 if name == "by_pattern" else 1e-8
                array -= rate * mean / (np.sqrt(square / (1 - _SQUARES_KEPT**self._steps)) + floor)

    def weights(self) -> bytes:
        return weights_file.dumps(self._average.rounded())

    def _arrays(self) -> dict[str, Floats]:
        models = {"model": self._model, "means": self._means, "squares": self._squares}
        return {
            f"{kind}.{name}": array
            for kind, model in models.items()
            for name, array in model._asdict().items()
        }

    def dumps(self) -> bytes:
        file = io.BytesIO()
        np.savez(file, steps=self._steps, **self._arrays())  # type: ignore[arg-type]
        return file.getvalue()

    def load(self, path: Path) -> bool:
        """Takes in what `dumps` gave. False, with no change, if the file is missing or damaged."""
        arrays = self._arrays()
        forms = {name: (array.shape, array.dtype) for name, array in arrays.items()}
        try:
            with path.open("rb") as file:
                archive = Archive(io.BytesIO(read_limited(file, _MOST_BYTES)))
            if archive.header("steps").shape or any(archive.header(n) != forms[n] for n in forms):
                return False
            stored, steps = [*map(archive.array, arrays)], int(archive.array("steps"))
        except (*DAMAGE, KeyError):
            return False
        for array, numbers in zip(arrays.values(), stored, strict=True):
            array[...] = numbers
        self.is_blank, self._steps = False, max(steps, 0)
        return True


def _orthogonal(slopes: Floats) -> Floats:
    """Newton-Schulz steps, which bring each matrix's singular values near 1.

    The matrices stay in square halves. OpenBLAS would share a larger product among threads, which
    on a busy machine wait for each other far longer than they work.
    """
    halves = slopes / (np.sqrt(np.square(slopes).sum((1, 2, 3), keepdims=True)) + 1e-9)
    for _ in range(5):
        # A product with its own transpose would take a slower routine.
        square = (halves.swapaxes(2, 3) @ halves.copy()).sum(1)
        factor = square @ square
        factor *= 2.0315
        factor -= 4.775 * square
        factor.reshape(len(factor), -1)[:, :: WIDTH + 1] += 3.4445
        halves = halves @ factor[:, None]
    return np.asarray(halves)
