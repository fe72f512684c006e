"""Tasks for a pool, in a module that a spawned worker can import by name."""

import os
import time
from contextlib import contextmanager

from autograder.base.errors import KitError


def work(task):
    if task == "die":
        os._exit(7)
    if task == "refuse":
        raise KitError("No.")
    if task == "hang":
        print(os.getpid(), flush=True)
        time.sleep(60)
    return os.getpid()


@contextmanager
def open_worker():
    yield work


def lost(task, status):
    return f"lost {status}"
