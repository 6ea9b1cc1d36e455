"""Monte Carlo tree search: descend, evaluate the leaves, back the results up.

A thread takes up to LANES simulations down the tree together. Each chooses its own edge at every
node and reaches its own leaf; together they fill the vector lanes and lock each node only twice.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from nogo cimport _core as core
from nogo._board cimport BoardCore, color_of, private_copy
from nogo._control cimport Control
from nogo._core cimport BLACK, EMPTY, MAX_CELLS, Position
from nogo._platform cimport atomic_add, atomic_load, lock, prefetch, random_word, unlock
from nogo._playouts cimport GROUP, LANES, Batch, winner
from nogo.players cimport _tree
from nogo.players._tree cimport LOST, UNKNOWN, WON, Node, Tree

from collections.abc import Mapping

from nogo._arguments import finite, real, show, weight
from nogo.search import Candidate, SearchResult

# Default weights of the exploration term, for values in [0, 1].
cdef float EXPLORE_RAVE = 0.005
cdef float EXPLORE_PLAIN = 0.3
cdef float EXPLORE_PRIORS = 1.25

# A new edge starts as if RAVE had seen it in PRIOR_GAMES games. Its win rate there is the node's,
# plus PRIOR_SLOPE for each legal move that it gains on the opponent.
cdef int PRIOR_GAMES = 12
cdef double PRIOR_SLOPE = 0.2
# A leaf becomes a node after one playout for every MOVES_PER_PLAYOUT legal moves.
cdef int MOVES_PER_PLAYOUT = 8
# A batch is at most this share of the simulations so far, so that a short search stays sequential.
cdef int SIMULATIONS_PER_LANE = 128
# The most of a time limit that is spent on keeping the old tree.
cdef double KEEP_SHARE = 0.1


ctypedef struct Visit:     # the simulations of one batch that passed through a node
    Node* node
    int color
    int first, end         # their lanes
    int16_t edges[LANES]   # by lane


@cython.final
cdef class Search:
    """A tree, kept from one position to the next, and the settings that it is grown with."""

    cdef Tree tree
    cdef BoardCore board     # the position at the root
    cdef object evaluate     # None for playouts
    cdef float exploration   # negative for the default
    cdef bint rave
    cdef int64_t inherited   # visits that the root had when this call began
    cdef int64_t wanted, claimed, done

    def __cinit__(self, evaluate, exploration, bint rave, double megabytes):
        self.tree = Tree(megabytes)
        self.evaluate = evaluate
        self.exploration = -1 if exploration is None else exploration
        self.rave = rave and evaluate is None

    def forget(self):
        self.tree.clear()
        self.board = None

    def run(self, board, Control control not None, int64_t simulations, int threads, uint64_t seed):
        """Search a position that is not finished."""
        cdef BoardCore start = private_copy(board)
        cdef Node* root = self.descendant(start)
        cdef double deadline = control.started + KEEP_SHARE * (control.deadline - control.started)
        workers = [Worker(self, start, random_word(&seed)) for _ in range(threads)]
        self.board = start
        self.wanted, self.claimed, self.done = simulations, 0, 0
        if root == NULL:
            self.tree.clear()
            self.tree.root = (<Worker>workers[0]).plant()
        else:
            with nogil:
                self.tree.keep(root, control, deadline)
        self.inherited = self.tree.root.visits
        control.run(workers)

    cdef Node* descendant(self, BoardCore board) noexcept:
        # The node with this board's stones and turn, if the tree has one, whatever the history.
        cdef Position* new = &board.position
        cdef Node* node = self.tree.root
        cdef Node* best
        cdef Node* option
        cdef int point, edge, color
        if node == NULL or board.geometry is not self.board.geometry:
            return NULL
        cdef Position* old = &self.board.position
        for point in range(old.shape.cells):
            if old.cells[point] != EMPTY and old.cells[point] != new.cells[point]:
                return NULL
        color = core.turn(old)
        for _ in range(new.ply - old.ply):
            best = NULL
            for edge in range(node.count):
                option = _tree.child(self.tree, node, edge)
                if option != NULL and new.cells[_tree.moves(node)[edge]] == color:
                    if best == NULL or option.visits > best.visits:
                        best = option
            if best == NULL:
                return NULL
            node, color = best, color ^ 1
        return node if color == core.turn(new) else NULL

    def result(self, double seconds):
        """What is known now. Other threads may be searching."""
        cdef Node* node = self.tree.root
        cdef Edge[MAX_CELLS] edges
        cdef int i, best, color
        if node == NULL:
            raise ValueError("nothing has been searched")
        color = core.turn(&self.board.position)
        points = self.board.geometry.points
        self.read(node, edges)
        order = sorted(
            [(-edges[i].proof, -edges[i].visits, -edges[i].hope, i) for i in range(node.count)]
        )
        candidates = tuple([
            Candidate(points[edges[i].move], 2 * edges[i].value - 1, edges[i].visits)
            for _, _, _, i in order
        ])
        best = order[0][3]
        proof = edges[best].proof
        line = [points[edges[best].move]]
        node = edges[best].child
        while node != NULL:
            self.read(node, edges)
            best = min([(-edges[i].proof, -edges[i].visits, i) for i in range(node.count)])[2]
            if edges[best].visits == 0 and edges[best].proof == UNKNOWN:
                break
            line.append(points[edges[best].move])
            node = edges[best].child
        return SearchResult(
            move=candidates[0].move,
            value=candidates[0].value,
            winner=None if proof == UNKNOWN else color_of(color ^ (proof == LOST)),
            pv=tuple(line),
            candidates=candidates,
            nodes=atomic_load(&self.done),
            depth=len(line),
            seconds=seconds,
        )

    cdef void read(self, Node* node, Edge* edges) noexcept nogil:
        cdef int i
        lock(&node.lock)
        for i in range(node.count):
            edges[i].move, edges[i].proof = _tree.moves(node)[i], _tree.proofs(node)[i]
            edges[i].visits, edges[i].value = _tree.visits(node)[i], _tree.estimate(node, i)
            edges[i].child = _tree.child(self.tree, node, i)
            if edges[i].visits:
                edges[i].hope = edges[i].value
            elif node.has_priors:
                edges[i].hope = _tree.priors(node)[i]
            else:
                edges[i].hope = <double>_tree.rave_wins(node)[i] / _tree.rave_visits(node)[i]
        unlock(&node.lock)


ctypedef struct Edge:      # a copy, for reading without the lock
    Node* child
    double value
    double hope            # orders edges with equal visits
    int move
    int visits
    int proof


@cython.final
cdef class Worker:
    """One thread of a Search."""

    cdef Search search
    cdef Tree tree
    cdef BoardCore board
    cdef Position* position
    cdef Batch batch
    cdef uint64_t random
    cdef bint uses_playouts
    cdef bint gets_priors          # the user's evaluate has been seen to give them
    cdef Visit* trail
    cdef int trail_length
    cdef uint64_t playing          # the lanes that wait for a playout
    cdef double black_value[LANES]

    def __cinit__(self, Search search not None, board, uint64_t seed):
        self.search, self.tree, self.random = search, search.tree, seed
        self.board = private_copy(board)
        self.position = &self.board.position
        self.uses_playouts = search.evaluate is None
        self.batch = Batch()
        self.batch.prepare(self.position, True)
        self.trail = <Visit*>malloc(LANES * self.position.shape.cells * sizeof(Visit))
        if self.trail == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free(self.trail)

    def run(self, Control control not None, bint leader):
        cdef int64_t count = 1, first = 0
        self.gets_priors = self.tree.root.has_priors
        with nogil:
            while not control.poll(leader):
                if self.uses_playouts:
                    count = min(1 + (self.search.inherited + first) // SIMULATIONS_PER_LANE, LANES)
                    if count > GROUP:
                        count -= count % GROUP
                first = atomic_add(&self.search.claimed, count)
                count = min(count, self.search.wanted - first)
                if count <= 0 or self.simulate(<int>count) != UNKNOWN:
                    break

    cdef int simulate(self, int count) except -2 nogil:
        # One batch. Returns the root's proof.
        cdef int lane, i, proof
        self.trail_length = self.playing = 0
        if self.uses_playouts:
            self.batch.clear()
        proof = self.descend(self.tree.root, 0, count)
        if self.playing:
            self.batch.finish(count)
            for lane in range(count):
                if self.playing >> lane & 1:
                    self.black_value[lane] = winner(self.batch, lane) == BLACK
        for i in range(self.trail_length):
            prefetch(self.trail[i].node)
        for i in range(self.trail_length):
            if i + 1 < self.trail_length:
                _fetch_for_back_up(self.trail + i + 1)
            self.back_up(self.trail + i)
        if self.trail_length:
            atomic_add(&self.search.done, count)
        return proof

    # Step 1: descend

    cdef int descend(self, Node* node, int first, int count) except -2 nogil:
        # Takes the lanes from `first` on to their leaves. Returns the node's proof.
        cdef Visit* visit = self.trail + self.trail_length
        cdef int color = core.turn(self.position), end = first + count
        cdef int lane, edge, share, proof, below
        cdef Node* children[LANES]

        _tree.fetch(node, _tree.moves(node))
        lock(&node.lock)
        proof = node.proof
        if proof == UNKNOWN:
            _tree.select(node, self.exploration(node), count, visit.edges + first)
            _sort(visit.edges + first, count)
            for lane in range(first, end):
                children[lane] = _tree.child(self.tree, node, visit.edges[lane])
                prefetch(children[lane])
        unlock(&node.lock)
        if proof != UNKNOWN:
            for lane in range(first, end):
                self.black_value[lane] = (proof == WON) == (color == BLACK)
            return proof

        visit.node, visit.color, visit.first, visit.end = node, color, first, end
        self.trail_length += 1
        while first < end:
            edge, share = visit.edges[first], 1
            while first + share < end and visit.edges[first + share] == edge:
                share += 1
            core.play(self.position, _tree.moves(node)[edge], color)
            if children[first] != NULL:
                below = self.descend(children[first], first, share)
            else:
                below = self.reach_leaf(node, edge, first, share)
            core.undo(self.position)
            if below != UNKNOWN:
                lock(&node.lock)
                proof = _tree.prove(node, edge, below)
                unlock(&node.lock)
            first += share
        return proof

    cdef inline float exploration(self, Node* node) noexcept nogil:
        if self.search.exploration >= 0:
            return self.search.exploration
        if node.has_priors:
            return EXPLORE_PRIORS
        return EXPLORE_RAVE if self.search.rave else EXPLORE_PLAIN

    # Step 2: grow the tree, or evaluate the leaf

    cdef int reach_leaf(self, Node* parent, int edge, int first, int count) except -2 nogil:
        # The leaf has a legal move, or its parent would have been proven when it was made.
        cdef int lane, tried
        cdef double value
        cdef Node* node = NULL
        lock(&parent.lock)
        tried = _tree.visits(parent)[edge]
        # The leaf's value so far, drawn towards a half. The lanes under way count as halves too.
        value = 1 - (_tree.sums(parent)[edge] + 0.5 * (count + 4)) / (tried + 4)
        unlock(&parent.lock)

        if tried > self.patience():
            node = self.expand(value)
        if node != NULL:
            return self.descend(self.attach(parent, edge, node), first, count)
        if self.uses_playouts:
            for lane in range(first, first + count):
                self.batch.add(lane, self.position, random_word(&self.random))
                self.playing |= 1ULL << lane
            return UNKNOWN
        with gil:
            node = self.ask(&value)
        self.black_value[first] = value if core.turn(self.position) == BLACK else 1 - value
        if node != NULL:
            self.attach(parent, edge, node)
        return UNKNOWN

    cdef inline double patience(self) noexcept nogil:
        # The visits that a leaf gets before it becomes a node. They rise as the memory fills, so
        # that the last of it goes to the lines that matter late in a long search.
        cdef double room = 1 - <double>atomic_load(&self.tree.used) / (self.tree.size + 1)
        cdef int moves = core.count_legal(self.position, core.turn(self.position))
        if self.gets_priors:
            return INFINITY
        return (1 + (moves // MOVES_PER_PLAYOUT if self.uses_playouts else 0)) / (room * room)

    cdef Node* expand(self, double value) noexcept nogil:
        cdef int16_t gains[MAX_CELLS]
        cdef Node* node = self.tree.create(self.position, &self.random, gains)
        cdef int edge, games = PRIOR_GAMES if self.uses_playouts else 1
        cdef double rate = 1  # with the user's evaluate, every edge is tried once
        if node != NULL:
            for edge in range(node.count):
                if self.uses_playouts:
                    rate = min(max(value + PRIOR_SLOPE * gains[edge], 0), 1)
                _tree.rave_visits(node)[edge] = games
                _tree.rave_wins(node)[edge] = <int32_t>(games * rate + 0.5)
        return node

    cdef Node* attach(self, Node* parent, int edge, Node* node) noexcept nogil:
        # Another thread may have been quicker; then its node stands.
        lock(&parent.lock)
        if not _tree.links(parent)[edge]:
            _tree.links(parent)[edge] = _tree.link_to(self.tree, node)
        node = _tree.child(self.tree, parent, edge)
        unlock(&parent.lock)
        return node

    cdef Node* plant(self) except NULL:
        # The root of an empty tree.
        cdef double value
        cdef Node* node = NULL if self.uses_playouts else self.ask(&value)
        return self.expand(0.5) if node == NULL else node

    cdef Node* ask(self, double* value) except? NULL:
        # Calls the user's evaluate. Priors need a node to stay in, which is returned.
        cdef double weights[MAX_CELLS]
        cdef Node* node
        answer = self.search.evaluate(self.board.duplicate())
        priors = None
        if isinstance(answer, (tuple, list)) and len(answer) == 2:
            answer, priors = answer
        if type(answer) is not float or not -1 <= <double>answer <= 1:
            answer = real("the value from evaluate", answer, -1, 1)
        value[0] = (<double>answer + 1) / 2
        if priors is None:
            return self.expand(0.5) if self.gets_priors else NULL
        _read_priors(self.board, priors, weights)
        self.gets_priors = True
        node = self.expand(0.5)
        if node != NULL:
            _set_priors(node, weights)
        return node

    # Step 3: back up

    cdef void back_up(self, const Visit* visit) noexcept nogil:
        cdef Node* node = visit.node
        cdef uint64_t lanes = 0, won = 0
        cdef double value
        cdef int lane, group
        lock(&node.lock)
        for lane in range(visit.first, visit.end):
            value = self.black_value[lane] if visit.color == BLACK else 1 - self.black_value[lane]
            _tree.sums(node)[visit.edges[lane]] += value
            lanes |= self.playing & 1ULL << lane
            won |= <uint64_t>(value > 0.5) << lane
        for group in range(LANES // GROUP if self.search.rave else 0):
            if <uint16_t>lanes:
                _add_rave(node, self.batch.taken[group], GROUP * visit.color, lanes, won)
            lanes >>= GROUP
            won >>= GROUP
        unlock(&node.lock)


cdef inline void _fetch_for_back_up(const Visit* visit) noexcept nogil:
    cdef int lane
    _tree.fetch(_tree.rave_visits(visit.node), _tree.moves(visit.node))
    for lane in range(visit.first, visit.end):
        prefetch(_tree.sums(visit.node) + visit.edges[lane])


cdef inline void _sort(int16_t* values, int count) noexcept nogil:
    cdef int i, j
    for i in range(1, count):
        j = i
        while j and values[j - 1] > values[j]:
            values[j - 1], values[j] = values[j], values[j - 1]
            j -= 1


cdef inline uint16_t _count_bits(uint16_t bits) noexcept nogil:
    bits = bits - ((bits >> 1) & 0x5555)
    bits = (bits & 0x3333) + ((bits >> 2) & 0x3333)
    bits = (bits + (bits >> 4)) & 0x0F0F
    return (bits + (bits >> 8)) & 0x1F


cdef inline void _add_rave(
    Node* node, const uint32_t* taken, int shift, uint16_t lanes, uint16_t won
) noexcept nogil:
    # Stones never leave, so a point that the mover holds in the end is a move that it made.
    cdef uint16_t games[MAX_CELLS + 7]
    cdef const int16_t* moves = _tree.moves(node)
    cdef int32_t* seen = _tree.rave_visits(node)
    cdef int32_t* wins = _tree.rave_wins(node)
    cdef int edge, count = node.count
    for edge in range(count):
        games[edge] = (taken[moves[edge]] >> shift) & lanes
    for edge in range(count):
        seen[edge] += _count_bits(games[edge])
        wins[edge] += _count_bits(games[edge] & won)


cdef int _read_priors(BoardCore board, priors, double* weights) except -1:
    cdef int point
    if not isinstance(priors, Mapping):
        raise TypeError(f"the priors from evaluate must map moves to numbers, not {show(priors)}")
    memset(weights, 0, board.position.shape.cells * sizeof(double))
    for move, prior in priors.items():
        point = board.index_of(move)
        if point < 0:
            board.rules.point(move)  # raises, but for a hole
            continue
        if type(prior) is not float or not 0 <= <double>prior < INFINITY:
            prior = finite(f"the prior for {board.rules.vertex(point)}", weight(prior), 0)
        weights[point] = prior
    return 0


cdef void _set_priors(Node* node, const double* weights) noexcept nogil:
    # Scaled to sum to 1 over the legal moves, and uniform if none has any weight.
    cdef double largest = 0, total = 0
    cdef int edge
    for edge in range(node.count):
        largest = max(largest, weights[_tree.moves(node)[edge]])
    for edge in range(node.count):
        _tree.priors(node)[edge] = weights[_tree.moves(node)[edge]] / largest if largest else 1
        total += _tree.priors(node)[edge]
    for edge in range(node.count):
        _tree.priors(node)[edge] /= total
    node.has_priors = True
