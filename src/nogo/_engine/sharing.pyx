"""Nodes that several parents share: finding them, and passing their values up."""

cimport cython
from libc.stdint cimport uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from nogo._engine cimport tree as _tree
from nogo._engine.tree cimport LOST, UNIT, UNKNOWN, WON
from nogo._support.platform cimport allocate, now, publish, receive

cdef enum:
    MOST_ENTRIES = 1 << 20
    ENTRIES_PER_NODE = 4
    UNITS_PER_ENTRY = 4   # of the tree, so the index adds 3% to its memory


@cython.final
cdef class Index:
    def __cinit__(self, Tree tree not None):
        self.tree, self.capacity = tree, min(tree.size // UNITS_PER_ENTRY, <int64_t>MOST_ENTRIES)
        self.entries = <int64_t*>allocate(self.capacity * sizeof(int64_t))

    def __dealloc__(self):
        free(self.entries)

    cdef void rebuild(self, double more, double deadline) noexcept nogil:
        cdef int64_t unit = 1, seen = 0
        cdef Node* node
        cdef double wanted = ENTRIES_PER_NODE * (more + 1) + self.tree.used // UNITS_PER_ENTRY
        self.count = <size_t>min(wanted, <double>self.capacity)
        memset(self.entries, 0, self.count * sizeof(int64_t))
        while unit < self.tree.used and (seen % 256 or not seen or now() < deadline):
            node = _tree.node_at(self.tree, unit)
            if node != self.tree.root:  # which no move leads to
                self.add(node)
            unit += _tree.node_bytes(node.capacity) // UNIT
            seen += 1

    cdef Node* find(self, uint64_t key) noexcept nogil:
        cdef uint64_t entry = receive(_slot(self, key))
        if entry == 0 or entry >> 32 != key >> 32:
            return NULL
        cdef Node* node = _tree.node_at(self.tree, <uint32_t>entry)
        return node if shared(node).key == key else NULL

    cdef void add(self, Node* node) noexcept nogil:
        cdef uint64_t key = shared(node).key
        publish(_slot(self, key), key >> 32 << 32 | _tree.link_to(self.tree, node))


cdef inline int64_t* _slot(Index index, uint64_t key) noexcept nogil:
    return index.entries + (<uint32_t>key * <uint64_t>index.count >> 32)


cdef void refresh(Tree tree, Node* node, int taken) noexcept nogil:
    cdef const int32_t* visits = _tree.visits(node)
    cdef double* sums = _tree.sums(node)
    cdef double total = node.guess, weight = 1
    cdef Published published
    cdef int edge = 0, unseen = node.visits
    while unseen > 0 and edge < node.count:
        if visits[edge]:
            unseen -= visits[edge]
            _read_child(node, edge, _tree.child(tree, node, edge), edge == taken)
            # The visits that it took to refute a move say nothing of the others.
            if _tree.proofs(node)[edge] == LOST:
                weight += 1
            elif sums[edge]:  # or its first simulation is still under way
                total, weight = total + sums[edge], weight + visits[edge]
        edge += 1
    if node.proof == UNKNOWN:
        # Another thread's simulation may be in a sum twice, until its edge is read again.
        published.standing = Standing(min(total / weight, 1), node.visits + 1)
    else:
        published.standing = Standing(node.proof == WON, -1)
    publish(&shared(node).standing, published.word)


cdef inline void _read_child(Node* node, int edge, Node* child, bint is_taken) noexcept nogil:
    if child == NULL:
        return
    cdef Standing below = standing(child)
    cdef int visits = _tree.visits(node)[edge]
    if below.visits < 0:
        _tree.prove(node, edge, WON if below.value else LOST)
    if below.visits < 0 or below.visits >= visits // 2:
        _tree.sums(node)[edge] = (1 - <double>below.value) * visits
    elif is_taken:  # The child was dropped and made again, so the edge knows more than it does.
        _tree.sums(node)[edge] += 1 - below.value
