from memfs.memories.remember import Remembered
from memfs_cli.commands import Arguments, Lines
from memfs_cli.receipts import receipt_lines
from memfs_cli.user_input import new_body

GROUP = "Write"
USAGE = """\
Store a memory. It is private unless you give a --scope.

Usage:
  memfs remember [options] [--tags=TAGS]... [--path=GLOB]... [--allow=RULE]... <title> [<body>]

With no body, it is read from stdin unless that is a terminal; in a loop that reads stdin,
give '' as the body. The same text twice is one memory, and a title that is taken
replaces nothing. What an agent adds outside private memory is reviewed: by the pull
request if it is on a branch, and otherwise as a proposal.

Options:
  -k, --type=TYPE       Also --kind: note (the default), decision, rule, procedure, warning, ...
  --tags=TAGS           Tags, with commas between them.
  --path=GLOB           The code that it is about, from the project's root. May be repeated.
  --scope=SCOPE         private, project, team or org [default: private].
  --body=TEXT           The body, as an option.
  --content-file=FILE   Read the body from a file.
  --summary=TEXT        One or two sentences to show in its place. By default, its first prose.
  --expires=DATE        When it should be reviewed. Recall flags it from then on.

Example:
  memfs remember "Use pnpm" "npm rewrites the lockfile." -k decision --scope project
"""


def run(arguments: Arguments) -> Remembered:
    return arguments.workspace.remember(arguments["<title>"], new_body(arguments), **arguments.options())


def show(result: Remembered) -> Lines:
    verb = "proposed" if result.proposal_id else "remembered"
    if result.created:
        yield f"{verb.capitalize()} as {result.id}."
    else:
        ending = "; it has the type, tags, paths and date given." if result.receipt.operation_id else "."
        yield f"Already {verb} as {result.id}{ending}"
    yield from receipt_lines(result.receipt)
