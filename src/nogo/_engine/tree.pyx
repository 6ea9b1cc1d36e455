"""The tree of Monte Carlo search."""

cimport cython
from libc.math cimport INFINITY, fabs, logf, sqrtf
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memmove, memset

from nogo cimport _core as core
from nogo._core cimport MAX_CELLS
from nogo._support.platform cimport (
    atomic_add, bit_length, has_bit, lock, now, prefer_huge_pages, random_below, unlock
)

cdef enum:
    EDGE_BYTES = 8 + 4 + 4 + 4 + 4 + 2 + 1
    EDGE_BITS = 511           # the low bits of a rank, which hold the edge
    MAX_VISITS = 1 << 30
    MOST_FORBIDDEN = 6        # to the opponent by a move: its point, one each way, a last liberty
    SMALL_TREE_BYTES = 1 << 18  # so that a short search does not clear a huge page

# RAVE counts for at most 1 / RAVE_BIAS visits, however many games it has seen.
cdef float RAVE_BIAS = 0.0002
# No move's prior is further below the best one's than this, as a logit.
cdef float LOGIT_RANGE = 60


cdef inline int64_t _units(int capacity) noexcept nogil:
    return (sizeof(Node) + capacity * EDGE_BYTES + UNIT - 1) // UNIT


cdef int64_t node_bytes(int edges) noexcept nogil:
    return _units((edges + 7) & ~7) * UNIT


