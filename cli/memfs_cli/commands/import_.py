from collections import Counter
from collections.abc import Sequence

from memfs.model.text import flatten, plural
from memfs.sources.locating import Note
from memfs.sources.receipt import Entry, Imported
from memfs.store.scopes import AUDIENCE
from memfs_cli.commands import Lines
from memfs_cli.receipts import changed_output_lines, refusal_lines
from memfs_cli.terminal import table

GROUP = "Start"
USAGE = """\
Read notes into memory: Markdown, decision records, JSON Lines and other tools' memory.

Usage:
  memfs import [options] [--allow=RULE]... [<path>...]

With no path it reads the earlier sources again. Sources are never modified.
Files in the project that git does not ignore go to project, and others to private.
Documents that go to project are followed: recall answers from them as they are, with no
further import, and `memfs export` on the default branch records their changes.

Options:
  --preview             Show what would happen, and write nothing.
  --scope=SCOPE         Put everything in this scope.
  -k, --type=TYPE       Give everything this type.
  --format=FORMAT       Read the files as this format, whatever they look like.
  --once                Copy the files as they are now, and do not follow them.
  --again               Take in a cleaned source whose memory was erased, as a new memory.
  --force               Take a file's text, tags, paths and type even where they were revised since.

Example:
  memfs import docs/adr --preview
"""


def show(result: Imported) -> Lines:
    if result.preview:
        yield from entry_lines(result.memories)
    counts = {"added": result.added, "revised": result.revised, "proposed": result.proposed}
    counts["unchanged"] = result.unchanged
    counts |= {"left out": len(result.left_out), "vanished": len(result.vanished)}
    tally = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "no notes were found"
    name = "Preview, nothing written" if result.preview else f"Import {result.import_id or 'wrote nothing'}"
    yield f"{name}: {tally}."
    for scope, count in Counter(entry.scope for entry in result.memories).items():
        yield f"  {plural(count, 'memory')} in {scope}, visible to {AUDIENCE[scope]}."
    if result.followed and result.added:
        yield "  The documents are followed: go on editing them, and memfs keeps up."
    if retired := Counter(entry.status for entry in result.memories if entry.status != "active"):
        listed = ", ".join(f"{count:,} {status}" for status, count in sorted(retired.items()))
        yield f"  Kept, but not served as current: {listed}. See `memfs list --all`."
    yield from note_lines(result.left_out, result.remarks)
    for path, id_ in result.vanished:
        yield f"  vanished: {path} ({id_})"
    if result.vanished:
        yield "  A followed file's memory leaves recall with it. Any other stays until `memfs tombstone ID`."
    yield from changed_output_lines(result.outputs, result.next_step)


def entry_lines(entries: Sequence[Entry]) -> Lines:
    return table([(entry.outcome, entry.id, entry.scope, entry.status, entry.title) for entry in entries])


def note_lines(left_out: Sequence[Note], remarks: Sequence[Note]) -> Lines:
    for heading, notes in (("left out", left_out), ("note", remarks)):
        yield from (f"  {heading}: {flatten(path)}: {reason}" for path, reason in notes)
    yield from refusal_lines(reason for _, reason in left_out)
