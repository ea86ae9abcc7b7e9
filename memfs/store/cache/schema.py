"""The cache's tables. Raise VERSION when they, or what fills them, change."""

from collections.abc import Sequence

from memfs.model.encoding import loads, trimmed
from memfs.model.memory import Memory
from memfs.model.revision import MEMORY, PIN, PINNED, Links, Proposed, Revision

VERSION = 10

SCHEMA = """
-- Fan-out folders such as 'ops/ab', with the mtime at which their entries were last read.
CREATE TABLE IF NOT EXISTS folders (name TEXT PRIMARY KEY, mtime INTEGER) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS objects (
    kind TEXT, name TEXT, signature TEXT, owner TEXT, problem TEXT, PRIMARY KEY (kind, name)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS objects_by_owner ON objects (owner);
CREATE INDEX IF NOT EXISTS objects_damaged ON objects (problem) WHERE problem != '';

CREATE TABLE IF NOT EXISTS operations (
    name TEXT UNIQUE, instant INTEGER, action TEXT, actor TEXT, decision TEXT, vouched INTEGER, summary TEXT,
    -- Declared, or VACUUM could renumber the rows that `revisions` names.
    number INTEGER PRIMARY KEY
);
CREATE INDEX IF NOT EXISTS operations_by_time ON operations (instant);
-- The operations on the default branch, whether or not this checkout has them.
CREATE TABLE IF NOT EXISTS merged (name TEXT PRIMARY KEY) WITHOUT ROWID;
-- One row for each memory that an operation is about; `revision` is NULL if it changes nothing.
CREATE TABLE IF NOT EXISTS revisions (
    memory TEXT, operation INTEGER, time TEXT, content TEXT, revision BLOB, dependent INTEGER, naming TEXT
);
CREATE INDEX IF NOT EXISTS revisions_by_memory ON revisions (memory);
CREATE INDEX IF NOT EXISTS revisions_by_operation ON revisions (operation);
CREATE INDEX IF NOT EXISTS revisions_by_content ON revisions (substr(content, 1, 12));

-- Narrow, so that ranking can join it to many rows. `indexed`: the full-text index has its text.
CREATE TABLE IF NOT EXISTS memories (
    row INTEGER PRIMARY KEY, id TEXT UNIQUE, kind TEXT, type TEXT, status TEXT, recallable INTEGER,
    erased INTEGER, diverged INTEGER, instant INTEGER, indexed INTEGER
);
CREATE INDEX IF NOT EXISTS memories_recallable ON memories (type, instant DESC, id) WHERE recallable;
CREATE INDEX IF NOT EXISTS memories_by_time ON memories (kind, instant DESC, id);
CREATE INDEX IF NOT EXISTS memories_erased ON memories (id) WHERE erased;
CREATE INDEX IF NOT EXISTS memories_diverged ON memories (id) WHERE diverged;
CREATE INDEX IF NOT EXISTS memories_unindexed ON memories (row) WHERE NOT indexed;
CREATE TABLE IF NOT EXISTS records (row INTEGER PRIMARY KEY, record BLOB);
-- What a memory can be looked up by: 'tag', 'path', 'slug', 'fingerprint', 'root', 'target', 'task',
-- 'place' (a path's literal start, a line feed and the path), 'changes' (what a proposal that is not applied
-- would change), 'withholds' (what it keeps out of recall meanwhile), 'was' ('risk'),
-- 'document' (its root, if that can be followed), 'branch_notes' and 'name_taken' (the last revision that
-- named its note so), or a link's name.
CREATE TABLE IF NOT EXISTS labels (name TEXT, value TEXT, row INTEGER, PRIMARY KEY (name, value, row))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS labels_by_row ON labels (row);

-- What checking a memory against the code found; NULL until it is checked. That also gives it the labels
-- 'refers_to' and 'seen_in'.
CREATE TABLE IF NOT EXISTS checks (row INTEGER PRIMARY KEY, record BLOB);
CREATE INDEX IF NOT EXISTS checks_due ON checks (row) WHERE record IS NULL;

-- Objects that the store does not have. Empty, except in an overlay.
CREATE TABLE IF NOT EXISTS overlay (name TEXT PRIMARY KEY, kind TEXT, data BLOB);

-- Filled by recall when it is first needed, with the rowid of `memories`.
CREATE VIRTUAL TABLE IF NOT EXISTS fulltext USING fts5(title, body, tokenize = "ascii tokenchars '+#'");
-- How many texts hold a term, by its checksum. FTS5 would walk a term's whole list to say.
CREATE TABLE IF NOT EXISTS frequencies (key INTEGER PRIMARY KEY, count INTEGER);

-- For search by meaning. `bits` is NULL while a memory waits for vectors, and empty if it needs none.
CREATE TABLE IF NOT EXISTS signs (row INTEGER PRIMARY KEY, bits BLOB);
CREATE INDEX IF NOT EXISTS signs_waiting ON signs (row) WHERE bits IS NULL;

-- Answers that were slow to work out. `volatile` ones are dropped when any memory changes.
-- It has a rowid, since without one every lookup would read the whole of any large value on its way.
CREATE TABLE IF NOT EXISTS memos (key TEXT PRIMARY KEY, value BLOB, volatile INTEGER);
CREATE INDEX IF NOT EXISTS memos_volatile ON memos (key) WHERE volatile;
"""

# Memos that a newly seen erasure sets, and whoever finishes the erasure clears.
ERASURE_PENDING_PRIVATE = "erasure: private copies"
ERASURE_PENDING_PROJECT = "erasure: committed files"
ERASURE_AWAITS_MERGE = "erasure: not yet reviewed"
ERASURE_PENDING_CACHE = "erasure: unused space in this file"
# How the followed files stood when they were last compared with the store, and how they differed. These name
# paths, so an erasure drops them, as does any change to an imported memory.
FOLLOWED_STATE, FOLLOWED_CHANGES = "followed: state", "followed: changes"

_NO_LINKS: Links = {}
_BATCH = 500


def pack(memory: Memory) -> bytes:
    import orjson

    return trimmed(orjson.dumps(memory, default=tuple))


def unpack(record: bytes) -> Memory:
    return _with_proposal(Memory._make(loads(record)))


def unpack_all(records: Sequence[bytes]) -> list[Memory]:
    """One parse for many, which an export notices. One for all would need several times their memory."""
    batches = (b",".join(records[start : start + _BATCH]) for start in range(0, len(records), _BATCH))
    return [_with_proposal(Memory._make(fields)) for batch in batches for fields in loads(b"[%b]" % batch)]


def unpack_outline(record: bytes) -> Memory:
    """Of a recallable memory, without heads, tags, paths and links but a pin. They are most of its size."""
    id_, _, type_, _, _, links, _, number, _, diverged, _, content, title, slug, _, _, time, instant = loads(
        record
    )
    return Memory(
        id_, MEMORY, type_, "active", (), PIN if PINNED in links else _NO_LINKS, None, number, (),
        diverged, False, content, title, slug, (), (), time, instant,
    )  # fmt: skip


def _with_proposal(memory: Memory) -> Memory:
    if memory.proposed is None:
        return memory
    proposed = Proposed(*memory.proposed)
    return memory._replace(proposed=proposed._replace(revisions=[*map(Revision._make, proposed.revisions)]))
