"""Knowing that a concept's file is still what rendering would give, without reading its memory's text."""

from collections.abc import Callable
from contextlib import suppress

from memfs.model.ids import digest
from memfs.model.memory import Memory
from memfs.outputs.plan import Job, Source
from memfs.store.store import Store
from memfs.system.files import entries, read_file
from memfs.text.markdown import RENDERER_VERSION

_MEMO = f"concepts {RENDERER_VERSION}"
# Rendering this many is cheaper than writing down what they gave.
_WORTH_NOTING = 100


class KnownConcepts:
    """The cache keeps a mark for each rendered concept: a hash of its bytes and of all that went into it."""

    def __init__(self, job: Job) -> None:
        # A check of the output trusts no cache.
        self._cache = job.source.cache if isinstance(job.source, Store) else None
        self._earlier = set(self._cache.memo(_MEMO) or ()) if self._cache else set()
        self._is_worth_looking = bool(self._earlier and entries(job.output.folder))
        self._marks: set[str] = set()
        # One function serves for every file, since a bundle may have 100,000.
        self._read_file: Callable[[str], bytes] = lambda path: read_file(f"{job.output.folder}/{path}")
        # The paths at which the right file stands already.
        self.reused: set[str] = set()

    def read(self, path: str, memory: Memory, links: str) -> tuple[bytes, str] | None:
        """Read the file at a path, with its mark, if it was rendered from just this and is unchanged."""
        if self._is_worth_looking:
            with suppress(OSError):
                data = self._read_file(path)
                if (mark := mark_of(path, memory, links, data)) in self._earlier:
                    return data, mark
        return None

    def reuse(self, path: str) -> Source:
        """Note that the file at a path is right, and give what reads it."""
        self.reused.add(path)
        return self._read_file

    def add(self, mark: str) -> None:
        self._marks.add(mark)

    def save(self) -> None:
        if self._cache and len(self._marks - self._earlier) >= _WORTH_NOTING:
            self._cache.set_memos({_MEMO: [*self._marks]}, volatile=False)


def mark_of(path: str, memory: Memory, links: str, data: bytes) -> str:
    made_from = f"{path} {memory.content} {memory.type} {memory.status} {memory.timestamp} {links}\0"
    return digest(made_from.encode() + data)[:24]
