"""The bridge."""

import sys
from typing import TYPE_CHECKING

from memfs_cli import terminal
from memfs_cli.commands import Lines

if TYPE_CHECKING:
    from memfs.bridge.carrying import Carried

GROUP = "Share"
SUMMARY = "Share notes among agents that have fixed roles."
ABOUT = """\
The bridge is a git repository in which agents with fixed roles, on different
machines, share their notes. You need it only if you run such a fleet: a
project's memory works without it.

Each note is an entry, and to carry entries is to copy them into the bridge.
The write-set says which paths each role may write. The gateway is the git
remote that all roles push to.
"""
EXAMPLE = """\
  memfs bridge init bridge
  memfs bridge carry --from notes --repo bridge --role executor \\
    --write-set bridge/write-set.json
  memfs bridge commit --repo bridge
"""
LIBRARY = "memfs.bridge"
WITHOUT = ("--project", "--actor")
WITHOUT_JSON = ("--project", "--actor", "--json")


def print_verbatim(data: bytes) -> None:
    """Write the very bytes to a pipe. For a terminal, escape control characters."""
    if sys.stdout.isatty():
        terminal.print_lines([data.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n")])
    else:
        sys.stdout.buffer.write(data)


def carried_lines(carried: "Carried") -> Lines:
    for item in carried.entries:
        status = "to carry" if carried.dry_run and item.status == "carried" else item.status
        name = item.file if item.status in ("private", "refused") else item.path
        if item.status != "unchanged":
            add = ". Add:" if item.lines_to_add else ""
            if any(not line.startswith("Provenance:") for line in item.lines_to_add):
                add = ". Add, with the keys in its frontmatter:"
            yield f"{status:<9}{name}" + (f": {item.reason}{add}" if item.reason else "")
            yield from map(terminal.indented, item.lines_to_add)
    yield f"Outcome: {carried.outcome} ({carried.tally()})."
    if carried.dry_run:
        yield "That was a dry run: nothing was written."
    elif carried.obstacle:
        yield "Nothing was written."
    elif carried.paths("carried") and carried.gateway:
        yield f"Sent to {carried.gateway}, a commit for each entry. The readers see them after a `git pull`."
    elif carried.paths("carried"):
        yield "Nothing is committed yet. Next: `memfs bridge commit --repo DIR`."
