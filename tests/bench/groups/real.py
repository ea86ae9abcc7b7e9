"""A folder of real notes, named with --notes. They are longer and less alike than the generator's."""

import shutil

from tests.bench.bench import NOTES_FOLDER
from tests.bench.everyday import everyday
from tests.bench.processes import expect, progress
from tests.bench.report import Untargeted, Within
from tests.bench.timing import Trial


def measure(bench):
    if not bench.real_notes:
        progress("Skipping real notes, since --notes names no folder")
        return
    projects = []

    def importing():
        project = bench.repository(0)
        shutil.copytree(bench.real_notes, project / NOTES_FOLDER, dirs_exist_ok=True)
        bench.memfs(project, "init")
        bench.memfs(project, "export", "--notes", "all")
        projects.append(project)
        return trial(" added", "import", NOTES_FOLDER)

    def trial(mark, *arguments):
        return Trial([bench.program, *arguments], projects[-1], lambda said: expect(mark, mark in said, True))

    shape = f"{len([*bench.real_notes.rglob('*.md')]):,} real notes"
    yield bench.compare(f"import and export, {shape}", importing, bench.floor(), Untargeted(), rounds=3)
    verify = trial("is current", "verify")
    yield bench.compare(f"verify, {shape}", lambda: verify, bench.floor(), Untargeted(), rounds=5)
    bench.settle(projects[-1])
    yield from everyday(bench, projects[-1], shape, Within(2.5))
