from memfs.sources.recording import Unfollowed
from memfs_cli.commands import Lines

GROUP = "Start"
USAGE = """\
Stop keeping memories in step with the files that they were imported from.

Usage:
  memfs unfollow [options] <path>...

Their memories stay as the store has them, even if the files change or are deleted.
The choice is kept in .sibyl/memfs.json. `memfs import PATH` follows a path again.

Example:
  memfs unfollow docs/adr
"""


def show(result: Unfollowed) -> Lines:
    yield from (f"No longer following {path}." for path in result.paths)
    yield "Commit .sibyl/memfs.json to share that."
