from memfs_cli.commands import correct

GROUP = "Correct"
USAGE = """\
Retire a memory, so that it is no longer recalled or exported. `memfs correct --action restore` undoes it.

Usage:
  memfs tombstone [options] <handle>

From an agent, retiring a reviewed memory is a proposal.

Options:
  --reason=TEXT         Why, for the audit trail.

Example:
  memfs tombstone use-pnpm --reason "Obsolete after the migration"
"""

show = correct.show
