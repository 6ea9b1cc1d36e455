"""The solver as Python sees it: boards in, moves out."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int16_t, int64_t, uint64_t
from libc.string cimport memset

from nogo cimport _core as core
from nogo._core cimport MAX_CELLS, Position, Step
from nogo._engine.board cimport BoardCore, as_board, private_copy
from nogo._engine.solver cimport graph as _graph
from nogo._engine.solver.frames cimport Frame, history, note, reserve
from nogo._engine.solver.graph cimport MAX_POINTS, Graph, Grid
from nogo._engine.solver.keys cimport Sum
from nogo._engine.solver.memory cimport Memory
from nogo._engine.solver.outcomes cimport LOST, UNKNOWN, WON, look_up, prepare, record
from nogo._engine.solver.regions cimport count_node
from nogo._engine.solver.search cimport Searcher
from nogo._engine.solver.values cimport NO_FORM, ONE, Value, Values, option, value
from nogo._support.control cimport Control
from nogo._support.platform cimport atomic_load, random_below

# Threads start only after this many nodes, since most calls end sooner.
cdef int64_t NODES_ALONE = 1000
# The most that a seed adds to the promise of a point.
cdef int BIAS = 60

UNIT = ONE


def count_live(board):
    """The points that are legal for either side."""
    return _graph.count_live(as_board(board).state())


@cython.final
cdef class Solver:
    """Serves one call at a time. What it learns holds for every later board, of any rules."""

    cdef Memory memory
    cdef list searchers
    cdef SolverThread first

    def __cinit__(self, double megabytes, int threads=1, uint64_t seed=0):
        self.memory = Memory(megabytes, max(threads, 1))
        self.searchers = [SolverThread(self.memory, seed) for _ in range(max(threads, 1))]
        self.first = self.searchers[0]

    @property
    def nodes(self):
        return sum([atomic_load(&(<SolverThread>searcher).nodes) for searcher in self.searchers])

    def focus(self, board):
        """Get ready for this position and those that follow it."""
        self.first.set_board(private_copy(board))

    def decide(self, board, time=None, stop=None, nodes=None, report=None):
        """`(True, a winning move)` or `(False, None)`; `(None, None)` at a limit."""
        cdef BoardCore start = private_copy(board)
        cdef Control control, clock = Control(time, stop)
        cdef SolverThread searcher
        cdef int64_t last = INT64_MAX if nodes is None else self.first.nodes + nodes
        cdef int64_t alone = self.first.nodes + NODES_ALONE
        # Beyond the grid, the one thread numbers each position that comes within it.
        cdef bint may_share = self.first.set_board(start) and len(self.searchers) > 1
        self.first.best = -1
        while True:
            control = clock.remainder()
            control.report = report
            searchers = self.searchers if may_share and self.first.nodes >= alone else [self.first]
            for searcher in searchers:
                searcher.board, searcher.is_parallel = start.duplicate(), len(searchers) > 1
                searcher.last_node = INT64_MAX
            self.first.last_node = min(last, alone) if may_share and len(searchers) == 1 else last
            memset(self.memory.busy, 0, sizeof(self.memory.busy) if len(searchers) > 1 else 0)
            control.run(searchers)
            if self.first.outcome == WON:
                return True, start.geometry.points[self.first.best]
            if self.first.outcome == LOST:
                return False, None
            self.memory.grow(clock)
            if self.first.nodes >= last or (stop is not None and stop.is_set()) or clock.poll(True):
                return None, None

    def margin(self, board, int64_t nodes, int guess=0):
        """By how much the side to move wins, and by legal move whether it keeps all of that.

        A margin of 1 is a win that one spare move for the opponent would undo, and 0 is a loss
        that one for the mover would save. The answer is None if it takes more than `nodes`,
        and for a board that is empty or does not fit the grid.
        """
        cdef SolverThread searcher = self.first
        cdef int64_t last = searcher.nodes + nodes
        while searcher.nodes < last:
            if not searcher.set_board(private_copy(board)) or not searcher.has_stones():
                break
            searcher.last_node, searcher.is_parallel = last, False
            answer = searcher.margin(guess)
            self.memory.grow(searcher.control)
            if answer is not None:
                return answer
        return None

    def ranked_moves(self, board):
        """The legal moves, in the order in which they would be tried."""
        cdef int16_t moves[MAX_CELLS]
        cdef SolverThread searcher = self.first
        searcher.set_board(private_copy(board))
        return searcher.board.points_of(moves, searcher.rank(moves))

    def known(self, board):
        """Whether the side to move wins, if that needs no search."""
        cdef Sum total
        cdef int outcome = UNKNOWN
        if self.first.set_board(private_copy(board)) and self.first.has_stones():
            outcome = self.first.read(&total)
        return None if outcome == UNKNOWN else outcome == WON

    def learn(self, board, bint wins):
        """Take a result that was found elsewhere on trust."""
        cdef Sum total
        if self.first.set_board(private_copy(board)) and self.first.has_stones():
            if self.first.read(&total) == UNKNOWN:
                record(self.memory, &total, WON if wins else LOST, INT64_MAX)
                self.memory.grow(self.first.control)

    def note(self, board, move, bint wins):
        """Hear whether a move won, which makes it more or less promising in similar positions."""
        cdef SolverThread searcher
        cdef int point
        if self.first.set_board(private_copy(board)):
            point = self.memory.grid.number[<int>self.first.board.geometry.points.index(move)]
            if point < 0:
                raise ValueError("neither side may play that point")
            for searcher in self.searchers:
                searcher.board = self.first.board
                note(searcher.frame(), point, LOST if wins else WON)

    def regions(self, board):
        """The points of each independent region, or None if the position does not fit the grid."""
        cdef const Grid* grid = &self.memory.grid
        cdef Graph graph
        cdef uint64_t region, rest
        if not self.first.set_board(private_copy(board)):
            return None
        _graph.load(&graph, grid, &self.first.board.position)
        found, rest = [], _graph.live(&graph)
        while rest:
            region = _graph.first_region(&graph, grid, rest)
            found.append([
                point for cell, point in enumerate(self.first.board.geometry.points)
                if grid.number[cell] >= 0 and region >> grid.number[cell] & 1
            ])
            rest ^= region
        return found

    def value(self, board, point, Control clock not None):
        """That of the region with a live point, as `(form, number)` with the mover as Left.

        The number is in units of 1 / UNIT, and form 0 is none. The answer is None once the clock
        has run out, and if there is no room for the position or its value.
        """
        cdef const Grid* grid = &self.memory.grid
        cdef SolverThread searcher = self.first
        cdef Graph graph
        cdef Value found
        if not searcher.set_board(private_copy(board)):
            return None
        _graph.load(&graph, grid, &searcher.board.position)
        cdef int number = grid.number[<int>searcher.board.geometry.points.index(point)]
        cdef uint64_t region = 0, rest = _graph.live(&graph)
        if number < 0 or not rest >> number & 1:
            raise ValueError("neither side may play that point")
        while not region >> number & 1:
            region = _graph.first_region(&graph, grid, rest)
            rest ^= region
        self.memory.has_large_values = True
        while not clock.poll(True):
            searcher.begin(clock, True)
            with nogil:
                searcher.find_value(&graph, region, &found)
            if found.form != NO_FORM:
                return found.form, found.number
            if not self.memory.wants_growth():
                break
            self.memory.grow(clock)
        return None

    def options(self, int form, int number):
        """Left's and Right's, of what `value` returned."""
        cdef Values values = self.memory.values
        cdef Value game
        if not 0 <= form < values.form_count:
            raise ValueError("no such form")
        found = [], []
        for side in range(2):
            for i in range(values.forms[form].count[side]):
                game = option(values, value(form, number), side, i)
                found[side].append((game.form, game.number))
        return found


@cython.final
@cython.internal
cdef class SolverThread(Searcher):
    """Searches on the board itself until a position fits the grid, and names the winning move."""

    cdef BoardCore board   # this thread's own copy
    cdef int outcome       # of the last `run`
    cdef int best          # the winning move, if that is WON

    def __cinit__(self, Memory memory not None, uint64_t seed):
        cdef int point
        self.memory = memory
        if seed:
            for point in range(MAX_POINTS):
                self.bias[point] = random_below(&seed, BIAS)

    cdef int set_board(self, BoardCore board) except -1:
        # For work outside a search. Returns whether the position is on the grid.
        self.board, self.last_node = board, INT64_MAX
        self.begin(Control(), True)
        return self.put_on_grid()

    cdef void begin(self, Control control, bint leader) noexcept:
        self.control, self.leader, self.halted = control, leader, False

    cdef int put_on_grid(self) except -1:
        if not _graph.fits(&self.board.position):
            return False
        self.memory.renumber(self.board.geometry, &self.board.position)
        return True

    def run(self, Control control not None, bint leader):
        self.begin(control, leader)
        with nogil:
            self.outcome = self.decide(&self.best)

    cdef bint has_stones(self) noexcept nogil:
        # A graph knows nothing of the centre, which an empty board may ban or favour.
        return self.board.position.ply > 0

    cdef Frame* frame(self) except NULL nogil:
        # Each ply has its own, so that what has won there helps the next call too.
        cdef Frame* frame = &self.top
        reserve(frame, 1)
        for _ in range(min(self.board.position.ply - self.memory.grid.ply, <int>MAX_POINTS)):
            frame = frame.deeper
            reserve(frame, 1)
        return frame

    cdef int read(self, Sum* total, int spare=0) except -1 nogil:
        # Makes the Sum of a position on the grid, with spare moves for the mover, and returns what
        # is known of it.
        cdef int outcome
        _graph.load(&total.graph, &self.memory.grid, &self.board.position)
        total.valued.number, total.valued.count = spare * ONE, 0
        self.split(total)
        outcome = prepare(self.memory, total)
        return look_up(self.memory, total) if outcome == UNKNOWN else outcome

    cdef int settle(self, int spare=0) except -1 nogil:
        cdef Sum total
        cdef int outcome = self.read(&total, spare)
        if outcome == UNKNOWN:
            outcome = self.search(&total, self.frame())
        return outcome

    cdef object margin(self, int guess):
        cdef Position* position = &self.board.position
        cdef int16_t moves[MAX_CELLS]
        cdef int i, color = core.turn(position), margin = guess
        while self.settle(-margin) == WON:
            margin += 1
        while self.settle(1 - margin) == LOST:
            margin -= 1
        keeps = []
        for i in range(core.list_legal(position, color, moves)):
            core.play(position, moves[i], color)
            keeps.append(self.settle(margin - 1) == LOST)
            core.undo(position)
        return None if self.halted else (margin, keeps)

    cdef int decide(self, int* best) except -1 nogil:
        cdef Position* position = &self.board.position
        cdef int16_t moves[MAX_CELLS]
        cdef Sum total
        cdef int i, count, reply, outcome, color = core.turn(position)
        cdef bint now_fits, is_on_grid = _graph.fits(position)
        if is_on_grid and self.has_stones():
            outcome = self.settle()
            if outcome != WON:
                return outcome
        elif count_node(self):
            return UNKNOWN
        count = self.rank(moves)

        # The search has just found a winning move, which the table most likely still has.
        if is_on_grid:
            for i in range(count):
                core.play(position, moves[i], color)
                outcome, best[0] = self.read(&total), moves[i]
                core.undo(position)
                if outcome == LOST:
                    return WON
        for i in range(count):
            core.play(position, moves[i], color)
            if is_on_grid:
                outcome = self.settle()
            else:
                with gil:
                    now_fits = self.put_on_grid()
                outcome = self.settle() if now_fits else self.decide(&reply)
            core.undo(position)
            if outcome != WON:
                best[0] = moves[i]
                return WON if outcome == LOST else UNKNOWN
        return LOST

    cdef int rank(self, int16_t* moves) except -1 nogil:
        cdef Position* position = &self.board.position
        cdef const Step* step
        cdef float scores[MAX_CELLS]
        cdef float score
        cdef Sum total, child
        cdef const Frame* frame = NULL
        cdef int i, slot, move, point, color = core.turn(position)
        cdef int count = core.list_legal(position, color, moves)
        cdef bint is_on_grid = _graph.fits(position)
        if is_on_grid:
            _graph.load(&total.graph, &self.memory.grid, position)
            frame = self.frame()
        for i in range(count):
            move, slot = moves[i], i
            if is_on_grid:
                point, child.valued.number, child.valued.count = self.memory.grid.number[move], 0, 0
                _graph.play(&child.graph, &total.graph, &self.memory.grid, point)
                self.split(&child)
                score = self.rate(&total, &child, point) + history(frame, point)
            else:
                step = core.preview(position, move, color)
                score = step.count[color] - step.count[color ^ 1]
            if position.ply == 0 and 2 * move + 1 == position.shape.cells:
                score = INFINITY  # the board keeps every symmetry, so the proof is smaller
            while slot and scores[slot - 1] < score:
                moves[slot], scores[slot] = moves[slot - 1], scores[slot - 1]
                slot -= 1
            moves[slot], scores[slot] = move, score
        return count
