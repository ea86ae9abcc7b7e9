"""Finds credentials by a vendor's prefix, their place or their name, and reports each once."""

from memfs.govern.rules.matching import Hit, apply, outline, translation
from memfs.govern.rules.names import ANCHORS
from memfs.govern.rules.places import PLACES, URL_PASSWORD, find_logins
from memfs.govern.rules.tokens import SHORTEST, TOKENS

NAMES = (
    *(rule[0] for rule in (*TOKENS, *PLACES, URL_PASSWORD)),
    *("aws_secret_key", "password_assignment", "secret_assignment"),
)

_TOKEN_ANCHORS = [(anchor, rule) for rule in TOKENS for anchor in rule[1]]
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_RUNS = translation({"w": _LETTERS + _LETTERS.upper() + "0123456789_-.+/"}, " ")


def find(text: str, folded: str) -> list[Hit]:
    # Searching the whole text for each prefix would cost more than all the other rules together.
    long_words = _long_words(text)
    tokens = [rule for anchor, rule in _TOKEN_ANCHORS if anchor in long_words] if long_words else []
    places = (*PLACES, URL_PASSWORD) if "@" in text else PLACES
    hits = [
        *apply(dict.fromkeys(tokens), text, text),
        *apply(places, text, folded, lambda _text, _at: True),
        *find_logins(text),
    ]
    if anchors := [anchor for anchor in ANCHORS if anchor in folded]:
        # Most notes have no telling word, and are spared loading this.
        from memfs.govern.rules import assignments

        hits += assignments.find(text, folded, anchors)
    return _merge_overlaps(hits)


def _long_words(text: str) -> str:
    runs = outline(text, _RUNS) + " "
    found = []
    end = 0
    while (start := runs.find("w" * SHORTEST, end)) >= 0:
        end = runs.index(" ", start)
        found.append(text[start:end])
    return " ".join(found)


def _merge_overlaps(hits: list[Hit]) -> list[Hit]:
    """One secret is one finding, so one `--allow` covers it. The match that starts first names it."""
    merged: list[Hit] = []
    for start, end, name in sorted(hits, key=lambda hit: hit[0]):
        if merged and start < merged[-1][1]:
            start, known_end, name = merged.pop()
            end = max(end, known_end)
        merged.append((start, end, name))
    return merged
