"""Recording finished sessions and runs, for history."""

from collections.abc import Callable

from memfs.history.facts import RecordedFact
from memfs_cli.commands import Arguments, Lines
from memfs_cli.receipts import receipt_lines

GROUP = "Connect"
ABOUT = "Add an agent's session or a job's run to `memfs history`.\n"
OPTIONS = """\
Options:
  --summary=TEXT        What was done, in a few lines. The first is the title.
  --outcome=OUTCOME     succeeded, failed, aborted, partial or unknown.
  --commit=REV          A commit that it made, or a range such as main..HEAD. May be repeated.
  --started-at=TIME     As 2026-03-01T09:30:00Z, or in seconds since 1970.
  --ended-at=TIME       The same; now, if not given.
  --start               It has only begun. Record the same key again when it ends.
"""
_STATES = {
    "finished": "is recorded; `memfs history rebuild` makes it an episode.",
    "unfinished": "has begun, and stays out of history until it is recorded as ended.",
    "erased": "was erased, so nothing is recorded under that key again.",
}


def record(method: Callable[..., RecordedFact], arguments: Arguments) -> RecordedFact:
    options = arguments.options(but=["--start"]) | {"summary": arguments["--summary"] or ""}
    return method(arguments["<key>"], finished=not arguments["--start"], **options)


def show(fact: RecordedFact) -> Lines:
    yield f"{fact.episode_id} {_STATES[fact.state]}"
    yield from receipt_lines(fact.receipt)
