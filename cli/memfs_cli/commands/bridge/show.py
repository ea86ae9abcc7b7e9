from memfs.bridge.reading import ShownEntry
from memfs_cli.commands import Lines
from memfs_cli.commands.bridge import WITHOUT_JSON, print_verbatim

WITHOUT = WITHOUT_JSON
USAGE = """\
Print one entry of the bridge exactly as it is.

The name is its file's, the one that it declares, or its path in the bridge.

Usage:
  memfs bridge show [options] <name>

Options:
  --repo=DIR            The bridge's working tree. Required.
  --role=ROLE           Look only among this role's entries and the shared ones.

Example:
  memfs bridge show --repo bridge pool-size
"""


def show(entry: ShownEntry) -> Lines:
    print_verbatim(entry.data)
    return []
