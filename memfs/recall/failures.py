"""The memories that know the error of a failed command."""

import re
from itertools import groupby, pairwise

from memfs.core.view import View
from memfs.model.vocabulary import HAZARDS
from memfs.recall.english import STOP_WORDS
from memfs.recall.hits import CURRENT, Hit
from memfs.recall.query import needle, parse, phrase_of
from memfs.recall.ranking import rank
from memfs.recall.weights import idf, weigh
from memfs.recall.words import stem

_LINES = 6
_LINE_CHARS = 300
_RANKED = 5
# How many telling words of a line a memory must quote in a row.
_QUOTED_WORDS = 3
# How much of an error a hazard's title must hold, in words that one memory has. A longer error needs more.
_TITLE_WORDS = 0.8
_LENGTH_POWER = 0.25

_ERROR_LINE = (
    r"(?i)err(?:or|!)|exception|fatal|panic|denied|refused|cannot|can't|could not|unable|not found|no such"
    r"|invalid|timed out|undefined|unknown|fail|^E  "
)
# ECONNREFUSED, ERR_PNPM_OUTDATED_LOCKFILE, E0432, TS2345.
_CODE = r"\b(?:E(?!RROR|XCEPTION|XIT|XPECTED|NOENT)[A-Z_]{5,}|[A-Z]{1,4}\d{4,5})\b"
# Words that any failure has.
_PLAIN = """
    assert assertion assertionerror call code command err error exception exit expected fail failure fatal
    file found get got last line make npm recent run status test traceback want warning
"""


def knowing(view: View, error: str) -> list[Hit]:
    """Find the memories that quote an error or its code, and the hazards that are on its subject."""
    lines = [line.strip()[:_LINE_CHARS] for line in error.replace('"', " ").splitlines() if line.strip()]
    lines = [*dict.fromkeys(line for line in lines if re.search(_ERROR_LINE, line))] or lines
    lines[_LINES // 2 : max(_LINES // 2, len(lines) - _LINES // 2)] = []
    ignored = STOP_WORDS | {*_PLAIN.split()}
    text = "\n".join(lines)
    # A file's name says where it failed, and not how.
    query = parse(re.sub(r"\S*/\S*|\S+:\d+|\b\d+\b", " ", text), ignored)
    if not query.terms:
        return []
    subsets = view.served(CURRENT)
    weighed = weigh([subset.store for subset in subsets], query)
    plain = {*map(stem, ignored)}
    enough = _TITLE_WORDS * len(query.terms) ** _LENGTH_POWER * idf(1, weighed.texts)
    codes = [needle(phrase_of(code)) for code in re.findall(_CODE, text)]

    def knows(hit: Hit) -> bool:
        held = hit.title + hit.body
        if any(code in held for code in codes) or any(_quotes(held, line, plain) for line in lines):
            return True
        in_title = sum(weight for term, weight in weighed.weights.items() if needle(term) in hit.title)
        return hit.memory.type in HAZARDS and in_title >= enough

    return [hit for hit in rank(view, subsets, weighed, _RANKED) if knows(hit)]


def _quotes(indexed_text: str, line: str, plain: set[str]) -> bool:
    """Whether a text has a stretch of the line with enough words that not every error has."""
    pairs = pairwise(phrase_of(re.sub(r"\S*/\S*", " ", line)).split())
    runs = (
        run for is_held, run in groupby(pairs, lambda pair: needle(" ".join(pair)) in indexed_text) if is_held
    )
    words = ({word for pair in run for word in pair if not word.isdigit()} - plain for run in runs)
    return any(len(each) >= _QUOTED_WORDS for each in words)
