"""Importing a folder of notes into a new project, with the refresh of its export."""

from tests.bench.bench import NOTES_FOLDER
from tests.bench.peers import git
from tests.bench.processes import expect
from tests.bench.report import Within
from tests.bench.timing import Trial


def measure(bench):
    size = bench.size(10_000)

    def prepare():
        root = bench.repository(size)
        bench.memfs(root, "init")
        return Trial(
            [bench.program, "import", NOTES_FOLDER, "--scope", "project"],
            root,
            lambda _: expect("memories imported", len(bench.memories(root)), size),
        )

    yield bench.compare(
        f"import, {size:,} files", prepare, git.add_and_commit(bench, size), Within(3), rounds=5
    )
