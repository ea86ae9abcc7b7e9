"""The second pass of ranking: BM25 over all stores' statistics, with credit for terms that stand together."""

from collections.abc import Callable, Sequence
from functools import partial

from memfs.core.view import Subset, View
from memfs.recall.candidates import candidates
from memfs.recall.citations import Citations, citation_counts
from memfs.recall.hits import Hit, distinct
from memfs.recall.passages import densest, indexed_spans
from memfs.recall.query import needle
from memfs.recall.weights import WeightedQuery

# BM25's constants: how soon repeats of a term stop counting, and how much length counts against a text.
_K1 = 1.6
_B = 0.7
_TITLE_WEIGHT = 4
_PAIR_WEIGHT = 0.8
_TITLE_BONUS = 1.5
_PASSAGE_CHARS = 250
# How many more than were asked for get the second pass.
_MARGIN = 30


def rank(
    view: View, subsets: Sequence[Subset], weighed: WeightedQuery, limit: int, *, by_meaning: bool = False
) -> list[Hit]:
    """Rank what matches, best first. A limit of 0 is no limit.

    With `by_meaning` it loads the model, if that is set up, so a hook on a tool call must not ask for it.
    """
    count = limit and limit + _MARGIN
    score = partial(_score, weighed)
    hits = [
        hit._replace(score=score(hit))
        for subset in subsets
        for hit in candidates(subset, weighed.by_store[subset.store], [*weighed.weights], count)
    ]
    hits = [hit for hit in hits if hit.score]
    if by_meaning and weighed.query.text and view.checkout.has_model:
        from memfs.meaning.asking import with_meaning
        from memfs.recall.fusion import add_nearest, fuse

        if found := with_meaning(
            view.checkout, weighed.query.text, partial(add_nearest, subsets, hits, weighed, limit, score)
        ):
            hits, compared = found
            factor = _citation_factor(view, hits)
            hits.sort(key=lambda hit: _best_first(hit._replace(score=hit.score * factor(hit))))
            return distinct(fuse(hits, compared, weighed, factor))[: limit or None]
    factor = _citation_factor(view, hits)
    hits = [hit._replace(score=hit.score * factor(hit)) for hit in hits]
    return distinct(sorted(hits, key=_best_first))[: limit or None]


def _citation_factor(view: View, hits: Sequence[Hit]) -> Callable[[Hit], float]:
    citations = citation_counts(view.checkout, [hit.memory.id for hit in hits])
    return lambda hit: citations.get(hit.memory.id, Citations()).factor()


def _best_first(hit: Hit) -> tuple[float, int, str]:
    return -hit.score, -hit.memory.instant, hit.memory.id


def _score(weighed: WeightedQuery, hit: Hit) -> float:
    title, body, weights = hit.title, hit.body, weighed.weights
    length = 1 - _B + _B * (len(title) + len(body)) / weighed.average_chars

    def presence(term: str) -> float:
        part = needle(term)
        frequency = _TITLE_WEIGHT * title.count(part) + body.count(part) / length
        return frequency * (_K1 + 1) / (frequency + _K1)

    present = {term: found for term in weights if (found := presence(term))}
    score = sum(weights[term] * found for term, found in present.items())
    for first, second in weighed.query.pairs:
        if first in present and second in present:
            score += _PAIR_WEIGHT * (weights[first] + weights[second]) / 2 * presence(f"{first} {second}")
    # The title speaks for every passage.
    in_title = sum(weights[term] for term in present if needle(term) in title)
    others = {term: weights[term] for term in present if needle(term) not in title}
    if len(others) > 1:
        together = densest(indexed_spans(body, others), others, _PASSAGE_CHARS)[0]
    else:
        together = sum(others.values())
    return score + _TITLE_BONUS * in_title + together
