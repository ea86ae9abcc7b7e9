"""The memories that may bear on what a user has just asked."""

from collections.abc import Sequence

from memfs.core.view import View
from memfs.recall.english import IGNORED_IN_REQUESTS, ROUTINE_WORDS, VAGUE_WORDS
from memfs.recall.floor import Floor
from memfs.recall.hits import CURRENT, Hit
from memfs.recall.query import parse
from memfs.recall.ranking import rank
from memfs.recall.weights import weigh
from memfs.recall.words import stem

_RANKED = 8
# Of the best match's score.
_LEAST_SHARE = 0.5


def related_to(view: View, prompt: str) -> list[Hit]:
    """Find what clears the floor, best first. Most prompts get nothing."""
    # A prompt's quotes make no phrase.
    query = parse(prompt.replace('"', " "), IGNORED_IN_REQUESTS)
    if not _has_subject(query.terms):
        return []
    subsets = view.served(CURRENT)
    weighed = weigh([subset.store for subset in subsets], query, parts=True)
    hits = rank(view, subsets, weighed, _RANKED, by_meaning=True)
    return Floor(view, weighed).unasked([hit for hit in hits if hit.score >= _LEAST_SHARE * hits[0].score])


def _has_subject(terms: Sequence[str]) -> bool:
    """Tell a task from "go ahead", "run the tests" and "do option 2"."""
    routine = {*map(stem, ROUTINE_WORDS | VAGUE_WORDS)}
    return any(term not in routine and not (term.isdigit() and len(term) == 1) for term in terms)
