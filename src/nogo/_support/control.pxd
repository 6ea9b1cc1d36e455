cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Control:
    cdef double started        # in seconds on the monotonic clock, as are the next three
    cdef double deadline       # infinite without a time limit
    cdef double next_check     # of signals and `stop`, which need the GIL
    cdef double next_report    # the earliest time for the next call of `report`
    cdef int64_t halts         # above 0 once the work is to end; shared by the threads
    cdef object stop           # the caller's Event, or None
    cdef public object report  # called without arguments now and then, if not None

    # True once the work is to end. Only the calling thread is the `leader`: it also runs signal
    # handlers, `stop` and `report`, and lets their exceptions through.
    cdef int poll(self, bint leader) except -1 nogil
    cdef void halt(self) noexcept nogil
    cdef Control remainder(self)  # for a part of the call: the same deadline, and its own halt
