"""A Windows job: processes that end when its handle closes, as it does when we end."""

from __future__ import annotations

import ctypes
import sys
from ctypes import wintypes

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = wintypes.HANDLE

_EXTENDED_LIMITS, _KILL_ON_CLOSE = 9, 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0101


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, for 64 bits."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("others", ctypes.c_uint64 * 15),
    )


def adopt(pid: int) -> int | None:
    """A new job's handle, with this process and its later descendants in it. None if refused."""
    job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
    process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
    limits = _Limits(flags=_KILL_ON_CLOSE)
    is_adopted = _kernel.SetInformationJobObject(
        job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
    ) and _kernel.AssignProcessToJobObject(job, process)
    _kernel.CloseHandle(process)
    if not is_adopted:
        _kernel.CloseHandle(job)
    return job.value if is_adopted else None


def end(job: int) -> None:
    _kernel.TerminateJobObject(wintypes.HANDLE(job), 1)
    _kernel.CloseHandle(wintypes.HANDLE(job))
