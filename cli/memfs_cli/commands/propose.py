"""`memfs propose`"""

from typing import Any

from memfs.api.deciding import Decision
from memfs_cli.arguments import Arguments
from memfs_cli.asking import body_from
from memfs_cli.receipts import decision_lines

GROUP = "Review"
NEW_MEMORY_OPTIONS = """\
Options:
  --title=TITLE         Its title.
  --body=TEXT           Its body, which can also come from stdin.
  --content-file=FILE   Read the body from a file.
  -k, --type=TYPE       Its type, such as decision, fact or warning.
  --tags=TAGS           Tags, with commas between them.
  --path=GLOB           The code that it is about. May be repeated.
  --scope-kind=KIND     Also --scope: personal, repo, project, team or org.
  --visibility=WHO      private, repo, team, org or public. The narrower of the two picks the store.
  --expires=DATE        When it should be reviewed. Recall flags it from then on.
  --allow=RULE          Override one rule of the policy gate. For people only, and audited.
  --reason=TEXT         Why, for the audit trail.
"""
USAGE = f"""\
Put a new memory up for review. Nothing recalls or exports it until it is applied.

Usage:
  memfs propose [options] [--tags=TAGS]... [--path=GLOB]... [--allow=RULE]... [<title>] [<body>]

{NEW_MEMORY_OPTIONS}
Example:
  memfs propose --type decision --title "Use pnpm" --body "npm rewrites the lockfile."
"""


def run(arguments: Arguments) -> Decision:
    return arguments.workspace.propose(**new_memory(arguments))


def new_memory(arguments: Arguments) -> dict[str, Any]:
    """What `propose` and `supersede` both take."""
    return {
        "title": arguments.either("<title>", "--title") or "",
        "body": body_from(arguments.either("<body>", "--body"), arguments["--content-file"]) or "",
        "type": arguments["--type"],
        "scope_kind": arguments["--scope-kind"],
        "visibility": arguments["--visibility"],
        "expires": arguments["--expires"],
        "reason": arguments["--reason"] or "",
        "allow": arguments.words("--allow"),
        **({"tags": arguments.words("--tags")} if arguments["--tags"] else {}),
        **({"paths": arguments["--path"]} if arguments["--path"] else {}),
    }


show = decision_lines
