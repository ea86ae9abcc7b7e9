from memfs.core.caveats import UNREVIEWED, caveat_lines
from memfs.model.text import preview
from memfs.recall.hits import EXPIRED
from memfs.recall.search import Result
from memfs_cli.commands import Arguments, Lines
from memfs_cli.projects import in_each_project

GROUP = "Read"
JSON_KEY = "results"
USAGE = """\
Find the memories that best match some words or a question.

Usage:
  memfs search [options] [--type=TYPE]... [--tags=TAGS]... [--path=PATH]... <query>...

Any text is a query. Words in double quotes are matched as a phrase.

Options:
  -k, --type=TYPE       Only these types.
  --tags=TAGS           Also --tag: only memories with all of these tags.
  --path=PATH           Only memories about this file, folder or glob.
  --scope=SCOPE         Only this scope.
  --since=DATE          Only memories of this date or later.
  --until=DATE          Only memories of this date or earlier.
  --all-projects        Search every project on this machine.
  -l, --limit=N         At most this many; 0 for no limit [default: 10].

Example:
  memfs search "why do we pin pnpm" --type decision
"""


def run(arguments: Arguments) -> list[Result]:
    query = " ".join(arguments["<query>"])
    found = in_each_project(arguments, lambda workspace: workspace.search(query, **arguments.options()))
    return sorted(found, key=lambda result: -result.score)[: arguments["--limit"] or None]


def show(results: list[Result]) -> Lines:
    for result in results:
        date = (result.timestamp or "undated")[:10]
        remarks = [UNREVIEWED if result.unreviewed else "", EXPIRED if result.expired else ""]
        facts = filter(None, [result.id, result.project, result.scope, date, *remarks])
        yield f"{preview(result.title, 100)}  ({', '.join(facts)})"
        yield f"    {result.snippet}"
        yield from (f"    ! {line}" for line in caveat_lines(result))
    if not results:
        yield "No memory matches."
