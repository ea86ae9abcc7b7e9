"""Planning what a bundle does to a store.

A record that no store here knows comes with its whole history. One that the store has can only get a
plain new revision. Nothing in a bundle erases, or brings back what was erased.
"""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memfs.core import erasure
from memfs.errors import MemfsError
from memfs.govern import gate
from memfs.model.content import STUB, Content, with_text
from memfs.model.memory import Memory
from memfs.model.plan import Edit
from memfs.model.revision import MEMORY, Revision
from memfs.sources.bundles import Bundle
from memfs.sources.earlier import CHOICE
from memfs.sources.following import REFUSED
from memfs.sources.locating import Note
from memfs.store.query import ERASED
from memfs.store.store import PRIVATE, Store

# They say where a memory came from, and give it no hold on another.
_HARMLESS_LINKS = ("source", "imported", "related")
_COPYING_LINKS = ("derived_from", "quotes", "source")


class Restoration:
    def __init__(
        self, found: Bundle, store: Store, stores: Sequence[Store], *, trusted: bool, force: bool
    ) -> None:
        """Unless it is `trusted`, it offers only the current text, as any other import does."""
        self.found, self.store = found, store
        # One for each object of each record that comes whole, so that all of its text meets the gate.
        self.whole: list[Edit] = []
        self.plain: list[Edit] = []
        self.left_out: list[Note] = []
        self.remarks: list[Note] = []
        self.unchanged = 0
        self._stores, self._trusted, self._force = stores, trusted, force
        self._categories = gate.categories_for(store)
        targets = {r.memory for m in found.memories.values() for r in _proposed(m)}
        subjects = {id_ for original in found.operations for id_ in original.operation.subjects}
        wanted = {*found.memories, *targets, *subjects}
        self._known = {id_: (s, m) for s in stores for id_, m in s.get_many(wanted).items()}
        self._gone = self._copies_of_erased()
        self._named: dict[str, set[str]] = defaultdict(set)
        for original in found.operations:
            for id_, name in [
                *((r.memory, r.content) for r in original.revisions),
                *original.operation.reasons.items(),
            ]:
                self._named[id_] |= {name} - {""}
        for memory in found.memories.values():
            try:
                why = self._plan(memory)
            except MemfsError as error:
                why = error.message
            self.left_out += [Note(f"{found.name}#{memory.id}", why)] if why else []
        # What an operation is merely about, such as a citation, may lie in another store.
        self.extra_subjects = {
            id_
            for id_ in subjects - found.memories.keys() - self._gone
            if id_ not in self._known or self._known[id_][0] is not store
        }
        self._remark_on_sources()

    def _plan(self, memory: Memory) -> str:
        """Returns why it is left out, if it is."""
        holder, local = self._known.get(memory.id, (None, None))
        if memory.id in self._gone:
            self.unchanged += memory.erased
            return "" if memory.erased else "was erased here, or is a copy of what was"
        if holder and holder is not self.store:
            return f"is in the {holder.label} store already"
        if local:
            return self._revise(memory, local)
        if not self._trusted:
            if memory.recallable:
                self._offer(memory, Revision(memory.id, memory.type))
            return "" if memory.recallable else "is not current memory, which only a person's import restores"
        if memory.kind == CHOICE:
            return "is a choice of what to import, which no bundle can make"
        if any(r.memory in self._known for r in _proposed(memory)) and memory.status != "rejected":
            return "is a proposal about a memory that was here before"
        if memory.erased and erasure.copies_of(self._stores, [memory], backwards=True):
            return "is an erasure that would reach a memory that was here before"
        self.whole += [*self._objects(memory)]
        return ""

    def _revise(self, memory: Memory, local: Memory) -> str:
        ours, theirs = self.store.history(local.id), self.found.histories[memory.id]
        our_ids, their_ids = ({entry.id for entry in history} for history in (ours, theirs))
        if self._trusted and set(local.heads) == set(memory.heads) and our_ids < their_ids:
            # A restore that was cut short.
            self.whole += [*self._objects(memory)]
            return ""
        if our_ids.issuperset(memory.heads) or _standing(local.successor()) == _standing(memory.successor()):
            self.unchanged += 1
            return ""
        if memory.erased:
            return f"is erased in the bundle; `memfs correct {memory.id} --action redact` does that here"
        if (local.kind, memory.kind) != (MEMORY, MEMORY) or not memory.content:
            return "differs from the record here, which stays"
        if not (self._force or _standing(local.successor()) in {_standing(e.revision) for e in theirs}):
            return "was changed here too, and stays as it is; --force takes the bundle's"
        if not (self._trusted or memory.recallable):
            return "is not current memory, which only a person's import restores"
        self._offer(memory, local.successor())
        return ""

    def _offer(self, memory: Memory, base: Revision) -> None:
        content, data = self._checked(memory.content)
        names = (*_HARMLESS_LINKS, "superseded_by", "duplicate_of")
        links = {**base.links, **{name: memory.links.get(name, ()) for name in names}}
        state = base._replace(
            type=memory.type, content=memory.content, status=memory.status, flags=memory.flags
        )
        self.plain.append(Edit(state._replace(links=links), content, data))

    def _objects(self, memory: Memory) -> Iterator[Edit]:
        history = self.found.histories[memory.id]
        if any(entry.revision.id() != entry.id for entry in history):
            raise MemfsError(
                "bad_bundle", "has a revision that this memfs cannot keep exactly", "Upgrade memfs."
            )
        head = memory.successor()
        yield Edit(head._replace(content=""))
        for name in sorted(self._named[memory.id]):
            if memory.erased:
                # A stub under another memory's name would destroy that memory's text.
                if self.store.text_named(name) is None and not self._is_anothers(name, memory):
                    yield Edit(head._replace(content=name), None, STUB)
            elif name in self.found.contents and not self._is_anothers(name, memory):
                yield Edit(head._replace(content=name), *self._checked(name))

    def _is_anothers(self, name: str, memory: Memory) -> bool:
        return name in self.found.contents and self.found.contents[name][0].memory != memory.id

    def _checked(self, name: str) -> tuple[Content, bytes]:
        """Raises MemfsError for text past a limit, or hidden from the gate."""
        content, data = self.found.contents[name]
        with_text(content, content.title or "reason", content.body, content.tags, content.paths)
        # No command puts users' text in these, so the gate does not look there unless it is asked.
        unseen = {"data": content.data, "source": {**content.source, "path": ""}}
        if (content.data or content.source) and (
            found := gate.find(Content("", extra=unseen), self._categories)
        ):
            raise MemfsError("policy_denied", f"{REFUSED}: {gate.describe(found)}", "Take it out.")
        return content, data

    def _copies_of_erased(self) -> set[str]:
        erased = [memory for store in self._stores for memory in store.find(ERASED)]
        gone = {memory.id for memory in erased}
        gone |= {origin for memory in erased for origin in memory.links.get("source", ())}
        ties = {
            memory.id: {
                *(target for name in _COPYING_LINKS for target in memory.links.get(name, ())),
                *(revision.memory for revision in _proposed(memory)),
            }
            for memory in self.found.memories.values()
            if memory.id not in self._known
        }
        while more := {id_ for id_, tied in ties.items() if id_ not in gone and not tied.isdisjoint(gone)}:
            gone |= more
        return gone

    def _remark_on_sources(self) -> None:
        roots = {e.content.source.get("root", "") for e in (*self.whole, *self.plain) if e.content}
        for root in sorted(filter(os.path.isabs, roots)) if self.store.scope == PRIVATE else ():
            self.remarks.append(
                Note(root, "is a source of these memories, so `memfs import` with no path reads it")
            )


def _proposed(memory: Memory) -> Sequence[Revision]:
    return memory.proposed.revisions if memory.proposed else ()


def _standing(revision: Revision) -> tuple[object, ...]:
    return revision.type, revision.content, revision.status, *sorted(revision.flags)
