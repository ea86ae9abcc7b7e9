from memfs.bridge.carrying import Carried
from memfs_cli.commands import Arguments
from memfs_cli.commands.bridge import carried_lines

WITHOUT = ()
USAGE = """\
Put memories of this project in the bridge's memory/shared/.

Each must be current. An entry is never edited or deleted, so it outlives a later correction.

Usage:
  memfs bridge publish [options] <id>...

Options:
  --repo=DIR            The bridge's working tree. Required.
  --role=ROLE           The role that publishes [default: scribe].
  --write-set=FILE      The write-set, if it is not the bridge's write-set.json.
  --stream=NAME         The unit of work, which stands for {stream} in the globs.
  --visibility=CLASS    project, team, org or public [default: project].
  --push                Send each entry to the bound gateway as a commit, and only read the working tree.
  --dry-run             Show the plan and the refusals, and write nothing.

Example:
  memfs bridge publish use-pnpm --repo ../bridge
"""


def run(arguments: Arguments) -> Carried:
    return arguments.workspace.bridge_publish(arguments["<id>"], **arguments.options())


show = carried_lines
