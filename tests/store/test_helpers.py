import os
import signal
import subprocess
import sys

import pytest

from memfs.system.parallel import parallel_map

STARTS = {
    "one piece of work": "with alongside(lambda: bytes(10_000_000), worth_it=True):",
    "many items": "for _ in parallel_map(bytes, [10_000] * 5_000):",
}


@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_helpers_leave_quietly_when_their_parent_is_killed(start):
    """They share its locks, so one that stayed would hold up every later write."""
    script = f"import os\nfrom memfs.system.parallel import *\n{start}\n    os.kill(os.getpid(), 9)"
    # This returns only once every process has let go of the pipes.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-signal.SIGKILL, b"")


@pytest.mark.parametrize("at_a_time", [10_000, 3001, 1700])
def test_parts_come_back_in_order(at_a_time):
    assert [*parallel_map(str, range(3003), at_a_time=at_a_time)] == [*map(str, range(3003))]


def test_only_the_parent_uses_its_cache(project):
    store = project.open()._checkout.project

    def asker(number):
        if number == 2999:
            store.count()
        return os.getpid()

    assert [*parallel_map(asker, range(3000))][-1] == os.getpid()


def test_helpers_work_where_the_end_of_children_is_ignored():
    script = """
import signal, time
from memfs.system.parallel import parallel_map
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
print(sum(time.sleep(0.2 * (number == 2999)) or number for number in parallel_map(abs, range(3000))))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{sum(range(3000))}\n"


def test_a_helper_that_is_left_waiting_holds_no_lock(tmp_path):
    script = f"""
from memfs.system import posix
from memfs.system.parallel import parallel_map
with posix.locked({str(tmp_path)!r}):
    abandoned = parallel_map(bytes, [10_000] * 3000)
    next(abandoned)
with posix.locked_if_free({str(tmp_path)!r}) as free:
    print(free)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "True\n"
