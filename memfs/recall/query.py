"""Any text as a query: the terms to look for, and those that should stand together."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from memfs.recall.english import STOP_WORDS
from memfs.recall.words import compounds, is_unspaced, other_spellings, stem, words_of

_MAX_CHARS = 8000
# FTS5 walks the index once for each word of a phrase, so a longer one is looked up by its start.
_MAX_PHRASE_WORDS = 32
_SHORTEST_CONSTANT = 6
# Ends a term that stands for every word which starts with it.
PREFIX = "*"


class TextQuery(NamedTuple):
    # A term is a stem, or a phrase of stems with spaces between them.
    terms: list[str]
    # The terms that were in quotes.
    quoted: list[str]
    # Terms that followed each other.
    pairs: list[tuple[str, str]]
    # The terms that are meant to the letter: those in quotes, identifiers, and a word that stands alone.
    exact: Sequence[str] = ()
    # What to find the meaning of. Empty if all of it was in quotes.
    text: str = ""
    # The terms that are only another way to spell what was typed.
    spellings: Collection[str] = ()
    # The terms of identifiers, in each spelling.
    names: Collection[str] = ()


def parse(text: str, ignored: Collection[str] = STOP_WORDS) -> TextQuery:
    pieces = text[:_MAX_CHARS].replace("“", '"').replace("”", '"').split('"')
    sequence: list[str] = []
    others: list[str] = []
    quoted = []
    names: list[str] = []
    for number, piece in enumerate(pieces):
        # A quote that is never closed is only a character.
        if number % 2 and number < len(pieces) - 1:
            if phrase := phrase_of(piece):
                quoted.append(phrase)
                sequence.append(phrase)
            continue
        for compound in compounds(piece):
            words = words_of(compound)
            if "_" in compound:
                # A name, which one of its parts alone does not find.
                sequence.append(phrase_of(compound))
            else:
                sequence += [stem(word) for word in words if not _is_ignored(word, ignored, text)]
            if not is_unspaced(compound[0]):
                others += other_spellings(words)
            if _is_identifier(compound):
                names += [phrase_of(compound), *other_spellings(words)]
    pairs = [pair for pair in dict.fromkeys(pairwise(sequence)) if pair[0] != pair[1]]
    terms = [*dict.fromkeys([*sequence, *others])]
    exact = terms if len(sequence) == 1 else [*quoted, *names]
    return TextQuery(
        terms=terms,
        quoted=quoted,
        pairs=pairs,
        exact=exact,
        text="" if sequence == quoted else text[:_MAX_CHARS],
        spellings={*others} - {*sequence},
        names=names,
    )


def phrase_of(text: str) -> str:
    return " ".join(stem(word) for compound in compounds(text) for word in words_of(compound))


def needle(term: str) -> str:
    """The term as it stands in an indexed text."""
    return f" {term[:-1]}" if term.endswith(PREFIX) else f" {term} "


def expression(operator: str, terms: Iterable[str]) -> str:
    """For FTS5. A term holds no quote, so it can never be read as syntax."""
    short = (" ".join(term.split()[:_MAX_PHRASE_WORDS]) for term in terms)
    quoted = (f'"{term[:-1]}"*' if term.endswith(PREFIX) else f'"{term}"' for term in short)
    return f"({f' {operator} '.join(quoted)})"


def _is_identifier(compound: str) -> bool:
    """Tell `max_size`, `maxSize`, `pool.py`, `ENOSPC` and `E0502` from words, numbers and short acronyms."""
    if compound.isalpha():
        if compound.isupper():
            return len(compound) >= _SHORTEST_CONSTANT
        return bool(re.search("[a-z][A-Z]", compound))
    has_letters = any(map(str.isalpha, compound))
    return has_letters and len(compound) > 3 and bool(re.search(r"[_.\d]", compound))


def _is_ignored(word: str, ignored: Collection[str], text: str) -> bool:
    # Capitals among small letters make a name of it: IT, WHO, a WHERE clause. AND and OR are meant as syntax.
    is_name = len(word) > 1 and word.isupper() and word not in ("AND", "OR", "NOT")
    return word.lower() in ignored and not (is_name and not text.isupper())
