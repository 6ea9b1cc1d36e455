"""Reading within a limit, writing all or nothing, and locking."""

from __future__ import annotations

import errno
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

from nogo._arguments import show
from nogo.errors import BusyError, FormatError

PathLike: TypeAlias = str | os.PathLike[str]

# A process does not conflict with its own file locks.
_in_use: set[Path] = set()


def as_path(path: PathLike, name: str = "path") -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a str or a Path, not {show(path)}")
    return Path(path)


def require_size(size: int, limit: int) -> None:
    if size > limit:
        raise FormatError(f"too large: the limit is {limit // 2**20} MB")


def read_limited(file: IO[bytes], limit: int) -> bytes:
    """All of a file. Pipes and devices do not tell their size, so it is counted too."""
    require_size(os.fstat(file.fileno()).st_size, limit)
    pieces, size = [], 0
    while piece := file.read(2**20):
        pieces.append(piece)
        size += len(piece)
        require_size(size, limit)
    return b"".join(pieces)


def require_writable(path: Path) -> None:
    """Fails now, where `write_atomically` would fail only after long work."""
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        code = errno.EISDIR
    elif not folder.is_dir():
        code = errno.ENOENT
    elif not os.access(path if path.exists() else folder, os.W_OK):
        code = errno.EACCES
    else:
        return
    raise OSError(code, os.strerror(code), str(path))


def write_atomically(path: Path, data: bytes) -> None:
    """However this ends, the file holds its old contents or the new ones."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # a device or a pipe, which must not be replaced
        return
    target = Path(os.path.realpath(path))
    spare = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        if mode is not None and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        file = spare.open("xb")
        try:
            with file:
                if mode is not None:
                    spare.chmod(mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            _replace(spare, target)
        finally:
            spare.unlink(missing_ok=True)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from None


def _replace(source: Path, target: Path) -> None:
    # Windows refuses while a reader or a virus scanner has either file open.
    for _ in range(40 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.05)
    source.replace(target)


@contextmanager
def exclusive(path: Path) -> Iterator[IO[bytes]]:
    """A file to append to, which keeps other runs out of its folder.

    These locks end with the process, however it ends, and no fork inherits them.
    """
    path = path.resolve()
    busy = BusyError(f"{path.parent} is in use by another run")
    if path in _in_use:
        raise busy
    with path.open("a+b") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                file.seek(2**31 - 2)  # past the data, which others may read
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Some network file systems have no locks at all.
            if error.errno in (errno.EACCES, errno.EAGAIN):
                raise busy from None
        _in_use.add(path)
        try:
            yield file
        finally:
            _in_use.discard(path)
