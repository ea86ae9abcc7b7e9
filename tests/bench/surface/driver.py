"""Usage: python driver.py SCRATCH ROUNDS [JOB...], in a project.

Prints a line of JSON for each job: its name, and the median seconds through each interface, or null
if it failed.
"""

import json
import os
import statistics
import sys
import tempfile
import time
import traceback
from pathlib import Path

# After the installed memfs, which is the one to time.
sys.path.append(str(Path(__file__).parents[3]))

import memfs
from tests.bench.mcp_client import Connection
from tests.bench.processes import expect
from tests.bench.surface.given import Given
from tests.bench.surface.jobs import JOBS
from tests.bench.timing import Trial, time_trial

# A job that takes longer than this is run only once.
SLOW_SECONDS = 1.5


class Driver:
    def __init__(self, scratch):
        self.scratch, self.env = scratch, os.environ | {"EDITOR": "sed -i s/^title:.*/title:\\ Edited/"}
        self.program = Path(sys.executable).with_name("memfs")
        self.workspace = memfs.open(".")
        self.server = Connection(self, [self.program, "mcp"], ".")

    def fresh_folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def command_line(self, job, given, words):
        command = [self.program, *words]
        if job.stdin:
            (given.folder / "stdin").write_text(json.dumps(job.stdin(given)))
            command = ["sh", "-c", 'exec "$@" < "$0"', given.folder / "stdin", *command]
        trial = Trial(command, Path(), lambda said: expect(job.says, job.says in said, True))
        return time_trial(trial, self.env).seconds

    def python(self, job, given, words):
        if job.stdin:
            # What it names is made here, off the clock.
            job.stdin(given)
        os.sync()
        started = time.perf_counter()
        result = job.python(self.workspace, given)
        seconds = time.perf_counter() - started
        expect(f"an answer from {words[0]}", result is not None or not job.says, True)
        expect(f"the failure of {words[0]}", (hasattr(result, "failure") and result.failure()) or None, None)
        return seconds

    def mcp(self, job, given, words):
        os.sync()
        return self.server.call(*job.mcp(given), "'ok': True")

    def median(self, interface, job, rounds):
        taken = []
        while len(taken) < rounds and max(taken, default=0) < SLOW_SECONDS:
            with Given(self, self.workspace) as given:
                taken.append(interface(job, given, [word.format(g=given) for word in job.line.split()]))
        return statistics.median(taken)


if __name__ == "__main__":
    scratch, rounds, *names = sys.argv[1:]
    driver = Driver(scratch)
    with driver.server:
        for name in names or JOBS:
            job = JOBS[name]
            interfaces = (driver.command_line, job.python and driver.python, job.mcp and driver.mcp)
            try:
                seconds = [each and driver.median(each, job, int(rounds)) for each in interfaces]
            except Exception:
                traceback.print_exc()
                seconds = None
            print(json.dumps([name, seconds]), flush=True)
