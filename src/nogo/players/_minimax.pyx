"""Alpha-beta search, one depth at a time.

A position holds a fixed number of stones, so within one depth it is always met with the same depth
left. That is why the table cannot change a value from plain negamax's.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, isfinite, isinf
from libc.stdint cimport int16_t, int64_t, uint64_t
from libc.stdlib cimport free, malloc

from nogo cimport _core as core
from nogo._board cimport BoardCore, color_of, private_copy
from nogo._control cimport Control
from nogo._core cimport MAX_CELLS, Position
from nogo.players._table cimport EXACT, LOWER, UPPER, Entry, Table

from nogo._arguments import finite, real, weight
from nogo.search import Candidate, SearchResult

cdef enum:
    NODES_PER_POLL = 512


ctypedef struct Move:
    double priority
    int point


@cython.final
cdef class AlphaBeta:
    """One call's search of a position that is not finished."""

    cdef BoardCore board
    cdef Position* position
    cdef Control control
    cdef Table table
    cdef object evaluate, order
    cdef int beam                        # MAX_CELLS for no cut
    cdef bint ranks_first                # the order decides a cut or is the user's: no shortcuts
    cdef bint stopped
    cdef int64_t nodes, next_poll
    cdef Move* stack                     # a row of moves for each ply
    cdef int16_t killers[MAX_CELLS + 1]  # by ply, the last move that caused a cut-off
    cdef double history[2][MAX_CELLS]    # by colour and point, how much work its cut-offs saved
    cdef list candidates                 # of the last finished depth, best first
    cdef tuple line
    cdef int depth
    cdef int color                       # to move at the root

    def __cinit__(
        self, board, Control control not None, Table table not None, double positions,
        evaluate, order, beam,
    ):
        self.board = private_copy(board)
        self.position = &self.board.position
        self.color = core.turn(self.position)
        self.control, self.table, self.evaluate, self.order = control, table, evaluate, order
        self.beam = MAX_CELLS if beam is None else min(beam, MAX_CELLS)
        self.ranks_first = beam is not None or order is not None
        cdef size_t cells = self.position.shape.cells
        self.stack = <Move*>malloc((cells + 1) * cells * sizeof(Move))
        if self.stack == NULL:
            raise MemoryError()
        table.begin(positions)

        cdef Move* moves = self.row()
        cdef int i, count = self.rank(moves, -1, True)
        cdef double guess = 0 if evaluate is not None else core.mobility(self.position)
        self.candidates = []
        for i in range(min(count, self.beam)):
            point = self.board.geometry.points[_take_best(moves + i, count - i)]
            self.candidates.append(Candidate(point, guess, 0))
        self.line = (self.candidates[0].move,)

    def __dealloc__(self):
        free(self.stack)

    def deepen(self):
        """Search one move deeper. False if that was stopped, and so changed nothing."""
        cdef double value, best = -INFINITY
        cdef int64_t before
        cdef int point, depth = self.depth + 1
        cdef int count = core.count_legal(self.position, self.color)
        found = []
        for candidate in self.candidates:
            point, before = self.board.index_of(candidate.move), self.nodes
            with nogil:
                value = self.try_move(point, depth, best, INFINITY)
            if self.stopped:
                break
            if value == -INFINITY and count > self.beam:
                value = -DBL_MAX
            found.append(Candidate(candidate.move, value, candidate.visits + self.nodes - before))
            best = max(best, value)
            if best == INFINITY:
                break
        # The first depth is kept even in part. The sort is stable, so when every move loses, the
        # one that looked best for longest stays first.
        if found and (depth == 1 or not self.stopped):
            self.candidates = sorted(found, key=_value_of, reverse=True)
            self.line = self.main_line(self.candidates[0].move, depth)
        if not self.stopped:
            self.depth = depth
        return not self.stopped

    cdef tuple main_line(self, first, int depth):
        cdef Position* position = self.position
        cdef const Entry* entry
        cdef int start = position.ply, point = self.board.index_of(first)
        cdef int16_t points[MAX_CELLS]
        cdef int length = 0
        while length < depth and core.is_legal(position, point, core.turn(position)):
            points[length] = point
            length += 1
            core.play(position, point, core.turn(position))
            entry = self.table.find(core.position_key(position))
            if entry == NULL:
                break
            point = entry.move
        while position.ply > start:
            core.undo(position)
        return tuple(self.board.points_of(points, length))

    def result(self):
        """What the last finished depth found."""
        cdef double value = self.candidates[0].value
        return SearchResult(
            move=self.candidates[0].move,
            value=value,
            winner=color_of(self.color ^ (value < 0)) if isinf(value) else None,
            pv=self.line,
            candidates=tuple(self.candidates),
            nodes=self.nodes,
            depth=self.depth,
            seconds=self.control.seconds,
        )

    cdef inline double try_move(
        self, int point, int depth, double alpha, double beta
    ) except? -0.5 nogil:
        # The move's value for the side that makes it. Meaningless once `stopped` is set.
        cdef int color = core.turn(self.position)
        cdef const core.Step* step
        cdef double value
        self.nodes += 1
        if depth == 1 and self.evaluate is None:
            step = core.preview(self.position, point, color)
            return step.count[color] - step.count[color ^ 1] if step.count[color ^ 1] else INFINITY
        core.play(self.position, point, color)
        value = 0 - self.negamax(depth - 1, -beta, -alpha)
        core.undo(self.position)
        return value

    cdef double negamax(self, int depth, double alpha, double beta) except? -0.5 nogil:
        cdef Position* position = self.position
        cdef int color = core.turn(position), count = core.count_legal(position, color)
        cdef uint64_t key = core.position_key(position)
        cdef const Entry* entry
        cdef Move* moves = self.row()
        cdef double value, best = -INFINITY
        cdef int i, point, left, hint = self.killers[position.ply], best_point = -1
        cdef bint ranked = depth > 1 or self.ranks_first or self.evaluate is not None

        # Step 1: the end of the game, of the depth or of the time.
        if count == 0:
            return -INFINITY
        if depth == 0:
            with gil:
                return self.ask_value()
        if self.nodes >= self.next_poll:
            self.next_poll = self.nodes + NODES_PER_POLL
            self.stopped = self.control.poll(True)
        if self.stopped:
            return 0

        # Step 2: the table. A decided game stays decided at any greater depth.
        entry = self.table.find(key)
        if entry != NULL:
            if entry.depth == depth or isinf(entry.value):
                if (
                    entry.bound == EXACT
                    or entry.bound == LOWER and entry.value >= beta
                    or entry.bound == UPPER and entry.value <= alpha
                ):
                    return entry.value
            hint = entry.move

        # Step 3: the hinted move, which often spares ranking the others.
        if self.ranks_first or not core.is_legal(position, hint, color):
            hint = -1
        else:
            best, best_point = self.try_move(hint, depth, alpha, beta), hint

        # Step 4: the others, best first. Ranking by mobility would be all the work of depth 1.
        if best < beta and not self.stopped:
            left = self.rank(moves, hint, ranked)
            for i in range(min(left, self.beam)):
                if self.stopped:
                    break
                point = _take_best(moves + i, left - i) if ranked else moves[i].point
                value = self.try_move(point, depth, max(alpha, best), beta)
                if value > best or best_point < 0:
                    best, best_point = value, point
                if best >= beta:
                    break
        if self.stopped:
            return 0

        # Step 5: remember. A loss is not proven where the beam left moves out.
        if best == -INFINITY and count > self.beam:
            best = -DBL_MAX
        if best >= beta:
            self.killers[position.ply] = best_point
            self.history[color][best_point] += depth * depth
        self.table.store(key, depth, best, _bound(best, alpha, beta), best_point)
        return best

    cdef inline Move* row(self) noexcept nogil:
        return self.stack + self.position.ply * self.position.shape.cells

    cdef int rank(self, Move* moves, int skip, bint scored) except -1 nogil:
        # Lists the legal moves but `skip`, with their priorities if `scored`.
        cdef int16_t points[MAX_CELLS]
        cdef int color = core.turn(self.position), count = 0, i
        cdef const core.Step* step
        for i in range(core.list_legal(self.position, color, points)):
            moves[count] = Move(-INFINITY, points[i])
            count += points[i] != skip
        for i in range(count if scored else 0):
            if self.order is not None:
                with gil:
                    moves[i].priority = self.ask_priority(moves[i].point)
                if self.stopped:
                    break
                continue
            step = core.preview(self.position, moves[i].point, color)
            moves[i].priority = step.count[color] - step.count[color ^ 1]
            if step.count[color ^ 1] == 0:
                moves[i].priority = INFINITY
            elif not self.ranks_first:
                moves[i].priority -= 1 / (2 + self.history[color][moves[i].point])
        return count

    cdef double ask_value(self) except? -0.5:
        self.stopped = self.control.poll(True)
        if self.stopped:
            return 0
        value = self.evaluate(self.board.duplicate())
        if type(value) is float and isfinite(value):
            return value
        return finite("the value from evaluate", value)

    cdef double ask_priority(self, int point) except? -0.5:
        self.stopped = self.control.poll(True)
        if self.stopped:
            return -INFINITY
        value = self.order(self.board.duplicate(), self.board.geometry.points[point])
        if type(value) is float and isfinite(value):
            return value
        return real("the value from order", weight(value))


def _value_of(candidate):
    return candidate.value


cdef inline int _bound(double value, double alpha, double beta) noexcept nogil:
    if isinf(value) or alpha < value < beta:
        return EXACT
    return LOWER if value >= beta else UPPER


cdef inline int _take_best(Move* moves, int count) noexcept nogil:
    # Brings the highest priority to the front; of equals, the lowest point.
    cdef int i, best = 0
    for i in range(1, count):
        if moves[i].priority > moves[best].priority or (
            moves[i].priority == moves[best].priority and moves[i].point < moves[best].point
        ):
            best = i
    moves[0], moves[best] = moves[best], moves[0]
    return moves[0].point
