"""Exports."""

from memfs.model.text import plural
from memfs.outputs.results import ExportedFiles, Removed
from memfs_cli.commands import Lines
from memfs_cli.receipts import saved_lines

GROUP = "Publish"
DEFAULT = "memory"
ONE_OFF = "This is a one-off copy outside the project: later corrections and erasures will not reach it."
_IDS_SHOWN = 5


def removed_lines(result: Removed) -> Lines:
    if not (result.removed or result.unlisted):
        yield f"{result.output} holds no export, so there is nothing to remove."
        return
    verb = "Would remove" if result.preview else "Removed"
    yield f"{verb} the export from {result.output} ({plural(result.removed, 'file')}). All else stays."
    yield from saved_lines(result.saved_edits)


def show(result: ExportedFiles | Removed) -> Lines:
    if isinstance(result, Removed):
        yield from removed_lines(result)
        return
    verb = "Would export" if result.preview else "Exported"
    yield f"{verb} {plural(result.memories, 'memory')} to {result.output}."
    yield f"  {result.written:,} written, {result.removed:,} removed; digest {result.content_digest[:16]}"
    for why, ids in (
        ("Shortened to fit", result.shortened),
        ("Left out for size", result.left_out),
        ("Not repeated, since the agent loads the files that they came from", result.already_there),
    ):
        if ids:
            more = ", and more; --json lists all" if len(ids) > _IDS_SHOWN else ""
            yield f"{why}: {plural(len(ids), 'memory')} ({', '.join(ids[:_IDS_SHOWN])}{more})."
    if result.always_loaded:
        yield (
            f"The agent loads those with no paths for every request: {result.always_loaded:,} bytes. "
            "To send less, give them paths, or choose types with --type."
        )
    if result.oversize:
        yield f"Your own text in {result.output} fills the agent's limit. Shorten it, then export again."
    for path in result.displaced:
        yield f"{path} is not memfs's, so it stays, and what would go there was not written."
    yield from saved_lines(result.saved_edits)
    if result.one_off:
        yield ONE_OFF
    elif not result.preview:
        yield "Corrections and erasures reach it from now on; --remove stops that."
