"""Ends long native calls on time, on `stop` and on Ctrl-C, and runs them on several threads."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

from nogo._support.platform cimport atomic_add, atomic_load, now

import os
import threading

from nogo._support.arguments import optional_event

# Taking the GIL from a busy thread costs 5 ms, so checks are well apart.
cdef double CHECK_SECONDS = 0.02
cdef double REPORT_SECONDS = 0.1


@cython.final
cdef class Control:
    """The clock and the stop signal of one call, started when it is made."""

    def __init__(self, time=None, stop=None):
        optional_event(stop)
        self.started = self.next_check = now()
        self.deadline = INFINITY if time is None else self.started + time
        self.next_report = self.started + REPORT_SECONDS
        self.stop = stop

    @property
    def seconds(self):
        return now() - self.started

    cdef int poll(self, bint leader) except -1 nogil:
        cdef double time = now()
        if time >= self.deadline:
            return True
        if leader and time >= self.next_check:
            with gil:
                PyErr_CheckSignals()
                if self.stop is not None and self.stop.is_set():
                    self.halt()
                elif self.report is not None and time >= self.next_report:
                    self.report()
                    self.next_report = now() + REPORT_SECONDS
            self.next_check = time + CHECK_SECONDS
            if now() >= self.deadline:
                return True
        return atomic_load(&self.halts) > 0

    cdef Control remainder(self):
        return Control(self.deadline - now(), self.stop)

    cdef void halt(self) noexcept nogil:
        atomic_add(&self.halts, 1)

    def run(self, workers):
        """Call each `worker.run(control, leader)`: the first here, the others on new threads.

        The first one's return ends the others. An exception in any ends all, and is raised here.
        """
        errors = []
        helpers = []

        def assist(worker):
            try:
                worker.run(self, False)
            except BaseException as error:
                errors.append(error)
                self.halt()

        try:
            for worker in workers[1:]:
                helper = threading.Thread(target=assist, args=(worker,), name="nogo", daemon=True)
                helper.start()
                helpers.append(helper)
            workers[0].run(self, True)
        finally:
            self.halt()
            for helper in helpers:
                helper.join()
            self.report = None
        if errors:
            raise errors.pop(0)


def useful_threads(threads):
    """Threads far beyond the processors only make the work late."""
    return 1 if threads == 1 else min(threads, 2 * (os.cpu_count() or 1))
