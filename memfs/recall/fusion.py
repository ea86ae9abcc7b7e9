"""One ranking from two: by words, and by meaning."""

from collections.abc import Callable, Sequence
from itertools import takewhile
from math import log, log10, sqrt
from typing import TYPE_CHECKING

from memfs.core.view import Subset
from memfs.recall.candidates import texts_of
from memfs.recall.hits import Hit
from memfs.recall.query import needle
from memfs.recall.weights import WeightedQuery, idf
from memfs.store.store import Store

if TYPE_CHECKING:
    from memfs.meaning.asking import Meaning
    from memfs.meaning.nearest import Closeness

# What a cosine is worth beside the best match by words, which scores 1, if that match is one rare word.
# The stronger the match, the less there is for meaning to settle.
_WEIGHT = 7.8
# A vector says less about a long memory, so the weight falls with the passages of the best matches.
_LENGTH_POWER = 0.35
_BEST_MATCHES = 10
# The best of many passages is closer by chance.
_COSINE_A_PASSAGE = 0.02
# Words that match a little say less than their score suggests.
_WORDS_POWER = 1.5
# Unrelated texts reach about this cosine, so only what lies above it counts.
_UNRELATED = 0.1
# A memory that shares no word with the query must be closer than chance, and have this share of the best.
_LEAST_SHARE = 0.7
# How many such memories a search with no limit may find in a store.
_MOST_BY_MEANING = 500
# The least step between two scores that shows in a result.
_STEP = 0.001

Compared = dict[tuple[Store, str], "Closeness"]


def closeness_by_chance(memories: int) -> float:
    """The cosine that a query on another subject seldom reaches with any of so many memories."""
    return 0.17 + 0.04 * log10(max(memories, 1))


def add_nearest(
    subsets: Sequence[Subset],
    hits: Sequence[Hit],
    weighed: WeightedQuery,
    limit: int,
    score: Callable[[Hit], float],
    meaning: "Meaning",
) -> tuple[list[Hit], Compared]:
    """Add the closest memories to the hits, each with its `score` by words, and compare them all."""
    found = {(hit.store, hit.memory.id): hit for hit in hits}
    nearest = [(subset, meaning.nearest(subset, 2 * limit or _MOST_BY_MEANING)) for subset in subsets]
    best = max((close.best for _, rows in nearest for close in rows.values()), default=0)
    least = max(closeness_by_chance(weighed.texts), best * _LEAST_SHARE)
    for subset, rows in nearest:
        for hit in texts_of(subset, [row for row, close in rows.items() if close.best >= least]):
            if (hit.store, hit.memory.id) not in found:
                found[hit.store, hit.memory.id] = hit._replace(score=score(hit))
    compared: Compared = {}
    for store in {hit.store for hit in found.values()}:
        memories = [hit.memory for hit in found.values() if hit.store is store]
        compared |= {(store, name): close for name, close in meaning.closeness(store, memories).items()}
    return [*found.values()], compared


def fuse(
    by_words: Sequence[Hit], compared: Compared, weighed: WeightedQuery, factor: Callable[[Hit], float]
) -> list[Hit]:
    """Rank hits by words and meaning. They come in their order by words, scored without their `factor`.

    Those at the top that hold an exact term stay there, and one that is not embedded keeps its place.
    """
    closeness = [compared.get((hit.store, hit.memory.content)) for hit in by_words]
    lengths = [close.passages for close in closeness[:_BEST_MATCHES] if close]
    passages = sum(lengths) / len(lengths) if lengths else 1
    best = max((hit.score for hit in by_words), default=0) or 1
    weight = _WEIGHT / sqrt(max(best / idf(1, weighed.texts), 1)) / passages**_LENGTH_POWER

    def scored(hit: Hit, close: "Closeness | None") -> Hit:
        words = (hit.score / best) ** _WORDS_POWER
        if not close:
            return hit._replace(score=words * factor(hit))
        by_chance = _UNRELATED + _COSINE_A_PASSAGE * log(close.passages)
        score = (words + weight * max((close.best + close.whole) / 2 - by_chance, _STEP)) * factor(hit)
        return hit._replace(score=score, closeness=close.best, passage=close.passage)

    hits = [*map(scored, by_words, closeness)]
    leading = len([*takewhile(lambda hit: _holds_any(hit, weighed.query.exact), hits)])
    return _descending([*_reordered(hits[:leading]), *_reordered(hits[leading:])])


def _holds_any(hit: Hit, terms: Sequence[str]) -> bool:
    return any(needle(term) in hit.title or needle(term) in hit.body for term in terms)


def _reordered(hits: Sequence[Hit]) -> list[Hit]:
    """Sort the embedded hits by score, around the others."""
    embedded = iter(sorted((hit for hit in hits if hit.closeness is not None), key=lambda hit: -hit.score))
    return [hit if hit.closeness is None else next(embedded) for hit in hits]


def _descending(hits: Sequence[Hit]) -> list[Hit]:
    """Raise scores until they agree with the order, since callers sort by them."""
    raised: list[Hit] = []
    for hit in reversed(hits):
        below = raised[-1].score if raised else 0
        raised.append(hit if hit.score >= below else hit._replace(score=below + _STEP))
    return raised[::-1]
