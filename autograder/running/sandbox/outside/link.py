"""The grader's end of a child's socket: frames in and out, without ever blocking for long."""

import select
import socket

from autograder.base import wire


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self._socket = connection
        self._received = bytearray()
        self._unsent = bytearray()

    @property
    def backlog(self) -> int:
        """The bytes that the child has not taken yet."""
        return len(self._unsent)

    def queue(self, data: bytes) -> None:
        """It leaves in `exchange`, and so under the child's limits."""
        self._unsent += wire.frame(data)

    def take_frame(self, most_bytes: int) -> bytes | None:
        """The next frame, if all of it has come."""
        start = wire.LENGTH.size
        if len(self._received) < start:
            return None
        end = start + wire.LENGTH.unpack_from(self._received)[0]
        if end > most_bytes:
            raise wire.OverdrawnError
        if len(self._received) < end:
            return None
        data = bytes(self._received[start:end])
        del self._received[:end]
        return data

    def exchange(self, seconds: float) -> bool:
        """Sends what is queued and reads what has come. False if the child let the time pass."""
        if self._unsent:
            self._socket.settimeout(seconds)
            try:
                while self._unsent:
                    del self._unsent[: self._socket.send(self._unsent)]
            except TimeoutError:
                return False
        return self.listen(seconds)

    def listen(self, seconds: float) -> bool:
        """Reads what has come, or the first thing to come. False if nothing did."""
        self._socket.settimeout(seconds)
        try:
            data = self._socket.recv(1 << 16)
        except TimeoutError:
            return False
        if not data:
            raise EOFError
        self._received += data
        return True

    def has_spoken(self) -> bool:
        """Whether the child may be waiting for us. One that will not listen has no such excuse."""
        return not self._unsent and bool(select.select([self._socket], [], [], 0)[0])

    def close(self) -> None:
        self._socket.close()
