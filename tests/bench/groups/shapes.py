"""Stores of awkward shapes. Their objects are written directly, since that many commands would take hours."""

from datetime import UTC, datetime, timedelta

from memfs.model.content import Content, with_text
from memfs.model.ids import digest
from memfs.model.limits import MAX_BODY_BYTES
from memfs.model.operation import Operation
from memfs.model.plan import edit_with_text
from memfs.model.revision import Revision
from memfs.model.times import stamp
from memfs.store.objects import CONTENT, OPS, Objects
from tests.bench import corpus
from tests.bench.everyday import everyday
from tests.bench.report import Within

START = datetime(2026, 1, 1, tzinfo=UTC)


def edit(revision, title, body):
    return edit_with_text(revision, with_text(Content(""), title, body))


def separate(size, title=None):
    return [edit(Revision(f"note_n{n.number}", n.type), title or n.title, n.body) for n in corpus.notes(size)]


def revised(times):
    edits = []
    for note in corpus.notes(times):
        parents = [edits[-1].revision.id()] if edits else []
        edits.append(
            edit(Revision("note_one", "note", number=len(edits) + 1, parents=parents), "One", note.body)
        )
    return edits


def largest():
    body = "\n\n".join(note.body for note in corpus.notes(5000))[:MAX_BODY_BYTES]
    return [edit(Revision("note_large", "note"), "Large", body)]


def project_of(bench, edits):
    """One operation for each edit."""
    project = bench.fresh_folder()
    bench.memfs(project, "init")
    objects = Objects(str(project / ".sibyl"))
    objects.write(CONTENT, [(each.revision.content, each.data) for each in edits])
    operations = [
        Operation(stamp(START + timedelta(seconds=number)), "human:bench", "remember").to_bytes(
            [each.revision]
        )
        for number, each in enumerate(edits)
    ]
    objects.write(OPS, [(digest(data), data) for data in operations])
    bench.memfs(project, "export")
    bench.settle(project)
    return project


def measure(bench):
    shapes = {
        f"{bench.size(100_000):,} separate operations": lambda: separate(bench.size(100_000)),
        f"one memory with {bench.size(5000):,} revisions": lambda: revised(bench.size(5000)),
        f"{bench.size(10_000):,} equal titles": lambda: separate(bench.size(10_000), "The same title"),
        "a 4 MiB body": largest,
    }
    for shape, edits in shapes.items():
        yield from everyday(bench, project_of(bench, edits()), shape, Within(2.5))
