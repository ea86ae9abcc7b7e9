from memfs.errors import usage_error
from memfs.memories.decide import Decision
from memfs_cli.commands import Arguments
from memfs_cli.receipts import decision_lines

GROUP = "Review"
USAGE = """\
Approve proposals. Only a person can.

Usage:
  memfs approve [options] [<proposal>...]

An approval holds for the exact text and base revision that `memfs proposals` showed.

Options:
  --all                 Every open proposal except erasures, outdated ones, and two that
                        change one memory. It names those.
  --import=ID           Every open proposal of this import.
  --apply               Apply them too.
  --reason=TEXT         Why, for the audit trail.

Examples:
  memfs approve prop_7f3k9q2m4x8c --apply
  memfs approve --all --apply
"""


def run(arguments: Arguments) -> Decision:
    options = arguments.keywords("--apply", "--reason")
    if not arguments["--all"]:
        return arguments.workspace.approve(
            *arguments["<proposal>"], import_id=arguments["--import"], **options
        )
    if arguments["<proposal>"] or arguments["--import"]:
        raise usage_error("--all takes every proposal, so it goes with no id.", "Give one or the other.")
    return arguments.workspace.approve_all(**options)


show = decision_lines
