"""The few Linux calls that Python does not wrap: Landlock, capabilities and prctl."""

import ctypes
import os
import struct
import sys
from functools import cache
from pathlib import Path

SET_PDEATHSIG, SET_DUMPABLE, SET_KEEPCAPS, SET_SECCOMP, SET_NO_NEW_PRIVS = 1, 4, 8, 22, 38
CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH, CAP_KILL = 1 << 0, 1 << 1, 1 << 2, 1 << 5
CAP_FOWNER, CAP_SETGID, CAP_SETUID = 1 << 3, 1 << 6, 1 << 7
_CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)

WRITE_FILE, READ_FILE, READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_AND_MAKE = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 8  # Plain files and folders only.
_REFER, _TRUNCATE = 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
WRITE = READ | WRITE_FILE | _REMOVE_AND_MAKE | _REFER | _TRUNCATE
_FOR_FILES = WRITE_FILE | READ_FILE | _TRUNCATE
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on both processors.


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *args: int | bytes | None) -> int:
    wide = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    result: int = getattr(_libc(), function)(*wide)
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def prctl(option: int, value: int, data: bytes | None = None) -> None:
    call("prctl", option, value, data, 0, 0)


def capabilities() -> int:
    data = bytes(bytearray(24))
    call("capget", _CAPABILITY_HEADER, data)
    return int.from_bytes(data[:4], sys.byteorder)


def keep_only(kept: int) -> None:
    call("capset", _CAPABILITY_HEADER, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def landlock_abi() -> int:
    """The version of Landlock that the kernel offers, or 0."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


class Ruleset:
    """Landlock rules: a process that enforces them has no access but what they allow."""

    def __init__(self, abi: int) -> None:
        self._handled = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(abi, 16)) - 1
        tcp = 0b11 if abi >= 4 else 0
        signals_and_abstract_sockets = 0b11 if abi >= 6 else 0
        attributes = struct.pack("QQQ", self._handled, tcp, signals_and_abstract_sockets)
        self._fd = call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)

    def allow(self, path: Path, access: int) -> None:
        access &= self._handled if path.is_dir() else self._handled & _FOR_FILES
        fd = os.open(path, os.O_PATH)
        try:
            call("syscall", _ADD_RULE, self._fd, 1, struct.pack("=Qi", access, fd), 0)
        finally:
            os.close(fd)

    def enforce(self) -> None:
        call("syscall", _RESTRICT_SELF, self._fd, 0)
        os.close(self._fd)  # Or this child could add rules for the next one.
