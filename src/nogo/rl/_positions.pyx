"""The native side of BoardBatch, which keeps other threads out while these methods run."""

cimport cython
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport calloc, free

from nogo cimport _core as core
from nogo._board cimport BoardCore, as_board, private_copy
from nogo._core cimport MAX_CELLS, Position
from nogo._platform cimport prefetch, random_below
from nogo.rl._planes cimport PLANES, write_mask, write_planes

cdef enum:
    AHEAD = 6   # games; each lies in pages of its own, so its lines are asked for early


@cython.final
cdef class Positions:
    cdef BoardCore empty   # keeps the shape alive
    cdef Position* games
    cdef uint8_t* over
    cdef int8_t* turn      # 1 or -1
    cdef Py_ssize_t count
    cdef int cells

    def __cinit__(self, empty, Py_ssize_t count):
        cdef Py_ssize_t i
        self.empty = private_copy(empty)
        self.cells = self.empty.position.shape.cells
        self.games = <Position*>calloc(count, sizeof(Position) + 2) if count > 0 else NULL
        if self.games == NULL:
            raise MemoryError(f"cannot hold {count} games")
        self.count = count
        self.over = <uint8_t*>(self.games + count)
        self.turn = <int8_t*>(self.over + count)
        for i in range(count):
            core.clone(self.games + i, &self.empty.position)
            self.note(i)

    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(self.count):
            core.release(self.games + i)
        free(self.games)

    cdef inline void note(self, Py_ssize_t i) noexcept nogil:
        cdef int color = core.turn(self.games + i)
        self.turn[i], self.over[i] = 1 - 2 * color, core.count_legal(self.games + i, color) == 0

    cdef inline int color(self, Py_ssize_t i) noexcept nogil:
        return self.turn[i] < 0

    cdef inline void fetch_legal(self, Py_ssize_t i) noexcept nogil:
        if i < self.count:
            prefetch(core.current(self.games + i, core.LEGAL + self.color(i)))

    cdef int require(self, bint fits) except -1:
        if not fits:
            raise ValueError("this does not fit the batch")
        return 0

    def put(self, Py_ssize_t i, board):
        cdef Position copy
        self.require(0 <= i < self.count)
        self.require(as_board(board).state().shape.key == self.empty.position.shape.key)
        core.clone(&copy, &as_board(board).position)
        copy.shape = self.empty.position.shape
        core.release(self.games + i)
        self.games[i] = copy
        self.note(i)

    def board(self, Py_ssize_t i):
        cdef BoardCore board = self.empty.duplicate()
        cdef Position copy
        self.require(0 <= i < self.count)
        core.clone(&copy, self.games + i)
        core.release(&board.position)
        board.position = copy
        return board

    def turns(self):
        return bytearray((<char*>self.turn)[:self.count])

    def ended(self):
        return bytearray((<char*>self.over)[:self.count])

    def step(self, const int64_t[::1] actions not None):
        """Plays every action and gives -1, or plays none and gives a game with an illegal one."""
        cdef Py_ssize_t i, faulty = -1
        cdef Position* later
        self.require(actions.shape[0] == self.count)
        with nogil:
            for i in range(self.count):
                self.fetch_legal(i + AHEAD)
                if not self.over[i] and not (
                    0 <= actions[i] < self.cells
                    and core.is_legal(self.games + i, <int>actions[i], self.color(i))
                ):
                    faulty = i
                    break
            for i in range(self.count if faulty < 0 else 0):
                if i + AHEAD < self.count and not self.over[i + AHEAD]:
                    later = self.games + i + AHEAD
                    prefetch(later.steps + later.ply + 1)
                    prefetch(core.current(later, core.VACANT))
                    prefetch(core.set_at(later, later.ply + 1, core.SUPPORT))
                    prefetch(core.set_at(later, later.ply + 1, core.BORDER))
                    prefetch(later.cells + actions[i + AHEAD])
                    prefetch(later.parent + actions[i + AHEAD])
                    prefetch(later.record + actions[i + AHEAD])
                if not self.over[i]:
                    core.play(self.games + i, <int>actions[i], self.color(i))
                    self.note(i)
        return faulty

    def reset(self, const uint8_t[::1] where not None):
        cdef Py_ssize_t i
        self.require(where.shape[0] == self.count)
        with nogil:
            for i in range(self.count):
                if where[i]:
                    core.clear(self.games + i)
                    self.note(i)

    def masks(self, uint8_t[:, ::1] out not None):
        cdef Py_ssize_t i
        self.require(out.shape[0] == self.count and out.shape[1] == self.cells)
        with nogil:
            for i in range(self.count):
                self.fetch_legal(i + AHEAD)
                write_mask(self.games + i, self.color(i), &out[i, 0])

    def encode(self, float[:, :, :, ::1] out not None):
        cdef Py_ssize_t i
        self.require(out.shape[0] == self.count and out.shape[1] == PLANES)
        self.require(out.shape[2] * out.shape[3] == self.cells)
        with nogil:
            for i in range(self.count):
                write_planes(self.games + i, &out[i, 0, 0, 0])

    def choose(self, int64_t[::1] out not None, uint64_t seed):
        cdef int16_t points[MAX_CELLS]
        cdef Py_ssize_t i
        cdef int count
        self.require(out.shape[0] == self.count)
        with nogil:
            for i in range(self.count):
                self.fetch_legal(i + AHEAD)
                count = core.list_legal(self.games + i, self.color(i), points)
                out[i] = points[random_below(&seed, count)] if count else -1
