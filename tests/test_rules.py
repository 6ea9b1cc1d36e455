import pickle

import numpy as np
import pytest
from helpers import any_rules
from hypothesis import given

import nogo
from nogo import Board, Point, Rules, Symmetry, reference


@given(any_rules)
def test_names_of_points_round_trip(rules):
    for point in rules.points:
        assert rules.point(rules.vertex(point)) == rules.point(rules.index(point)) == point
        assert list(rules.neighbors(point)) == reference.neighbors(rules, point)
    assert len(rules.points) + len(rules.holes) == rules.width * rules.height


@given(any_rules)
def test_rules_are_values(rules):
    for other in (pickle.loads(pickle.dumps(rules)), eval(repr(rules))):
        assert other == rules
        assert hash(other) == hash(rules)


def test_columns_skip_i_and_go_on_past_z():
    rules = Rules(52, 1)
    names = [rules.vertex(x) for x in (7, 8, 24, 25, 32, 33, 50, 51)]
    assert names == ["H1", "J1", "Z1", "AA1", "AH1", "AJ1", "BA1", "BB1"]


def test_rules_are_frozen():
    rules = Rules()
    with pytest.raises(AttributeError):
        rules.width = 5
    with pytest.raises(TypeError, match="frozen"):
        rules.__init__(5)


def test_symmetries_keep_shape_and_holes():
    assert len(Rules(5).symmetries) == 8
    assert len(Rules(5, 4).symmetries) == 4
    assert Rules(3, holes=[(0, 0)]).symmetries == (Symmetry.IDENTITY, Symmetry.TRANSPOSE)


@pytest.mark.parametrize(
    ("symmetry", "expected"),
    [
        (Symmetry.FLIP_LEFT_RIGHT, np.fliplr),
        (Symmetry.FLIP_TOP_BOTTOM, np.flipud),
        (Symmetry.ROTATE_90, lambda a: np.rot90(a, -1)),
        (Symmetry.ROTATE_180, lambda a: np.rot90(a, 2)),
        (Symmetry.ROTATE_270, np.rot90),
        (Symmetry.TRANSPOSE, np.transpose),
        (Symmetry.ANTI_TRANSPOSE, lambda a: np.rot90(a, 2).T),
    ],
)
def test_symmetries_do_what_their_names_say(symmetry, expected):
    board = Board.from_diagram("XO.|...|...")
    assert (board.transformed(symmetry).to_numpy() == expected(board.to_numpy())).all()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"width": 0}, ValueError, "at least 1"),
        ({"width": 53, "height": 1}, ValueError, "at most 52"),
        ({"width": 20}, ValueError, "at most 361"),
        ({"width": 10**5000}, ValueError, "at most 52"),
        ({"width": 9.0}, TypeError, "integer"),
        ({"height": True}, TypeError, "integer"),
        ({"holes": [(9, 0)]}, nogo.OffBoardError, "off the 9x9"),
        ({"holes": "E5"}, TypeError, "collection"),
        ({"holes": Point(1, 2)}, TypeError, "collection"),
        ({"forbid_center_opening": "no"}, TypeError, "True or False"),
    ],
)
def test_bad_rules(arguments, error, message):
    with pytest.raises(error, match=message):
        Rules(**arguments)


def test_a_bare_pair_is_not_two_holes():
    with pytest.raises(TypeError, match=r"write \[\(4, 4\)\]"):
        Rules(9, holes=(4, 4))
