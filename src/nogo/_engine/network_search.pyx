"""The search of MCTSPlayer with a learned evaluation, which gives a leaf its value and priors.

It takes one simulation at a time, and positions that several orders of moves reach share a node.
"""

cimport cython
from libc.math cimport expf
from libc.stdint cimport int16_t, int64_t, uint64_t

from nogo cimport _core as core
from nogo._core cimport MAX_CELLS, Position
from nogo._engine cimport tree as _tree
from nogo._engine.board cimport BoardCore, private_copy
from nogo._engine.network.inference cimport Evaluator, Network, move_logit
from nogo._engine.root cimport Root, upkeep_deadline
from nogo._engine.selection cimport Selector
from nogo._engine.sharing cimport Index, refresh, shared, standing
from nogo._engine.tree cimport UNIT, UNKNOWN, Node, Tree
from nogo._support.control cimport Control
from nogo._support.platform cimport atomic_add, atomic_load, lock, random_word, unlock


cdef enum:
    NODES_TO_PRUNE = 16         # a tree with room for fewer only stops growing
    NODES_PER_SECOND = 100000   # about the most that a thread makes


@cython.final
cdef class LearnedSearch(Root):
    """The settings that a tree is grown with, and the simulations that its threads share."""

    cdef Network network
    cdef Index index
    cdef object select    # the user's, or None
    cdef float exploration, first_play, policy_scale, value_scale
    cdef int64_t is_full  # above 0 once the tree needs pruning

    def __cinit__(self, double megabytes, Network network not None, constants, select=None):
        self.network, self.index, self.select = network, Index(self.tree), select
        self.exploration, self.first_play = constants.exploration, constants.first_play
        self.policy_scale, self.value_scale = constants.policy_scale, constants.value_scale
        self.caution = constants.caution if select is None else 0

    def run(
        self, board, Control clock not None, int64_t simulations, int threads, uint64_t seed,
        moves=None,
    ):
        """Search a position that is not finished."""
        cdef BoardCore start = private_copy(board)
        cdef Control control
        cdef double deadline = upkeep_deadline(clock)
        cdef double most = NODES_PER_SECOND * threads * (clock.deadline - clock.started)
        descents = [NetworkDescent(self, start, random_word(&seed)) for _ in range(threads)]
        self.move_to(start, clock, moves)
        self.wanted = simulations
        if self.tree.root == NULL:
            self.tree.root = (<NetworkDescent>descents[0]).expand()
            self.narrow(self.tree.root)
        while True:
            with nogil:
                self.index.rebuild(max(min(most, simulations), 0), deadline)
                refresh(self.tree, self.tree.root, -1)
            self.claimed, self.is_full = self.done, False
            control = clock.remainder()
            control.report = clock.report
            control.run(descents)
            if not self.is_full or self.tree.root.proof != UNKNOWN or clock.poll(True):
                break
            with nogil:
                self.tree.prune(clock)
            deadline = clock.deadline
        clock.report = None


@cython.final
@cython.internal
cdef class NetworkDescent:
    """One thread of a LearnedSearch."""

    cdef LearnedSearch search
    cdef Tree tree           # the search's
    cdef BoardCore board     # this thread's own copy
    cdef Position* position  # the board's: the root, or wherever a descent has got to
    cdef Evaluator evaluator
    cdef Selector selector   # the user's rule, or None
    cdef uint64_t random     # the state of its random stream
    cdef bint may_prune

    def __cinit__(self, LearnedSearch search not None, board, uint64_t seed):
        self.search, self.tree, self.random = search, search.tree, seed
        self.board = private_copy(board)
        self.position, self.evaluator = &self.board.position, Evaluator(search.network, self.board)
        if search.select is not None:
            self.selector = Selector(search.select, self.board, False)
        cdef int64_t largest = _tree.node_bytes(self.position.shape.cells)
        self.may_prune = self.tree.size * UNIT >= NODES_TO_PRUNE * largest

    def run(self, Control control not None, bint leader):
        with nogil:
            while not control.poll(leader) and not atomic_load(&self.search.is_full):
                if atomic_add(&self.search.claimed, 1) >= atomic_load(&self.search.wanted):
                    break
                if not self.descend(self.tree.root):
                    break
                atomic_add(&self.search.done, 1)

    cdef int descend(self, Node* node) except -1 nogil:
        # One simulation. Returns False for a proven node, which takes none.
        cdef double value = 0
        lock(&node.lock)
        if node.proof != UNKNOWN:
            unlock(&node.lock)
            return False
        cdef int edge = self.choose(node), visits = _tree.visits(node)[edge]
        cdef Node* child = _tree.child(self.tree, node, edge)
        unlock(&node.lock)

        core.play(self.position, _tree.moves(node)[edge], core.turn(self.position))
        if child == NULL:
            child = self.search.index.find(core.position_key(self.position))
        if child == NULL:
            child = self.expand()
            if child == NULL:
                value = 1 - self.evaluate()
                atomic_add(&self.search.is_full, self.may_prune)
            else:
                self.search.index.add(child)
        elif 0 <= standing(child).visits < visits:  # or other parents have done the work
            self.descend(child)
        core.undo(self.position)

        lock(&node.lock)
        _tree.sums(node)[edge] += value
        if child != NULL and not _tree.links(node)[edge]:
            _tree.links(node)[edge] = _tree.link_to(self.tree, child)
        refresh(self.tree, node, edge)
        unlock(&node.lock)
        return True

    cdef inline int choose(self, Node* node) except -1 nogil:
        # Counts a visit to an edge of a locked node. An error leaves it unlocked.
        cdef int16_t edge
        cdef float value = standing(node).value
        if self.selector is not None:
            return self.selector.visit(node)
        _tree.select(node, self.search.exploration, 1, &edge, self.search.first_play, value)
        return edge

    cdef inline float evaluate(self) noexcept nogil:
        # Never quite 0 or 1, which are for proofs.
        cdef float logit = self.search.value_scale * self.evaluator.run(self.position)
        return 1 / (1 + expf(min(max(-logit, -15), 15)))

    cdef Node* expand(self) noexcept nogil:
        # NULL when the memory is spent.
        cdef float logits[MAX_CELLS]
        cdef int edge, point
        cdef Node* node = self.tree.create(self.position, &self.random, NULL)
        if node == NULL:
            return NULL
        node.guess = self.evaluate()
        for edge in range(node.count):
            point = _tree.moves(node)[edge]
            logits[point] = self.search.policy_scale * move_logit(self.evaluator, point)
        _tree.set_logits(node, logits)
        shared(node).key = core.position_key(self.position)
        refresh(self.tree, node, -1)
        return node
