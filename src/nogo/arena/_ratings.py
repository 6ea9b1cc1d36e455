"""Ratings fitted to the results of many pairings."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from nogo.arena._statistics import Z_95, Pairs

_ELO_PER_LOGIT = 400 / math.log(10)
_SCORES = np.linspace(0, 1, 5)


class Rating(NamedTuple):
    """A player's fitted Elo with its 95% interval, and its share of the points in its games."""

    name: str
    elo: float
    interval: tuple[float, float]
    score: float
    games: int


def fit(
    names: list[str], results: Mapping[tuple[str, str], Pairs], anchors: Mapping[str, float]
) -> list[Rating]:
    """Bradley-Terry ratings, best first. Without anchors their mean is 0.

    A player gets up to one more game, drawn and shared among its pairings, which keeps a perfect
    score finite. The variance comes from the pairs' own spread, since a shared opening makes two
    games unlike independent ones.
    """
    sides = np.array([[(name == a) - (name == b) for name in names] for a, b in results], float)
    pairs = np.array([*results.values()], float)
    games, points = 2 * pairs.sum(1), 2 * pairs @ _SCORES
    extra = 1 / (np.abs(sides) * np.abs(sides).sum(0)).max(1)
    free = np.array([name not in anchors for name in names])
    offset = float(np.mean([*anchors.values()])) if anchors else 0.0
    logits = np.array([anchors.get(name, offset) - offset for name in names]) / _ELO_PER_LOGIT

    design = sides[:, free]
    for _ in range(1000):
        expected = (1 + np.tanh(sides @ logits / 2)) / 2
        weights = np.maximum((games + extra) * expected * (1 - expected), 1e-9)
        inverse = np.linalg.pinv((design.T * weights) @ design, 1e-13, hermitian=True)
        step = inverse @ design.T @ (points + extra / 2 - (games + extra) * expected)
        largest = np.abs(step).max(initial=0)
        logits[free] += step / max(largest, 1)
        if largest < 1e-9:
            break

    spread = 4 * (pairs * (_SCORES - expected[:, None]) ** 2).sum(1)
    spread += extra * (expected**2 + (1 - expected) ** 2) / 2
    variance = np.zeros(len(names))
    variance[free] = np.diag(inverse @ (design.T * spread) @ design @ inverse)
    margins = Z_95 * _ELO_PER_LOGIT * np.sqrt(np.maximum(variance, 0))

    played = games @ np.abs(sides)
    won = points @ (sides > 0) + (games - points) @ (sides < 0)
    ratings = []
    for i, name in enumerate(names):
        elo = anchors.get(name, float(offset + _ELO_PER_LOGIT * logits[i]))
        margin = float(margins[i]) if played[i] or name in anchors else math.inf
        score = float(won[i] / played[i]) if played[i] else 0.5
        ratings.append(Rating(name, elo, (elo - margin, elo + margin), score, int(played[i])))
    return sorted(ratings, key=lambda rating: -rating.elo)
