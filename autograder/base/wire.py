"""Plain data as bytes. Whatever the bytes are, reading them runs no code and takes bounded work.

A value is a one-byte tag and its content, little-endian. A frame is a length and one value.
"""

import struct
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat
from math import prod
from typing import Any

import numpy as np

from autograder.base.calls import Opaque, Plain

MAX_DEPTH = 24
MAX_RANK = 64
LENGTH = struct.Struct("<I")
_INT, _FLOAT = struct.Struct("<q"), struct.Struct("<d")
_DTYPES = {b"b": np.dtype("?"), b"i": np.dtype("<i8"), b"f": np.dtype("<f8")}
_ARRAY_TAGS = {dtype: b"a" + letter for letter, dtype in _DTYPES.items()}
_CONSTANTS = {b"N": None, b"T": True, b"F": False}
_OBJECT_BYTES = 128  # About the most that Python spends on one small object.


class WireError(Exception):
    """The bytes are not a value."""


class OverdrawnError(WireError):
    """The value would take more memory than the reader allowed."""


@dataclass
class Allowance:
    """The bytes of memory that decoded values may still take. Several reads can share one."""

    left: int

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise OverdrawnError


def frame(data: bytes) -> bytes:
    return LENGTH.pack(len(data)) + data


def encode(value: Plain) -> bytes:
    parts: list[bytes] = []
    _write(value, parts)
    return b"".join(parts)


def decode(data: bytes, allowance: Allowance) -> Plain:
    reader = _Reader(data, allowance)
    try:
        value = reader.value(MAX_DEPTH)
    except ValueError as error:  # Text that is not UTF-8, or a shape that numpy refuses.
        raise WireError("a malformed string or array") from error
    if reader.at != len(data):
        raise WireError("bytes after the value")
    return value


def _write(value: Plain, parts: list[bytes]) -> None:
    kind = type(value)
    if value is None:
        parts.append(b"N")
    elif kind is bool:
        parts.append(b"T" if value else b"F")
    elif kind is int:
        parts.append(b"i" + _INT.pack(value))
    elif kind is float:
        parts.append(b"f" + _FLOAT.pack(value))
    elif kind is str:
        parts.append(b"s" + _text(value))
    elif kind is np.ndarray and value.dtype in _ARRAY_TAGS:
        shape = struct.pack(f"<B{value.ndim}I", value.ndim, *value.shape)
        parts += (_ARRAY_TAGS[value.dtype] + shape, value.tobytes())
    elif kind is list and set(map(type, value)) == {float}:  # Every history of losses.
        parts.append(struct.pack(f"<cI{len(value)}d", b"h", len(value), *value))
    elif kind is list or kind is tuple:
        parts.append((b"l" if kind is list else b"t") + LENGTH.pack(len(value)))
        for item in value:
            _write(item, parts)
    elif kind is dict:
        parts.append(b"d" + LENGTH.pack(len(value)))
        for key, item in value.items():
            parts.append(_text(key))
            _write(item, parts)
    elif kind is Opaque:
        parts.append(b"o" + _text(value.kind))
    else:
        raise TypeError(f"{kind.__name__} is not plain data")


def _text(text: str) -> bytes:
    return frame(text.encode("utf-8", "backslashreplace"))


class _Reader:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        allowance.spend(len(data))
        self.data = data
        self.at = 0
        self.allowance = allowance

    def take(self, size: int) -> bytes:
        start, self.at = self.at, self.at + size
        if self.at > len(self.data):
            raise WireError("the bytes end early")
        return self.data[start : self.at]

    def count(self, bytes_each: int = 0) -> int:
        count = int.from_bytes(self.take(LENGTH.size), "little")
        if count:
            if count > len(self.data) - self.at:
                raise WireError("more items than bytes")
            self.allowance.spend(count * bytes_each)
        return count

    def text(self) -> str:
        return self.take(self.count()).decode()

    def value(self, depth: int) -> Plain:
        if depth < 0:
            raise WireError("nested too deeply")
        match tag := self.take(1):
            case b"a":
                return self.array()
            case b"t":
                count = self.count(_OBJECT_BYTES)
                return tuple(map(self.value, repeat(depth - 1, count))) if count else ()
            case b"f":
                return _FLOAT.unpack(self.take(8))[0]
            case b"i":
                return _INT.unpack(self.take(8))[0]
            case b"s":
                return self.text()
            case b"N" | b"T" | b"F":
                return _CONSTANTS[tag]
            case b"h":
                count = self.count(32)
                return list(struct.unpack(f"<{count}d", self.take(8 * count)))
            case b"l":
                return [self.value(depth - 1) for _ in range(self.count(_OBJECT_BYTES))]
            case b"d":
                count = self.count(2 * _OBJECT_BYTES)
                return {self.text(): self.value(depth - 1) for _ in range(count)}
            case b"o":
                return Opaque(self.text()[:60])
        raise WireError("an unknown tag")

    def array(self) -> Plain:
        start = self.at
        header = self.take(2 + 4 * self.data[start + 1] if start + 1 < len(self.data) else 2)
        shape, stored, dtype, size, hollow = _layout(header)
        if hollow:
            self.allowance.spend(hollow)
        return np.ndarray(shape, stored, self.take(size)).astype(dtype)


@lru_cache(maxsize=512)  # The same few shapes come back from every student.
def _layout(header: bytes) -> tuple[tuple[int, ...], Any, Any, int, int]:
    """An array's shape, its type on the wire and in memory, its bytes, and any hidden cost."""
    dtype, rank = _DTYPES.get(header[:1]), header[1]
    if dtype is None or rank > MAX_RANK:
        raise WireError("an unknown kind of array")
    shape = struct.unpack(f"<{rank}I", header[2:])
    # An empty array holds nothing, yet summing over an axis would allocate the others.
    hollow = 8 * prod(size for size in shape if size) if 0 in shape else 0
    stored = np.dtype(np.uint8) if dtype.kind == "b" else dtype
    return shape, stored, dtype, prod(shape) * dtype.itemsize, hollow
