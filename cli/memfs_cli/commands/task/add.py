"""`memfs task add`"""

from collections.abc import Iterator

from memfs.api.tasks import TaskView
from memfs_cli.arguments import Arguments
from memfs_cli.asking import body_from
from memfs_cli.receipts import receipt_lines

USAGE = """\
Add a task to the project.

Usage:
  memfs task add [options] [--tags=TAGS]... [--path=GLOB]... [--allow=RULE]... <title> [<body>]

With no body, it is read from stdin unless that is a terminal.

Options:
  -s, --status=STATUS   backlog, todo, doing, blocked, review, done or archived [default: todo].
  --priority=PRIORITY   critical, high, medium, low or someday [default: medium].
  --path=GLOB           The code that it is about. May be repeated.
  --tags=TAGS           Tags, with commas between them.
  --body=TEXT           The body, as an option.
  --content-file=FILE   Read the body from a file.
  --allow=RULE          Override one rule of the policy gate. For people only, and audited.
  --reason=TEXT         Why, for the audit trail.

Example:
  memfs task add "Upgrade the PDF renderer" --status doing --priority high
"""


def run(arguments: Arguments) -> TaskView:
    return arguments.workspace.task_add(
        arguments["<title>"],
        body_from(arguments.either("<body>", "--body"), arguments["--content-file"]) or "",
        status=arguments["--status"],
        priority=arguments["--priority"],
        tags=arguments.words("--tags"),
        paths=arguments["--path"],
        reason=arguments["--reason"] or "",
        allow=arguments.words("--allow"),
    )


def show(task: TaskView) -> Iterator[str]:
    yield f"{task.id} is {task.status}" + (f", priority {task.priority}." if task.priority else ".")
    if task.receipt:
        yield from receipt_lines(task.receipt)
