"""Time memfs beside its peers, and print Markdown tables.

The exit status is 1 if a command failed or gave a wrong result. A missed target shows in the table only,
since times on a shared machine are noisy.
"""

import argparse
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from tests.bench import groups, report
from tests.bench.bench import Bench
from tests.bench.environments import install_memfs
from tests.bench.processes import Failure, progress

# They write millions of files, so the short comparisons come first, while the disk is at rest.
LAST = ("scale", "shapes", "surface")
GROUPS = sorted((module.name for module in pkgutil.iter_modules(groups.__path__)), key=LAST.__contains__)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=GROUPS, help="run this group; can be repeated")
    parser.add_argument("--quick", action="store_true", help="at most 1,000 notes, and fewer rounds")
    parser.add_argument(
        "--peer-python", metavar="PATH", help="the interpreter for peers (default: look on PATH and in pyenv)"
    )
    parser.add_argument(
        "--notes", metavar="FOLDER", type=Path, help="real Markdown notes, for the group `real`"
    )
    return parser.parse_args()


def run_groups(bench, names):
    rows, failed = [], []
    for name in names:
        try:
            for row in importlib.import_module(f"{groups.__name__}.{name}").measure(bench):
                progress(row.line())
                rows.append(row)
        except Failure as failure:
            progress(f"{name}: {failure}")
            failed.append(name)
    return rows, failed


def main():
    arguments = parse_arguments()
    try:
        environment = install_memfs()
    except Failure as failure:
        sys.exit(f"memfs could not be built and installed: {failure}")
    # Not under .bench/: there, git and memfs would find this repository above every scratch project.
    with tempfile.TemporaryDirectory(prefix="memfs-bench-") as scratch:
        bench = Bench(environment, Path(scratch), arguments.quick, arguments.peer_python, arguments.notes)
        rows, failed = run_groups(bench, arguments.only or GROUPS)
        # Before the scratch folder goes, which takes minutes.
        print(report.document(rows, failed, quick=arguments.quick), flush=True)
    return 1 if failed else 0


sys.exit(main())
