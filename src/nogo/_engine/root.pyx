"""A tree that is kept from one position to the next, and what it says of the present one."""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memset

from nogo cimport _core as core
from nogo._core cimport EMPTY, MAX_CELLS, WIDE_WORDS, Position
from nogo._engine cimport tree as _tree
from nogo._engine.convert cimport color_of
from nogo._engine.tree cimport LOST, UNKNOWN
from nogo._support.platform cimport atomic_load, lock, publish, set_bit, unlock

from nogo.search import Candidate, SearchResult

# A move needs this share of the most visited one's visits to be ranked above it.
cdef double LEAST_SHARE = 0.15

cdef object new_tuple = tuple.__new__


ctypedef struct Edge:  # a copy, for reading without the lock
    Node* child        # NULL if the move has no node
    double value       # -1 to 1, for the side that makes the move
    double prior       # negative if the node has none
    double tie_break   # orders edges with equal visits: the value, or else the prior or RAVE's rate
    int move           # its point
    int visits         # simulations, those under way included
    int proof          # LOST, UNKNOWN or WON, for the side that makes the move


cdef class Root:
    def __cinit__(self, double megabytes, *others):
        self.tree = Tree(megabytes)

    def forget(self):
        self.tree.clear()
        self.board = None

    def interrupt(self):
        """Have another thread's search begin no more simulations. It is quicker than `stop`."""
        publish(&self.wanted, 0)

    cdef int move_to(self, BoardCore board, Control control, moves) except -1:
        cdef Node* root = self.descendant(board)
        cdef double deadline = upkeep_deadline(control)
        if root == self.tree.root and self.moves is not None:
            if moves is None or not self.moves.issuperset(moves):
                root = NULL
        self.board, self.done = board, 0
        self.moves = None if moves is None else frozenset(moves)
        if root == NULL:
            self.tree.clear()
        else:
            self.narrow(root)
            with nogil:
                self.tree.keep(root, control, deadline)
        return 0

    cdef int narrow(self, Node* root) except -1:
        cdef uint64_t points[WIDE_WORDS]
        if self.moves is None:
            return 0
        if not self.moves or not all([self.board.is_legal(point) for point in self.moves]):
            raise ValueError("these moves are not checked")
        memset(points, 0, sizeof(points))
        for point in self.moves:
            set_bit(points, point)
        _tree.narrow(root, points)
        return 0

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
        cdef Edge[MAX_CELLS] edges
        cdef const Edge* edge
        if self.tree.root == NULL:
            raise ValueError("nothing has been searched")
        cdef int i, color = core.turn(&self.board.position)
        candidates = []
        for i in range(_read(self, self.tree.root, edges)):
            edge = edges + i
            move = self.board.geometry.points[edge.move]
            # Past the constructor, which would be much of a short search's time.
            candidate = new_tuple(Candidate, (move, edge.value, edge.visits))
            if edge.prior >= 0 or edge.child != NULL or edge.proof != UNKNOWN:
                line = () if edge.child == NULL else _line(self, edge)
                candidate._details = _prior(edge), line, _winner(edge, color)
            candidates.append(candidate)
        best = candidates[0]
        line = best.pv
        return SearchResult(
            move=best.move,
            value=best.value,
            winner=_root_winner(self, edges),
            pv=line,
            candidates=tuple(candidates),
            nodes=atomic_load(&self.done),
            depth=len(line),
            seconds=seconds,
        )

    def copy(self, make, int depth):
        """The tree down to a depth, as objects that `make` builds, or None if it is empty."""
        cdef Edge[MAX_CELLS] edges
        cdef Node* root = self.tree.root
        if root == NULL:
            return None
        _read(self, root, edges)
        children = _children(self, root, core.turn(&self.board.position), make, depth, {})
        winner = _root_winner(self, edges)
        return make(
            None, root.visits, edges[0].value, None, winner, children, None, self.board.rules
        )


