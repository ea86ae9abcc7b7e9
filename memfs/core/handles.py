"""Finding the record that a person means: by id, id prefix, slug, title or a note's path."""

import os
from collections.abc import Callable, Sequence
from typing import Protocol

from memfs.errors import MemfsError
from memfs.model.memory import STEM_CHARS, id_part
from memfs.model.revision import MEMORY
from memfs.model.text import clean, preview, slugify
from memfs.store.query import Query
from memfs.store.store import Found

_LISTED = 10
_FINDING = "Give an id or a whole title. `memfs search WORDS` finds those, and `memfs list --all` shows all."


class Find(Protocol):
    def __call__(self, query: Query, *, limit: int = 0) -> list[Found]: ...


def resolve(find: Find, handle: str, kind: str | None, *, prefer_current: bool) -> Found:
    """Find the one record that the handle means. With no `kind`, a memory goes before any other record."""
    name = clean(handle, "id").strip().removeprefix("raw_memory:")
    for lookup in _LOOKUPS if name else ():
        found = lookup(find, name, Query(kinds=[kind or MEMORY]))
        if not (found or kind):
            found = lookup(find, name, Query())
        if prefer_current and lookup not in (_by_id, _by_prefix) and len(current := _current(found)) == 1:
            return current[0]
        # The same file imported into two scopes can have one id in both; the wider copy comes first.
        if len(found) == 1 or (found and lookup is _by_id):
            return found[0]
        if found:
            raise _ambiguous(handle, found)
    hint = _FINDING if kind in (None, MEMORY) else "Check the id."
    raise MemfsError("not_found", f"No {kind or MEMORY} matches '{handle}'.", hint)


def _ambiguous(handle: str, found: Sequence[Found]) -> MemfsError:
    lines = [f"'{handle}' matches several memories:"]
    for store, memory in found[:_LISTED]:
        title = "" if memory.withheld else preview(memory.title, 60)
        lines.append(f"{memory.id}  {store.scope}  {memory.standing}  {title}")
    if len(found) > _LISTED:
        lines.append("...")
    return MemfsError("ambiguous", "\n  ".join(lines), "Give the full id.")


def _current(found: Sequence[Found]) -> list[Found]:
    """Keep those that are recallable, with a shared copy in place of its source."""
    recallable = [each for each in found if each.memory.recallable]
    sources = {id_ for _, memory in recallable for id_ in memory.links.get("derived_from", ())}
    return [each for each in recallable if each.memory.id not in sources]


def _by_id(find: Find, name: str, among: Query) -> list[Found]:
    return find(among._replace(ids=[name.lower()]))


def _by_slug(find: Find, name: str, among: Query) -> list[Found]:
    return find(among._replace(labels={"slug": [name]}))


def _by_prefix(find: Find, name: str, among: Query) -> list[Found]:
    return find(among._replace(id_prefix=name.lower()), limit=_LISTED + 1)


def _by_note_name(find: Find, name: str, among: Query) -> list[Found]:
    """A note is `<type>-<slug>.md`, cut to length, and may end in the id or in part of it."""
    stem = os.path.basename(name).removesuffix(".md").removesuffix(".memfs")
    start, _, end = stem.rpartition("-")
    if named := _by_stem(find, stem, among):
        return [each for each in named if each.memory.recallable] or named
    with_part = [each for each in _by_stem(find, start, among) if id_part(each.memory.id) == end]
    return with_part or (_by_id(find, end, among) if start else [])


def _by_stem(find: Find, stem: str, among: Query) -> list[Found]:
    type_, _, slug = stem.partition("-")
    if not slug:
        return []
    # A name that was cut may have lost a dash at its end too.
    was_cut = len(stem) >= STEM_CHARS - 1
    similar = find(among._replace(types=[type_], labels={} if was_cut else {"slug": [slug]}))
    return [each for each in similar if not was_cut or each.memory.stem == stem]


def _by_title(find: Find, name: str, among: Query) -> list[Found]:
    # A title that is hidden cannot be compared, so its slug must do.
    titles = ("", name.casefold())
    return [each for each in _by_slug(find, slugify(name), among) if each.memory.title.casefold() in titles]


_LOOKUPS: tuple[Callable[[Find, str, Query], list[Found]], ...] = (
    _by_id,
    _by_slug,
    _by_prefix,
    _by_note_name,
    _by_title,
)
