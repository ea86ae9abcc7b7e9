"""Finding the memory that a person means: by id, id prefix, slug or a note's path."""

import os
from collections.abc import Callable, Sequence

from memfs.errors import MemfsError
from memfs.model.memory import Memory
from memfs.model.revision import MEMORY
from memfs.model.text import clean, preview, slugify
from memfs.store.store import Store

_LISTED = 10


def resolve(
    stores: Sequence[Store],
    handle: str,
    kind: str | None = None,
    visible: Callable[[Store, Memory], bool] = lambda *_: True,
    *,
    to_read: bool = False,
) -> tuple[Store, Memory]:
    """With no `kind`, a full id finds a record of any kind and the looser forms prefer memories.

    Only a reader, whom a wrong guess cannot hurt, gets the one current memory among several of a name.
    """
    name = clean(handle, "id").strip().removeprefix("raw_memory:")
    for lookup in _LOOKUPS if name else ():
        found = [
            (store, memory) for store in stores for memory in lookup(store, name) if visible(store, memory)
        ]
        found = [match for match in found if match[1].kind == (kind or MEMORY)] or ([] if kind else found)
        if to_read and lookup not in (_by_id, _by_prefix) and len(current := _current(found)) == 1:
            return current[0]
        # The same file imported into two scopes can have one id in both; the wider copy comes first.
        if len(found) == 1 or (found and lookup is _by_id):
            return found[0]
        if found:
            matches = [
                f"\n  {m.id}  {store.scope}  {m.standing}  {preview(m.title, 60) * (not m.withheld)}"
                for store, m in found
            ]
            more = "\n  ..." if len(found) > _LISTED else ""
            message = f"'{handle}' matches several memories:{''.join(matches[:_LISTED])}{more}"
            raise MemfsError("ambiguous", message, "Give the full id.")
    hint = "`memfs list --all` shows every memory." if kind in (None, MEMORY) else "Check the id."
    raise MemfsError("not_found", f"No {kind or MEMORY} matches '{handle}'.", hint)


def _current(found: Sequence[tuple[Store, Memory]]) -> list[tuple[Store, Memory]]:
    """Those that are recallable, with a shared copy standing for its source."""
    recallable = [match for match in found if match[1].recallable]
    sources = {id_ for _, memory in recallable for id_ in memory.links.get("derived_from", ())}
    return [match for match in recallable if match[1].id not in sources]


def _by_id(store: Store, name: str) -> list[Memory]:
    return store.select("id = ?", (name.lower(),))


def _by_slug(store: Store, name: str) -> list[Memory]:
    return store.labelled("slug", name)


def _by_prefix(store: Store, name: str) -> list[Memory]:
    return store.select(
        "id BETWEEN ? AND ? ORDER BY id LIMIT ?", (name.lower(), f"{name.lower()}~", _LISTED + 1)
    )


def _by_note_name(store: Store, name: str) -> list[Memory]:
    """A note is `<type>-<slug>.md`, cut to length, and ends in `-<id>` where two would collide."""
    stem = os.path.basename(name).removesuffix(".md").removesuffix(".memfs")
    type_, _, slug = stem.partition("-")
    if not slug:
        return []
    rows = "SELECT row FROM labels WHERE name = 'slug' AND value BETWEEN ? AND ?"
    similar = store.select(f"type = ? AND row IN ({rows})", (type_, slug, f"{slug}~"))
    named = [memory for memory in similar if memory.stem == stem]
    return (
        [memory for memory in named if memory.recallable] or named or _by_id(store, stem.rpartition("-")[2])
    )


def _by_title(store: Store, name: str) -> list[Memory]:
    return [memory for memory in _by_slug(store, slugify(name)) if memory.title.casefold() == name.casefold()]


_LOOKUPS: tuple[Callable[[Store, str], list[Memory]], ...] = (
    _by_id,
    _by_slug,
    _by_prefix,
    _by_note_name,
    _by_title,
)
