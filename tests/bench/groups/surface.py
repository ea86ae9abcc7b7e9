"""Every command through each of its interfaces, with the budget that `init` sets.

It runs last, since it gives the shared projects code, and followed notes that name it.
"""

import json
import random
import subprocess
from pathlib import Path

from tests.bench.environments import install_extra
from tests.bench.evidence import scale as code
from tests.bench.processes import expect, progress
from tests.bench.report import Failed, Times
from tests.bench.surface.given import CODE_FILES

DRIVER = Path(__file__).parents[1] / "surface/driver.py"
MOST_FOLLOWED = 1_000


def prepared(bench, size):
    project = bench.project(size, 60)
    code.write_project(project, CODE_FILES, min(size, MOST_FOLLOWED), random.Random("surface"))
    bench.commit(project)
    bench.memfs(project, "import", "notes", "--scope", "project")
    bench.memfs(project, "export", "--notes", "1000")
    bench.commit(project)
    bench.settle(project)
    return project


def times(bench, size):
    """Each job's seconds through its interfaces, or None if it failed."""
    rounds = "1" if bench.quick or size > 10_000 else "3"
    command, found = [bench.python, "-I", DRIVER, bench.fresh_folder(), rounds], {}
    with subprocess.Popen(
        command, cwd=prepared(bench, size), env=bench.env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as driver:
        for job, seconds in map(json.loads, driver.stdout):
            found[job] = seconds
            if seconds:
                progress(f"{size:,} memories: {Times(job, {size: seconds}).line()}")
    expect("the driver's exit status", driver.returncode, 0)
    return found


def measure(bench):
    install_extra(bench.python.parents[1], "mcp")
    by_size = {size: times(bench.with_own_home(), size) for size in bench.sizes(100, 10_000, 100_000)}
    for job in by_size[100]:
        seconds = {size: found[job] for size, found in by_size.items()}
        yield Times(job, seconds) if all(seconds.values()) else Failed(f"`{job}`")
