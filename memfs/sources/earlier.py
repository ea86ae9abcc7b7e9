"""The sources that were imported before, and how they have changed since."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from memfs.core.checkout import Checkout
from memfs.model.content import EXTERNAL, Content, can_be_followed
from memfs.model.encoding import without_empty
from memfs.model.ids import short_digest
from memfs.model.plan import Edit, edit_with_text
from memfs.model.revision import Revision
from memfs.sources.following import SourceChange, followed_roots
from memfs.sources.locating import Source, SourceFile, gather
from memfs.sources.readers import companions
from memfs.store.origins import one_from_each_root, states_by_origin, vanished_from
from memfs.store.query import Order, Query
from memfs.store.store import PRIVATE, PROJECT, Store
from memfs.system.parallel import parallel_map

# A record in the private store of a source whose place or scope only this user may choose.
CHOICE = "source"


class RecordState(NamedTuple):
    """What is remembered of a record, so that a file which has not changed need not be read."""

    origin: str
    state: str
    # It is of a format that can be followed.
    is_document: bool
    # It replaces others or is replaced, or its date depends on theirs.
    involves_others: bool
    has_links: bool


def earlier_sources(stores: Sequence[Store]) -> list[Source]:
    """A store that came with a repository can name only paths inside it, and cannot choose a scope."""
    sources: dict[tuple[str, str | None], Source] = {}
    chosen = set()
    # A mounted store's paths are other projects', so only this user's own choices lead there.
    for store in (store for store in stores if not store.key):
        trusted = store.scope == PRIVATE
        choices = store.find(Query(kinds=[CHOICE], erased=False), Order.OLDEST) if trusted else []
        for memory in [*one_from_each_root(store), *choices]:
            content = store.text(memory)
            name = content.source.get("root", EXTERNAL)
            scope = str(content.data["scope"]) if memory.kind == CHOICE and content.data else None
            if not name.startswith(EXTERNAL) and (trusted or not os.path.isabs(name)):
                type_, format_ = (content.source.get(key, "") for key in ("chosen_type", "chosen_format"))
                sources[name, scope] = Source(name, scope, type_, format_)
                chosen |= {name} if scope else set()
    return [
        source
        for _, source in sorted(sources.items(), key=str)
        if (source.scope or source.name not in chosen)
    ]


def followed_sources(checkout: Checkout) -> list[Source]:
    roots = followed_roots(checkout)
    return [source for source in earlier_sources([checkout.project]) if source.name in roots] if roots else []


def plan_choices(
    private: Store, chosen: Mapping[Source, Sequence[str]], new_id: Callable[[], str]
) -> list[Edit]:
    """A source that is one file quotes its records, so that its name goes when they are erased."""
    known = earlier_sources([private]) if chosen else []
    edits = []
    for source in sorted((source for source in chosen if source._replace(salt="") not in known), key=str):
        place = {"root": source.name, "chosen_type": source.type, "chosen_format": source.format}
        content = Content("", source=without_empty(place), data={"scope": source.scope})
        edits.append(
            edit_with_text(Revision(new_id(), CHOICE, kind=CHOICE, links={"quotes": chosen[source]}), content)
        )
    return edits


def source_changes(checkout: Checkout) -> list[SourceChange]:
    """Find the changes that take an import: those of private sources, and of files that are copied once."""
    stores, settings = checkout.stores(), checkout.settings
    followed = set(checkout.project.label_values("document"))
    in_private = set(checkout.private.label_values("root"))
    # A folder of followed documents is not searched for a stray file of records.
    unwatched = (followed | set(settings.unfollowed)) - in_private
    if unwatched >= {root for store in stores for root in store.label_values("root")}:
        return []
    sources = [s for s in earlier_sources(stores) if ":" not in (s.scope or "") and s.name not in unwatched]
    changes: dict[str, SourceChange] = {}
    present = set()
    for source in sources:
        files = gather(checkout.root, [*settings.outputs], [source], ()).files
        states = record_states(checkout.project, source, files)
        origins = [record.origin for records in states for record in records]
        known = {store: states_by_origin(store, origins) for store in stores}
        private = known.get(checkout.private, {})
        for file, records in zip(files, states, strict=True):
            is_shared = source.name in followed and (source.scope or file.default_scope) == PROJECT
            for origin, state, is_document, *_ in records:
                present.add(origin)
                memories = [of_store[origin] for of_store in known.values() if origin in of_store]
                is_same = any(imported is None or state in imported for imported in memories)
                if not is_same and not (is_shared and is_document and origin not in private):
                    is_new = not memories and len(records) == 1
                    changes[file.name] = SourceChange(file.name, "new" if is_new else "changed")
    for store in stores:
        roots = [s.label(store.scope) for s in sources if store.scope != PROJECT or s.name not in followed]
        for memory in vanished_from(store, roots, present):
            if memory.recallable:
                path = store.text(memory).source.get("path", memory.id)
                changes.setdefault(path, SourceChange(path, "vanished"))
    return sorted(changes.values())


def record_states(project: Store, source: Source, files: Sequence[SourceFile]) -> list[list[RecordState]]:
    """Find each file's records, reading it again only if it or a sidecar was touched."""
    key = f"records {short_digest(source.name, source.format)}"
    remembered = project.cache.memo(key) or {}
    # A file this young could change again and keep its times.
    now = project.cache.now()
    signatures, young = [], set()
    sidecars = companions(file.path for file in files)
    for file in files:
        times = [_changed_at(path) or now for path in (file.path, *sidecars.get(file.path, ()))]
        signatures.append(short_digest(file.name, str(times)))
        if max(times) >= now:
            young.add(signatures[-1])
    touched = {name: file for name, file in zip(signatures, files, strict=True) if name not in remembered}
    known = remembered | dict(zip(touched, parallel_map(_read_states, [*touched.values()]), strict=True))
    if (lasting := {name: known[name] for name in signatures if name not in young}) != remembered:
        project.cache.set_memos({key: lasting}, volatile=False)
    return [[*map(RecordState._make, known[name])] for name in signatures]


def _changed_at(path: str) -> int | None:
    """Unlike an mtime, a program cannot set this back."""
    try:
        return os.stat(path).st_ctime_ns
    except OSError:
        return None


def _read_states(file: SourceFile) -> list[RecordState]:
    # Slow to load, and `status` mostly finds no file to read.
    from memfs.sources.collection import involves_others
    from memfs.sources.records import read_records

    return [
        RecordState(
            origin=record.origin,
            state=record.state,
            is_document=can_be_followed(file.source.name, record.format),
            involves_others=involves_others(record),
            has_links=bool(record.draft.related),
        )
        for record in read_records(file)[0]
    ]
