"""Time the checks in a generated repository.

Usage:
  scale.py [--files=N] [--notes=N] <folder>

Run it as `python -m tests.bench.evidence.scale`. The folder must not exist. Each file has 3 KB of Python, and
each note names three definitions and a file. Times are CPU seconds, git's included.

Options:
  --files=N  [default: 20000]
  --notes=N  [default: 1000]
"""

import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median

from docopt import docopt

from tests.bench.evidence.mutate import git
from tests.support import MEMFS, isolated_environment

FLOOR = (sys.executable, "-c", "import orjson, blake3, docopt, sqlite3, dataclasses, pathlib")


def source(number):
    body = "    total = sum(item.size for item in items if item.ready)\n    return total * 2\n"
    functions = "".join(f"\n\ndef handle_{number}_{n}(items):\n{body}" for n in range(27))
    return f"LIMIT_{number} = 10\n{functions}"


def note(chance, files):
    first, second = chance.sample(range(files), 2)
    return (
        f"`LIMIT_{first}` is 10, since `handle_{first}_3` is slow. "
        f"Call `handle_{second}_5` first, from `src/p{second % 400}/m{second}.py`."
    )


def write_project(root, files, notes, chance):
    (root / "notes").mkdir(parents=True)
    for number in range(files):
        (root / f"src/p{number % 400}").mkdir(parents=True, exist_ok=True)
        (root / f"src/p{number % 400}/m{number}.py").write_text(source(number))
    for number in range(notes):
        (root / f"notes/{number}.md").write_text(f"# Limit {number}\n\n{note(chance, files)}\n")


def seconds(root, *command):
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, process.returncode, used = os.wait4(process.pid, 0)
    assert process.returncode == 0, command
    return used.ru_utime + used.ru_stime


def compare(root, runs, *commands):
    """Time the commands in turns, and give the median of each."""
    turns = [[seconds(root, *command(run)) for command in commands] for run in range(runs)]
    return [*map(median, zip(*turns, strict=True))]


def main():
    arguments, chance = docopt(__doc__), random.Random(0)
    files, root = int(arguments["--files"]), Path(arguments["<folder>"]).resolve() / "project"
    os.environ.update(isolated_environment(root.parent))
    write_project(root, files, int(arguments["--notes"]), chance)
    for command in (("init", "-q"), ("add", "-A"), ("-c", "gc.auto=0", "commit", "-qm", "Start")):
        git(root, *command)
    seconds(root, MEMFS, "init")
    print(f"import: {seconds(root, MEMFS, 'import', 'notes', '--once', '--scope=project'):.2f}")
    print(f"first check of all: {seconds(root, MEMFS, 'drift'):.2f}")
    print(f"later check of all: {seconds(root, MEMFS, 'drift'):.2f}")
    seconds(root, MEMFS, "search", "limit slow")
    floor, search = compare(root, 9, lambda _: FLOOR, lambda run: (MEMFS, "search", f"limit slow {run}"))
    print(f"search: {search:.3f}, which is {search / floor:.2f} times the start-up floor")
    plain, naming = compare(
        root,
        5,
        lambda run: (MEMFS, "remember", f"Plain {run}", f"It is slow, take {run}."),
        lambda run: (MEMFS, "remember", f"Naming {run}", note(chance, files)),
    )
    print(f"remember: {plain:.3f}, and {naming:.3f} with names")


if __name__ == "__main__":
    main()
