from memfs.model.text import plural
from memfs.outputs.results import Removed
from memfs.project.export import Exported
from memfs_cli.commands import Arguments, Lines
from memfs_cli.commands.export import ONE_OFF, removed_lines
from memfs_cli.receipts import output_lines, saved_lines, source_lines

USAGE = """\
Write the project's memory as Markdown that agents can grep.

Usage:
  memfs export [memory] [options] [--type=TYPE]... [--task-status=LIST]...

Each folder remembers the options that you gave for it, and a new one starts with
those of .sibyl/memory. Private memory is never exported. Without --output, the
project's other outputs are refreshed too, and a merge's conflicts in them are settled.
On the default branch, it first records the committed changes of followed files.

Options:
  -o, --output=DIR      The folder to write, if not .sibyl/memory.
  --notes=N             At most this many memories, spread over the types, or all. 60 unless set.
  --tasks=N             At most this many tasks. 25 unless set.
  --task-status=LIST    Which tasks, with commas between statuses. doing,blocked unless set.
  -T, --type=TYPE       Only these types. All but episode and session unless set.
  --hydrate             Write each note in full. The default.
  --no-hydrate          Write 500-character previews instead.
  --handbook            Compose handbook.md. The default.
  --no-handbook         Leave handbook.md out.
  --writable            Leave the files writable.
  --no-writable         Make the files read-only. The default.
  --reset               Start from the defaults instead of the remembered options.
  --force               Write into a folder that holds other files, or another project's export.
  --remove              Delete what memfs wrote there, and stop refreshing it.
  --preview             Show what would happen, and write nothing.

Examples:
  memfs export
  memfs export memory --output docs/memory --notes 100
"""


def run(arguments: Arguments) -> Exported | Removed:
    if arguments["--remove"]:
        return arguments.workspace.remove_export(arguments["--output"], preview=arguments["--preview"])
    return arguments.workspace.export(
        arguments["--output"],
        hydrate=arguments.switch("--hydrate", "--no-hydrate"),
        handbook=arguments.switch("--handbook", "--no-handbook"),
        writable=arguments.switch("--writable", "--no-writable"),
        **arguments.keywords(
            "--notes", "--tasks", "--task-status", "--type", "--reset", "--force", "--preview"
        ),
    )


def show(result: Exported | Removed) -> Lines:
    if isinstance(result, Removed):
        yield from removed_lines(result)
        return
    if result.recorded:
        recorded = plural(len(result.recorded), "change")
        yield f"{'Would record' if result.preview else 'Recorded'} {recorded} of followed files."
        yield from source_lines(result.recorded)
    verb = "Would export" if result.preview else "Exported"
    yield f"{verb} {plural(result.notes, 'note')} and {plural(result.tasks, 'task')} to {result.output}."
    yield f"  {result.written:,} written, {result.removed:,} removed; digest {result.content_digest[:16]}"
    if result.notes_left_out:
        yield f"The note budget leaves out {plural(result.notes_left_out, 'memory')}. {result.next_step}"
    if result.tasks_left_out:
        yield f"The task budget leaves out {plural(result.tasks_left_out, 'task')}; raise it with --tasks."
    yield from saved_lines(result.saved_edits)
    for path in result.displaced:
        yield f"{path} is not memfs's, so it stays; the generated file is beside it, ending in .memfs.md."
    if result.one_off:
        yield ONE_OFF
    yield from output_lines(result.other_outputs)
    if result.conflict_step:
        yield result.conflict_step
