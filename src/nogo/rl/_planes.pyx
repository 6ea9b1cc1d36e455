"""Positions as a network's input."""

from libc.stdint cimport int8_t, uint64_t
from libc.string cimport memcpy, memset

from nogo cimport _core as core
from nogo._board cimport BoardCore, as_board, private_copy
from nogo._core cimport MAX_CELLS

PLANE_COUNT = PLANES

# Each byte's eight bits, spread out.
cdef uint8_t BYTES[256][8]
cdef float FLOATS[256][8]


cdef void _fill_tables() noexcept:
    cdef int byte, bit
    for byte in range(256):
        for bit in range(8):
            BYTES[byte][bit] = byte >> bit & 1
            FLOATS[byte][bit] = byte >> bit & 1


_fill_tables()


cdef inline int _byte(const uint64_t* points, int first) noexcept nogil:
    return points[first >> 6] >> (first & 63) & 255


cdef inline void _spread(const uint64_t* points, int cells, float* plane) noexcept nogil:
    cdef int i, whole = cells & ~7
    for i in range(0, whole, 8):
        memcpy(plane + i, FLOATS[_byte(points, i)], 8 * sizeof(float))
    for i in range(whole, cells):
        plane[i] = FLOATS[_byte(points, whole)][i - whole]


cdef void write_mask(const Position* position, int color, uint8_t* mask) noexcept nogil:
    cdef const uint64_t* points = core.current(position, core.LEGAL + color)
    cdef int i, cells = position.shape.cells, whole = cells & ~7
    for i in range(0, whole, 8):
        memcpy(mask + i, BYTES[_byte(points, i)], 8)
    for i in range(whole, cells):
        mask[i] = BYTES[_byte(points, whole)][i - whole]
    if core.banned(position, color) >= 0:
        mask[position.shape.center] = False


cdef void write_planes(const Position* position, float* planes) noexcept nogil:
    cdef int cells = position.shape.cells, mover = core.turn(position)
    cdef int side, ply, point, root
    cdef int8_t liberties[MAX_CELLS]   # by root: up to 3, or 0 before they are counted
    memset(liberties, 0, cells)
    memset(planes, 0, PLANES * cells * sizeof(float))
    _spread(core.current(position, core.VACANT), cells, planes + VACANT * cells)
    _spread(core.set_at(position, 0, core.VACANT), cells, planes + POINTS * cells)
    for side in range(2):
        _spread(
            core.current(position, core.LEGAL + (mover ^ side)),
            cells,
            planes + (LEGAL + side) * cells,
        )
        if core.banned(position, mover ^ side) >= 0:
            planes[(LEGAL + side) * cells + position.shape.center] = 0
    for ply in range(1, position.ply + 1):
        point, side = position.steps[ply].point, position.steps[ply].color ^ mover
        root = core.find(position, point)
        if not liberties[root]:
            liberties[root] = min(core.count_liberties(position, root), 3)
        planes[(STONES + side) * cells + point] = 1
        planes[(LIBERTIES + 3 * side + liberties[root] - 1) * cells + point] = 1


def encode_boards(tuple boards not None, float[:, :, :, ::1] out not None):
    """Nothing is written unless every board fits."""
    cdef const Position* position
    cdef Py_ssize_t i
    if out.shape[0] != len(boards) or out.shape[1] != PLANES:
        raise ValueError("out does not fit the boards")
    for i in range(len(boards)):
        position = as_board(boards[i]).state()
        if position.shape.height != out.shape[2] or position.shape.width != out.shape[3]:
            raise ValueError(
                f"board {i} is {position.shape.width}x{position.shape.height}, "
                f"but the batch is {out.shape[3]}x{out.shape[2]}"
            )
    for i in range(len(boards)):
        write_planes(&(<BoardCore>boards[i]).position, &out[i, 0, 0, 0])


def encode_history(board, float[:, :, :, ::1] out not None):
    """The position before each of a board's moves."""
    cdef BoardCore copy = private_copy(board)
    cdef Position* position = &copy.position
    if (out.shape[0], out.shape[1], out.shape[2], out.shape[3]) != (
        position.ply - position.base, PLANES, position.shape.height, position.shape.width
    ):
        raise ValueError("out does not fit the board")
    while position.ply > position.base:
        core.undo(position)
        write_planes(position, &out[position.ply - position.base, 0, 0, 0])
