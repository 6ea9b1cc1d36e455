"""From a Position to its Graph."""

from libc.string cimport memset

from nogo cimport _core as core
from nogo._core cimport LEGAL, VACANT, WHITE, WIDE_WORDS
from nogo._support.platform cimport count_bits, has_bit


cdef uint64_t live_cells(const Position* position, int word) noexcept nogil:
    return core.current(position, LEGAL)[word] | core.current(position, LEGAL + 1)[word]


cdef int count_live(const Position* position) noexcept nogil:
    cdef int word, count = 0
    for word in range(position.shape.words):
        count += count_bits(live_cells(position, word))
    return count


cdef int _list_live(const Position* position, int16_t* cells) noexcept nogil:
    cdef uint64_t words[WIDE_WORDS]
    cdef int word
    for word in range(position.shape.words):
        words[word] = live_cells(position, word)
    return core.list_points(position.shape, words, cells)


cdef inline bint _is_root(const Position* position, int cell) noexcept nogil:
    return position.cells[cell] <= WHITE and position.parent[cell] == cell


cdef bint fits(const Position* position) noexcept nogil:
    # A move adds one group at most, and n points are the liberties of 2n groups at most.
    cdef int16_t liberties[MAX_CELLS]
    cdef int cell, points = count_live(position), groups = 0
    if 2 * points <= MAX_GROUPS or points > MAX_POINTS:
        return points <= MAX_POINTS
    for cell in range(position.shape.cells):
        if _is_root(position, cell):
            groups += core.list_liberties(position, cell, liberties) > 1
    return 2 * (points + groups) <= 3 * MAX_GROUPS


cdef bint is_numbered(const Grid* grid, const Position* position) noexcept nogil:
    cdef int16_t cells[MAX_CELLS]
    cdef int i
    for i in range(_list_live(position, cells)):
        if grid.number[cells[i]] < 0:
            return False
    return True


cdef void number(Grid* grid, const Position* position) noexcept nogil:
    cdef int16_t cells[MAX_CELLS]
    cdef int point, i, other, bit
    cdef uint64_t* row
    grid.count = _list_live(position, cells)
    grid.serial, grid.ply = grid.serial + 1, position.ply
    grid.bytes = (grid.count + 7) // 8
    memset(grid.number, -1, sizeof(grid.number))
    for point in range(grid.count):
        grid.number[cells[point]] = point
    for i in range(8):
        grid.spread[i][0] = 0
    for point in range(grid.count):
        grid.next_to[point] = 0
        for i in range(position.shape.degree[cells[point]]):
            other = grid.number[position.shape.neighbors[cells[point]][i]]
            if other >= 0:
                grid.next_to[point] |= 1ULL << other
        row, bit = grid.spread[point >> 3], 1 << (point & 7)
        for i in range(bit):
            row[bit + i] = row[i] | grid.next_to[point]
    _list_edges(grid)


cdef void _list_edges(Grid* grid) noexcept nogil:
    cdef Edges* edges = &grid.edges
    cdef int point, distance, count = min(grid.count, 32)
    cdef uint32_t lower
    edges.count = 0
    for distance in range(1, count):
        lower = 0
        for point in range(count - distance):
            lower |= (grid.next_to[point] >> (point + distance) & 1) << point
        edges.distance[edges.count], edges.lower[edges.count] = distance, lower
        edges.count += lower != 0


cdef void load(Graph* graph, const Grid* grid, const Position* position) noexcept nogil:
    cdef int16_t cells[MAX_CELLS]
    cdef const uint64_t* vacant = core.current(position, VACANT)
    cdef uint64_t bit, group
    cdef int i, j, cell, side, other, mover = core.turn(position)
    cdef bint is_safe
    for side in range(2):
        graph.legal[side] = graph.anchored[side] = graph.count[side] = 0

    # An empty point that is not live stays empty, and so anchors its neighbours and its groups.
    for i in range(_list_live(position, cells)):
        cell = cells[i]
        bit = 1ULL << grid.number[cell]
        for side in range(2):
            if has_bit(core.current(position, LEGAL + (side ^ mover)), cell):
                graph.legal[side] |= bit
        for j in range(position.shape.degree[cell]):
            other = position.shape.neighbors[cell][j]
            if has_bit(vacant, other) and not _is_live(position, other):
                graph.anchored[0] |= bit
                graph.anchored[1] |= bit

    for cell in range(position.shape.cells):
        if not _is_root(position, cell):
            continue
        side, group, is_safe = position.cells[cell] ^ mover, 0, False
        for i in range(core.list_liberties(position, cell, cells)):
            if _is_live(position, cells[i]):
                group |= 1ULL << grid.number[cells[i]]
            else:
                is_safe = True
        if is_safe:
            graph.anchored[side] |= group
        elif several(group):
            graph.groups[graph.count[side]][side] = group
            graph.count[side] += 1
    for side in range(2):
        anchor(graph, grid, side, live(graph))


cdef inline bint _is_live(const Position* position, int cell) noexcept nogil:
    return live_cells(position, cell >> 6) >> (cell & 63) & 1
