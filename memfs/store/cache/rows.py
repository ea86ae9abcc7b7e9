"""What the cache keeps of one memory, worked out from its history and its text."""

from collections.abc import Iterator
from typing import NamedTuple

from memfs.model.content import Content, can_be_followed
from memfs.model.globs import literal_start
from memfs.model.heads import fold, namings
from memfs.model.memory import Memory
from memfs.model.revision import OPEN, Recorded
from memfs.model.task import as_task
from memfs.model.text import fingerprint
from memfs.model.vocabulary import TASK
from memfs.store.cache.schema import pack
from memfs.store.objects import Damage, Objects


class Derived(NamedTuple):
    # Its rows of the tables `memories`, `records` and `labels`.
    memory: tuple[object, ...]
    record: tuple[int, bytes]
    labels: list[tuple[str, str, int]]
    # The owner of each content object that was read, or None if it could not be used.
    owners: dict[str, str | None]
    # Its id, if it is erased.
    erased: str | None
    is_imported: bool


def derive(objects: Objects, job: tuple[int, list[Recorded]]) -> Derived:
    """Make a memory's rows. The job is its row's number and its history."""
    row, history = job
    texts: dict[str, Content] = {}
    owners: dict[str, str | None] = {}

    def load(name: str) -> Content | None:
        content = objects.content(name)
        if isinstance(content, Damage):
            owners[name] = None
            return None
        owners[name], texts[name] = content.memory, content
        return content

    memory = fold(history, load)
    standing = (memory.status, memory.recallable, memory.erased, memory.diverged, memory.instant)
    return Derived(
        memory=(row, memory.id, memory.kind, memory.type, *standing, not memory.content),
        record=(row, pack(memory)),
        labels=[(name, value, row) for name, value in _labels(memory, history, texts.get(memory.content))],
        owners=owners,
        erased=memory.id if memory.erased else None,
        is_imported="source" in memory.links,
    )


def _labels(memory: Memory, history: list[Recorded], content: Content | None) -> Iterator[tuple[str, str]]:
    for name, targets in memory.links.items():
        # Nothing is looked up by `imported`, and every imported memory has one.
        yield from ((name, target) for target in targets if name != "imported")
    if memory.proposed:
        yield "target", memory.proposed.target
    if memory.proposed and memory.status != "applied":
        changed = [revision.memory for revision in memory.proposed.revisions if revision.parents]
        yield from (("changes", id_) for id_ in changed)
        if memory.proposed.withholds and memory.status in OPEN:
            yield from (("withholds", id_) for id_ in changed)
    yield from ((naming, str(number)) for naming, number in namings(history).items())
    if len(history) > 1 and any(entry.revision.type == "risk" for entry in history):
        yield "was", "risk"
    if content:
        yield "slug", content.slug
        if memory.withheld:
            yield "withheld", "yes"
        yield "fingerprint", fingerprint(content.title, content.body)
        yield from (("tag", tag.casefold()) for tag in content.tags)
        yield from (("path", path) for path in content.paths)
        yield from (("place", f"{literal_start(path)}\n{path}") for path in content.paths)
        if memory.type == TASK:
            yield "task", as_task(memory, content).status
        if content.expires:
            yield "expires", content.expires
        if "root" in content.source:
            yield "root", content.source["root"]
            if can_be_followed(content.source["root"], content.source.get("format", "")):
                yield "document", content.source["root"]
