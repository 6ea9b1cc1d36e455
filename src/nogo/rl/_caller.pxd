cimport cython
from libc.stdint cimport uint8_t

from nogo._core cimport Shape


# One call of the user's network after another: `open`, write rows, `call`, read the answer.
@cython.final
cdef class Caller:
    cdef object evaluate
    cdef int width, height, cells
    cdef object plane_array, mask_array
    cdef float* planes
    cdef uint8_t* masks
    cdef float* logits     # our own copy of the answer, which stays until the next `call`
    cdef float* values
    cdef Py_ssize_t capacity

    cdef int set_up(self, evaluate, const Shape* shape, Py_ssize_t capacity) except -1
    cdef int open(self, Py_ssize_t rows) except -1
    cdef int call(self, Py_ssize_t rows) except -1
    cdef bint take(self, answer, Py_ssize_t rows) except -1
