"""An object that lives in a child process, which can be killed at any moment.

`multiprocessing` will not do: Dask's workers may not use it, and it reruns the user's script.
"""

from __future__ import annotations

import contextlib
import faulthandler
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import traceback
import weakref
from collections.abc import Callable
from pathlib import Path
from time import monotonic, sleep
from typing import IO, Any

from nogo._protocols import groups
from nogo._protocols.streams import private_stdout
from nogo.errors import NoGoError, StoppedError

START = "import sys; sys.path[:] = sys.argv[2:]; from nogo.arena._remote import serve; serve()"
_CLOSE_SECONDS = 5
_TRACE_SECONDS = 0.05


class Died(NoGoError):
    """The child process ended. The message says how and where."""


class Remote:
    """`make(*arguments)` in a child. The object must have `close`."""

    def __init__(
        self,
        make: Callable[..., Any],
        *arguments: Any,
        stop: threading.Event,
        timeout: float | None = None,
    ) -> None:
        self._stop = stop
        # Where the child says what it was doing when it hung or crashed.
        descriptor, name = tempfile.mkstemp(prefix="nogo-")
        self._trace = os.fdopen(descriptor, "rb", buffering=0)
        self._group = groups.start(
            [sys.executable, "-c", START, name, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._replies: queue.SimpleQueue[tuple[bool, Any] | None] = queue.SimpleQueue()
        self._kill = weakref.finalize(self, _kill, self._group, self._trace, Path(name))
        listener = (self._group.child.stdout, self._replies)
        threading.Thread(target=_listen, args=listener, name="nogo-arena", daemon=True).start()
        self.call(make, *arguments, timeout=timeout)

    @property
    def alive(self) -> bool:
        return self._kill.alive and self._group.child.poll() is None

    def call(self, method: Any, *arguments: Any, timeout: float | None = None) -> Any:
        """Whatever keeps a method from returning, a TimeoutError included, ends the child."""
        try:
            stdin = self._group.child.stdin
            assert stdin is not None
            with contextlib.suppress(OSError):
                stdin.write(pickle.dumps((method, arguments, timeout)))
                stdin.flush()
            returned, value = self._wait(timeout)
            if not returned:
                raise NoGoError(f"a worker process failed:\n{value}")
        except BaseException:
            self._kill()
            raise
        return value

    def _wait(self, timeout: float | None) -> tuple[bool, Any]:
        deadline = monotonic() + (float("inf") if timeout is None else timeout)
        while not self._stop.is_set():
            try:
                reply = self._replies.get(timeout=min(max(deadline - monotonic(), 0), 0.05))
            except queue.Empty:
                if monotonic() >= deadline:
                    sleep(_TRACE_SECONDS)
                    raise TimeoutError(f"did not answer in {timeout:g} s.{self._where()}") from None
                if self.alive:
                    continue
                reply = None  # a descendant holds the pipe open
            if reply is None:
                raise Died(f"{self._group.ending() or 'closed its output'}.{self._where()}")
            return reply
        raise StoppedError("stopped")

    def _where(self) -> str:
        self._trace.seek(0)
        return f"\n{self._trace.read(20_000).decode(errors='replace')}".rstrip()

    def close(self) -> None:
        child = self._group.child
        try:
            if self.alive and child.stdin is not None:
                with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                    child.stdin.close()
                    child.wait(_CLOSE_SECONDS)
        finally:
            self._kill()


def _kill(group: groups.Group, trace: IO[bytes], trace_file: Path) -> None:
    group.kill()
    trace.close()
    with contextlib.suppress(OSError):
        trace_file.unlink()
    if group.child.stdin is not None:
        with contextlib.suppress(OSError):
            group.child.stdin.close()


def _listen(stream: IO[bytes], replies: queue.SimpleQueue[Any]) -> None:
    with stream, contextlib.suppress(Exception):
        while True:
            replies.put(pickle.load(stream))
    replies.put(None)


def serve() -> None:
    """The child's loop. A player can neither read its requests nor write into its replies."""
    requests = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    trace, target = os.open(sys.argv[1], os.O_WRONLY | os.O_APPEND), None
    with contextlib.suppress(OSError):  # where an open file can lose its name, no kill leaves it
        Path(sys.argv[1]).unlink()
    faulthandler.enable(trace, all_threads=False)
    with private_stdout() as replies:
        while requests.peek(1):
            try:
                method, arguments, timeout = pickle.load(requests)
                if timeout is not None:
                    faulthandler.dump_traceback_later(min(timeout, 1e6), file=trace)
                if target is None:
                    target, value = method(*arguments), None
                else:
                    value = getattr(target, method)(*arguments)
                reply = pickle.dumps((True, value))
            except Exception:
                reply = pickle.dumps((False, traceback.format_exc()))
            faulthandler.cancel_dump_traceback_later()
            replies.write(reply)
            replies.flush()
        if target is not None:
            target.close()
    sys.stderr.flush()
    os._exit(0)  # a player's threads could keep the interpreter from ending
