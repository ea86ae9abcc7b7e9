"""The memories that are about a file, the most specific first: by their paths, or because they cite it."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from memfs.core.view import Subset, View
from memfs.evidence.index import REFERS_TO, referring_to
from memfs.model.globs import UNSPECIFIC, literal_start, matches
from memfs.recall import index
from memfs.recall.candidates import matching, texts_of
from memfs.recall.english import STOP_WORDS, VAGUE_WORDS
from memfs.recall.hits import Hit, aboutness, distinct, newest
from memfs.recall.places import about, mentioned, nearest, nearest_risks
from memfs.recall.query import expression, needle, phrase_of
from memfs.recall.words import stem
from memfs.store.query import Query

_LOOKED_AT = 12
# Breadth is roughly how many files a memory is about. A guess must do for a pattern.
_OWN_FILE = 0.1
_ANY_FOLDER = 24
# A memory that ranges wider, and has only a name from the file, is not about it.
_MOST_FILES = 12
# So many titles with the words of a file's name are about the file. A few more may be, if it is cited.
_FEW_TITLES = 2
_MOST_TITLES = 6
# What it is worth, beside the file's own name, to name something in the file or be about its folder.
_INDIRECT = 0.5
# A memory that names the file's folder must be this far about the file's name, or the folder's.
_LEAST_ABOUTNESS = 0.5
# How many files of one step are looked up by name.
_NAMES = 4
_WORD = r"[A-Z]?[a-z][a-z0-9]+"
# Many files have these names, whatever they do.
_COMMON_NAMES = """
    api app base client common config constants core data helpers index init lib main mod model models package
    page readme route routes service settings setup spec test tests types util utils view views
"""
_PLAIN_NAMES = STOP_WORDS | VAGUE_WORDS | {*_COMMON_NAMES.split()}


class _Named(NamedTuple):
    """The ids of the memories that the words of files' names lead to."""

    spelling: set[str]
    titled: set[str]
    # Those that are about the files only if another memory cites one.
    also_titled: set[str]
    in_folder: set[str]
    # How far each of them is about those words.
    aboutness: dict[str, float]


def about_files(view: View, subsets: Sequence[Subset], paths: Sequence[str]) -> list[Hit]:
    """Paths are from the project's root. A risk whose paths cover a file comes before all else."""
    risks = nearest_risks(subsets, paths, _LOOKED_AT)
    covering = nearest(about(subsets, paths, everywhere=False), paths, _LOOKED_AT)
    found = [(_covered(hit, paths), hit) for hit in covering]
    found += [each for subset in subsets if subset.store.exists() for each in _citing(view, subset, paths)]
    return distinct([*risks, *(hit for _, hit in sorted(found, key=lambda each: each[0]))])


def _covered(hit: Hit, paths: Sequence[str]) -> float:
    """Guess the breadth of the narrowest of a memory's patterns that covers one of the files."""
    patterns = [each for each in hit.memory.paths if each not in UNSPECIFIC]
    covering = (pattern for pattern in patterns if any(matches(pattern, path) for path in paths))
    return min((_breadth(pattern, paths) for pattern in covering), default=_ANY_FOLDER)


def _breadth(pattern: str, paths: Sequence[str]) -> float:
    if literal_start(pattern) in paths:
        return _OWN_FILE
    *folders, name = pattern.strip("/").split("/")
    if name in map(os.path.basename, paths):
        return 1
    return _ANY_FOLDER / (1 + 2 * sum("*" not in part for part in (*folders, name)))


