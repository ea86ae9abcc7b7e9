"""A whole store read straight from its objects, with no cache to trust."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from memfs.errors import MemfsError
from memfs.model.content import Content, is_around
from memfs.model.heads import fold
from memfs.model.memory import Memory, newest_first
from memfs.model.operation import Operation
from memfs.model.revision import Recorded
from memfs.store.objects import CONTENT, OPS, Damage, Objects

# How much text is kept in memory. The rest is read again when it is wanted.
_HELD_CHARS = 20_000_000


class Texts(Mapping[str, Content]):
    """The content objects that are whole, by name."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._held: dict[str, Content | None] = {}
        self._room = _HELD_CHARS

    def add(self, name: str, content: Content) -> None:
        self._room -= len(content.body) + 1000
        self._held[name] = content if self._room > 0 else None

    def __getitem__(self, name: str) -> Content:
        content = self._held[name] or self._objects.content(name)
        if isinstance(content, Damage):
            raise MemfsError("store_changed", "The store changed while it was being read.", "Run it again.")
        return content

    def __contains__(self, name: object) -> bool:
        return name in self._held

    def __iter__(self) -> Iterator[str]:
        return iter(self._held)

    def __len__(self) -> int:
        return len(self._held)


class Scan:
    def __init__(self, objects: Objects, see: Callable[[Memory, Content], None] = lambda *_: None) -> None:
        """`see` gets most memories as they finally stand, each while its text is at hand."""
        self.track = objects.track
        self.operations: dict[str, Operation] = {}
        self.histories: dict[str, list[Recorded]] = defaultdict(list)
        self.contents = Texts(objects)
        # The memory that each of them belongs to.
        self.owners: dict[str, str] = {}
        # Erasure's stubs are here too, by kind and name.
        self.damaged: dict[tuple[str, str], Damage] = {}
        folded: dict[str, Memory] = {}
        for name in objects.track(objects.names(OPS), "Checking operations"):
            parsed = objects.operation(name)
            if isinstance(parsed, Damage):
                self.damaged[OPS, name] = parsed
                continue
            self.operations[name], recorded = parsed
            for id_, time, revision, _ in recorded:
                self.histories[revision.memory].append(Recorded(id_, time, revision))
        for name in objects.track(objects.names(CONTENT), "Checking texts"):
            content = objects.content(name)
            if isinstance(content, Damage):
                self.damaged[CONTENT, name] = content
                continue
            self.contents.add(name, content)
            history = self.histories.get(content.memory, ())
            self.owners[name] = history[0].revision.memory if history else content.memory
            # Most memories have one revision, and can be derived while their text is at hand.
            if len(history) == 1 and history[0].revision.content == name:
                memory = folded[self.owners[name]] = fold(history, {name: content}.get)
                see(memory, content)
        self.memories = {
            id_: folded.get(id_) or fold(history, self.contents.get)
            for id_, history in self.histories.items()
        }
        self.erased = {memory.id for memory in self.memories.values() if memory.erased}
        self._recallable: dict[str, list[Memory]] = defaultdict(list)
        for memory in sorted(self.memories.values(), key=newest_first):
            if memory.recallable:
                self._recallable[memory.type].append(memory)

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
