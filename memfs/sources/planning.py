"""Planning an import into one store."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.model.content import Content
from memfs.model.ids import derived_id, is_id
from memfs.model.memory import Memory
from memfs.model.plan import Edit
from memfs.model.revision import PROPOSAL, Links
from memfs.model.text import fingerprint
from memfs.sources import merging
from memfs.sources.committed import Committed
from memfs.sources.locating import Note
from memfs.sources.moves import Moves
from memfs.sources.own_parts import Version, join
from memfs.sources.records import Record
from memfs.sources.references import References, has_links
from memfs.store.origins import has_origins, ids_by_origin
from memfs.store.query import Query
from memfs.store.store import PROJECT, Store

_SLICE = 10_000
_NO_DATES: Mapping[str, str] = {}


class Planned(NamedTuple):
    record: Record
    id: str
    # None if the memory is already as the record has it.
    edit: Edit | None


class _Due(NamedTuple):
    record: Record
    id: str
    memory: Memory | None
    related: Sequence[str]
    replaced_by: Sequence[str]
    dead_ends: Sequence[str]


class ImportPlanner:
    def __init__(
        self,
        store: Store,
        committed: Committed | None = None,
        reviewed: Set[str] = frozenset(),
        *,
        followed: Collection[str],
        again: bool = False,
        force: bool = False,
    ) -> None:
        """Without `committed`, no date comes from git, so the same bytes give the same plan in any clone."""
        self.store = store
        # The origins of the records whose files are followed.
        self.followed = followed
        # The memories whose source is no longer followed. One takes the new source of a record that is.
        self.unfollowed: Set[str] = set()
        # Why a record cannot be kept, by its origin.
        self.too_large: dict[str, str] = {}
        self.committed = committed
        # Paths of the files that stand as they were committed.
        self.reviewed = reviewed
        self.again = again
        self.force = force
        self._due: deque[_Due] = deque()
        self.left_out: list[Note] = []
        self.remarks: list[Note] = []
        # The origins of the records that the receipt's notes are about.
        self.named: set[str] = set()
        self.earlier_proposals = store.ids(Query(kinds=[PROPOSAL]))
        self._has_origins = has_origins(store)

    def prepare(
        self,
        root: str,
        records: Sequence[Record],
        present: Set[str],
        missing: Sequence[Memory],
        *,
        is_whole: bool = False,
    ) -> list[Memory]:
        """`missing` are the memories whose record is gone. Returns those that did not just move."""
        gone = {memory.id for memory in missing}
        ids = ids_by_origin(self.store, [record.origin for record in records])
        moves = Moves(root, self.store, present, gone, is_whole=is_whole)
        matches = self._identify(records, moves, gone, ids)
        is_replaced = any(memory and memory.status == "superseded" for _, memory in matches)
        if is_replaced or any(map(has_links, records)):
            # A link may lead to any memory that was ever imported.
            ids = ids_by_origin(self.store, None) | ids
        references = References(records, ids)
        gone -= {memory.id for _, memory in matches if memory}
        seen = gone | {ids[record.origin] for record, _ in matches}
        for record, memory in matches:
            if memory and memory.status == "superseded":
                record = merging.still_replaced(record, memory, self.store.text(memory), seen)
            self._due.append(_Due(record, ids[record.origin], memory, *references.links(record)))
        return [memory for memory in missing if memory.id in gone]

    def slices(self) -> Iterator[list[Planned]]:
        """The plan a part at a time. Each part's text is let go, so that a large import fits in memory."""
        while self._due:
            due = [self._due.popleft() for _ in range(min(_SLICE, len(self._due)))]
            yield [
                planned for each in self.store.objects.track(due, "Planning") if (planned := self._plan(each))
            ]

    def _plan(self, due: _Due) -> Planned | None:
        record, id_, memory, related, replaced, dead_ends = due
        links = {
            "source": [record.origin],
            "imported": [record.state],
            "superseded_by": replaced,
            "related": related,
        }
        try:
            edit = self._revise(record, memory, links) if memory else self._add(record, id_, links)
        except MemfsError as error:
            self.left_out.append(Note(record.label, error.message))
            self.too_large[record.origin] = error.message
            return None
        # What was reviewed is the file, not an override of a correction, an erasure or its type.
        overriding = self.force or self.again or record.file.source.type
        if edit and self.reviewed >= set(record.paths) and not overriding:
            edit = edit._replace(reviewed=True)
        for remark in (*merging.remarks_on(record, edit), *dead_ends) if edit else ():
            self._remark(record, remark)
        return Planned(record, id_, edit)

    def _remark(self, record: Record, text: str) -> None:
        self.remarks.append(Note(record.label, text))
        self.named.add(record.origin)

    def _identify(
        self, records: Sequence[Record], moves: Moves, missing: Set[str], ids: dict[str, str]
    ) -> list[tuple[Record, Memory | None]]:
        """Pair each record with its memory, and give the new ones their ids."""
        wanted = [record.draft.id for record in records if is_id(record.draft.id)]
        holders = self.store.get_many(wanted) if wanted else {}
        taken = set(ids.values()) | holders.keys()
        earlier = self.store.get_many(ids.values())
        matches: dict[str, tuple[Record, Memory | None]] = {}
        for record in records:
            if record.origin in matches:
                self.left_out.append(
                    Note(record.label, f"repeats the id of {matches[record.origin][0].label}")
                )
                continue
            memory = (
                earlier.get(ids.get(record.origin, ""))
                or self._holder(record, holders.get(record.draft.id), missing)
                or (moves.earlier(record) if self._has_origins else None)
            )
            if memory and memory.erased and not self.again:
                why = f"was erased as {memory.id}; clean it, then pass --again to import it as a new memory"
                self.left_out.append(Note(record.label, why))
                continue
            memory = None if memory and memory.erased else memory
            ids[record.origin] = memory.id if memory else self._new_id(record, taken)
            taken.add(ids[record.origin])
            matches[record.origin] = (record, memory)
        return list(matches.values())

    def _holder(self, record: Record, holder: Memory | None, missing: Set[str]) -> Memory | None:
        """The memory whose id the record brings, unless that is another with the same id."""
        if holder is None or holder.erased or holder.id in missing:
            return holder
        text = self.store.text(holder)
        return (
            holder
            if fingerprint(text.title, text.body) == fingerprint(record.draft.title, record.draft.body)
            else None
        )

    def _new_id(self, record: Record, taken: set[str]) -> str:
        own = record.draft.id
        if is_id(own) and own not in taken:
            return own
        if is_id(own):
            self._remark(record, f"another memory has the id {own}, so this one got a new id")
        salt = "" if self.store.scope == PROJECT else self.store.scope
        while (id_ := derived_id(merging.type_of(record), record.origin, salt)) in taken or (
            self._has_origins and self.store.get(id_)
        ):
            salt += "+"
        return id_

    def _content(self, record: Record, stored: Content | None = None) -> Content:
        # In a file of many records, or an export, the file's date is not the record's.
        undated = not record.draft.timestamp and record.format not in ("jsonl", "sibyl")
        dates = self.committed.dates if undated and self.committed else _NO_DATES
        chosen_type = stored.source.get("chosen_type", "") if stored else ""
        content = merging.content_of(record, self.store.scope, dates, chosen_type)
        if self.committed or not undated:
            return content
        # An empty date stands for the time of the operation that records it.
        is_same = stored and (stored.title, stored.body) == (content.title, content.body)
        return content._replace(date=stored.date if stored and is_same else "")

    def _add(self, record: Record, id_: str, links: Links) -> Edit:
        return merging.first_edit(record, id_, self._content(record), links)

    def _revise(self, record: Record, memory: Memory, links: Links) -> Edit | None:
        chosen = record.file.source.type
        retyped = (
            chosen
            and merging.type_of(record) != memory.type
            and chosen != self.store.text(memory).source.get("chosen_type")
        )
        same = all(list(memory.links.get(name, ())) == links[name] for name in ("source", "imported"))
        newly_linked = (
            links["superseded_by"] and memory.status == "superseded" and "superseded_by" not in memory.links
        )
        unsettled = merging.may_be_resettled(record, memory) and merging.is_resettled(
            record, self.store.text(memory)
        )
        refollowed = memory.id in self.unfollowed and record.origin in self.followed
        if same and memory.content and not (retyped or newly_linked or unsettled or refollowed or self.force):
            return None
        stored = self.store.text(memory)
        version = Version(
            merging.type_of(record, stored.source.get("chosen_type", "")), self._content(record, stored)
        )
        if stored.title and not self.force:
            is_followed = record.origin in self.followed
            joined, has_conflict = join(self.store, memory, stored, version, file_wins=is_followed)
            version = joined._replace(type=version.type) if retyped else joined
            if has_conflict and is_followed:
                self._remark(record, f"{memory.id} was revised since its import, and now has the file's text")
            elif has_conflict:
                why = (
                    f"{memory.id} was revised since its import, and keeps that text; --force takes the file's"
                )
                self._remark(record, why)
                links = {**links, "imported": memory.links.get("imported", ())}
        edit = merging.next_edit(record, memory, stored, version, links)
        return None if edit.revision.state() == memory.successor().state() else edit
