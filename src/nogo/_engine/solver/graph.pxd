# A position reduced to what can still matter. Start reading the solver here.
#
# A point is live while it is legal for either side, and a set of live points is one 64-bit word.
# Stones are forgotten. All that remains of a group is its liberties, and nothing at all once it
# cannot die: then a stone of its colour on one of those points cannot die either, and the point
# is anchored. A group in atari is only a point missing from the other side's legal set.
#
# Side 0 is to move, so a move swaps the sides.

from libc.stdint cimport int16_t, uint32_t, uint64_t

from nogo._core cimport MAX_CELLS, Position
from nogo._support.platform cimport lowest_bit


cdef enum:
    MAX_POINTS = 64  # live ones, so that a set fits a word


cdef extern from "solver/children.h" nogil:
    enum:
        MAX_GROUPS "NOGO_GRAPH_GROUPS"      # of one side

    ctypedef struct Graph "nogo_live_graph":
        uint64_t legal[2]                   # by side, where it may play
        uint64_t anchored[2]                # within `legal`, where its stone could not die
        int count[2]                        # by side, its groups that can still die
        uint64_t groups[MAX_GROUPS + 1][2]  # [group][side]: its liberties, two or more, all live

    ctypedef struct Edges "nogo_edges":     # among the first 32 points, for the vector kernels
        int count                           # of the distances
        int distance[32]                    # between the numbers of two neighbours
        uint32_t lower[32]                  # by distance, the lower of each such pair


ctypedef struct Grid:             # the numbering of the live points
    int count                     # of the points, up to MAX_POINTS
    uint64_t serial               # counts the numberings, so that an old one's keys never match
    int ply                       # of the position that was numbered
    int bytes                     # that a set takes, up to 8
    int16_t number[MAX_CELLS]     # of each cell, or -1
    uint64_t next_to[MAX_POINTS]  # by point, its neighbours as a set
    uint64_t spread[8][256]       # the neighbours of each byte of a set
    Edges edges                   # the same neighbours, as shifts


cdef uint64_t live_cells(const Position* position, int word) noexcept nogil
cdef int count_live(const Position* position) noexcept nogil
# Whether `load` can take this position and all that follow it, once they are numbered.
cdef bint fits(const Position* position) noexcept nogil
cdef bint is_numbered(const Grid* grid, const Position* position) noexcept nogil
cdef void number(Grid* grid, const Position* position) noexcept nogil
cdef void load(Graph* graph, const Grid* grid, const Position* position) noexcept nogil


cdef inline uint64_t live(const Graph* graph) noexcept nogil:
    return graph.legal[0] | graph.legal[1]


cdef inline uint64_t exposed(const Graph* graph, int side) noexcept nogil:
    # Where a stone of this side would depend on its neighbours.
    return graph.legal[side] & ~graph.anchored[side]


cdef inline uint64_t all_if(bint condition) noexcept nogil:
    # Branches on the contents of groups are unpredictable, and cost more than masking.
    return -<uint64_t>(condition != 0)


cdef inline bint several(uint64_t points) noexcept nogil:
    return (points & (points - 1)) != 0


cdef inline uint64_t around(const Grid* grid, uint64_t points) noexcept nogil:
    cdef int i
    cdef uint64_t found = (
        grid.spread[0][points & 255] | grid.spread[1][points >> 8 & 255]
        | grid.spread[2][points >> 16 & 255] | grid.spread[3][points >> 24 & 255]
    )
    for i in range(4, grid.bytes):
        found |= grid.spread[i][points >> 8 * i & 255]
    return found


cdef inline void anchor(Graph* graph, const Grid* grid, int side, uint64_t points) noexcept nogil:
    # A point that the other side cannot take, and where this side's stone could not die, is a
    # liberty for good. It anchors what it touches, which may make more such points.
    cdef uint64_t anchored = graph.anchored[side], done = 0, group
    cdef uint64_t sure = points & ~graph.legal[side ^ 1] & (anchored | ~graph.legal[side])
    cdef int i, kept
    while sure:
        done |= sure
        anchored |= around(grid, sure)
        kept = 0
        for i in range(graph.count[side]):
            group = graph.groups[i][side]
            anchored |= group & all_if((group & sure) != 0)
            graph.groups[kept][side] = group
            kept += (group & sure) == 0
        graph.count[side] = kept
        sure = anchored & graph.legal[side] & ~graph.legal[side ^ 1] & ~done
    graph.anchored[side] = anchored & graph.legal[side]


