from typing import NamedTuple

from memfs.memories.show import Summary
from memfs.model.text import preview
from memfs.model.times import instant
from memfs_cli.commands import Arguments, Lines
from memfs_cli.projects import in_each_project
from memfs_cli.terminal import table

GROUP = "Read"
USAGE = """\
List memories, newest first.

Usage:
  memfs list [options] [--type=TYPE]... [--tags=TAGS]... [--status=STATUS]...

Options:
  -k, --type=TYPE       Only these types. Tasks are listed only for the type task.
  --tags=TAGS           Also --tag: only memories with all of these tags.
  --status=STATUS       Only these statuses: active, proposed, superseded, contested, ...
  --scope=SCOPE         Only this scope.
  -a, --all             Include retired, hidden and proposed memories too.
  --all-projects        List every project on this machine.
  -l, --limit=N         At most this many; 0 for no limit [default: 50].

Example:
  memfs list --type decision --all
"""


class Listing(NamedTuple):
    memories: list[Summary]
    # The limit left some out.
    more: bool


def run(arguments: Arguments) -> Listing:
    limit = arguments["--limit"]
    options = arguments.options() | {"limit": limit and limit + 1}
    found = in_each_project(arguments, lambda workspace: workspace.list(**options))
    found.sort(key=lambda memory: -instant(memory.timestamp))
    return Listing(found[: limit or None], 0 < limit < len(found))


def show(result: Listing) -> Lines:
    yield from table(map(_row, result.memories))
    if result.more:
        yield "There are more; --limit 0 lists them all."
    if not result.memories:
        yield "No memory matches. --all includes what is no longer current."


def _row(memory: Summary) -> tuple[str, ...]:
    place = " ".join(filter(None, [memory.project, memory.scope]))
    date = (memory.timestamp or "undated")[:10]
    return memory.id, place, ",".join(memory.flags) or memory.status, date, preview(memory.title, 100)
