"""Keeping one store's vectors up with its memories."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from memfs.core.checkout import Checkout
from memfs.meaning.model import Model
from memfs.meaning.passages import RULES, passages
from memfs.model.content import own_summary
from memfs.model.memory import Memory
from memfs.store.cache import signs
from memfs.store.query import ERASED
from memfs.store.store import ContentLost, Store
from memfs.store.vectors import Embedded, VectorFile, vector_folder

if TYPE_CHECKING:
    from memfs.meaning.encoder import Vector

Embed = Callable[[Sequence[str]], Iterable["Vector"]]

# How many memories are embedded between one save and the next.
BATCH = 8


class Backlog:
    def __init__(self, checkout: Checkout, store: Store, model: Model) -> None:
        self.store = store
        self._checkout = checkout
        self._name = f"{model.key[:16]}-{RULES}"
        self.vectors = VectorFile(f"{vector_folder(store, checkout.private)}/{self._name}")

    def make_file(self) -> None:
        if not self.vectors.generation():
            self._checkout.attach_private()
            self.vectors.create()

    def link(self, *, afresh: bool = False) -> str | None:
        """Find what vectors the memories have, which another checkout may have made. Returns their stamp."""
        # Where nothing can be written, every memory waits.
        with suppress(OSError):
            self.make_file()
        source = f"{self._name} {self.vectors.generation()}"
        if afresh or not signs.stamp(self.store, source):
            # A checkout that had not seen an erasure may have embedded the text again.
            with suppress(OSError):
                self.vectors.erase(self.store.erased_ids())
            signs.link(self.store, source, self.vectors.signs, afresh=afresh)
        return signs.stamp(self.store, source)

    def texts(self, rows: Sequence[int]) -> list[tuple[Memory, list[str]]]:
        """Read the passages of those among the rows that nobody has embedded meanwhile."""
        waiting = signs.still_waiting(self.store, rows).values()
        found = self.vectors.signs([memory.content for memory in waiting])
        signs.fill(self.store, rows, found)
        texts = []
        for memory in (memory for memory in waiting if memory.content not in found):
            with suppress(ContentLost):
                content = self.store.text(memory)
                texts.append((memory, passages(memory.title, content.body, own_summary(content))))
        return texts

    def embed(self, rows: Sequence[int], embed: Embed) -> int:
        """Embed and save those among the rows that still wait. Returns how many they were."""
        from memfs.meaning.packing import pack_numbers, pack_signs

        texts = self.texts(rows)
        if not texts:
            return 0
        vectors = iter(embed([passage for _, each in texts for passage in each]))
        done = []
        for memory, each in texts:
            own = [next(vectors) for _ in each]
            done.append(Embedded(memory.content, memory.id, pack_signs(own), pack_numbers(own)))

        def erased() -> set[str]:
            self.store.expire()
            return self.store.ids(ERASED._replace(ids=[text.memory for text in done]))

        self.vectors.add(done, erased)
        signs.fill(self.store, rows, {text.content: text.signs for text in done})
        return len(done)


def backlogs(checkout: Checkout, model: Model) -> list[Backlog]:
    return [Backlog(checkout, store, model) for store in checkout.stores()]