@cython.final
cdef class Tree:
    """Nodes in one block of memory, each after its parent. Pages cost nothing until used."""

    def __cinit__(self, double megabytes):
        if not 0 < megabytes < 2.0 ** 32 * UNIT / 2 ** 20:
            raise ValueError(f"a tree cannot have {megabytes} MB")
        # There is always room for a root.
        self.size = max(<int64_t>(megabytes * 2 ** 20) // UNIT, 1 + _units(MAX_CELLS + 7))
        self.allocation = <char*>malloc((self.size + 1) * UNIT)
        if self.allocation == NULL:
            raise MemoryError(f"cannot reserve {megabytes:g} MB: lower max_memory_mb")
        self.arena = self.allocation + (-<size_t>self.allocation) % UNIT
        if self.size * UNIT > SMALL_TREE_BYTES:
            prefer_huge_pages(self.arena + SMALL_TREE_BYTES, self.size * UNIT - SMALL_TREE_BYTES)
        self.clear()

    def __dealloc__(self):
        free(self.allocation)

    cdef void clear(self) noexcept nogil:
        self.used, self.root = 1, NULL

    cdef Node* create(self, Position* position, uint64_t* random, int16_t* gains) noexcept nogil:
        cdef int color = core.turn(position), count = core.count_legal(position, color)
        cdef int capacity = (count + 7) & ~7, edge, other
        cdef int lead = core.mobility(position)
        cdef int64_t units = _units(capacity)
        cdef int16_t listed[MAX_CELLS]
        cdef const core.Step* step
        cdef Node* node = NULL
        lock(&self.lock)
        if self.used + units <= self.size:
            node = node_at(self, self.used)
            atomic_add(&self.used, units)
        unlock(&self.lock)
        if node == NULL:
            return NULL

        memset(node, 0, units * UNIT)
        node.count, node.unrefuted, node.capacity = count, count, capacity
        node.guess = 0.5
        memset(proofs(node) + count, LOST, capacity - count)
        core.list_legal(position, color, moves(node))
        if gains == NULL:
            # Priors will order these, so a random start is enough to settle ties.
            other = random_below(random, count)
            memcpy(listed, moves(node), 2 * count)
            memcpy(moves(node), listed + other, 2 * (count - other))
            memcpy(moves(node) + count - other, listed, 2 * other)
            if position.steps[position.ply].count[color ^ 1] > MOST_FORBIDDEN:
                return node
        for edge in range(count):
            other = edge + random_below(random, count - edge)
            moves(node)[edge], moves(node)[other] = moves(node)[other], moves(node)[edge]
            step = core.preview(position, moves(node)[edge], color)
            if gains != NULL:
                gains[edge] = step.count[color] - step.count[color ^ 1] - lead
            if step.count[color ^ 1] == 0:
                prove(node, edge, LOST)
        return node

    cdef int keep(self, Node* node, Control control, double deadline) except -1 nogil:
        return 0 if node == self.root else self.compact(node, 0, control, deadline)

    cdef int prune(self, Control control) except -1 nogil:
        cdef int64_t units[32]  # by the length in bits of a node's visits
        cdef int64_t freed = 0, unit = 1
        cdef int bits
        cdef Node* node
        memset(units, 0, sizeof(units))
        while unit < self.used:
            node = node_at(self, unit)
            units[bit_length(node.visits)] += _units(node.capacity)
            unit += _units(node.capacity)
            if unit % 256 < _units(node.capacity) and control.poll(True):
                return 0
        for bits in range(31):
            freed += units[bits]
            if 2 * freed >= self.used:
                break
        return self.compact(self.root, 1 << bits, control, control.deadline)

    cdef int compact(self, Node* node, int least, Control control, double deadline) except -1 nogil:
        # One pass slides the wanted nodes down. A link stays 0 until its child has moved, so the
        # tree is whole wherever the pass ends.
        cdef int64_t source = link_to(self, node), end = self.used, units
        cdef uint32_t root_link
        cdef int edge, waiting = 1
        cdef unsigned seen = 0
        cdef Node* moved
        node.referrer = &root_link
        self.used, self.root = 1, node_at(self, 1)
        while waiting and source < end:
            node = node_at(self, source)
            units = _units(node.capacity)
            source += units
            if node.referrer != NULL:
                moved = node_at(self, self.used)
                memmove(moved, node, units * UNIT)
                moved.referrer[0] = <uint32_t>self.used
                moved.referrer = NULL
                self.used += units
                waiting -= 1
                for edge in range(moved.count):
                    # A shared child may lie behind, or have been claimed. This link is then lost.
                    node = child(self, moved, edge) if links(moved)[edge] >= source else NULL
                    links(moved)[edge] = 0
                    if node != NULL and node.referrer == NULL and node.visits >= least:
                        node.referrer = links(moved) + edge
                        waiting += 1
            seen += 1
            if seen % 256 == 0 and (now() > deadline or control.poll(True)):
                break
        return 0


cdef inline int32_t _rank(float score, int edge, int8_t proof) noexcept nogil:
    # Positive floats order as their bits do, so one integer maximum finds the edge too.
    cdef int32_t bits
    memcpy(&bits, &score, 4)
    return ((bits & ~EDGE_BITS) | edge) & -<int32_t>(proof == UNKNOWN)


cdef inline void _rank_by_rave(
    Node* node, float weight, int first, int end, int32_t* ranks
) noexcept nogil:
    cdef const double* total = sums(node)
    cdef const int32_t* tried = visits(node)
    cdef const int32_t* seen = rave_visits(node)
    cdef const int32_t* won = rave_wins(node)
    cdef const int8_t* proof = proofs(node)
    cdef float n, trust, score, one = 1, tiny = 1e-6, bias = RAVE_BIAS
    cdef int edge
    for edge in range(first, end):
        n = tried[edge]
        trust = one + bias * <float>seen[edge]
        score = (<float>total[edge] * trust + won[edge]) / (n * trust + seen[edge] + tiny)
        ranks[edge] = _rank(tiny + score + weight / sqrtf(n + one), edge, proof[edge])


cdef inline float _first_play_value(
    Node* node, int tried_edges, float penalty, float value
) noexcept nogil:
    # Two sums of each, which do not wait for each other.
    cdef const double* values = sums(node)
    cdef const float* prior = priors(node)
    cdef double total = values[0] if tried_edges & 1 else 0, other_total = 0
    cdef float share = prior[0] if tried_edges & 1 else 0, other_share = 0
    cdef int edge
    if tried_edges == 0:
        return node.guess
    for edge in range(tried_edges & 1, tried_edges, 2):
        total, other_total = total + values[edge], other_total + values[edge + 1]
        share, other_share = share + prior[edge], other_share + prior[edge + 1]
    total = (total + other_total) / node.visits if value < 0 else value
    return max(total - penalty * sqrtf(share + other_share), 0)


cdef inline int _best_by_prior(
    Node* node, float weight, float first_play, float value, int tried_edges
) noexcept nogil:
    cdef const double* total = sums(node)
    cdef const int32_t* tried = visits(node)
    cdef const float* prior = priors(node)
    cdef const int8_t* proof = proofs(node)
    cdef float n, score, one = 1, tiny = 1e-6
    cdef int32_t best = 0
    cdef int edge
    for edge in range(tried_edges):
        n = tried[edge]
        score = tiny + <float>total[edge] / n + weight * prior[edge] / (n + one)
        best = max(best, _rank(score, edge, proof[edge]))
    if tried_edges < node.count:
        score = _first_play_value(node, tried_edges, first_play, value)
        score += weight * prior[tried_edges]
        best = max(best, _rank(tiny + score, tried_edges, UNKNOWN))
    return best & EDGE_BITS


cdef inline int _count_tried(Node* node) noexcept nogil:
    cdef int count = 0
    while count < node.count and visits(node)[count]:
        count += 1
    return count


cdef void order_edges(Node* node) noexcept nogil:
    cdef int first = _count_tried(node), edge, count = node.count
    cdef float* prior = priors(node)
    cdef int32_t best = 0
    if first == count or node.proof != UNKNOWN:
        return
    for edge in range(first, count):
        best = max(best, _rank(prior[edge], edge, UNKNOWN))
    edge = best & EDGE_BITS
    prior[first], prior[edge] = prior[edge], prior[first]
    moves(node)[first], moves(node)[edge] = moves(node)[edge], moves(node)[first]


cdef void _select_by_prior(
    Node* node, float exploration, float first_play, float value, int count, int16_t* edges
) noexcept nogil:
    cdef float weight = exploration * sqrtf(node.visits + count)
    cdef int i, tried_edges = _count_tried(node)
    for i in range(count):
        edges[i] = _best_by_prior(node, weight, first_play, value, tried_edges)
        visits(node)[edges[i]] += 1
        node.visits += 1
        if edges[i] == tried_edges:
            tried_edges += 1
            order_edges(node)


cdef double _mean(Node* node) noexcept nogil:
    # A proven edge says nothing of its siblings.
    cdef double total = 0, count = 0
    cdef int edge
    for edge in range(node.count):
        if proofs(node)[edge] == UNKNOWN:
            total += sums(node)[edge]
            count += visits(node)[edge]
    return total / count if count else node.guess


cdef inline int32_t _highest(const int32_t* ranks, int count) noexcept nogil:
    cdef int32_t best = 0
    cdef int i
    for i in range(count):
        best = max(best, ranks[i])
    return best


cdef void select(
    Node* node, float exploration, int count, int16_t* edges, float first_play=0.1, float value=-1
) noexcept nogil:
    if node.visits >= MAX_VISITS:
        _halve(node)
    if node.has_priors:
        _select_by_prior(node, exploration, first_play, value, count, edges)
    else:
        _select_by_rave(node, exploration, count, edges)


cdef void _select_by_rave(Node* node, float exploration, int count, int16_t* edges) noexcept nogil:
    cdef int32_t ranks[MAX_CELLS + 7]
    cdef int32_t rival = -1   # the best rank among the other edges, once it is needed
    cdef int i, edge
    cdef float weight = exploration * sqrtf(logf(<float>(node.visits + count) + 1))
    _rank_by_rave(node, weight, 0, node.capacity, ranks)
    edge = _highest(ranks, node.capacity) & EDGE_BITS
    for i in range(count):
        if i:
            if rival < 0:
                ranks[edge] = 0
                rival = _highest(ranks, node.capacity)
            _rank_by_rave(node, weight, edge, edge + 1, ranks)
            if ranks[edge] < rival:
                edge, rival = rival & EDGE_BITS, -1
        edges[i] = edge
        visits(node)[edge] += 1
        node.visits += 1


cdef void visit_edge(Node* node, int edge) noexcept nogil:
    if node.visits >= MAX_VISITS:
        _halve(node)
    visits(node)[edge] += 1
    node.visits += 1


cdef void _halve(Node* node) noexcept nogil:
    # Keeps the counts of an hours-long search within 32 bits.
    cdef int edge
    node.visits //= 2
    for edge in range(node.count):
        if visits(node)[edge] > 1:
            sums(node)[edge] *= <double>(visits(node)[edge] // 2) / visits(node)[edge]
            visits(node)[edge] //= 2
        if not node.has_priors and rave_visits(node)[edge] > 1:
            rave_visits(node)[edge] //= 2
            rave_wins(node)[edge] //= 2


cdef int prove(Node* node, int edge, int child_proof) noexcept nogil:
    if proofs(node)[edge] == UNKNOWN:
        proofs(node)[edge] = -child_proof
        node.unrefuted -= child_proof == WON
        if child_proof == LOST:
            node.proof = WON
        elif node.unrefuted == 0:
            node.proof = LOST
    return node.proof


cdef double estimate(Node* node, int edge) noexcept nogil:
    if proofs(node)[edge] != UNKNOWN:
        return proofs(node)[edge] == WON
    if visits(node)[edge]:
        return min(sums(node)[edge] / visits(node)[edge], 1)
    return _mean(node)


cdef void set_priors(Node* node, const double* weights) noexcept nogil:
    cdef double largest = 0, total = 0
    cdef int edge
    for edge in range(node.count):
        largest = max(largest, weights[moves(node)[edge]])
    for edge in range(node.count):
        priors(node)[edge] = fabs(weights[moves(node)[edge]]) / largest if largest else 1
        total += priors(node)[edge]
    for edge in range(node.count):
        priors(node)[edge] /= total
    node.has_priors = True
    order_edges(node)


cdef inline float _exp(float x) noexcept nogil:
    # For x from -LOGIT_RANGE to 0, to five digits. Unlike `expf`, it runs in vectors.
    cdef float scaled = x * <float>1.44269504, one = 1, series, power
    cdef int32_t whole = <int32_t>(scaled - <float>0.5), bits = (whole + 127) << 23
    x = (scaled - whole) * <float>0.69314718
    series = <float>(1 / 6.0) + x * (<float>(1 / 24.0) + x * <float>(1 / 120.0))
    memcpy(&power, &bits, 4)
    return power * (one + x * (one + x * (<float>0.5 + x * series)))


cdef void set_logits(Node* node, const float* logits) noexcept nogil:
    # Sums and maxima are kept in eights, for the vector loops. The padding counts for nothing.
    cdef const int16_t* points = moves(node)
    cdef float* prior = priors(node)
    cdef float parts[8]
    cdef float gap, highest, scale, least = -LOGIT_RANGE
    cdef int edge, i, count = node.count, capacity = node.capacity
    for edge in range(count):
        prior[edge] = logits[points[edge]]
    for edge in range(count, capacity):
        prior[edge] = -INFINITY
    memcpy(parts, prior, sizeof(parts))
    for edge in range(8, capacity, 8):
        for i in range(8):
            parts[i] = max(parts[i], prior[edge + i])
    highest = parts[0]
    for i in range(8):
        highest, parts[i] = max(highest, parts[i]), 0
    for edge in range(capacity):
        gap = prior[edge] - highest
        prior[edge] = gap if gap > least else least
    for edge in range(capacity):
        prior[edge] = _exp(prior[edge])
    for edge in range(0, capacity, 8):
        for i in range(8):
            parts[i] += prior[edge + i]
    for i in range(1, 8):
        parts[0] += parts[i]
    scale = 1 / parts[0]
    for edge in range(capacity):
        prior[edge] *= scale
    node.has_priors = True
    order_edges(node)


cdef void narrow(Node* node, const uint64_t* points) noexcept nogil:
    cdef int has_visits, edge, proof, kept = 0
    cdef double total = 0
    for has_visits in range(1, -1, -1):
        for edge in range(kept, node.count):
            if has_bit(points, moves(node)[edge]) and (visits(node)[edge] > 0) == has_visits:
                _swap_edges(node, kept, edge)
                kept += 1
    memset(proofs(node) + kept, LOST, node.capacity - kept)
    node.count, node.unrefuted, node.visits, node.proof = kept, kept, 0, UNKNOWN
    for edge in range(kept):
        node.visits += visits(node)[edge]
        proof, proofs(node)[edge] = proofs(node)[edge], UNKNOWN
        if proof != UNKNOWN:
            prove(node, edge, -proof)
    if node.has_priors:
        for edge in range(kept):
            total += priors(node)[edge]
        for edge in range(kept):
            priors(node)[edge] = priors(node)[edge] / total if total else 1.0 / kept
        order_edges(node)


cdef inline void _swap_edges(Node* node, int a, int b) noexcept nogil:
    sums(node)[a], sums(node)[b] = sums(node)[b], sums(node)[a]
    visits(node)[a], visits(node)[b] = visits(node)[b], visits(node)[a]
    links(node)[a], links(node)[b] = links(node)[b], links(node)[a]
    rave_visits(node)[a], rave_visits(node)[b] = rave_visits(node)[b], rave_visits(node)[a]
    rave_wins(node)[a], rave_wins(node)[b] = rave_wins(node)[b], rave_wins(node)[a]
    moves(node)[a], moves(node)[b] = moves(node)[b], moves(node)[a]
    proofs(node)[a], proofs(node)[b] = proofs(node)[b], proofs(node)[a]
