"""The statistics, against simulated players of known strength."""

import math
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from nogo import Resign
from nogo.arena import SPRT, match
from nogo.arena._ratings import fit
from nogo.arena._statistics import score_interval, score_of


def chances(score, bias=0.0, draws=0.0):
    """Of each pair score, where the opening moves `bias` of a point from one game to the other."""
    first, second = (
        [1 - s - draws / 2, draws, s - draws / 2] for s in (score + bias, score - bias)
    )
    return np.convolve(first, second)


@pytest.mark.parametrize(
    ("score", "bias", "draws", "pairs"),
    [
        (0.5, 0, 0, 10),
        (0.5, 0, 0, 100),
        (0.5, 0.35, 0, 100),
        (0.65, 0.2, 0, 50),
        (0.6, 0.1, 0.4, 50),
        (0.9, 0, 0, 100),
        (0.03, 0, 0, 200),
    ],
)
def test_the_interval_covers_the_truth_95_times_in_100(score, bias, draws, pairs):
    samples = np.random.default_rng(1).multinomial(pairs, chances(score, bias, draws), 1500)
    intervals = map(cache(score_interval), map(tuple, samples.tolist()))
    assert 0.925 < np.mean([low <= score <= high for low, high in intervals]) < 0.975


def test_lopsided_openings_narrow_the_interval():
    even, lopsided = score_interval([25, 0, 50, 0, 25]), score_interval([2, 0, 96, 0, 2])
    assert even[0] < lopsided[0] < 0.5 < lopsided[1] < even[1]
    assert even == pytest.approx((0.431, 0.569), abs=0.002)  # the normal approximation


@pytest.mark.parametrize("bias", [0, 0.3])
@pytest.mark.parametrize(("elo", "wrong", "rate"), [(0, "H1", 0.05), (80, "H0", 0.1)])
def test_the_sprt_keeps_its_error_rates(bias, elo, wrong, rate):
    verdict, rng = cache(SPRT(0, 80, alpha=0.05, beta=0.1).verdict), np.random.default_rng(1)
    verdicts = []
    for _ in range(1500):
        pairs = [0] * 5
        for score in rng.choice(5, 1000, p=chances(score_of(elo), bias)):
            pairs[score] += 1
            if verdict(tuple(pairs)):
                break
        verdicts.append(verdict(tuple(pairs)))
    assert None not in verdicts
    assert 0.4 * rate < verdicts.count(wrong) / len(verdicts) < 1.25 * rate


@pytest.mark.parametrize("anchored", [False, True])
def test_ratings_cover_the_truth(anchored):
    truth, rng, covered = {"a": 250, "b": 50, "c": 0, "d": -300}, np.random.default_rng(1), []
    for _ in range(400):
        results = {
            (a, b): rng.multinomial(30, chances(score_of(truth[a] - truth[b]), 0.03))
            for a, b in combinations(truth, 2)
        }
        ratings = fit([*truth], results, {"c": 0} if anchored else {})
        covered += [
            r.interval[0] <= truth[r.name] <= r.interval[1] for r in ratings if r.name != "c"
        ]
    assert 0.925 < np.mean(covered) < 0.975


@pytest.mark.parametrize("truth", [500, 1100, 2600])
def test_a_place_on_a_long_ladder_covers_the_truth(truth):
    anchors, rng = {str(i): 1000.0 + 300 * i for i in range(8)}, np.random.default_rng(1)
    covered = []
    for _ in range(500):
        results = {
            ("bot", name): rng.multinomial(10, chances(score_of(truth - elo)))
            for name, elo in anchors.items()
        }
        low, high = {r.name: r for r in fit(["bot", *anchors], results, anchors)}["bot"].interval
        covered.append(low <= truth <= high)
    assert 0.925 < np.mean(covered) < 0.985


def test_perfect_scores_get_finite_ratings():
    ratings = fit([*"abc"], {("a", "b"): [0, 0, 0, 0, 50], ("b", "c"): [0, 0, 0, 0, 50]}, {})
    assert [rating.name for rating in ratings] == [*"abc"]
    assert all(math.isfinite(rating.elo) for rating in ratings)
    assert (ratings[0].interval[1], ratings[2].interval[0]) == (math.inf, -math.inf)
    assert ratings[0].interval[0] > ratings[1].elo == pytest.approx(0, abs=1e-6)


def test_through_whole_matches():
    """Each game is decided at the first player's first move, by the game's own seed."""

    def dice(board):
        dice.wins = np.random.random() < 0.7 if len(board.moves) < 2 else dice.wins
        if not dice.wins:
            raise Resign
        return board.legal_moves()[0]

    def patient(board):
        if len(board.moves) >= 2:
            raise Resign
        return board.legal_moves()[0]

    results = [match(dice, patient, games=40, openings=0, seed=seed) for seed in range(200)]
    truth = 400 * math.log10(0.7 / 0.3)
    assert 0.91 <= np.mean([r.elo_interval[0] < truth < r.elo_interval[1] for r in results]) <= 0.99
