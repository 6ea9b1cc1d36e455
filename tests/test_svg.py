from xml.etree import ElementTree

import numpy as np
import pytest

from nogo import Board, Color


def marked(svg, kind):
    found = ElementTree.fromstring(svg).findall(f".//*[@class='{kind}']")
    circles = [e if e.get("cx") else e.find("{*}circle") for e in found]
    return {(int(e.get("cx")) // 40, int(e.get("cy")) // 40) for e in circles}


@pytest.fixture
def board():
    board = Board.from_diagram("X..|.#.|...")
    board.push("B3")
    return board


def test_stones_last_move_and_legal_points(board):
    svg = board.svg(legal=True)
    assert marked(svg, "black") == {(0, 0)}
    assert marked(svg, "white") == marked(svg, "last") == {(1, 0)}
    assert marked(svg, "legal") == set(board.legal_moves())
    assert marked(board.svg(legal=Color.WHITE), "legal") == set(board.legal_moves(Color.WHITE))
    assert not marked(board.svg(last_move=False), "last")
    assert svg.count('class="hole"') == 1


def test_heat_map_from_a_mapping_or_an_array(board):
    array = np.full((3, 3), np.nan)
    array[2, 0], array[2, 2] = 3, -1
    assert marked(board.svg(heatmap=array), "heat") == {(0, 2), (2, 2)}
    assert board.svg(heatmap={"A1": 3, (2, 2): -1}) == board.svg(heatmap=array)


def test_a_title_stays_text(board):
    root = ElementTree.fromstring(board.svg(title="</title><script>&\0"))
    assert root.find("{*}title").text == "</title><script>&\ufffd"


def test_jupyter_shows_boards_and_pictures(board):
    assert board._repr_svg_() == board.svg()._repr_svg_() == board.svg()


@pytest.mark.parametrize(
    "options",
    [{"size": 0}, {"size": '"'}, {"heatmap": [1]}, {"heatmap": {0: np.inf}}, {"heatmap": {0: "<"}}],
)
def test_bad_options(board, options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        board.svg(**options)
