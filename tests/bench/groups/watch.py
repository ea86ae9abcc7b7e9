"""How soon `watch` marks an output once a change has reached the store, and what it costs while idle."""

import json
import os
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from memfs.store.objects import OPS, object_path
from tests.bench.bench import MAIN_OUTPUT, exported_notes
from tests.bench.processes import expect, progress
from tests.bench.report import Row, Untargeted
from tests.bench.timing import Timing, side_by_side

IDLE_SECONDS = 5


class Under(NamedTuple):
    """memfs takes less than this, whatever the other takes."""

    seconds: float

    def judge(self, ours, _):
        return "", ours < self.seconds

    def __str__(self):
        return f"under {self.seconds * 1000:g} ms"


@contextmanager
def watching(bench, project):
    command = [bench.program, "watch", "--json"]
    with subprocess.Popen(command, cwd=project, env=bench.env, stdout=subprocess.PIPE) as process:
        try:
            expect("the output at the start", next_state(process), "current")
            yield process
        finally:
            process.terminate()


def next_state(process):
    return json.loads(process.stdout.readline())["outputs"][0]["state"]


def usage(process):
    """CPU seconds of all its threads, and resident memory. Only Linux tells these finely enough."""
    facts = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    ticks, pages = int(facts[11]) + int(facts[12]), int(facts[21])
    return Timing(ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE"))


def retraction(bench, project):
    """The object that a pull would bring to retract an exported note, as its path and bytes."""
    note = exported_notes(project / MAIN_OUTPUT)[0].name
    operation = bench.memfs(project, "correct", note, "--action", "wrong")["receipt"]["operation_id"]
    name = f".sibyl/{object_path(OPS, operation)}"
    data = (project / name).read_bytes()
    (project / name).unlink()
    bench.memfs(project, "export")
    return project / name, data


def time_mark(process, project, path, data):
    start = time.perf_counter()
    path.write_bytes(data)
    state = next_state(process)
    seconds = time.perf_counter() - start
    expect("the mark", (state, (project / MAIN_OUTPUT / "STALE.md").exists()), ("stale", True))
    path.unlink()
    expect("the output without the change", next_state(process), "current")
    return seconds


def measure(bench):
    if not os.path.isdir("/proc/self"):
        progress("Skipping watch, which is measured on Linux only")
        return
    size = bench.size(10_000)
    (floor,) = side_by_side([bench.floor()], 5, bench.env)
    for exported, target in {60: Under(0.3), 1_000: Under(0.3), "all": Untargeted()}.items():
        project = bench.project(size, exported)
        notes = size if exported == "all" else exported
        change = retraction(bench, project)
        with watching(bench, project) as process:
            seconds = statistics.median(time_mark(process, project, *change) for _ in range(9))
            before = usage(process)
            job = f"watch, change to mark, {notes:,} notes, {size:,} memories"
            yield Row(job, before._replace(seconds=seconds), "start-up floor", floor, target)
            time.sleep(IDLE_SECONDS)
            after = usage(process)
            idle = after._replace(seconds=after.seconds - before.seconds)
            job = f"watch, CPU time in {IDLE_SECONDS} idle seconds, {notes:,} notes"
            yield Row(job, idle, "start-up floor", floor, Under(IDLE_SECONDS / 100))
