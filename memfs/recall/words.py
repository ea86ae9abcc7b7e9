"""From text to terms. Memories and queries take the same road, so they meet whatever their spelling."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise

import Stemmer  # type: ignore[import-not-found]

from memfs.model.text import normalized
from memfs.recall.english import PLAIN_FORM

# An index made by other rules is made again. Raise the number when a text would get other terms.
RULES = f"2 {Stemmer.version()}"
# A term that no query holds, so that no phrase spans it.
BREAK = "#"

_MAX_WORD_CHARS = 80
_REMEMBERED_CHUNKS = 150_000
# Scripts that put no space between words, or join particles to them: Thai and Lao, Myanmar, Khmer,
# kana, Han and Hangul.
_UNSPACED = (
    *(("\u0e00", "\u0eff"), ("\u1000", "\u109f"), ("\u1780", "\u17ff"), ("\u3005", "\u3007")),
    *(("\u3040", "\u30ff"), ("\u3400", "\u9fff"), ("\uac00", "\ud7af"), ("\U00020000", "\U000323af")),
)

_stem = Stemmer.Stemmer("english", 0).stemWord
# Beyond ASCII, `_cleaned` has left only letters, digits and marks.
_compounds = re.compile(
    r"[A-Za-z](?:\+\+|#(?!\w))|[^\0-/:-@\[-`{-\x7f]+(?:(?:[-.]|_+)[^\0-/:-@\[-`{-\x7f]+)*"
).findall
_HUMP = r"(?<=[a-z0-9])(?=[A-Z][A-Za-z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"


def stem(word: str) -> str:
    word = word[:_MAX_WORD_CHARS].casefold()
    return str(_stem(PLAIN_FORM.get(word, word)))


def is_unspaced(char: str) -> bool:
    return char >= "\u0e00" and any(low <= char <= high for low, high in _UNSPACED)


def compounds(text: str) -> list[str]:
    """Words, with those that `-`, `_` or `.` join kept as one."""
    if not text.isascii():
        text = _cleaned(text)
    elif text.isalnum():
        return [text]
    if "'" in text:
        text = re.sub(r"(?i)(?<=\w)'s\b|(?<=n)'(?=t\b)", "", text)
    return _compounds(text)


def words_of(compound: str) -> list[str]:
    """The words as they stand in a phrase. An unspaced script gives each pair of characters."""
    if is_unspaced(compound[0]):
        return [first + second for first, second in pairwise(compound)] or [compound]
    return compound.replace("-", " ").replace("_", " ").replace(".", " ").split()


def other_spellings(words: list[str]) -> Iterator[str]:
    """`pool_size` is also the one term `poolsize`, and `poolSize` the phrase `pool size`."""
    if len(words) > 1 and not (joined := "".join(words)).isdigit():
        yield stem(joined)
    for word in words:
        if word[1:] != word[1:].lower() and len(humps := re.split(_HUMP, word)) > 1:
            yield " ".join(map(stem, humps))


def analyse(chunk: str) -> tuple[str, str]:
    """The terms of a short text in their order, and the other terms that find it. Each ends in a space."""
    # Most are one plain word, which has no other spelling.
    word = chunk.rstrip(".,:")
    if word.isascii() and word.isalpha() and word[1:].islower():
        return f"{stem(word)} ", ""
    terms: list[str] = []
    others: list[str] = []
    for compound in compounds(chunk):
        words = words_of(compound)
        terms += map(stem, words)
        others += compound if is_unspaced(compound[0]) else other_spellings(words)
    return "".join([f"{term} " for term in terms]), "".join([f"{other} {BREAK} " for other in others])


class _Analysed(dict[str, str]):
    """The terms of each chunk met so far, and its other terms between tabs, so that one lookup gives both."""

    def __missing__(self, chunk: str) -> str:
        if len(self) >= _REMEMBERED_CHUNKS:
            self.clear()
        terms, others = analyse(chunk)
        self[chunk] = both = f"{terms}\t{others}\t" if others else terms
        return both


_analysed = _Analysed().__getitem__


def indexed(text: str, labels: str = "") -> str:
    """A text as the index holds it: its terms, a break, then its other terms and those of its labels."""
    parts = "".join(map(_analysed, text.split())).split("\t")
    labelled = "".join(map(_analysed, labels.split())).split("\t")
    return " " + "".join([*parts[::2], f"{BREAK} ", *parts[1::2], *labelled[::2], *labelled[1::2]])


def folded(text: str) -> str:
    """Without case or accents, and with every character where it was."""
    if text.isascii():
        return text.lower()
    # Most long texts are ASCII but for a few dashes, and bytes change the case of ASCII alone.
    lower = text.encode().lower().decode()
    return re.sub(r"[^\0-\x7f]+", lambda run: "".join(map(_folded_char, run[0])), lower)


@cache
def _folded_char(char: str) -> str:
    return (_plain(char).casefold() or char)[0]


@cache
def _plain(char: str) -> str:
    """Accents go from alphabets where people leave them out. In other scripts a mark makes another word."""
    from unicodedata import category, normalize

    if char.isascii():
        return char
    if char in "’ʼ":
        return "'"
    if "\u0300" <= char <= "\u036f" or "\ufe00" <= char <= "\ufe0f" or char == "\xad":
        return ""
    if category(char)[0] not in "LMN":
        return " "
    base = normalize("NFD", char)[0]
    if char < "\u0250" or "\u1e00" <= char <= "\u1eff":
        if base.isascii():
            return base
        # Only a letter such as ß or ø needs the tables, which take a third of a search to load.
        from anyascii import anyascii

        return anyascii(char)
    return base if char < "\u0400" else normalize("NFKC", char)


def _cleaned(text: str) -> str:
    plain = "".join(map(_plain, normalized("NFKC", text)))
    return " ".join("".join(run) for _, run in groupby(plain, is_unspaced))
