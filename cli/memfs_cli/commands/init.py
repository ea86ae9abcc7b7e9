from collections.abc import Sequence
from itertools import groupby

import memfs
from memfs.errors import usage_error
from memfs.govern.actor import evident_actor
from memfs.model.operation import is_agent
from memfs.model.text import first_few, flatten, plural, preview
from memfs.model.vocabulary import type_label
from memfs.project.init import Initialised
from memfs.sources.finding import Finding
from memfs_cli import terminal, user_input
from memfs_cli.commands import Arguments, Lines, import_, verify
from memfs_cli.commands.export import memory as export

_MOST_DRIFTED = 3
_MOST_NAMED = 10

GROUP = "Start"
WITHOUT = ("--project", "--scope-key")
USAGE = """\
Start a memory for this project in .sibyl/, from the notes that it already has.

Usage:
  memfs init [options] [--import=PATH]... [<path>...]

With no path it finds the project's decision records and agents' rules and notes, and at a
terminal asks whether to import them. It never takes what is private or ignored.
It then exports the memory and verifies it. It touches nothing else in the project,
and is safe to run again. If Sibyl has an export in .sibyl/memory, that is imported too.

Options:
  --import=PATH         A file or folder of notes, or `auto` for all that it finds.
                        May be repeated, or followed by more paths.
  --scope=SCOPE         project or private. Needed for a path outside the project or ignored by git.
  --name=NAME           The project's name, if not the folder's.

Example:
  memfs init --import docs/adr
  memfs init --import auto
"""


def run(arguments: Arguments) -> Initialised:
    if arguments["<path>"] and not arguments["--import"]:
        raise usage_error(
            "`memfs init` starts a project in the current folder.", "Name notes with --import PATH."
        )
    paths = [*arguments["--import"], *arguments["<path>"]]
    may_ask = (
        terminal.is_interactive() and not arguments.json and not is_agent(evident_actor(arguments["--actor"]))
    )
    return memfs.init(
        imports=paths,
        track=terminal.track,
        ask=_ask if may_ask else None,
        **arguments.keywords("--scope", "--name", "--actor"),
    )


def _ask(found: Sequence[Finding]) -> bool:
    rows = [(flatten(each.path), plural(each.memories, type_label(each.type).lower())) for each in found]
    terminal.print_stderr("Found in this project:", *(f"  {line}" for line in terminal.table(rows)))
    return user_input.agrees("Import them? The files stay as they are.")


def show(result: Initialised) -> Lines:
    verb = "Created" if result.created else "Found"
    yield f"{verb} .sibyl/ for {result.project_name} ({result.project_id})."
    if result.found:
        yield f"Found notes in {first_few([*map(flatten, result.found)], _MOST_NAMED)}."
    if result.imported:
        yield from import_.show(result.imported._replace(next_step=None))
    yield from export.show(result.exported)
    yield from verify.show(result.verification)
    yield from _drift_lines(result)
    if result.suggestions:
        yield f"\nNot imported yet: {first_few([*map(flatten, result.suggestions)], _MOST_NAMED)}"
        yield "To import them:   memfs init --import auto"
    yield "\nNext:"
    yield from (f"  {step}" for step in result.next_steps)


def _drift_lines(result: Initialised) -> Lines:
    worst = [next(group) for _, group in groupby(result.drifted, key=lambda found: found.id)]
    if worst:
        yield f"\n{plural(len(worst), 'memory')} may be out of date with the code (`memfs drift`):"
    for found in worst[:_MOST_DRIFTED]:
        yield f"  {preview(found.title, 50)}: {flatten(found.describe())}"
