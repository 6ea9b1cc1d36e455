"""Who wins a Sum: depth first, with bounds, a table, and threads that share out the moves."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from nogo._engine.solver.broods cimport breeder_in_use
from nogo._engine.solver.forms cimport count_options, hand_over, take_option
from nogo._engine.solver.frames cimport WINNING_CHILD, Child, bring_best, history, note, reserve
from nogo._engine.solver.graph cimport live, play, several, swap_sides, undominated_moves
from nogo._engine.solver.keys cimport OFF_GRID
from nogo._engine.solver.lanes cimport (
    fits_lanes, look_up_lane, prefetch_lane, record_lane, set_brood, unpack_lane
)
from nogo._engine.solver.memory cimport BUSY_SLOTS
from nogo._engine.solver.order cimport score
from nogo._engine.solver.outcomes cimport LOST, UNKNOWN, WON, look_up, prepare, record
from nogo._engine.solver.regions cimport count_node
from nogo._engine.solver.values cimport Form
from nogo._support.platform cimport atomic_add, atomic_load, count_bits, lowest_bit

cdef enum:
    SHARED_POINTS = 10  # threads share out the moves of positions with so many live points
    TOGETHER = 3        # but not the first few, since one of those most likely wins


cdef class Searcher(Splitter):
    def __cinit__(self):
        self.breeder = breeder_in_use()

    def __dealloc__(self):
        cdef Frame* frame = &self.top
        cdef Frame* deeper
        while frame != NULL:
            deeper = frame.deeper
            free(frame.memory)
            if frame != &self.top:
                free(frame)
            frame = deeper

    cdef int search(self, const Sum* total, Frame* frame) except -1 nogil:
        cdef int64_t start = self.nodes
        cdef int outcome = _explore(self, total, frame)
        if outcome != UNKNOWN:
            record(self.memory, total, outcome, self.nodes - start)
        return outcome

    cdef int rate(self, const Sum* total, const Sum* child, int move) noexcept nogil:
        cdef const Form* forms = self.memory.values.forms
        return self.bias[move] + <int>(4 * score(total, child, move, &self.memory.grid, forms))


cdef int _explore(Searcher self, const Sum* total, Frame* frame) except -1 nogil:
    if count_node(self):
        return UNKNOWN
    cdef uint64_t moves = undominated_moves(&total.graph, &self.memory.grid)
    cdef int count, options = count_options(self.memory.values, &total.valued)
    reserve(frame, count_bits(moves) + options + 1)
    frame.is_in_lanes = fits_lanes(total, count_bits(moves) + options)
    if frame.is_in_lanes:
        set_brood(self.memory, frame, total, moves, options)
        count = _expand_in_lanes(self, total, frame)
    else:
        count = _expand(self, total, frame, moves, options)
    if count == WINNING_CHILD:
        return WON
    return _try_children(
        self, frame, count, self.is_parallel and count_bits(live(&total.graph)) >= SHARED_POINTS
    )


cdef int _expand(
    Searcher self, const Sum* total, Frame* frame, uint64_t moves, int options
) except -2 nogil:
    # Queues the children that are not known to be won, and returns their count.
    cdef int i, move, outcome, on_grid = count_bits(moves), count = 0, queued = 0
    cdef Sum* child
    for i in range(on_grid + options):
        child, move = frame.sums + i, lowest_bit(moves) if moves else OFF_GRID
        if moves:
            play(&child.graph, &total.graph, &self.memory.grid, move)
            hand_over(self.memory.values, &child.valued, &total.valued, -1)
            moves &= moves - 1
        else:
            swap_sides(&child.graph, &total.graph)
            take_option(self.memory.values, &child.valued, &total.valued, i - on_grid)
        self.split(child)
        outcome = prepare(self.memory, child)
        if outcome == LOST:
            return WINNING_CHILD
        frame.queue[count].index, frame.queue[count].move = i, move
        count += outcome == UNKNOWN

    # The table is read last, so that its lines have had time to arrive.
    for i in range(count):
        outcome = look_up(self.memory, frame.sums + frame.queue[i].index)
        note(frame, frame.queue[i].move, outcome)
        if outcome == LOST:
            return WINNING_CHILD
        frame.queue[queued] = frame.queue[i]
        queued += outcome == UNKNOWN
    for i in range(queued):
        child, move = frame.sums + frame.queue[i].index, frame.queue[i].move
        frame.queue[i].promise = self.rate(total, child, move) + history(frame, move)
    return queued


cdef inline int _expand_in_lanes(Searcher self, const Sum* total, Frame* frame) noexcept nogil:
    # The same, for a brood that is set.
    cdef int i, lane, move, outcome, queued = 0
    cdef int open_ = self.breeder.make(frame.brood, &total.graph), lanes = open_
    if open_ < 0:
        return WINNING_CHILD
    while lanes:
        prefetch_lane(self.memory, frame.brood, lowest_bit(lanes))
        lanes &= lanes - 1
    # Often in vain, but the lines of the table take as long to arrive.
    if several(open_):
        self.breeder.rate(frame.brood, &total.graph, count_bits(live(&total.graph)))
    while open_:
        lane = lowest_bit(open_)
        outcome = look_up_lane(self.memory, frame, lane)
        if outcome != UNKNOWN:
            note(frame, frame.moves[lane], outcome)
            if outcome == LOST:
                return WINNING_CHILD
        frame.queue[queued].index, frame.queue[queued].move = lane, frame.moves[lane]
        queued += outcome == UNKNOWN
        open_ &= open_ - 1
    if queued > 1:
        for i in range(queued):
            lane, move = frame.queue[i].index, frame.queue[i].move
            frame.queue[i].promise = (
                frame.brood.promise[lane] + self.bias[move] + history(frame, move)
            )
    return queued


cdef inline int _try_children(Searcher self, Frame* frame, int count, bint shares) except -1 nogil:
    # Threads try the first children together. After them, each puts off those that another is in.
    cdef Child child
    cdef int i, outcome, put_off = 0
    for i in range(count):
        bring_best(frame.queue + i, count - i)
        child = frame.queue[i]
        if shares and i >= TOGETHER and atomic_load(_visitors(self, frame, child.index)):
            frame.queue[put_off] = child
            put_off += 1
            continue
        outcome = _try_child(self, frame, child, shares)
        if outcome != WON:
            return WON if outcome == LOST else UNKNOWN
    for i in range(put_off):
        outcome = _try_child(self, frame, frame.queue[i], shares)
        if outcome != WON:
            return WON if outcome == LOST else UNKNOWN
    return LOST


cdef inline int64_t* _visitors(Searcher self, const Frame* frame, int index) noexcept nogil:
    if frame.is_in_lanes:
        return self.memory.busy + frame.brood.hash[0][index] % BUSY_SLOTS
    return self.memory.busy + (frame.sums[index].hash >> 32) % BUSY_SLOTS


cdef inline int _try_child(Searcher self, Frame* frame, Child child, bint shares) except -1 nogil:
    # A sibling's search or another thread may have settled it meanwhile.
    cdef int outcome = UNKNOWN
    if not frame.is_in_lanes:
        outcome = look_up(self.memory, frame.sums + child.index)
    elif shares:
        outcome = look_up_lane(self.memory, frame, child.index)
    if outcome == UNKNOWN:
        if shares:
            atomic_add(_visitors(self, frame, child.index), 1)
        if frame.is_in_lanes:
            outcome = _search_lane(self, frame, child.index)
        else:
            outcome = self.search(frame.sums + child.index, frame.deeper)
        if shares:
            atomic_add(_visitors(self, frame, child.index), -1)
    note(frame, child.move, outcome)
    return outcome


cdef inline int _search_lane(Searcher self, Frame* frame, int lane) except -1 nogil:
    # Its regions are valued only now. If that changes its key, both keys get the outcome.
    cdef Sum total
    unpack_lane(&total, frame, lane)
    cdef uint64_t points = live(&total.graph)
    cdef int64_t start = self.nodes
    cdef int outcome
    if count_bits(points) >= self.memory.split_from:
        self.split(&total)
    if live(&total.graph) == points:
        outcome = _explore(self, &total, frame.deeper)
    else:
        outcome = prepare(self.memory, &total)
        if outcome == UNKNOWN:
            outcome = look_up(self.memory, &total)
        if outcome == UNKNOWN:
            outcome = self.search(&total, frame.deeper)
    if outcome != UNKNOWN:
        record_lane(self.memory, frame, lane, outcome, self.nodes - start)
    return outcome
