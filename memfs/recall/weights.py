"""What each term of a query is worth. Counted over all the stores together, so that scores compare."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from memfs.recall import index
from memfs.recall.english import STOP_WORDS
from memfs.recall.query import PREFIX, TextQuery, expression
from memfs.store.cache.fulltext import Statistics
from memfs.store.store import Store

_MAX_TERMS = 32
_SHORTEST_PREFIX = 4
# Counting a phrase or a prefix walks the index, so a query gets only so many counts.
_MAX_COUNTED = 12


class WeightedQuery(NamedTuple):
    query: TextQuery
    # The terms that some memory holds, rarest first.
    weights: dict[str, float]
    average_chars: float
    by_store: dict[Store, Statistics]
    # How many of the query's words and names no memory holds.
    unknown: int

    @property
    def texts(self) -> int:
        """How many memories the stores' indexes hold."""
        return sum(each.texts for each in self.by_store.values())


def idf(holding: int, texts: int) -> float:
    """Lucene's inverse document frequency. Unlike that of FTS5, it tells common terms apart."""
    return log(1 + (max(texts - holding, 0) + 0.5) / (holding + 0.5))


def weigh(
    stores: Sequence[Store], query: TextQuery, *, prefixes: bool = False, parts: bool = False
) -> WeightedQuery:
    """Weigh a query's terms. One that no memory holds may stand for others.

    With `prefixes` a word stands for those that start with it, and with `parts` a name for its words.
    """
    words = {word for term in query.terms for word in term.split()}
    by_store = {store: index.statistics(store, words) for store in stores}

    def holding(term: str) -> int:
        return sum(each.holding.get(term, 0) for each in by_store.values())

    phrases = [term for term in query.terms if " " in term and all(map(holding, term.split()))]
    unknown = [term for term in query.terms if prefixes and term not in query.quoted and not holding(term)]
    starts = [term + PREFIX for term in unknown if len(term) >= _SHORTEST_PREFIX and " " not in term]
    counted = sorted([*phrases, *starts], key=lambda term: term not in query.quoted)[:_MAX_COUNTED]
    for store, statistics in by_store.items():
        for term in counted:
            sql = "SELECT count(*) FROM fulltext WHERE fulltext MATCH ?"
            statistics.holding[term] = store.sql(sql, (expression("OR", [term]),))[0][0]
    texts = sum(each.texts for each in by_store.values())
    lacking = [term for term in query.terms if not holding(term)]
    names = [term for term in lacking if parts and term not in query.quoted]
    pieces = [word for name in names for word in name.split() if word not in STOP_WORDS]
    known = sorted(filter(holding, dict.fromkeys([*query.terms, *starts, *pieces])), key=holding)[:_MAX_TERMS]
    weights = {term: idf(holding(term), texts) for term in known}
    return WeightedQuery(
        query=query,
        weights=weights,
        average_chars=sum(each.chars for each in by_store.values()) / (texts or 1),
        by_store=by_store,
        unknown=sum(term not in query.spellings for term in lacking),
    )
