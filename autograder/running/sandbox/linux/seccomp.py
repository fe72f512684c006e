"""The seccomp filter: the system calls that computing needs, and no others.

It closes what Landlock leaves open: sockets, signals, new processes, ptrace, chmod, utime, extended
attributes, io_uring, keyrings, System V IPC, and whatever a later kernel adds.
"""

import ctypes
import errno
import os
import struct

from autograder.running.sandbox.linux import kernel
from autograder.running.sandbox.linux.syscalls import EXAMINED, FREE

# The column of the tables of numbers, and the kernel's name for the calling convention.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER, _CONVENTION, _ARGUMENTS = 0, 4, 16
_ALLOW, _FAIL, _KILL = 0x7FFF0000, 0x00050000, 0x80000000
_REFUSE = _FAIL | errno.EPERM
_CLONE_THREAD, _O_ACCMODE, _O_TRUNC, _ALL_BITS = 0x10000, 0o3, 0o1000, 0xFFFFFFFF
# Truncating a file opened for reading alone escapes Landlock before its third version.
_OPEN_MODES = (0, 1, 2, _O_TRUNC | 1, _O_TRUNC | 2)
# Duplicating and flags. Left out: locks, leases and F_SETOWN, which can signal another process.
_FCNTL_COMMANDS = (0, 1, 2, 3, 4, 1030)
_IOCTL_COMMANDS = (0x5401, 0x5421, 0x5450, 0x5451)  # TCGETS, FIONBIO, FIONCLEX, FIOCLEX.

Step = tuple[int, int, int, int]  # Operation, steps to skip if true and if false, operand.


def program(machine: str) -> list[Step]:
    column, convention = MACHINES[machine]
    examined = {
        "open": _only_if(1, _OPEN_MODES, mask=_O_ACCMODE | _O_TRUNC),
        "openat": _only_if(2, _OPEN_MODES, mask=_O_ACCMODE | _O_TRUNC),
        "clone": _only_if(0, (_CLONE_THREAD,), mask=_CLONE_THREAD),
        # Its flags are out of a filter's sight. On this answer the C library uses clone instead.
        "clone3": [_answer(_FAIL | errno.ENOSYS)],
        "fcntl": _only_if(1, _FCNTL_COMMANDS),
        "ioctl": _only_if(1, _IOCTL_COMMANDS, otherwise=_FAIL | errno.ENOTTY),
        "prlimit64": _only_if(0, (0,)),
    }
    steps = [(_LOAD, 0, 0, _CONVENTION), (_IF_EQUAL, 1, 0, convention), _answer(_KILL)]
    steps.append((_LOAD, 0, 0, _NUMBER))
    for name, block in examined.items():
        if (number := EXAMINED[name][column]) is not None:
            steps += [(_IF_EQUAL, 0, len(block), number), *block]
    free = {number for numbers in FREE.values() if (number := numbers[column]) is not None}
    # The kernel's work at every fork grows with the filter, so it tests runs of numbers.
    for last in range(max(free) + 1):
        if (last in free) != (last + 1 in free):
            steps += [(_IF_ABOVE, 1, 0, last), _answer(_ALLOW if last in free else _REFUSE)]
    return [*steps, _answer(_REFUSE)]


class Filter:
    def __init__(self) -> None:
        steps = program(os.uname().machine)
        code = b"".join(struct.pack("HBBI", *step) for step in steps)
        self._code = ctypes.create_string_buffer(code)
        self._header = struct.pack("HP", len(steps), ctypes.addressof(self._code))

    def enforce(self) -> None:
        kernel.prctl(kernel.SET_SECCOMP, 2, self._header)


def _answer(verdict: int) -> Step:
    return (_RETURN, 0, 0, verdict)


def _only_if(
    argument: int, values: tuple[int, ...], mask: int = _ALL_BITS, otherwise: int = _REFUSE
) -> list[Step]:
    load = [(_LOAD, 0, 0, _ARGUMENTS + 8 * argument), (_AND, 0, 0, mask)]
    tests = [(_IF_EQUAL, len(values) - at, 0, value) for at, value in enumerate(values)]
    return [*load, *tests, _answer(otherwise), _answer(_ALLOW)]