cdef inline void play(Graph* after, const Graph* graph, const Grid* grid, int point) noexcept nogil:
    cdef uint64_t stone = 1ULL << point, rest = live(graph) & ~stone
    cdef uint64_t own = graph.legal[0] & rest, their = graph.legal[1] & rest
    cdef uint64_t liberties = grid.next_to[point], open_ = around(grid, rest)
    cdef uint64_t own_support = open_ | graph.anchored[0], their_support = open_ | graph.anchored[1]
    cdef uint64_t group, wide, safe = all_if((graph.anchored[0] & stone) != 0)
    cdef int i, kept = 0

    for i in range(graph.count[1]):
        group = graph.groups[i][1] & rest
        wide = all_if(several(group))
        own &= ~group | wide
        their_support |= group & wide
        after.groups[kept][0] = group
        kept += wide & 1
    after.count[0], kept = kept, 0

    for i in range(graph.count[0]):
        group = graph.groups[i][0]
        liberties |= group & all_if((group & stone) != 0)
        own_support |= group & all_if((group & stone) == 0)
        after.groups[kept][1] = group
        kept += (group & stone) == 0
    liberties &= rest
    wide = all_if(several(liberties))
    their &= ~liberties | wide | safe
    own_support |= liberties & (wide | safe)
    after.groups[kept][1] = liberties
    after.count[1] = kept + (wide & ~safe & 1)

    after.legal[0], after.legal[1] = their & their_support, own & own_support
    after.anchored[0], after.anchored[1] = graph.anchored[1], graph.anchored[0] | liberties & safe
    anchor(after, grid, 0, rest)
    anchor(after, grid, 1, rest)


cdef inline uint64_t undominated_moves(const Graph* graph, const Grid* grid) noexcept nogil:
    # A point is clear if no mortal group of the other side's can ever touch it. Take two clear
    # points that are neighbours, or liberties of one group of the mover's. With a stone on either,
    # all that touches them lives while the other is empty, so the two positions differ only in
    # who may play the one that is left. The mover does best to leave one that is its alone.
    cdef uint64_t moves = graph.legal[0], eyes = moves & ~graph.legal[1], clear, eye, mates
    cdef int i
    if not eyes:
        return moves
    clear = ~around(grid, exposed(graph, 1))
    for i in range(graph.count[1]):
        clear &= ~graph.groups[i][1]
    eyes &= clear
    while eyes:
        eye, mates = eyes & -eyes, grid.next_to[lowest_bit(eyes)]
        for i in range(graph.count[0]):
            mates |= graph.groups[i][0] & all_if((graph.groups[i][0] & eye) != 0)
        moves ^= eye & all_if((mates & clear & moves & ~eye) != 0)
        eyes ^= eye
    return moves


cdef inline void swap_sides(Graph* after, const Graph* graph) noexcept nogil:
    cdef int i, side
    for side in range(2):
        after.legal[side], after.anchored[side] = graph.legal[side ^ 1], graph.anchored[side ^ 1]
        after.count[side] = graph.count[side ^ 1]
        for i in range(after.count[side]):
            after.groups[i][side] = graph.groups[i][side ^ 1]


cdef inline void keep_only(Graph* part, const Graph* graph, uint64_t regions) noexcept nogil:
    # `part` may be `graph`.
    cdef uint64_t group
    cdef int i, side, kept
    for side in range(2):
        part.legal[side] = graph.legal[side] & regions
        part.anchored[side] = graph.anchored[side] & regions
        kept = 0
        for i in range(graph.count[side]):
            group = graph.groups[i][side]
            part.groups[kept][side] = group
            kept += (group & regions) != 0
        part.count[side] = kept


cdef inline uint64_t first_region(
    const Graph* graph, const Grid* grid, uint64_t among
) noexcept nogil:
    # No move in one region changes what is legal in another. `among` is a union of regions.
    cdef uint64_t at_risk = exposed(graph, 0) | exposed(graph, 1), group
    cdef uint64_t region = 1ULL << lowest_bit(among), before = 0
    cdef int i, side
    while region != before and region != among:
        before = region
        for side in range(2):
            for i in range(graph.count[side]):
                group = graph.groups[i][side]
                region |= group & all_if((group & region) != 0)
        region |= (around(grid, region & at_risk) | around(grid, region) & at_risk) & among
    return region
