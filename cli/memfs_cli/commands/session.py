from memfs.recall.session import Session
from memfs_cli.commands import Arguments, Lines

GROUP = "Read"
USAGE = """\
Print an agent's briefing: pinned memories, open tasks, rules and what is recent.

Usage:
  memfs session [options] [<query>...]

A query adds the memories that match it. It also writes or removes STALE.md, and changes no committed file.

Options:
  -l, --limit=N         At most this many in a section, and twice as many rules; 0 for no limit [default: 5].

Example:
  memfs session "billing export"
"""


def run(arguments: Arguments) -> Session:
    return arguments.workspace.session(" ".join(arguments["<query>"]), limit=arguments["--limit"])


def show(session: Session) -> Lines:
    return session.markdown().splitlines()
