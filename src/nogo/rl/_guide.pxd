# A descent whose leaves wait for a network: `launch`, then the network, then `land`.

from libc.stdint cimport uint8_t

from nogo._playouts cimport LANES
from nogo.players._descent cimport Descent
from nogo.players._tree cimport Node


ctypedef struct Leaf:    # one row of the network's batch
    Node* node           # NULL if the tree had no room
    int color
    int first, end       # the lanes that reached it


cdef class Guide(Descent):
    cdef float exploration
    cdef int forced      # the edge to take at the root, or -1
    cdef Leaf leaves[LANES]
    cdef int waiting
    cdef float* planes   # where this launch writes
    cdef uint8_t* masks

    # Sends simulations down, or in an empty tree makes the root. Returns the rows that it wrote.
    cdef int launch(self, int lanes, float* planes, uint8_t* masks) except -1 nogil
    cdef void land(self, const float* logits, const float* values) noexcept nogil
    cdef Node* open_leaf(self, int first, int count) noexcept nogil
