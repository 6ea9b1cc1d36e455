"""Tree search with a network's priors and values."""

cimport cython
from libc.math cimport INFINITY, expf
from libc.stdint cimport int16_t, int64_t, uint64_t

from nogo cimport _core as core
from nogo._board cimport private_copy
from nogo._control cimport Control
from nogo._core cimport BLACK, MAX_CELLS
from nogo.players cimport _tree
from nogo.players._root cimport Root
from nogo.players._tree cimport UNKNOWN, WON, Tree
from nogo.rl._planes cimport PLANES, write_mask, write_planes

import numpy as np

MAX_LANES = LANES

# A batch is at most this share of the simulations so far, so that a short search stays sequential.
cdef int SIMULATIONS_PER_LANE = 8
# No move's prior is further below the best one's than this, as a logit.
cdef float LOGIT_RANGE = 60


cdef class Guide(Descent):
    def __cinit__(self, Tree tree not None, board, uint64_t seed, int lanes, exploration, *others):
        if not 1 <= lanes <= LANES:
            raise ValueError(f"there cannot be {lanes} lanes")
        self.set_up(tree, board, seed, lanes)
        self.exploration = _tree.explore_priors() if exploration is None else exploration
        self.forced = -1

    cdef int launch(self, int lanes, float* planes, uint8_t* masks) except -1 nogil:
        self.planes, self.masks = planes, masks
        self.trail_length = self.waiting = 0
        if self.tree.root == NULL:
            self.tree.root = self.open_leaf(0, 0)
        else:
            self.descend(self.tree.root, 0, lanes)
        return self.waiting

    cdef void choose(self, Node* node, int count, int16_t* edges) noexcept nogil:
        if self.forced < 0 or node != self.tree.root:
            _tree.select(node, self.exploration, count, edges)
            return
        edges[0] = self.forced   # with one lane
        _tree.visits(node)[self.forced] += 1
        node.visits += 1

    cdef int reach_leaf(self, Node* parent, int edge, int first, int count) except -2 nogil:
        cdef Node* node = self.open_leaf(first, count)
        return UNKNOWN if node == NULL else self.attach(parent, edge, node).proof

    cdef Node* open_leaf(self, int first, int count) noexcept nogil:
        cdef Node* node = self.tree.create(self.position, &self.random, NULL)
        cdef int i, color = core.turn(self.position), cells = self.position.shape.cells
        if node != NULL and node.proof == WON:
            node.has_priors = True   # all 0, and never needed
            for i in range(first, first + count):
                self.black_value[i] = color == BLACK
            return node
        write_planes(self.position, self.planes + self.waiting * PLANES * cells)
        write_mask(self.position, color, self.masks + self.waiting * cells)
        self.leaves[self.waiting] = Leaf(node, color, first, first + count)
        self.waiting += 1
        return node

    cdef void land(self, const float* logits, const float* values) noexcept nogil:
        cdef const Leaf* leaf
        cdef double value
        cdef int row, lane
        for row in range(self.waiting):
            leaf, value = self.leaves + row, (values[row] + 1) / 2
            if leaf.node != NULL:
                leaf.node.guess = value
                _set_logits(leaf.node, logits + row * self.position.shape.cells)
            for lane in range(leaf.first, leaf.end):
                self.black_value[lane] = value if leaf.color == BLACK else 1 - value
        self.back_up()
        self.trail_length = self.waiting = 0


cdef void _set_logits(Node* node, const float* logits) noexcept nogil:
    cdef double weights[MAX_CELLS]
    cdef const int16_t* moves = _tree.moves(node)
    cdef float gap, highest = -INFINITY
    cdef int edge
    for edge in range(node.count):
        highest = max(highest, logits[moves[edge]])
    for edge in range(node.count):
        gap = logits[moves[edge]] - highest
        weights[moves[edge]] = expf(gap if gap > -LOGIT_RANGE else -LOGIT_RANGE)
    _tree.set_priors(node, weights)


@cython.final
cdef class Search(Root):
    """The tree of a NetworkPlayer."""

    def run(
        self, board, Control control not None, ask, int64_t simulations, int lanes, exploration,
        uint64_t seed,
    ):
        """Search a position that is not finished. `ask` is as in `_network.py`."""
        cdef Guide guide = Guide(self.tree, board, seed, lanes, exploration)
        cdef const core.Shape* shape = guide.position.shape
        cdef float[:, :, :, ::1] planes_view
        cdef uint8_t[:, ::1] masks_view
        cdef const float[:, ::1] logits
        cdef const float[::1] values
        cdef int count, rows
        self.move_to(private_copy(guide.board), control)
        while self.tree.root == NULL or not (
            self.tree.root.proof != UNKNOWN or self.done >= simulations or control.poll(True)
        ):
            count = 0
            if self.tree.root != NULL:
                count = min(1 + self.tree.root.visits // SIMULATIONS_PER_LANE, lanes)
                count = <int>min(<int64_t>count, simulations - self.done)
            planes = np.empty((count or 1, PLANES, shape.height, shape.width), np.float32)
            masks = np.empty((count or 1, shape.cells), np.bool_)
            planes_view, masks_view = planes, masks.view(np.uint8)
            rows = guide.launch(count, &planes_view[0, 0, 0, 0], &masks_view[0, 0])
            if rows:
                logits, values = ask(planes[:rows], masks[:rows])
                if (logits.shape[0], logits.shape[1], values.shape[0]) != (rows, shape.cells, rows):
                    raise ValueError("the answer does not fit the batch")
                guide.land(&logits[0, 0], &values[0])
            else:
                guide.land(NULL, NULL)
            self.done += count
