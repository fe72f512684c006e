"""The warm process that children are forked from, one at a time.

A fork can read all of its parent's memory, so this process starts from nothing and is never sent a
reference, a seed or anyone's work. It passes each child a socket, and never reads from it.
"""

import json
import os
import select
import signal
import socket
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from autograder.running.sandbox import scratch
from autograder.running.sandbox.inside import warm
from autograder.running.sandbox.inside.child import Child
from autograder.running.sandbox.linux.confinement import Confinement


class Helper:
    def __init__(self, control: socket.socket, home: Path, settings: dict[str, Any]) -> None:
        self._control = control
        self._home = home
        self._grader = settings["grader"]
        self._child = 0
        self._confinement = None
        self._claim = scratch.claim(home)
        _move_into(home)
        warm.prepare()
        private = [Path(path) for path in settings["private"]]
        if settings["confined"]:
            folders = home / "scratch", home / "matplotlib"
            self._confinement = Confinement(settings["abi"], *folders, private)
        spell = self._confinement.spellings if self._confinement else lambda _: []
        self._reply(
            home=str(home),
            facts=self._confinement and self._confinement.facts,
            spellings={str(path): spell(path) for path in private},
        )

    def serve(self) -> None:
        try:
            while request := self._next_request():
                (command, names), fds = request
                if command == "warm":
                    warm.load(names)
                elif command == "fork":
                    self._fork(fds[0], names)
                else:
                    status = self._end_child()
                    if command == "status":
                        self._reply(status=status)
        finally:
            self._end_child()

    def _next_request(self) -> tuple[Any, list[int]] | None:
        # The grader's end of the socket may live on in processes that it forked.
        while not select.select([self._control], [], [], 0.25)[0]:
            if os.getppid() != self._grader:
                return None
        size, fds, _, _ = socket.recv_fds(self._control, 2, 1)
        if not size:
            return None
        return json.loads(self._control.recv(int.from_bytes(size), socket.MSG_WAITALL)), fds

    def _reply(self, **fields: Any) -> None:
        _say(self._control, fields)

    def _fork(self, link: int, names: list[str]) -> None:
        self._child = os.fork()
        if self._child:
            os.close(link)
            return
        try:
            self._control.close()
            os.close(self._claim)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.setpgid(0, 0)
            _become_child(socket.socket(fileno=link), self._home, names, self._confinement)
        finally:
            os._exit(1)

    def _end_child(self) -> int:
        if not self._child:
            return 0
        os.kill(self._child, signal.SIGKILL)
        with suppress(OSError):
            os.killpg(self._child, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self._child, 0)[1])
        self._child = 0
        (self._home / "scratch").mkdir(exist_ok=True)  # Unconfined code can remove it.
        scratch.empty(self._home / "scratch")
        if self._confinement:
            self._confinement.sweep()
        return status


def main(settings: dict[str, Any]) -> None:
    if sys.platform == "win32":
        link = socket.fromshare(sys.stdin.buffer.read())
    else:
        link = socket.socket(fileno=settings["link"])
    link.setblocking(True)
    if "home" in settings:
        _live_once(link, Path(settings["home"]), settings)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    home = Path(tempfile.mkdtemp(prefix=scratch.HOME_PREFIX, dir=settings["temp"])).resolve()
    try:
        Helper(link, home, settings).serve()
    except Exception as error:
        _say(link, {"error": f"{type(error).__name__}: {error}"})
    finally:
        scratch.remove(home)
        os._exit(0)


def _live_once(link: socket.socket, home: Path, settings: dict[str, Any]) -> NoReturn:
    """Where there is no fork, each child is a new Python."""
    import psutil

    grader = psutil.Process(settings["grader"])

    def end_with_grader() -> None:
        with suppress(psutil.Error):
            while grader.is_running() and grader.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.25)
        with suppress(OSError):
            os.chdir(home.parent)
            scratch.remove(home)
        os._exit(1)

    threading.Thread(target=end_with_grader, daemon=True).start()
    _move_into(home)
    warm.prepare()
    _become_child(link, home, settings["imports"], None)


def _move_into(home: Path) -> None:
    home.chmod(0o711)
    (home / "scratch").mkdir(0o700)
    (home / "matplotlib").mkdir()
    os.chdir(home)
    os.environ["MPLCONFIGDIR"] = str(home / "matplotlib")
    for name in ("HOME", "USERPROFILE", "TMPDIR"):
        os.environ[name] = str(home / "scratch")


def _become_child(
    link: socket.socket, home: Path, imports: list[str], confinement: Confinement | None
) -> NoReturn:
    os.chdir(home / "scratch")
    sizes = os.open("/proc/self/statm", os.O_RDONLY) if sys.platform == "linux" else None
    if confinement:
        confinement.enter()
    warm.load(imports)  # Only now, so that any thread that a library starts is confined too.
    address_space = None
    if sizes is not None:
        address_space = int(os.read(sizes, 100).split()[0]) * os.sysconf("SC_PAGE_SIZE")
        os.close(sizes)
    Child(link, warm.imported).serve(address_space)


def _say(control: socket.socket, fields: dict[str, Any]) -> None:
    control.sendall(json.dumps(fields).encode() + b"\n")
