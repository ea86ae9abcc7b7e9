import shutil
import textwrap
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from memfs.branches.divergence import Divergence, Side
from memfs.branches.resolve import Resolution
from memfs.model.operation import is_agent
from memfs.model.text import flatten, plural
from memfs_cli import prompts, terminal
from memfs_cli.commands import Arguments, Lines
from memfs_cli.receipts import changed_output_lines
from memfs_cli.user_input import read_text

GROUP = "Correct"
USAGE = """\
Settle merge conflicts in memory, and memories that two branches changed differently.

Usage:
  memfs resolve [options] [--allow=RULE]... [<handle>]

With no choice given it lists them side by side and, at a terminal, asks about each. It also
settles git's conflicts in memfs's files: an erased object stays erased, and outputs are exported.
New text alone keeps the more restrictive status. An agent's choice becomes a proposal.

Options:
  --keep=REVISION       The side to keep: its letter, or the start of its revision.
  --title=TITLE         A new title.
  --content=TEXT        A new body, or - for stdin.
  --content-file=FILE   Read a new body from a file.

Examples:
  memfs resolve
  memfs resolve use-pnpm --keep b --reason "The migration has landed"
"""
_CONTEXT_LINES = 2


def run(arguments: Arguments) -> Resolution:
    workspace = arguments.workspace
    body = read_text(arguments["--content"], arguments["--content-file"])
    result = workspace.resolve(arguments["<handle>"], body=body, **arguments.options())
    if result.joined or arguments.json or not terminal.is_interactive() or is_agent(workspace.actor):
        return result
    for divergence in result.divergences:
        terminal.print_stderr(*_side_by_side(divergence))
        # The keys for editing, skipping and quitting are no side's letter, with up to twelve sides.
        letters = "".join(side.letter for side in divergence.sides[:12])
        answer = prompts.choose_key(
            f"Keep {', '.join(letters)}; (w)rite new text; (s)kip; (q)uit?", f"{letters}wsq"
        )
        if answer == "q":
            break
        if answer != "s":
            result = _join(arguments, result, divergence, answer)
    return result


def _join(arguments: Arguments, so_far: Resolution, divergence: Divergence, answer: str) -> Resolution:
    bodies = "\n\n".join(dict.fromkeys(side.body for side in divergence.sides))
    body = prompts.edit(bodies) if answer == "w" else None
    if body == "":
        return so_far
    result = arguments.workspace.resolve(
        divergence.id,
        keep=answer if body is None else None,
        body=body,
        expected_revision=divergence.revision,
        **arguments.keywords("--reason", "--allow"),
    )
    return result._replace(joined=[*so_far.joined, *result.joined], scrubbed=so_far.scrubbed)


def show(result: Resolution) -> Lines:
    for joined in result.joined:
        yield f"Proposed as {joined.proposal_id}." if joined.proposal_id else f"Joined {joined.id}."
    if result.scrubbed:
        yield f"Scrubbed {plural(result.scrubbed, 'object')} of erased memory."
    if not result.divergences:
        yield "No divergence is left." if result.joined else "Nothing has diverged."
    elif result.joined:
        yield f"{plural(len(result.divergences), 'divergence')} left: `memfs resolve`."
    else:
        for divergence in result.divergences:
            yield from _side_by_side(divergence)
            yield f"Join them: memfs resolve {divergence.id} --keep REVISION, or --content TEXT\n"
    yield from changed_output_lines(result.outputs, result.next_step)


def _side_by_side(divergence: Divergence) -> Lines:
    yield f"{divergence.id}  {flatten(divergence.title)}"
    first, *others = divergence.sides
    width = max((shutil.get_terminal_size((100, 24)).columns - 5) // 2, 20)
    for other in others:
        for left, mark, right in _rows(first, other):
            cells = (textwrap.wrap(cell, width) or [""] for cell in (left, right))
            for ours, theirs in zip_longest(*cells, fillvalue=""):
                yield f"  {ours:<{width}} {mark} {theirs}".rstrip()


def _rows(left: Side, right: Side) -> Iterator[tuple[str, str, str]]:
    """Pair the lines, with a bar between those that differ. Long passages that agree are cut."""
    headings = [f"({s.letter}) {s.revision[:12]} {s.time[:16]}Z {s.actor}" for s in (left, right)]
    yield headings[0], " ", headings[1]
    matcher = SequenceMatcher(None, left.lines, right.lines)
    for index, group in enumerate(matcher.get_grouped_opcodes(_CONTEXT_LINES)):
        if index:
            yield "...", " ", "..."
        for tag, i, j, k, m in group:
            for ours, theirs in zip_longest(left.lines[i:j], right.lines[k:m], fillvalue=""):
                yield ours, " " if tag == "equal" else "|", theirs
