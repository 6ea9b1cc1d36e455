from libc.stdint cimport uint8_t

from nogo._core cimport Position


cdef enum:               # the planes of version 1, from the mover's side
    STONES = 0           # + 1 for the opponent's
    VACANT = 2
    LEGAL = 3            # + 1 for the opponent's
    LIBERTIES = 5        # + 0, 1, 2 for one, two and more; + 3 for the opponent's
    POINTS = 11
    PLANES = 12


cdef void write_planes(const Position* position, float* planes) noexcept nogil
cdef void write_mask(const Position* position, int color, uint8_t* mask) noexcept nogil
