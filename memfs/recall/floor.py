"""The floor of relevance: whether a match is on a text's subject, and not only the best of what there is."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from memfs.core.view import View
from memfs.model.content import own_summary
from memfs.recall.hits import Hit, aboutness
from memfs.recall.query import needle
from memfs.recall.weights import WeightedQuery, idf
from memfs.recall.words import BREAK, indexed


class _Bar(NamedTuple):
    # The fit by words that is enough in stores of the usual size.
    fit: float
    # With the model, how far above chance a cosine is enough. A part of one makes up for a part of the other.
    cosine: float
    # Beside the strongest hit, one with less than this share of its strength is filler.
    share: float


# An agent that asks for a pack would rather have a doubtful one. A hook speaks unasked.
_ASKED_FOR = _Bar(fit=0.35, cosine=0.2, share=0.4)
_UNASKED = _Bar(fit=0.52, cosine=0.3, share=0.7)
# More text has more ways to match by chance, so the bar rises with the stores' size, between two bounds.
_FEWEST_CHARS, _USUAL_CHARS, _MOST_CHARS = 30_000, 100_000, 1_500_000
_SIZE_POWER = 0.22
# Rarity counts far less than in ranking, since a project's main subjects are common words in its notes.
_RARITY_POWER = 0.35
# A word that no memory holds is the best sign of another subject. One that a single memory holds weighs 1.
_UNKNOWN_WEIGHT = 3
# Two words that follow each other in both texts seldom do so by chance.
_PAIRED = 0.7
# A word or two say little to the model, and reach a low cosine even with a text on their subject.
_COSINE_A_WORD = 0.05


class Floor:
    """Measures how far a memory is about a query's words, against the square root of all that they weigh."""

    def __init__(self, view: View, weighed: WeightedQuery) -> None:
        self._view = view
        self._weighed = weighed
        rare = idf(1, weighed.texts)
        self._weights = {term: (weight / rare) ** _RARITY_POWER for term, weight in weighed.weights.items()}
        chars = min(max(weighed.average_chars * weighed.texts, _FEWEST_CHARS), _MOST_CHARS)
        whole = sum(self._weights.values()) + _UNKNOWN_WEIGHT * weighed.unknown
        self._scale: float = sqrt(whole or 1) * (chars / _USUAL_CHARS) ** _SIZE_POWER

    def asked_for(self, hits: Sequence[Hit]) -> list[Hit]:
        """Keep the hits that are worth giving to one who asked: none, unless one clears the floor."""
        strengths = [self._strength(hit, _ASKED_FOR) for hit in hits]
        best = max(strengths, default=0)
        if best < 1 and not any(map(self._answers_whole, hits)):
            return []
        return [hit for hit, each in zip(hits, strengths, strict=True) if each >= _ASKED_FOR.share * best]

    def unasked(self, hits: Sequence[Hit]) -> list[Hit]:
        """Keep the hits that are worth giving unasked. Each must clear the floor."""
        strengths = [self._strength(hit, _UNASKED) for hit in hits]
        least = max(1, _UNASKED.share * max(strengths, default=0))
        return [hit for hit, each in zip(hits, strengths, strict=True) if each >= least]

    def _answers_whole(self, hit: Hit) -> bool:
        """Whether a hit has every word of the query, or is as close in meaning as so few words can be."""
        text, further_words = hit.title + hit.body, len(self._weighed.query.text.split()) - 1
        if (
            self._weights
            and not self._weighed.unknown
            and all(needle(term) in text for term in self._weights)
        ):
            return True
        return hit.closeness is not None and self._above_chance(hit) >= _COSINE_A_WORD * further_words

    def _strength(self, hit: Hit, bar: _Bar) -> float:
        """Add up the evidence of words and of meaning. 1 clears the floor."""
        return self._fit(hit) / bar.fit + max(self._above_chance(hit), 0) / bar.cosine

    def _above_chance(self, hit: Hit) -> float:
        if hit.closeness is None:
            return 0
        from memfs.recall.fusion import closeness_by_chance

        return hit.closeness - closeness_by_chance(self._weighed.texts)

    def _fit(self, hit: Hit) -> float:
        query, text = self._weighed.query, hit.title + hit.body
        headed = hit._replace(title=hit.title + self._summary(hit))
        least = {term: _PAIRED for pair in query.pairs if needle(" ".join(pair)) in text for term in pair}
        # Nobody writes an identifier by chance.
        least |= {name: 1 for name in query.names if needle(name) in text}
        held = (max(aboutness(headed, term), least.get(term, 0)) * w for term, w in self._weights.items())
        return sum(held) / self._scale

    def _summary(self, hit: Hit) -> str:
        """Index a memory's own summary, which counts as its title does. It is read only if it may match."""
        labels = hit.body.partition(f" {BREAK}")[2]
        if not any(needle(term) in labels for term in self._weights if needle(term) not in hit.title):
            return ""
        return indexed(own_summary(self._view.text(hit.store, hit.memory)))
