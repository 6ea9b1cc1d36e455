# The C interface of nogo, for bots in Cython. docs/native.md has an example.
#
# A point is y * width + x, from the top left, and a colour is BLACK or WHITE. Every function checks
# its points and colours, but not its board. A board serves one thread at a time.

from libc.stdint cimport uint64_t


cdef enum:
    ABI_VERSION = 1
    MAX_POINTS = 361

cdef enum:               # what `stone` gives; `-color` is the other colour
    BLACK = 1
    WHITE = -1
    EMPTY = 0
    OFF_BOARD = 2        # holes too


ctypedef struct Board:   # only ever behind a pointer
    char opaque


cdef int check_abi(int version) except -1


cdef inline int import_nogo() except -1:
    # Call at the top of a module: raises ImportError if it was compiled for another ABI.
    return check_abi(ABI_VERSION)


cdef Board* from_python(object board) except NULL   # a copy, with the history
cdef object to_python(const Board* board)           # likewise
cdef Board* copy(const Board* board) except NULL nogil
cdef void release(Board* board) noexcept nogil      # once for each from_python and copy

cdef int width(const Board* board) noexcept nogil
cdef int height(const Board* board) noexcept nogil
cdef int turn(const Board* board) noexcept nogil
cdef uint64_t key(const Board* board) noexcept nogil
cdef int stone(const Board* board, int point) noexcept nogil
cdef int liberties(const Board* board, int point) noexcept nogil   # of a stone's group, or 0

cdef bint is_legal(const Board* board, int point, int color) noexcept nogil
cdef int count_legal(const Board* board, int color) noexcept nogil
# Writes up to MAX_POINTS points in rising order, and returns their number.
cdef int legal_moves(const Board* board, int color, int* out) noexcept nogil

cdef bint push(Board* board, int point) noexcept nogil   # False, and no change, if illegal
cdef int pop(Board* board) noexcept nogil                # the point, or -1 at the start
