import gc
import signal
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from memfs.core.checkout import utc_now
from memfs.model.text import flatten, plural
from memfs.model.times import stamp
from memfs_cli import terminal
from memfs_cli.commands import Arguments, Lines
from memfs_cli.receipts import output_lines

if TYPE_CHECKING:
    from memfs.project.watcher import Watched

GROUP = "Publish"
USAGE = """\
Keep running, and note in STALE.md whenever an export falls out of date.

It checks once at the start, then prints one line for each event, until Ctrl-C. With --json
each line is an object. It waits while git is at work, or stopped in a merge or rebase.

Options:
  --export              Take in changed sources, and refresh outputs where `exports.auto` allows.
  --poll                Look for changes twice a second, on a mount that sends no events.

Example:
  memfs watch --export
"""
_MESSAGES = {"started": "Watching.", "waiting": "Waiting for git to finish.", "stopped": "Stopped."}


def run(arguments: Arguments) -> "Watched":
    from memfs.project.watcher import Watched

    gc.enable()
    # A shell starts its background jobs with SIGINT ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for event in arguments.workspace.watch(export=arguments["--export"], poll=arguments["--poll"]):
            if arguments.json:
                terminal.print_result("watch", event)
            else:
                terminal.print_lines(show(event))
            sys.stdout.flush()
    return Watched("stopped", stamp(utc_now()))


def show(event: "Watched") -> Lines:
    parts = [
        f"{event.time[:19]}Z",
        event.branch and f"[{event.branch}]",
        _MESSAGES.get(event.event),
        f"Imported {plural(event.imported, 'memory')}." if event.imported else None,
        *output_lines(event.outputs),
        event.problem,
    ]
    yield flatten(" ".join(filter(None, parts)))
