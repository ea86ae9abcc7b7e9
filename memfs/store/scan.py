"""A whole store read straight from its objects, with no cache to trust."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.model.content import Content, is_around
from memfs.model.heads import fold, in_effect, namings
from memfs.model.memory import Memory, newest_first
from memfs.model.operation import BRANCH_NOTES, Operation
from memfs.model.revision import Recorded
from memfs.model.vocabulary import TASK
from memfs.store.objects import CONTENT, OPS, Damage, Objects
from memfs.system.parallel import alongside

# Gives some hashes, say, for a memory and its text. It may run in another process.
Deriver = Callable[[Memory, Content], dict[str, str]]


# Fewer memories are read in less time than a second process takes to start.
_WORTH_HALVING = 3000


class _Folded(NamedTuple):
    memories: list[Memory]
    # For each content object that was read: its owner, or what is wrong with it.
    texts: dict[str, str | Damage]
    derived: dict[str, dict[str, str]]


class Scan:
    """Reads and checks every object, and folds the revisions into memories. It keeps no bodies."""

    def __init__(self, objects: Objects, derive: Deriver | None = None) -> None:
        """`derive` gets each memory that has a text, which saves reading that text again."""
        self.objects = objects
        self.operations: dict[str, Operation] = {}
        self.histories: dict[str, list[Recorded]] = defaultdict(list)
        self.memories: dict[str, Memory] = {}
        # For each content object that is whole, the id of the memory that it belongs to.
        self.owners: dict[str, str] = {}
        # By kind and name. Erasure's stubs are here too.
        self.damaged: dict[tuple[str, str], Damage] = {}
        # What `derive` gave, by its keys and then by memory.
        self.derived: dict[str, dict[str, str]] = defaultdict(dict)
        self._named: set[str] = set()
        self._read_operations(objects)
        self._read_memories(derive)
        self.erased = {memory.id for memory in self.memories.values() if memory.erased}
        self._recallable: dict[str, list[Memory]] = defaultdict(list)
        for memory in sorted(self.memories.values(), key=newest_first):
            if memory.recallable:
                self._recallable[memory.type].append(memory)

    def _read_operations(self, objects: Objects) -> None:
        with_dependents = set()
        for name in objects.track(objects.names(OPS), "Checking operations"):
            parsed = objects.operation(name)
            if isinstance(parsed, Damage):
                self.damaged[OPS, name] = parsed
                continue
            self.operations[name], recorded = parsed
            for entry in recorded:
                self.histories[entry.revision.memory].append(entry.without_source())
                if entry.dependent:
                    with_dependents.add(entry.revision.memory)
                if entry.naming:
                    self._named.add(entry.revision.memory)
        for id_ in with_dependents:
            if history := in_effect(self.histories.pop(id_)):
                self.histories[id_] = history
            if not namings(history):
                self._named.discard(id_)

    def _read_memories(self, derive: Deriver | None) -> None:
        names, ids = set(self.objects.names(CONTENT)), [*self.histories]
        middle = len(ids) // 2 if len(ids) >= _WORTH_HALVING else len(ids)
        fold_all = partial(self._fold, names, derive)
        with alongside(partial(fold_all, ids[middle:]), worth_it=middle < len(ids)) as second_half:
            halves = fold_all(self.objects.track(ids[:middle], "Checking texts")), second_half()
        for memories, texts, derived in halves:
            self.memories |= {memory.id: memory for memory in memories}
            for name, owner in texts.items():
                self._note_text(name, owner)
            for key, by_memory in derived.items():
                self.derived[key] |= by_memory
        # Earlier revisions, reasons, and objects that nothing names.
        for name in names - self.owners.keys():
            self._note_text(name, _owner(self.objects.content(name)))

    def _fold(self, names: set[str], derive: Deriver | None, ids: Iterable[str]) -> _Folded:
        folded = _Folded([], {}, defaultdict(dict))
        # The texts that were read for the memory at hand.
        texts: dict[str, Content] = {}

        def load(name: str) -> Content | None:
            if name in names:
                content = self.objects.content(name)
                folded.texts[name] = _owner(content)
                if isinstance(content, Content):
                    texts[name] = content
            return texts.get(name)

        for id_ in ids:
            memory = fold(self.histories[id_], load)
            folded.memories.append(memory)
            if derive and memory.content:
                for key, value in derive(memory, texts[memory.content]).items():
                    folded.derived[key][id_] = value
            texts.clear()
        return folded

    def _note_text(self, name: str, owner: str | Damage) -> None:
        if isinstance(owner, Damage):
            self.damaged[CONTENT, name] = owner
        else:
            self.owners[name] = owner

    def content(self, name: str) -> Content:
        """The content object of this name, which is one of `owners`."""
        content = self.objects.content(name)
        if isinstance(content, Damage):
            raise MemfsError("store_changed", "The store changed while it was being read.", "Run it again.")
        return content

    def get(self, id_: str) -> Memory | None:
        return self.memories.get(id_)

    def history(self, id_: str) -> list[Recorded]:
        return self.histories.get(id_, [])

    def text_named(self, name: str) -> Content | None:
        return self.content(name) if name in self.owners else None

    def named_with_id(self) -> set[str]:
        return self._named

    def branch_notes(self) -> dict[str, int]:
        numbers = ((id_, namings(self.history(id_)).get(BRANCH_NOTES)) for id_ in self._named)
        return {id_: number for id_, number in numbers if number}

    def recallable_counts(self) -> dict[str, int]:
        return {type_: len(memories) for type_, memories in self._recallable.items()}

    def newest(self, type_: str, limit: int) -> list[Memory]:
        return self._recallable[type_][:limit]

    outlines = newest

    def pinned(self) -> list[Memory]:
        recallable = (m for type_, of_type in self._recallable.items() if type_ != TASK for m in of_type)
        return sorted((memory for memory in recallable if memory.pinned), key=newest_first)

    def imported_around(self, *places: str) -> set[str]:
        recallable = (memory for of_type in self._recallable.values() for memory in of_type)
        roots = ((m.id, self.text(m).source.get("root", "")) for m in recallable)
        return {id_ for id_, root in roots if any(is_around(root, at) for at in places)}

    def text(self, memory: Memory) -> Content:
        return self.content(memory.content)


def _owner(content: Content | Damage) -> str | Damage:
    return content if isinstance(content, Damage) else content.memory
