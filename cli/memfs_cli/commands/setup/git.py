import os
import sys

from memfs.setup.edits import Setup
from memfs_cli.commands import Arguments
from memfs_cli.commands.setup import OPTIONS

USAGE = f"""\
Let git merge the exported Markdown, and keep it current after merges and checkouts.

It defines a merge driver in this clone, adds a line to the post-merge, post-checkout, post-commit
and post-rewrite hooks, and excludes memory from Prettier, markdownlint and pre-commit's fixers
if the repository uses them. Run it once in each clone. It is safe to repeat.

{OPTIONS}
Example:
  memfs setup git --preview
"""


def run(arguments: Arguments) -> Setup:
    program = os.path.abspath(sys.argv[0]) if os.path.basename(sys.argv[0]) == "memfs" else ""
    return arguments.workspace.setup_git(program=program, **arguments.keywords("--preview", "--remove"))
