"""Where in a text a query's terms are: for the score, the snippet and the excerpt."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from memfs.model.text import flatten, normalized, preview
from memfs.recall.english import IRREGULAR_FORMS
from memfs.recall.query import needle
from memfs.recall.words import analyse, folded, indexed, is_unspaced

# Where it starts, where it ends, and the term.
Span = tuple[int, int, str]

_SNIPPET_CHARS = 200
_SPANS_PER_TERM = 200
_LONGEST_WORD = 200
# A longer phrase is known by its start, since following one costs the square of its length.
_PHRASE_WORDS = 12
# What a match may cover: a word, joined words, or all up to a space, since a vowel sign is no `\w`.
_EXTENTS = (r"\w(?:\+\+|#(?!\w))|[^\W_]+(?:'t\b)?", r"\w+(?:[-.]\w+)*", r"\S+")


def positions(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)


def densest(spans: Sequence[Span], weights: Mapping[str, float], width: int) -> tuple[float, int, int]:
    """The first stretch of at most `width` whose different terms weigh most: that weight, and its ends."""
    best, first, weight = (0.0, 0, 0), 0, 0.0
    inside = dict.fromkeys(weights, 0)
    for start, end, term in spans:
        while start - spans[first][0] > width:
            left = spans[first][2]
            inside[left] -= 1
            weight -= 0 if inside[left] else weights[left]
            first += 1
        weight += 0 if inside[term] else weights[term]
        inside[term] += 1
        if weight > best[0] + 1e-9:
            best = weight, spans[first][0], end
    return best


def indexed_spans(text: str, weights: Mapping[str, float]) -> list[Span]:
    """The terms in a text as the index holds it."""
    return sorted(
        [(at, at, term) for term in weights for at in islice(positions(text, needle(term)), _SPANS_PER_TERM)]
    )


def snippet(text: str, weights: Mapping[str, float]) -> str:
    """The best line's worth of the text, with each match between two pairs of asterisks."""
    text = normalized("NFC", text)
    spans = _spans(text, weights)
    if not spans:
        return preview(text, _SNIPPET_CHARS)
    start, end = _around(text, spans, weights, _SNIPPET_CHARS)
    marks: list[list[int]] = []
    for first, last, _ in spans:
        if first < start or last > end:
            continue
        if marks and text[marks[-1][1] : first] in ("", " ", "_", "-", ".", "/"):
            marks[-1][1] = max(last, marks[-1][1])
        else:
            marks.append([first, last])
    cuts = [start, *(at for mark in marks for at in mark), end]
    # The text's own bold would read as a match.
    pieces = [text[cuts[i] : cuts[i + 1]].replace("**", "") for i in range(len(cuts) - 1)]
    more = re.compile(r"\S").search
    return "…" * bool(more(text, 0, start)) + flatten("**".join(pieces)) + "…" * bool(more(text, end))


def passage(text: str, weights: Mapping[str, float], chars: int) -> str:
    return cutter(text, weights)(chars)


def cutter(whole: str, weights: Mapping[str, float]) -> Callable[[int], str]:
    """For a length, the most relevant passage, or the first if no term is there. Ellipses mark cuts."""
    text = normalized("NFC", whole)
    spans = cache(lambda: _spans(text, weights))

    @cache
    def cut(chars: int) -> str:
        if len(whole) <= chars or not chars:
            return whole[:chars]
        start, end = _around(text, spans(), weights, chars - 2)
        return "…" * (start > 0) + text[start:end].strip() + "…" * (end < len(text))

    return cut


def _around(text: str, spans: Sequence[Span], weights: Mapping[str, float], chars: int) -> tuple[int, int]:
    """At most `chars` characters around the densest stretch, cut where a reader would cut."""
    _, first, last = densest(spans, weights, min(chars * 2 // 3, 400))
    last = min(last, first + chars)
    start = max(0, min(first - (chars - (last - first)) // 3, len(text) - chars))
    if start:
        cuts = ((text.find(mark, start, first), len(mark)) for mark in ("\n\n", "\n", ". ", "。", " "))
        start = next((at + length for at, length in cuts if at >= 0), start)
    end = start + chars
    if end >= len(text):
        return start, len(text)
    earliest = max(last, end - chars // 3)
    ends = (text.rfind(mark, earliest, end) for mark in ("\n\n", "\n", ". ", "。", " "))
    return start, next((at + 1 for at in ends if at >= 0), end)


def _spans(text: str, weights: Mapping[str, float]) -> list[Span]:
    """Analysing every word would take longer than the search, so only those that start right are."""
    plain = folded(text)
    spans: set[Span] = set()
    for term in weights:
        first, *rest = term.split()[:_PHRASE_WORDS]
        for start, end in islice(_places(text, plain, first, rest), _SPANS_PER_TERM):
            spans.add((start, end, term))
    return sorted(spans)


def _places(text: str, plain: str, word: str, rest: Sequence[str]) -> Iterator[tuple[int, int]]:
    unspaced = is_unspaced(word[0])
    # A stem may end otherwise than its word does, and a joined term has lost its hyphen.
    for opening in (word if unspaced else word[:3].rstrip("i") or word, *IRREGULAR_FORMS.get(word, ())):
        for at in positions(plain, opening):
            if unspaced:
                end: int | None = at + len(word)
            elif at and plain[at - 1].isalnum() and not (text[at].isupper() or is_unspaced(text[at - 1])):
                continue
            else:
                end = _word_end(text, plain, at, word)
            if end and (end := _phrase_end(text, at, end, [word, *rest]) if rest else end):
                yield at, end


def _word_end(text: str, plain: str, start: int, term: str) -> int | None:
    end = 0
    for extent in _EXTENTS[: 3 - term.isascii()]:
        if end and plain[end : end + 1].isspace():
            break
        if found := re.compile(extent).match(plain, start, start + _LONGEST_WORD):
            end = found.end()
            if needle(term) in indexed(text[start:end]):
                return end
    return None


def _phrase_end(text: str, start: int, end: int, words: Sequence[str]) -> int | None:
    """Where the phrase that starts here ends, if the rest of it follows."""
    wanted = " " + " ".join(words) + " "
    for found in islice(re.finditer(r"[^\W_]+[+#]*|\Z", text[start : end + 40 * len(words)]), 2 * len(words)):
        terms, others = analyse(text[start : start + found.end()])
        if f" {terms}".startswith(wanted) or f" {others}".startswith(wanted):
            return start + (
                len(words) + 1 if is_unspaced(words[-1][0]) and not found.start() else found.end()
            )
    return None
