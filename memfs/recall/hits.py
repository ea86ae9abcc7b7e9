"""A memory that recall has found, and the ways to narrow and list them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from memfs.core.view import Subset
from memfs.model.content import Content
from memfs.model.copies import SHARED_TEXT
from memfs.model.memory import Memory, newest_first
from memfs.model.times import DAY, instant, stamp
from memfs.model.vocabulary import TASK
from memfs.recall.query import needle
from memfs.store.query import Order, Query
from memfs.store.store import PRIVATE, Store

EXPIRED = "past its review date"
# What a hook may serve. Any agent may rewrite a task, so those come only with their author's name.
CURRENT = Query(recallable=True, without_types=[TASK])
# A body is half about a term that it has this often, and once more for every so many characters.
_HALF_MENTIONS = 0.5
_CHARS_A_MENTION = 1400


class Hit(NamedTuple):
    store: Store
    memory: Memory
    score: float = 0.0
    # As the index holds them; empty unless it was found by its text.
    title: str = ""
    body: str = ""
    # The cosine between the query and its closest passage, or None if it was ranked by words alone. Unlike
    # the score, it does not depend on the other hits. `fusion.closeness_by_chance` says what is too little.
    closeness: float | None = None
    # The number of that passage.
    passage: int = 0


def aboutness(hit: Hit, term: str) -> float:
    """Say how far a memory is about a term: 1 if its title has it, and near 0 for a long text's aside."""
    if needle(term) in hit.title:
        return 1
    mentions = hit.body.count(needle(term))
    return mentions / (mentions + _HALF_MENTIONS + len(hit.body) / _CHARS_A_MENTION)


def narrowed(subsets: Sequence[Subset], query: Query) -> list[Subset]:
    return [Subset(store, within & query) for store, within in subsets]


def newest(subsets: Sequence[Subset], limit: int = 0) -> list[Hit]:
    hits = [
        Hit(store, memory) for store, query in subsets for memory in store.find(query, Order.NEWEST, limit)
    ]
    return distinct(sorted(hits, key=lambda hit: newest_first(hit.memory)))[: limit or None]


def distinct(hits: Sequence[Hit]) -> list[Hit]:
    """Keep each memory's first hit. One that is in two scopes, by an import or as a copy, counts once."""
    kept: list[Hit] = []
    places: dict[str, int] = {}
    for hit in hits:
        sources = hit.memory.links.get("derived_from", ())
        names = [hit.memory.id, *(sources[:1] if sources and _is_as_shared(hit) else ())]
        place = next((places[name] for name in names if name in places), len(kept))
        if place == len(kept):
            kept.append(hit)
        elif kept[place].store.scope == PRIVATE and hit.store.scope != PRIVATE:
            # The shared one is the one that others see, correct and object to.
            kept[place] = hit._replace(score=kept[place].score)
        places |= dict.fromkeys(names, place)
    return kept


def _is_as_shared(hit: Hit) -> bool:
    """A copy that was revised since says something of its own."""
    shared = {"fingerprint": hit.memory.links.get(SHARED_TEXT, ())}
    return bool(hit.store.count(Query(ids=[hit.memory.id], recallable=True, labels=shared)))


def from_match(hit: Hit, body: str, terms: Iterable[str]) -> str:
    """Skip to the passage that is closest in meaning, if no word of the query shows where the match is."""
    if not hit.passage or any(needle(term) in hit.body for term in terms):
        return body
    from memfs.meaning.passages import starts

    cuts = starts(body)
    # The passage after the body's last is the summary.
    return f"…{body[cuts[hit.passage] :]}" if hit.passage < len(cuts) else body


def end_of(date: str) -> int:
    """Find the last instant of a date, which lasts all day unless it has a time."""
    return instant(date) + (DAY - 1 if len(date) == len("YYYY-MM-DD") else 0)


def is_expired(content: Content, now: datetime) -> bool:
    return bool(content.expires) and end_of(content.expires) < instant(stamp(now))
