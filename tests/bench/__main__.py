"""Time memfs beside its peers, and print Markdown tables. Run it as `python -m tests.bench`.

Usage:
  bench [--only=GROUP]... [options]

Each row goes to stderr as soon as it is measured, and the tables to stdout at the end, or after Ctrl-C.
The exit status is 1 if a command failed or gave a wrong result. A missed target shows in the table only,
since times on a shared machine are noisy.

Options:
  --only=GROUP        Run this group, a module of tests/bench/groups.
  --quick             At most 1,000 notes, and fewer rounds.
  --against=MEMFS     Another memfs for the group `corners`: an executable, or a git ref of this repository.
  --notes=FOLDER      Real Markdown notes, for the group `real`.
  --peer-python=PATH  The interpreter for peers. By default it is looked for on PATH and in pyenv.
"""

import importlib
import pkgutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

from docopt import docopt

from tests.bench import groups, report
from tests.bench.bench import Bench
from tests.bench.environments import install_memfs, other_memfs
from tests.bench.processes import Failure, progress

# They write millions of files, so the short comparisons come first, while the disk is at rest.
# `surface` has no targets, and changes the projects that the others share.
LAST = ("scale", "corners", "shapes", "surface")
GROUPS = [
    *(module.name for module in pkgutil.iter_modules(groups.__path__) if module.name not in LAST),
    *LAST,
]


def run_group(bench, name):
    """Yield the group's rows. If it crashes, the last one says so."""
    try:
        yield from importlib.import_module(f"{groups.__name__}.{name}").measure(bench)
    except Exception as error:
        progress(str(error) if isinstance(error, Failure) else traceback.format_exc())
        yield report.Failed(f"the group `{name}`")


def run_groups(bench, names):
    rows, started = [], time.monotonic()
    try:
        for name in names:
            progress(f"The group {name}, after {(time.monotonic() - started) / 60:.1f} minutes")
            for row in run_group(bench, name):
                progress(row.line())
                rows.append(row)
    except KeyboardInterrupt:
        rows.append(report.Failed("the rest, which was interrupted"))
    progress(f"It took {(time.monotonic() - started) / 60:.1f} minutes")
    return rows


def main():
    arguments = docopt(__doc__)
    wanted, quick, notes = arguments["--only"] or GROUPS, arguments["--quick"], arguments["--notes"]
    if unknown := set(wanted) - set(GROUPS):
        sys.exit(f"There is no group {min(unknown)}. Choose from {', '.join(GROUPS)}.")
    try:
        environment = install_memfs()
        other = arguments["--against"] and other_memfs(arguments["--against"])
    except Failure as failure:
        sys.exit(f"memfs could not be built and installed: {failure}")
    # Not under .bench/: there, git and memfs would find this repository above every scratch project.
    with tempfile.TemporaryDirectory(prefix="memfs-bench-") as scratch:
        bench = Bench(
            environment,
            Path(scratch),
            quick=quick,
            peer_python=arguments["--peer-python"],
            real_notes=notes and Path(notes),
            other_program=other,
        )
        rows = run_groups(bench, [name for name in GROUPS if name in wanted])
        # Before the scratch folder goes, which takes minutes.
        print(report.document(rows, quick=quick), flush=True)
    return 1 if any(isinstance(row, report.Failed) for row in rows) else 0


sys.exit(main())
