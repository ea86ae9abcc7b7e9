"""The help that lists commands: the everyday ones, all of them, or those that share a first word."""

from collections.abc import Sequence
from textwrap import fill

from memfs_cli.catalog import Command, commands_under, load, names_in

GROUPS = ("Start", "Write", "Read", "Review", "Correct", "Publish", "Share", "Connect")
_WIDTH = 80

OVERVIEW = """\
memfs keeps a project's memory for coding agents in plain files.

Usage: memfs COMMAND [options]

Get started
  init      Start a memory for this project, from the notes that it already has
  setup     Connect a coding agent, such as claude, codex or cursor
  status    Say what is stored, and what needs your attention

Write and find
  remember  Store a memory, for yourself or for the project
  import    Read more notes, decision records or rule files
  search    Find the memories that match some words or a question
  list      List memories, newest first
  show      Show one memory

Keep it true
  drift     List the memories whose code has changed
  edit      Change a memory in your editor
  correct   Mark a memory as wrong, confirm it, or erase it
  review    Approve or reject what agents have proposed

Work as a team
  diff      Show a reviewer what this branch does to the memory
  export    Write the memory out as Markdown, or as a site with `export html`
  verify    Check that the memory is intact and its export is current, as in CI

`memfs COMMAND --help` explains a command. `memfs help all` lists the rest.
"""


def everything() -> str:
    """List every command. A family that is a tool of its own has one line, which leads to its help."""
    grouped: dict[str, list[tuple[str, str]]] = {group: [] for group in GROUPS}
    for word, module in names_in().items():
        top = load(module)
        if hasattr(top, "SUMMARY"):
            grouped[top.GROUP].append((word, f"{top.SUMMARY} See `memfs {word} --help`."))
        elif top.GROUP:
            grouped[top.GROUP] += map(_row, commands_under(word, module))
    width = max(len(name) for rows in grouped.values() for name, _ in rows)
    sections = "\n\n".join(f"{group}\n{_table(rows, width)}" for group, rows in grouped.items())
    return f"""\
Usage: memfs COMMAND [options]

{sections}

`memfs COMMAND --help` explains a command, and --json makes it print JSON.
`memfs --version` prints the version.
Exit status: 0 done, 1 refused or failed, 2 wrong usage, 128 stale history.
"""


def family(commands: Sequence[Command]) -> str:
    """List the commands that share a first word."""
    first = commands[0]
    example = first.declared("EXAMPLE") or f"  {first.example}"
    return f"""\
{first.declared("ABOUT")}
Usage: memfs {first.name.split()[0]} COMMAND [options]

{_table([_row(command) for command in commands])}

Example:
{example.rstrip()}

Add --help to one of them for its options.
"""


def of_command(command: Command) -> str:
    """Give a command's help. One that stands for its whole family, as `export` does, names the others."""
    module = names_in().get(command.name)
    others = [each for each in commands_under(command.name, module) if each != command] if module else []
    return f"{command.usage}\nSee also:\n{_table([*map(_row, others)])}" if others else command.usage


def _row(command: Command) -> tuple[str, str]:
    return command.name, command.module.USAGE.partition("\n")[0]


def _table(rows: Sequence[tuple[str, str]], width: int = 0) -> str:
    width = width or max(len(name) for name, _ in rows)
    indent = " " * (width + 4)
    return "\n".join(
        fill(text, _WIDTH, initial_indent=f"  {name:<{width}}  ", subsequent_indent=indent)
        for name, text in rows
    )
