import signal
import subprocess
import sys

import pytest

STARTS = {
    "before any result": "for _ in [parallel_map(bytes, [100_000] * 500)]:",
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
