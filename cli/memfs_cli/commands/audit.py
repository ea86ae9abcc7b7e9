from memfs.core.audit import Event
from memfs_cli.commands import Arguments, Lines
from memfs_cli.memory_lines import event_lines

GROUP = "Review"
# Its own --actor is a filter.
WITHOUT = ("--actor",)
JSON_KEY = "events"
USAGE = """\
Show who did what, newest first, refusals included.

Options:
  -a, --action=ACTION   Only this action, such as remember, approve or wrong; or capture, correct, erase.
  --actor=ACTOR         Only what this actor did.
  --source-id=ID        Only what touched this memory.
  --derived-id=ID       Only what made this memory from a proposal, a source or another memory.
  --scope=SCOPE         Only this scope.
  --policy=DECISION     Only allowed, or only denied.
  -l, --limit=N         At most this many, from 1 to 200 [default: 50].

Example:
  memfs audit --policy denied
"""


def run(arguments: Arguments) -> list[Event]:
    return arguments.workspace.audit(actor=arguments["--actor"], **arguments.options())


def show(events: list[Event]) -> Lines:
    return event_lines(events) if events else ["No event matches."]
