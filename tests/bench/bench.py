"""What a group works with: scratch folders, ready-made projects, the start-up floor and the clock."""

import json
import os
import tempfile
from copy import copy
from pathlib import Path

from tests.bench import corpus
from tests.bench.environments import install_peer
from tests.bench.processes import Failure, expect, progress, run
from tests.bench.report import Failed, Row
from tests.bench.timing import Contender, Trial, side_by_side, time_trial

NOTES_FOLDER = "docs/notes"
MAIN_OUTPUT = ".sibyl/memory"
QUICK_SIZE = 1_000
FLOOR = "import orjson, blake3, docopt, sqlite3, dataclasses, pathlib; print('ready')"
# No housekeeping: git would start it in the background, during someone else's turn.
GIT_CONFIG = """
[user]
name = bench
email = bench@example.invalid
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
"""


def exported_notes(output):
    return sorted((output / "notes").glob("*.md"))


class Bench:
    def __init__(self, environment, scratch, *, quick, peer_python, real_notes, other_program):
        self.python = environment / "bin/python"
        self.program = environment / "bin/memfs"
        self.scratch = scratch
        self.quick = quick
        self.peer_python = peer_python
        self.real_notes = real_notes
        self.other_program = other_program
        self.projects = {}
        # How long each project's import took.
        self.import_timings = {}
        self.peers = {}
        home = self.fresh_folder()
        (home / ".gitconfig").write_text(GIT_CONFIG)
        # Built from nothing, so that no setting of the user's changes what is measured.
        self.env = {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "HOME": str(home),
            "GIT_CONFIG_NOSYSTEM": "1",
            "MEMFS_HOME": str(home / "memfs"),
            "MEMFS_ACTOR": "human:bench",
        }

    def with_own_home(self):
        """A copy with its own data folder, so that its private memory, mounts or model stay there."""
        other = copy(self)
        other.env = self.env | {"MEMFS_HOME": str(self.fresh_folder())}
        return other

    def with_program(self, program):
        """A copy for another version of memfs, which makes its own projects."""
        other = self.with_own_home()
        other.program, other.projects = program, {}
        return other

    def size(self, wanted):
        return min(wanted, QUICK_SIZE) if self.quick else wanted

    def sizes(self, *wanted):
        return sorted({self.size(each) for each in wanted})

    def fresh_folder(self):
        """Folders stay until the end, since creating files just after deleting many is slow on ext4."""
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def run(self, cwd, *command):
        return run(*command, cwd=cwd, env=self.env)

    def memfs(self, project, *arguments):
        """Run a command off the clock, and return its JSON."""
        return json.loads(self.run(project, self.program, *arguments, "--json"))

    def saying(self, project, mark, *arguments):
        """The trial of a command whose output must hold `mark`."""

        def check(said):
            expect(f"{mark!r} from {arguments[:2]}", mark in said, True)

        return Trial([self.program, *arguments], project, check)

    def memories(self, project):
        return self.memfs(project, "list", "--scope", "project", "--limit", "0")["memories"]

    def repository(self, size):
        """A new git repository with `size` notes in its work tree, and nothing committed."""
        root = self.fresh_folder()
        self.run(root, "git", "init", "--quiet")
        corpus.write_notes(root / NOTES_FOLDER, size)
        return root

    def imported(self, size, *, followed=False):
        """A new project of `size` memories, with nothing committed."""
        root = self.repository(size)
        self.memfs(root, "init")
        # An older memfs follows nothing, and has no such option.
        is_once = not followed and "--once" in self.run(root, self.program, "import", "--help")
        arguments = [NOTES_FOLDER, "--scope", "project", *(["--once"] if is_once else [])]
        trial = self.saying(root, f"{size:,} added", "import", *arguments)
        self.import_timings[root] = time_trial(trial, self.env)
        return root

    def commit(self, project):
        self.run(project, "git", "add", "--all")
        self.run(project, "git", "commit", "--quiet", "--message", "Add the notes")

    def settle(self, project):
        """Have memfs do what it does only once: index the text, and check every memory against the code."""
        self.memfs(project, "search", "error")
        self.memfs(project, "status")

    def project(self, size, exported="all", *, followed=False):
        """A committed project of `size` memories, of which its main output holds `exported`.

        Groups share it, so one that changes the project's store must leave it as large, and current.
        """
        if (size, exported, followed) not in self.projects:
            progress(f"Preparing a project of {size:,} memories, {exported} exported")
            root = self.imported(size, followed=followed)
            self.memfs(root, "export", "--notes", str(exported))
            wanted = size if exported == "all" else exported
            expect("notes exported", len(exported_notes(root / MAIN_OUTPUT)), wanted)
            self.commit(root)
            self.settle(root)
            self.projects[size, exported, followed] = root
        return self.projects[size, exported, followed]

    def peer(self, requirement, python_version):
        if requirement not in self.peers:
            self.peers[requirement] = install_peer(requirement, python_version, self.peer_python)
        return self.peers[requirement]

    def floor(self):
        trial = Trial(
            [self.python, "-c", FLOOR], self.scratch, lambda said: expect("the floor", said, "ready\n")
        )
        return Contender("start-up floor", lambda: trial)

    def compare(self, job, prepare, rival, target, rounds=41):
        """Time the memfs trials that `prepare` makes against `rival`, and return the table's row."""
        rounds = max(rounds // 3, 2) if self.quick else rounds
        try:
            ours, theirs = side_by_side([Contender("memfs", prepare), rival], rounds, self.env)
        except Failure as failure:
            progress(str(failure))
            return Failed(job)
        return Row(job, ours, rival.name, theirs, target)
