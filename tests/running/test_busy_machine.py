"""A verdict does not depend on what else the machine is doing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.base.calls import Call, Limits
from tests.running.programs import kind

pytestmark = pytest.mark.skipif(
    not Path("/proc/self/schedstat").exists(), reason="the system does not count waits for a core"
)
LIMITS = Limits(seconds=0.3)


@pytest.fixture(scope="module", autouse=True)
def one_crowded_core():
    """This process and its sandbox queue for a core at every waking, as a class's workers do."""
    cores, policy = os.sched_getaffinity(0), os.sched_getscheduler(0)
    try:
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    except PermissionError:
        pytest.skip("this container does not let a process change how it is scheduled")
    os.sched_setaffinity(0, {min(cores)})
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: pass"
    rivals = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(6)]
    yield
    for rival in rivals:
        rival.kill()
        rival.wait()
    os.sched_setscheduler(0, policy, os.sched_param(0))
    os.sched_setaffinity(0, cores)


def test_waiting_for_a_core_after_a_short_sleep_is_not_counted_as_sleep(run):
    source = "import time\ndef f():\n    for _ in range(150): time.sleep(0.001)"
    outcomes = run(source, [Call("f", ())] * 3, limits=LIMITS)
    assert [outcome.failure for outcome in outcomes] == [None] * 3


def test_a_long_sleep_is_still_noticed(run):
    [outcome] = run("import time\ndef f():\n    time.sleep(3600)", [Call("f", ())], limits=LIMITS)
    assert kind(outcome) == "time-limit"
    assert "waiting" in outcome.failure.text
