"""A bot at native speed: alpha-beta on the difference in legal moves.

Compile it with `cythonize -i -3 native_bot.pyx`. Then: nogo match native_bot:choose greedy
"""

from nogo cimport capi

capi.import_nogo()

cdef int WIN = 1000


cdef int negamax(capi.Board* board, int depth, int alpha, int beta, int* best) noexcept nogil:
    cdef int moves[capi.MAX_POINTS]
    cdef int color = capi.turn(board), count = capi.count_legal(board, color)
    cdef int i, value, reply
    if count == 0:
        return -WIN
    if depth == 0:
        return count - capi.count_legal(board, -color)
    capi.legal_moves(board, color, moves)
    for i in range(count):
        capi.push(board, moves[i])
        value = -negamax(board, depth - 1, -beta, -alpha, &reply)
        capi.pop(board)
        if value > alpha:
            alpha, best[0] = value, moves[i]
        if alpha >= beta:
            break
    return alpha


def search(board, int depth):
    """The value for the side to move, and the best move as an index."""
    cdef capi.Board* position = capi.from_python(board)
    cdef int value, best = -1
    try:
        with nogil:
            value = negamax(position, depth, -WIN - 1, WIN + 1, &best)
    finally:
        capi.release(position)
    return value, best


def choose(board):
    return search(board, 3)[1]