cdef int _read(Root root, Node* node, Edge* edges, bint only_tried=False) noexcept nogil:
    # Copies a node's edges, or those with a visit or a proof, best first. Returns their number.
    cdef Edge edge
    cdef double untried = -1
    cdef bint has_priors = False  # a node that was won at once may never have got them
    cdef int i, place, count = 0
    lock(&node.lock)
    for i in range(node.count if node.has_priors else 0):
        has_priors |= _tree.priors(node)[i] > 0
    for i in range(node.count):
        edge.move, edge.proof = _tree.moves(node)[i], _tree.proofs(node)[i]
        edge.visits = _tree.visits(node)[i]
        if edge.visits or edge.proof != UNKNOWN:
            edge.value = _tree.estimate(node, i)
        elif only_tried:
            continue
        else:
            edge.value = untried = _tree.estimate(node, i) if untried < 0 else untried
        edge.child = _tree.child(root.tree, node, i)
        edge.prior = _tree.priors(node)[i] if has_priors else -1
        if edge.visits:
            edge.tie_break = edge.value
        elif node.has_priors:
            edge.tie_break = edge.prior
        else:
            edge.tie_break = <double>_tree.rave_wins(node)[i] / _tree.rave_visits(node)[i]
        edge.value = 2 * edge.value - 1
        place, count = count, count + 1
        while place and _is_better(&edge, edges + place - 1):
            edges[place] = edges[place - 1]
            place -= 1
        edges[place] = edge
    unlock(&node.lock)
    if root.caution and count and edges[0].proof == UNKNOWN and edges[0].visits:
        _put_surest_first(edges, count, root.caution)
    return count


cdef void _put_surest_first(Edge* edges, int count, double caution) noexcept nogil:
    # A move that has lately proved better has not yet had the time to get the most visits.
    cdef double bound, highest = -INFINITY
    cdef int i, best = 0
    for i in range(count):
        if edges[i].proof != UNKNOWN or edges[i].visits < LEAST_SHARE * edges[0].visits:
            break
        bound = edges[i].value - caution / sqrt(edges[i].visits)
        if bound > highest:
            best, highest = i, bound
    for i in range(best, 0, -1):
        edges[i], edges[i - 1] = edges[i - 1], edges[i]


cdef inline bint _is_better(const Edge* edge, const Edge* other) noexcept nogil:
    if edge.proof != other.proof:
        return edge.proof > other.proof
    if edge.visits != other.visits:
        return edge.visits > other.visits
    return edge.tie_break > other.tie_break


cdef tuple _line(Root root, const Edge* first):
    # The best moves from an edge on. It ends where an untried move may be better than the rest.
    cdef int16_t points[MAX_CELLS]
    cdef Edge[MAX_CELLS] edges
    cdef Node* node = first.child
    cdef int count, length = 1
    points[0] = first.move
    while node != NULL:
        count = _read(root, node, edges, True)
        if count == 0 or (edges[0].proof == LOST and count < node.count):
            break
        points[length], node = edges[0].move, edges[0].child
        length += 1
    return tuple(root.board.points_of(points, length))


cdef tuple _children(Root root, Node* node, int color, make, int depth, dict copied):
    # A node that several parents share is copied once.
    if node == NULL or depth == 0:
        return ()
    if <size_t>node not in copied:
        children, mover, rules = [], color_of(color), root.board.rules
        for fields, child in _tried(root, <size_t>node, color):
            below = _children(root, <Node*><size_t>child, color ^ 1, make, depth - 1, copied)
            children.append(make(*fields, below, mover, rules))
        copied[<size_t>node] = tuple(children)
    return copied[<size_t>node]


def _tried(Root root, size_t node, int color):
    # A function of its own, to keep the edges off the stack of a deep recursion.
    cdef Edge[MAX_CELLS] edges
    cdef const Edge* edge
    cdef int i
    cdef object fields  # or Cython 3.3 never ends inferring its type
    tried = []
    for i in range(_read(root, <Node*>node, edges, True)):
        edge = edges + i
        move = root.board.geometry.points[edge.move]
        fields = move, edge.visits, edge.value, _prior(edge), _winner(edge, color)
        tried.append((fields, <size_t>edge.child))
    return tried


cdef inline object _prior(const Edge* edge):
    return None if edge.prior < 0 else edge.prior


cdef inline object _winner(const Edge* edge, int color):
    return None if edge.proof == UNKNOWN else color_of(color ^ (edge.proof == LOST))


cdef object _root_winner(Root root, const Edge* best):
    # That some of the moves lose says nothing of the position.
    if best.proof == LOST and root.moves is not None:
        return None
    return _winner(best, core.turn(&root.board.position))
