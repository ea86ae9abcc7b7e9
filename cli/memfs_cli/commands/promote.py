from memfs.errors import usage_error
from memfs.reflect.drain import Drained
from memfs.sharing.share import Shared
from memfs_cli.commands import Arguments, Lines, share
from memfs_cli.commands.review import drain
from memfs_cli.projects import workspace_with

GROUP = "Share"
USAGE = f"""\
Turn a candidate from `reflect`, or a private memory, into a memory of a wider scope.

Usage:
  memfs promote [options] [--related-to=IDS]... [--task=IDS]... [--allow=RULE]... <handle>

Give one of --preview, --apply and --auto.

Options:
  --preview             Show what it would make, and write nothing.
  --apply               Promote it now: to project, unless a scope was given.
  --auto                Promote it if automatic review finds it safe: to private, unless a scope was given.
  --dry-run             Give the decision of --auto, and write nothing.
{drain.DESTINATION_OPTIONS}
  --all-projects        Look in every project on this machine.

Example:
  memfs promote cand_7f3k9q2m4x8c --auto --scope project --confidence-threshold 0.8
"""


def run(arguments: Arguments) -> Shared | Drained:
    auto = arguments["--auto"] or arguments["--dry-run"]
    if [arguments["--preview"], arguments["--apply"], auto].count(True) != 1:
        raise usage_error(
            "`memfs promote` needs exactly one of --preview, --apply and --auto.", "Start with --preview."
        )
    handle, threshold = arguments["<handle>"], arguments["--confidence-threshold"]
    workspace, destination = workspace_with(arguments, handle), drain.destination(arguments)
    if auto:
        return workspace.review_drain(
            handle, apply=not arguments["--dry-run"], confidence_threshold=threshold, **destination
        )
    return workspace.promote(handle, **arguments.keywords("--apply", "--reason", "--allow"), **destination)


def show(result: Shared | Drained) -> Lines:
    return share.show(result) if isinstance(result, Shared) else drain.show(result)
