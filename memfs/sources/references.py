"""Finding the record that "Superseded by ADR-12", a link or a site's path means."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from urllib.parse import unquote

from memfs.sources.readers.formats import format_by_suffix
from memfs.sources.readers.names import INDEX_NAMES, RECORD_WORD
from memfs.sources.records import Record, origin_of
from memfs.text.values import quoted

_DATE = r"(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?!\d)[-_. ]*"
_NUMBERED = re.compile(
    rf"\W*+(?:{_DATE})?+(?P<series>(?:[^\W\d_]++[-_ #]*+){{0,3}})(?!{_DATE})"
    r"(?P<number>\d{1,6})(?!\.?\d)(?P<rest>.*)"
)
# Words that may stand before the number of a record of any series.
_ANY_SERIES = re.compile(rf"(?:\w+ )*(?:{RECORD_WORD}|dr|decision|record|proposal|no|nr)s?(?: \w+)?|")
_PAGE_KEYS = ("id", "slug", "permalink")


def has_links(record: Record) -> bool:
    return bool(record.draft.related or record.draft.superseded_by or record.draft.supersedes)


class References:
    def __init__(self, records: Sequence[Record], ids: Mapping[str, str]) -> None:
        """`ids` has the memory for each origin, from this import and earlier ones."""
        self._records = records
        self._ids = ids

    def resolve(self, record: Record, references: Sequence[str]) -> list[str]:
        """A reference that fits no record, or several, gives no link."""
        found = {self._one(record, reference) for reference in references}
        return sorted(found - {"", self._ids[record.origin]})

    def links(self, record: Record) -> tuple[Sequence[str], Sequence[str], Sequence[str]]:
        """The memories that a record is related to, those that replace it, and remarks on dead ends."""
        draft = record.draft
        if not has_links(record):
            return (), (), ()
        replaced_by = self.resolve(record, draft.superseded_by) if draft.status == "superseded" else ()
        return (
            self.resolve(record, draft.related) if draft.related else (),
            replaced_by,
            self._dead_ends(record),
        )

    def _dead_ends(self, record: Record) -> list[str]:
        """A remark for each replacement, or replaced record, that is named and cannot be found."""
        named = {"its replacement": record.draft.superseded_by, "what it replaces": record.draft.supersedes}
        return [
            f"{what}, {quoted(reference)}, matches no one record of this import, so they are not linked"
            for what, references in named.items()
            for reference in references
            if not self._one(record, reference)
        ]

    def _one(self, record: Record, reference: str) -> str:
        folder = os.path.dirname(record.file.name)
        path = unquote(re.split(r"(?<=\S)[#?](?!\d+$)", reference)[0])
        linked = origin_of(record.file.source, os.path.normpath(os.path.join(folder, path)))
        if id_ := self._ids.get(reference) or self._ids.get(linked):
            return id_
        if reference in self._memories:
            return reference
        # Nearest first: numbers and names repeat from one collection to the next.
        places = [folder, os.path.dirname(folder), os.path.dirname(os.path.dirname(folder))]
        for name, is_number in _names_in(reference, path):
            for place in (*places, None):
                if is_number and place not in places[:1] and not _is_within(place, record):
                    continue
                if fits := self._index.get((place, name)):
                    if len(fits) == 1:
                        return next(iter(fits))
                    break
        return ""

    @cached_property
    def _memories(self) -> set[str]:
        return set(self._ids.values())

    @cached_property
    def _index(self) -> dict[tuple[str | None, str], set[str]]:
        """Memories by each name that they go by: in their folder, in the two above it, and anywhere."""
        index = defaultdict(set)
        for record in self._records:
            folder = os.path.dirname(record.file.name)
            above = os.path.dirname(folder)
            for name in filter(None, _names(record)) if record.origin in self._ids else ():
                for place in (folder, above, os.path.dirname(above), None):
                    index[place, name].add(self._ids[record.origin])
        return index


def _is_within(place: str | None, record: Record) -> bool:
    """Whether a folder is part of the record's own collection, where a number means one thing."""
    if place is None:
        return False
    below = record.file.name[len(place) :].strip("/").split("/")[:-1]
    in_source = record.file.source.name == "." or f"{place}/".startswith(f"{record.file.source.name}/")
    return in_source and not any(_ANY_SERIES.fullmatch(_plain(folder)) for folder in below)


def _names_in(reference: str, path: str) -> Iterator[tuple[str, bool]]:
    """What a reference may be the name of, most telling first, and whether that is only a number."""
    yield _plain(reference), False
    *folders, page = _segments(path)
    yield _plain(page), False
    numbered = _NUMBERED.match(page)
    if not numbered:
        return
    series, number, rest = _plain(numbered["series"]), numbered["number"], numbered["rest"]
    in_series = bool(folders) and _ANY_SERIES.fullmatch(_plain(folders[-1]) or "-")
    # `https://host/pull/12` is not record 12, and neither is `12 factors` or `Python 3`.
    if "://" in path and not (in_series and not _plain(rest)):
        return
    if series:
        yield f"{series}#{int(number)}", False
    if _ANY_SERIES.fullmatch(series) and (series or folders or number[0] == "0" or rest[:1] != " "):
        yield f"#{int(number)}", True


def _names(record: Record) -> Iterator[str]:
    draft = record.draft
    yield from map(_plain, (draft.id, draft.key, draft.title))
    if draft.key:
        return
    page = _segments(record.file.name)[-1]
    stated = [value for key in _PAGE_KEYS if isinstance(value := draft.extra.get(key), str)]
    yield from (_plain(_segments(name)[-1]) for name in (page, *stated))
    # The file's name decides the number, since a title is often copied from another record.
    numbers = [found for name in (page, draft.title, *stated) if (found := _NUMBERED.match(name[:200]))]
    for found in (found for found in numbers if int(found["number"]) == int(numbers[0]["number"])):
        yield f"#{int(found['number'])}"
        yield f"{_plain(found['series'])}#{int(found['number'])}"


def _segments(path: str) -> list[str]:
    """The parts of a path. The last names the page: it has no suffix, and is the folder's for a README."""
    *folders, name = re.split(r"/|:(?=\S+\.adoc)", path.rstrip("/"))
    stem, suffix = os.path.splitext(name)
    page = stem if suffix == ".html" or format_by_suffix(name) else name
    return folders if folders and page.lower() in INDEX_NAMES else [*folders, page]


def _plain(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))
