"""Compiles Cython against the installed `capi.pxd`, with none of the private files in reach."""

import importlib
import re
import shutil
import subprocess
import sys
from importlib.resources import files

import pytest
from helpers import ROOT, any_board, negamax, random_board
from hypothesis import given

from nogo import Color, Rules, mobility

PROBE = """
from nogo cimport capi
capi.import_nogo()

def describe(board):
    cdef capi.Board* first = capi.from_python(board)
    cdef capi.Board* b = capi.copy(first)
    cdef int moves[capi.MAX_POINTS]
    capi.release(first)
    points = range(-1, capi.width(b) * capi.height(b) + 1)
    facts = {
        "turn": capi.turn(b),
        "key": capi.key(b),
        "stones": [capi.stone(b, p) for p in points],
        "liberties": [capi.liberties(b, p) for p in points],
        "legal": {c: [p for p in points if capi.is_legal(b, p, c)] for c in (1, -1, 0)},
        "listed": {c: [moves[i] for i in range(capi.legal_moves(b, c, moves))] for c in (1, -1, 0)},
        "counts": {c: capi.count_legal(b, c) for c in (1, -1, 0)},
        "pushed": [p for p in points if capi.push(b, p) and capi.pop(b) == p],
        "board": capi.to_python(b),
        "popped": [capi.pop(b) for _ in range(len(board.moves) + 1)],
    }
    capi.release(b)
    return facts
"""


def compile_in(folder, header, *names):
    (folder / "include" / "nogo").mkdir(parents=True)
    (folder / "include" / "nogo" / "__init__.py").touch()
    (folder / "include" / "nogo" / "capi.pxd").write_text(header)
    code = (
        "import setuptools, Cython.Build\n"
        f"modules = Cython.Build.cythonize({names}, include_path=['include'], language_level=3)\n"
        "setuptools.setup(ext_modules=modules, py_modules=[], script_args=['build_ext', '-i'])"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


HEADER = files("nogo").joinpath("capi.pxd").read_text()


@pytest.fixture(scope="module")
def modules(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capi")
    shutil.copy(ROOT / "examples" / "native_bot.pyx", folder)
    (folder / "probe.pyx").write_text(PROBE)
    compile_in(folder, HEADER, "native_bot.pyx", "probe.pyx")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module("native_bot"), importlib.import_module("probe")


def test_the_header_stands_alone():
    assert re.findall(r"(?m)^from (\S+) cimport", HEADER) == ["libc.stdint"]


def test_the_example_finds_negamaxs_value(modules):
    for seed in range(5):
        board = random_board(Rules(5), seed, left=12)
        assert modules[0].search(board, 3)[0] == negamax(board, 3, mobility)
        assert board.is_legal(modules[0].choose(board))
    with pytest.raises(TypeError, match=r"nogo\.Board"):
        modules[0].choose(None)


@given(board=any_board)
def test_every_function_agrees_with_the_board(modules, board):
    facts, rules = modules[1].describe(board), board.rules
    legal = {color.value: [*map(rules.index, board.legal_moves(color))] for color in Color} | {
        0: []
    }
    points = [None, *map(rules.point, range(rules.width * rules.height)), None]
    stones = [board[p] if p in rules.points else "off" for p in points]
    assert facts == {
        "turn": board.turn.value,
        "key": board.key,
        "stones": [{Color.BLACK: 1, Color.WHITE: -1, None: 0, "off": 2}[s] for s in stones],
        "liberties": [
            len(board.group(point).liberties) if isinstance(stone, Color) else 0
            for point, stone in zip(points, stones, strict=True)
        ],
        "legal": legal,
        "listed": legal,
        "counts": {color: len(moves) for color, moves in legal.items()},
        "pushed": legal[board.turn.value],
        "board": board,
        "popped": [*map(rules.index, board.moves[::-1]), -1],
    }


def test_another_abi_is_refused_at_import(tmp_path):
    (tmp_path / "old.pyx").write_text("from nogo cimport capi\ncapi.import_nogo()")
    compile_in(tmp_path, HEADER.replace("ABI_VERSION = 1", "ABI_VERSION = 0"), "old.pyx")
    done = subprocess.run([sys.executable, "-c", "import old"], cwd=tmp_path, capture_output=True)
    assert b"ImportError: this module was compiled for version 0" in done.stderr
