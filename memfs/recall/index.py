"""Keeping a store's full-text index current. It is filled when recall first needs it."""

from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from memfs.recall.words import RULES
from memfs.store.cache import fulltext
from memfs.store.store import ContentLost, Store

if TYPE_CHECKING:
    from memfs.recall.indexing import KnownTerms

_QUICK = 2000
_RULES_MEMO = "fulltext: rules"


def statistics(store: Store, terms: Collection[str]) -> fulltext.Statistics:
    """Every use of the index starts here, which brings it up to date."""
    fill(store)
    return store.cache.read(lambda database: fulltext.statistics(database, terms))


def is_nearly_current(store: Store) -> bool:
    """Whether bringing the index up to date is quick enough for a command that is not asked to search."""
    waiting = "NOT indexed" if store.cache.memo(_RULES_MEMO) == RULES else "1"
    return not store.sql(f"SELECT 1 FROM memories WHERE {waiting} LIMIT 1 OFFSET ?", (_QUICK,))


def build_if_new(store: Store) -> None:
    """Build a large store's first cache and index together, which is quicker than one after the other."""
    if store.is_large_and_uncached:
        from memfs.recall.indexing import terms_ahead

        # The command that follows meets any error again, and deals with it.
        with suppress(OSError, ContentLost), terms_ahead(store) as known:
            fill(store, known)


def fill(store: Store, known: "KnownTerms | None" = None) -> None:
    cache = store.cache
    if (rules := cache.memo(_RULES_MEMO)) != RULES:
        if rules:
            cache.write(fulltext.clear)
        cache.set_memos({_RULES_MEMO: RULES}, volatile=False)
    if rows := [row for (row,) in cache.query("SELECT row FROM memories WHERE NOT indexed")]:
        from memfs.recall.indexing import index_rows

        index_rows(store, rows, known)
    if not cache.read(fulltext.is_settled):
        cache.write(fulltext.settle)
