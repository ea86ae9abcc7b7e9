"""A whole store read straight from its objects, with no cache to trust."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from memfs.errors import MemfsError
from memfs.model.content import Content, is_around
from memfs.model.heads import fold
from memfs.model.memory import Memory, newest_first
from memfs.model.operation import Operation
from memfs.model.revision import Recorded
from memfs.store.objects import CONTENT, OPS, Damage, Objects
from memfs.system.parallel import in_halves

# How much text is kept in memory: enough for an ordinary project. The rest is read again when it is wanted.
_HELD_CHARS = 4_000_000

_Deriver = Callable[[Memory, Content], str]


class Texts(Mapping[str, Content]):
    """The content objects that are whole, by name."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        # The memory that each of them belongs to.
        self.owners: dict[str, str] = {}
        self._held: dict[str, Content] = {}
        self._room = _HELD_CHARS

    def offer(self, name: str, content: Content) -> None:
        self._room -= len(content.body) + 1000
        if self._room > 0:
            self._held[name] = content

    def __getitem__(self, name: str) -> Content:
        if name not in self.owners:
            raise KeyError(name)
        content = self._held.get(name) or self._objects.content(name)
        if isinstance(content, Damage):
            raise MemfsError("store_changed", "The store changed while it was being read.", "Run it again.")
        return content

    def __contains__(self, name: object) -> bool:
        return name in self.owners

    def __iter__(self) -> Iterator[str]:
        return iter(self.owners)

    def __len__(self) -> int:
        return len(self.owners)


class Scan:
    def __init__(self, objects: Objects, derivers: Mapping[str, _Deriver] = {}) -> None:
        """Each deriver gets most memories as they finally stand, each while its text is at hand.

        It may run in another process, so only what it returns counts. `derived` has that by name and id.
        """
        self.track = objects.track
        self.operations: dict[str, Operation] = {}
        self.histories: dict[str, list[Recorded]] = defaultdict(list)
        self.contents = Texts(objects)
        self.derived: dict[str, dict[str, str]] = defaultdict(dict)
        # Erasure's stubs are here too, by kind and name.
        self.damaged: dict[tuple[str, str], Damage] = {}
        self._read_operations(objects)
        self.memories = self._read_texts(objects, derivers)
        self.erased = {memory.id for memory in self.memories.values() if memory.erased}
        self._recallable: dict[str, list[Memory]] = defaultdict(list)
        for memory in sorted(self.memories.values(), key=newest_first):
            if memory.recallable:
                self._recallable[memory.type].append(memory)

    def _read_operations(self, objects: Objects) -> None:
        for name in objects.track(objects.names(OPS), "Checking operations"):
            parsed = objects.operation(name)
            if isinstance(parsed, Damage):
                self.damaged[OPS, name] = parsed
                continue
            self.operations[name], recorded = parsed
            for id_, time, revision, _ in recorded:
                self.histories[revision.memory].append(Recorded(id_, time, revision))

    def _read_texts(self, objects: Objects, derivers: Mapping[str, _Deriver]) -> dict[str, Memory]:
        """Another process may read half. Of each text, it sends back what a memory is folded from."""
        folded: dict[str, Memory] = {}

        def read(name: str) -> tuple[Content | Damage, Sequence[str]]:
            content = objects.content(name)
            if isinstance(content, Damage):
                return content, ()
            self.contents.offer(name, content)
            history = self.histories.get(content.memory, ())
            id_ = history[0].revision.memory if history else content.memory
            outline = Content(id_, content.title, content.slug, "", content.tags, content.paths, content.date)
            # Most memories have one revision, and so stand as they finally will.
            if derivers and len(history) == 1 and history[0].revision.content == name:
                memory = folded[id_] = fold(history, {name: content}.get)
                return outline, [derive(memory, content) for derive in derivers.values()]
            return outline, ()

        names, outlines = objects.names(CONTENT), {}
        found = in_halves(read, names, self.track, "Checking texts")
        for name, (outline, derived) in zip(names, found, strict=True):
            if isinstance(outline, Damage):
                self.damaged[CONTENT, name] = outline
                continue
            outlines[name], self.contents.owners[name] = outline, outline.memory
            for deriver, value in zip(derivers, derived, strict=False):
                if value:
                    self.derived[deriver][outline.memory] = value
        return {id_: folded.get(id_) or fold(each, outlines.get) for id_, each in self.histories.items()}

    def recallable_counts(self) -> dict[str, int]:
        return {type_: len(memories) for type_, memories in self._recallable.items()}

    def newest(self, type_: str, limit: int) -> list[Memory]:
        return self._recallable[type_][:limit]

    outlines = newest

    def imported_around(self, place: str) -> set[str]:
        recallable = (memory for of_type in self._recallable.values() for memory in of_type)
        return {m.id for m in recallable if is_around(self.text(m).source.get("root", ""), place)}

    def text(self, memory: Memory) -> Content:
        return self.contents[memory.content]