def _citing(view: View, subset: Subset, paths: Sequence[str]) -> list[tuple[float, Hit]]:
    """Find the memories that name a file or something in it, and those on the subject of its name."""
    store, query = subset
    defining = store.ids(query & referring_to(view.checkout.root, store, paths))
    named = _by_name(subset, paths)
    by_subject = named.titled | named.in_folder
    if not (ids := defining | named.spelling | by_subject):
        return []
    ids |= named.also_titled
    files = Counter(id_ for id_, _ in store.labels_of(REFERS_TO, Query(ids=ids)))
    narrowest = {*sorted(ids, key=lambda id_: (files[id_], id_))[: 2 * _LOOKED_AT], *by_subject}
    found = []
    for hit in newest([Subset(store, Query(ids=narrowest))]):
        id_, mentions = hit.memory.id, 0
        if id_ in defining or id_ in named.spelling:
            content = view.text(store, hit.memory)
            mentions = _mentions(f"{content.title}\n{content.body}", paths, is_cited=id_ in defining)
        if (
            mentions
            or id_ in by_subject | named.also_titled
            or (id_ in defining and files[id_] <= _MOST_FILES)
        ):
            cited = (mentions + _INDIRECT * (id_ in defining)) / sqrt(files[id_] + 1)
            found.append((1 / (cited + named.aboutness.get(id_, 0)), hit))
    return found


def _mentions(text: str, paths: Sequence[str], *, is_cited: bool) -> int:
    names = [_stem(path) for path in paths if _is_identifier(path)]
    others = [path for path in paths if not _is_identifier(path)]
    # A file of the same name in another folder is another file.
    names += map(os.path.basename, others if is_cited else mentioned(text, others))
    if is_cited:
        # `data_store.py` most likely defines `DataStore`.
        parts = (re.split("[-_]", _stem(path)) for path in others)
        names += ("".join(map(str.capitalize, each)) for each in parts if len(each) > 1 and all(each))
    return sum(map(text.count, names))


def _by_name(subset: Subset, paths: Sequence[str]) -> _Named:
    named = _Named(spelling=set(), titled=set(), also_titled=set(), in_folder=set(), aboutness={})
    for path in paths[:_NAMES]:
        words = _telling_words(_stem(path))
        if not (words and index.statistics(subset.store, ()).texts):
            continue
        name = phrase_of(_stem(path) if _is_identifier(path) else os.path.basename(path))
        spelling = texts_of(subset, matching(subset, expression("OR", [name]), _LOOKED_AT))
        rows = matching(subset, f"title : {expression('AND', words)}", _MOST_TITLES + 1)
        titled = texts_of(subset, rows) if len(rows) <= _MOST_TITLES else []
        titled = [hit for hit in titled if all(needle(word) in hit.body for word in words)]
        folder_words = _telling_words(os.path.basename(os.path.dirname(path)))
        in_folder = [
            hit
            for hit in _naming_folder(subset, os.path.dirname(path), words, folder_words)
            if max(_about_all(hit, words), _about_all(hit, folder_words)) >= _LEAST_ABOUTNESS
        ]
        named.spelling.update(hit.memory.id for hit in spelling)
        (named.titled if len(rows) <= _FEW_TITLES else named.also_titled).update(h.memory.id for h in titled)
        named.in_folder.update(hit.memory.id for hit in in_folder)
        for hit in (*spelling, *titled, *in_folder):
            how_far = _about_all(hit, words) + _INDIRECT * _about_all(hit, folder_words)
            named.aboutness[hit.memory.id] = max(how_far, named.aboutness.get(hit.memory.id, 0))
    return named


def _naming_folder(
    subset: Subset, folder: str, words: Sequence[str], folder_words: Sequence[str]
) -> list[Hit]:
    """Find the memories that spell a folder's path, and have the words or are titled for the folder."""
    # A single name, such as `docs`, is too often only a word.
    if not ("/" in folder and (phrase := phrase_of(folder))):
        return []
    subject = expression("AND", words)
    if folder_words:
        subject += f" OR title : {expression('AND', folder_words)}"
    return texts_of(subset, matching(subset, f"{expression('OR', [phrase])} AND ({subject})", _LOOKED_AT))


def _telling_words(name: str) -> list[str]:
    return [stem(word) for word in re.findall(_WORD, name) if word.lower() not in _PLAIN_NAMES]


def _about_all(hit: Hit, words: Sequence[str]) -> float:
    return sum(aboutness(hit, word) for word in words) / (len(words) or 1)


def _stem(path: str) -> str:
    return os.path.basename(path).lstrip(".").partition(".")[0]


def _is_identifier(path: str) -> bool:
    """Whether a file is named for what it defines, as `DataStore.cs` is. Texts omit the suffix."""
    return bool(re.fullmatch(r"\w*[a-z][A-Z]\w*", _stem(path)))
