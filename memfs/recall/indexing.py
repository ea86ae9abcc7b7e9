"""Putting memories' texts into the full-text index."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial

from memfs.model.content import Content, own_summary
from memfs.recall.words import indexed
from memfs.store.cache import fulltext
from memfs.store.cache.schema import unpack, unpack_all
from memfs.store.objects import CONTENT, Objects
from memfs.store.query import EACH, as_json
from memfs.store.store import Store
from memfs.system import posix
from memfs.system.parallel import alongside, parallel_map

_BATCH = 5000
_BATCH_CHARS = 8_000_000
_BULK = 1000
_UNINDEXED = f"SELECT row, record FROM memories JOIN records USING (row) WHERE NOT indexed AND row IN {EACH}"

# Those of a title, and those of a body.
_Terms = tuple[str, str]
# From the name of a content object to its terms, or None.
KnownTerms = Callable[[str], _Terms | None]


def index_rows(store: Store, rows: Sequence[int], known: KnownTerms | None) -> None:
    jobs: list[tuple[int, bytes]] = []
    names: list[str] = []
    for start in range(0, len(rows), _BATCH):
        # Another process may have indexed some meanwhile.
        found = store.cache.query(_UNINDEXED, (as_json(rows[start : start + _BATCH]),))
        names += [m.content if m.searched else "" for m in unpack_all([record for _, record in found])]
        jobs += found
    analysed = map(known, names) if known else parallel_map(partial(_terms_of, Objects(store.base)), names)
    records: dict[int, bytes] = {}
    texts: list[tuple[int, str, str]] = []
    chars = 0
    for ready, name, (row, record) in zip(
        analysed, names, store.objects.track(jobs, "Indexing text"), strict=True
    ):
        records[row] = record
        if name:
            # An overlay may have it. If not, this raises, once the cache has been put right.
            terms = ready or _terms_in(store.text(unpack(record)))
            texts.append((row, *terms))
            chars += len(terms[1])
        if len(records) >= _BATCH or chars >= _BATCH_CHARS or row == jobs[-1][0]:
            store.cache.write(partial(_add, records, texts, in_bulk=len(jobs) > _BULK))
            records, texts, chars = {}, [], 0


@contextmanager
def terms_ahead(store: Store) -> Iterator[KnownTerms | None]:
    """Have another process find the terms of all texts, into an unnamed file. None if none can be started."""
    if posix.forkable_cores() == 1:
        yield None
        return
    from tempfile import TemporaryFile

    objects = Objects(store.base)

    def write_all() -> dict[str, tuple[int, int]]:
        places, start = {}, 0
        for name in objects.names(CONTENT):
            if terms := _terms_of(objects, name):
                data = "\n".join(terms).encode()
                if os.pwrite(file.fileno(), data, start) == len(data):
                    places[name] = len(data), start
                start += len(data)
        return places

    def read(name: str) -> _Terms | None:
        if place := places().get(name):
            title, _, body = os.pread(file.fileno(), *place).decode().partition("\n")
            return title, body
        return None

    with TemporaryFile() as file, alongside(write_all, worth_it=True) as written:
        places = cache(written)
        yield read


def _terms_of(objects: Objects, name: str) -> _Terms | None:
    content = objects.content(name) if name else None
    return _terms_in(content) if isinstance(content, Content) else None


def _terms_in(content: Content) -> _Terms:
    about = " ".join([*content.paths, own_summary(content)])
    return indexed(content.title, " ".join(content.tags)), indexed(content.body, about)


def _add(
    records: dict[int, bytes],
    texts: list[tuple[int, str, str]],
    database: sqlite3.Connection,
    *,
    in_bulk: bool,
) -> None:
    # The texts were read outside the transaction, so a memory may have changed since, or been erased.
    rows = {row for row, now in database.execute(_UNINDEXED, (as_json(records),)) if now == records[row]}
    fulltext.add(database, [text for text in texts if text[0] in rows], in_bulk=in_bulk)
    database.execute(f"UPDATE memories SET indexed = 1 WHERE row IN {EACH}", (as_json(rows),))
