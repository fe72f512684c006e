"""The grader's side of one child. Nothing that the child does can hang it or make it fail."""

import os
import pickle
import select
import signal
import socket
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from autograder.base import wire
from autograder.base.calls import Call, Limits, Outcome, Plain, StandIns
from autograder.running.failures import Stop, named
from autograder.running.sandbox import messages
from autograder.running.sandbox.launchers import START_SECONDS, Launcher, SandboxError
from autograder.running.sandbox.meter import Meter
from autograder.running.sandbox.stand_ins import REPLIES, Desk

_LAST_WORDS_SECONDS = 0.5


class ImportNeededError(Exception):
    """The child has ended, to be replaced by one that has this library."""


class Conversation:
    def __init__(self, link: socket.socket, launcher: Launcher, limits: Limits) -> None:
        self.usable = True
        self._link = link
        self._launcher = launcher
        self._limits = limits
        self._received = bytearray()
        self._unsent = bytearray()
        self._meter: Meter | None = None

    def send(self, message: Any) -> None:
        """Queues a message. It leaves while an answer is awaited, under the child's limits."""
        self._unsent += _framed(message)

    def outcome(
        self, index: int, call: Call, stand_ins: StandIns, allowance: wire.Allowance
    ) -> Outcome:
        meter = self._meter or self._await_start()
        meter.start_call()
        try:
            return self._follow(index, call, stand_ins, allowance, meter)
        except Stop as stop:
            self.usable = False
            words = self._last_words(call) if stop.kind == "time-limit" else Outcome()
            place = words.failure.place if words.failure else None
            return replace(
                words, value=None, failure=named(stop.kind, self._limits, place, stop.text)
            )
        except wire.OverdrawnError:
            kind = "result-too-large"
        except wire.WireError:
            kind = "crash"
        except (EOFError, ConnectionError):
            kind = "exit" if self._launcher.exit_status() >= 0 else "crash"
        self.usable = False
        return Outcome(failure=named(kind, self._limits))

    def close(self) -> None:
        self._launcher.end()
        self._link.close()

    def _await_start(self) -> Meter:
        try:
            _, self._pid = self._next(wire.Allowance(1_000), time.monotonic() + START_SECONDS)
        except (OSError, EOFError) as error:
            raise SandboxError("a child process could not be set up") from error
        folder = self._launcher.home / "scratch"
        self._meter = Meter(self._pid, folder, self._limits, self._has_spoken)
        return self._meter

    def _follow(
        self, index: int, call: Call, stand_ins: StandIns, allowance: wire.Allowance, meter: Meter
    ) -> Outcome:
        desk, left = None, allowance.left
        with ExitStack() as exits:
            while True:
                data = self._next_frame(allowance)
                if not (reply := stand_ins and REPLIES.get(stand_ins, data)):
                    match wire.decode(data, allowance):
                        case [str("outcome"), int(number), bool(usable), *fields] if (
                            number == index
                        ):
                            self.usable = usable
                            return messages.unpack(fields, call, self._limits)
                        case [str("ask"), str(name), tuple(args), dict(keywords)] if (
                            name in stand_ins
                        ):
                            desk = desk or Desk(stand_ins, call, self._limits, exits)
                            error, answer = desk.answer(name, args, keywords)
                            reply = _framed((error, answer))
                            if not error:
                                REPLIES.keep(stand_ins, data, reply)
                        case [str("import"), str(name)] if name in messages.HEAVY:
                            raise ImportNeededError(name)
                        case _:
                            raise wire.WireError("not a message")
                allowance.left = left  # A request is not kept.
                self._unsent += reply
                meter.check()
                if len(self._unsent) > left:  # It asks and asks, and never listens.
                    raise wire.WireError("answers are not being read")

    def _last_words(self, call: Call) -> Outcome:
        """Asks a child that is out of time where it is. Its answer cannot change the verdict."""
        if hasattr(signal, "SIGUSR1"):
            with suppress(OSError, EOFError, wire.WireError):
                os.kill(self._pid, signal.SIGUSR1)
                allowance = wire.Allowance(1 << 20)
                deadline = time.monotonic() + _LAST_WORDS_SECONDS
                while time.monotonic() < deadline:
                    match self._next(allowance, deadline):
                        case [str("outcome"), _, _, *fields]:
                            return messages.unpack(fields, call, self._limits)
        return Outcome()

    def _next(self, allowance: wire.Allowance, deadline: float | None = None) -> Plain:
        return wire.decode(self._next_frame(allowance, deadline), allowance)

    def _next_frame(self, allowance: wire.Allowance, deadline: float | None = None) -> bytes:
        """The next message, within the call's limits, or else by `deadline`."""
        start = wire.LENGTH.size
        while True:
            if len(self._received) >= start:
                end = start + wire.LENGTH.unpack_from(self._received)[0]
                if end > allowance.left:
                    raise wire.OverdrawnError
                if len(self._received) >= end:
                    data = bytes(self._received[start:end])
                    del self._received[:end]
                    return data
            if deadline is None and self._meter:
                self._link.settimeout(self._meter.until_tick())
                self._meter.check(waiting=not self._exchange())
            else:
                self._link.settimeout(max((deadline or 0) - time.monotonic(), 0))
                self._receive()

    def _exchange(self) -> bool:
        """Sends what is queued and reads what has come. False if the child let the time pass."""
        try:
            while self._unsent:
                del self._unsent[: self._link.send(self._unsent)]
            self._receive()
        except TimeoutError:
            return False
        return True

    def _receive(self) -> None:
        data = self._link.recv(1 << 16)
        if not data:
            raise EOFError
        self._received += data

    def _has_spoken(self) -> bool:
        """Whether the child may be waiting for us. One that will not listen has no such excuse."""
        return not self._unsent and bool(select.select([self._link], [], [], 0)[0])


def _framed(message: Any) -> bytes:
    return wire.frame(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
