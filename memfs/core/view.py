"""What the actor may read. Every title, text and reason that a command shows comes through here."""

from collections.abc import Iterable
from typing import NamedTuple

from memfs.core import handles, serving
from memfs.core.checkout import Checkout
from memfs.core.spaces import granted_to, read_spaces, within
from memfs.model.content import Content
from memfs.model.memory import Memory, newest_first
from memfs.store.query import EVERYTHING, Order, Query
from memfs.store.store import Found, Store

# Recall asks for each of its few hits several times: to judge it, to compare it and to show it.
_TEXTS_KEPT = 32


class Subset(NamedTuple):
    """The records of one store that match a query."""

    store: Store
    query: Query


class View:
    """Applies two rules: an agent finds only what its spaces hold, and gets no text of what is withheld."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self._bounds: dict[Store, Query] = {}
        self._withheld: dict[Store, set[str]] = {}
        self._changing: dict[Store, set[str]] = {}
        self._texts: dict[tuple[Store, str], Content] = {}

    def bound(self, store: Store) -> Query:
        """What the actor may find in a store: everything, unless it is an agent that was granted spaces."""
        if store not in self._bounds:
            spaces = read_spaces(self.checkout.review.policy) if self.checkout.is_agent else {}
            self._bounds[store] = within(granted_to(spaces, self.checkout.actor) if spaces else [], store)
        return self._bounds[store]

    def subsets(self, query: Query = EVERYTHING, scope: str | None = None) -> list[Subset]:
        """The query as it stands in each store, for those that rank or count for themselves.

        It leaves out what is withheld on this machine alone, since its own store still calls that recallable.
        """
        return [
            Subset(store, query & self.bound(store) & Query(without_ids=self._withheld_here(store)))
            for store in self.checkout.stores(scope)
        ]

    def served(self, query: Query, scope: str | None = None) -> list[Subset]:
        """Like `subsets`, for recall: less what was overruled, plus the agent's own additions."""
        subsets = []
        for store, bounded in self.subsets(query, scope):
            subsets.append(Subset(store, bounded & Query(without_ids=serving.left_out(self.checkout, store))))
            if pending := serving.own_additions(self.checkout, store):
                proposed = bounded._replace(recallable=None, kinds=())
                subsets.append(Subset(store, proposed & Query(ids=pending)))
        return subsets

    def find(
        self, query: Query, *, scope: str | None = None, order: Order = Order.BY_ID, limit: int = 0
    ) -> list[Found]:
        """Find records. Unless they are wanted newest first, they come store by store."""
        found = [
            Found(store, memory)
            for store in self.checkout.stores(scope)
            for memory in store.find(query & self.bound(store), order, limit)
        ]
        if order is Order.NEWEST:
            found.sort(key=lambda each: newest_first(each.memory))
        return [Found(store, self.masked(store, memory)) for store, memory in found[: limit or None]]

    def resolve(self, handle: str, kind: str | None = None, *, prefer_current: bool = False) -> Found:
        """Find the record that an id, a prefix, a slug, a title or a note's path means.

        `prefer_current` is for readers, whom a wrong guess among several of one name cannot hurt.
        """
        return handles.resolve(self.find, handle, kind, prefer_current=prefer_current)

    def hides(self, store: Store, memory: Memory) -> bool:
        """Whether the actor may not read this record's text."""
        return self.is_outside_spaces(store, memory) or (
            self.checkout.is_agent and self.withholds(store, memory)
        )

    def withholds(self, store: Store, memory: Memory) -> bool:
        """Whether this record's text is kept from agents, and from whatever a person publishes."""
        if not (memory.proposed or self._is_withheld(store, memory)):
            return False
        # A proposal repeats the text of what it changes or copies.
        changed = [revision.memory for revision in memory.proposed.revisions] if memory.proposed else []
        quoted = Query(ids=[*changed, *memory.links.get("quotes", ())])
        return self._is_withheld(store, memory) or any(
            self._is_withheld(holder, other)
            or self.is_outside_spaces(holder, other)
            # A merge brought the two together, and the next write erases the proposal.
            or (other.erased and not memory.erased and memory.status != "applied")
            for holder in self.checkout.stores()
            for other in holder.find(quoted)
        )

    def _is_withheld(self, store: Store, memory: Memory) -> bool:
        return memory.withheld or memory.id in self._withheld_here(store)

    def _withheld_here(self, store: Store) -> set[str]:
        if store.key and store not in self._withheld:
            self._withheld[store] = serving.withheld_here(self.checkout, store)
        return self._withheld.get(store, set())

    def proposed_for_change(self, store: Store) -> set[str]:
        """Find the records that any proposal would change. Few are, so one query spares one for each hit."""
        if store not in self._changing:
            self._changing[store] = set(store.label_values("changes"))
        return self._changing[store]

    def hidden_among(self, ids: Iterable[str]) -> set[str]:
        """Find which of these records the actor may not read, for text that a planner has in hand."""
        wanted = Query(ids=[*ids])
        stores = self.checkout.stores() if self.checkout.is_agent else []
        return {memory.id for store in stores for memory in store.find(wanted) if self.hides(store, memory)}

    def is_outside_spaces(self, store: Store, memory: Memory) -> bool:
        bound = self.bound(store)
        return bound is not EVERYTHING and not store.count(Query(ids=[memory.id]) & bound)

    def masked(self, store: Store, memory: Memory) -> Memory:
        """Blank the title and labels of a record that is hidden. What a new revision needs of it stays."""
        return memory._replace(title="", slug="", tags=(), paths=()) if self.hides(store, memory) else memory

    def text(self, store: Store, memory: Memory) -> Content:
        """Read a record's text. It is empty if the record is hidden."""
        if self.hides(store, memory) or not memory.content:
            return Content(memory.id)
        if (store, memory.content) not in self._texts:
            if len(self._texts) == _TEXTS_KEPT:
                self._texts.clear()
            self._texts[store, memory.content] = store.text(memory)
        return self._texts[store, memory.content]

    def text_named(self, store: Store, name: str) -> Content | None:
        """Read an earlier text or a reason by its hash. None if it is missing, erased or hidden."""
        content = store.text_named(name)
        owner = store.get(content.memory) if content else None
        return content if owner and not (owner.erased or self.hides(store, owner)) else None
