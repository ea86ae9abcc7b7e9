from memfs.branches.changes import BranchDiff
from memfs.branches.report import markdown
from memfs_cli.commands import Lines

GROUP = "Publish"
USAGE = """\
Show a reviewer, in Markdown, what this branch does to the project's memory.

Usage:
  memfs diff [options] <ref>

It leads with the memories that the branch's code may make false, each with the line that did it.
It lists what the branch confirms, adds, changes, retires and proposes since it left the ref,
committed or not; the settings that it changes, with how many notes that removes from the
outputs; and the memories that are about the files it touches. Private memory is never in it.

Example:
  memfs diff main
"""


def show(result: BranchDiff) -> Lines:
    yield markdown(result)
