"""`memfs task update`"""

from memfs.api.tasks import TaskView
from memfs_cli.arguments import Arguments
from memfs_cli.asking import body_from
from memfs_cli.commands.task import add

USAGE = """\
Change a task.

Usage:
  memfs task update [options] [--tags=TAGS]... [--path=GLOB]... [--allow=RULE]... <handle>

Options:
  -s, --status=STATUS   backlog, todo, doing, blocked, review, done or archived.
  --priority=PRIORITY   critical, high, medium, low or someday.
  --title=TITLE         A new title.
  --body=TEXT           A new body.
  --tags=TAGS           The new tags, with commas between them; '' for none.
  --path=GLOB           The new paths. May be repeated; '' for none.
  --content-file=FILE   Read the body from a file.
  --allow=RULE          Override one rule of the policy gate. For people only, and audited.
  --reason=TEXT         Why, for the audit trail.

Example:
  memfs task update upgrade-the-pdf-renderer --status done
"""


def run(arguments: Arguments) -> TaskView:
    return arguments.workspace.task_update(
        arguments["<handle>"],
        title=arguments["--title"],
        body=body_from(arguments["--body"], arguments["--content-file"], piped=False),
        status=arguments["--status"],
        priority=arguments["--priority"],
        tags=arguments.words("--tags") if arguments["--tags"] else None,
        paths=arguments["--path"] or None,
        reason=arguments["--reason"] or "",
        allow=arguments.words("--allow"),
    )


show = add.show
