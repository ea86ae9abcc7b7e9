"""The data that `search.js` filters. It comes as scripts, since a page opened from disk cannot fetch."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence

from memfs.model.content import note_of
from memfs.model.text import flatten, normalized, preview
from memfs.site.folders import Coverage, places_of, stale_places
from memfs.site.records import CODE, OBJECTION, Entry, Proposal, Site
from memfs.text import controls

_SUMMARY_CHARS = 200
_ACCENTS = re.compile("[\u0300-\u036f]")


def search_files(site: Site, coverage: Coverage) -> dict[str, bytes]:
    """Make the rows of the list, which load first, and the words of each row's whole text."""
    numbers = {place: number for number, place in enumerate(coverage.folders)}
    folders = defaultdict(list)
    for place, covered in coverage.folders.items():
        for folder in sorted(covered):
            folders[_shown(folder)].append(numbers[place])
    rows = [_row(each) for each in site.everything]
    for row, entry in zip(rows, site.memories.values(), strict=False):
        row["places"] = sorted(numbers[place] for place in places_of(entry))
        row["stalePlaces"] = sorted(numbers[place] for place in stale_places(entry))
        row["status"] = entry.status
        row["source"] = _shown(note_of(entry.text))
        row["why"] = _shown(entry.what_changed)
        row["marks"] = _marks(entry, site)
    by_id = {row["id"]: row for row in rows}
    for rank, each in enumerate(site.attention[CODE], 1):
        by_id[each.id]["rank"] = rank
    # Most rows lack most fields.
    rows = [{name: value for name, value in row.items() if value} for row in rows]
    return {
        "rows.js": _script("showRows", rows, [*folders.items()]),
        "words.js": _script("addWords", [*map(_words, site.everything)]),
    }


def _row(each: Entry | Proposal) -> dict[str, object]:
    step, time = (each.steps[0], each.changed) if isinstance(each, Entry) else (each.made, each.made.time)
    return {
        "id": each.id,
        "title": _shown(each.title),
        "summary": _shown(preview(each.summary, _SUMMARY_CHARS)),
        "type": each.memory.type,
        "state": each.state,
        "tags": [*map(_shown, each.text.tags)],
        "needs": each.needs,
        "author": _shown(step.actor),
        "date": time[:10],
    }


def _marks(entry: Entry, site: Site) -> Sequence[str]:
    marks = {
        "pinned": entry.memory.pinned,
        "unreviewed": entry.unreviewed,
        "disputed": any(OBJECTION in site.proposals[id_].needs for id_ in entry.proposals),
    }
    return [mark for mark, holds in marks.items() if holds]


def _words(each: Entry | Proposal) -> str:
    """Give each word once, folded as `fold` in search.js folds a query."""
    text = " ".join([each.text.body, *each.text.paths]).replace("`", " ").replace("*", " ")
    folded = _ACCENTS.sub("", normalized("NFKD", text)) if not text.isascii() else text
    return " ".join(dict.fromkeys(folded.lower().replace("ß", "ss").replace("ς", "σ").split()))


def _shown(text: str) -> str:
    return controls.escape(flatten(text), controls.HTML)


def _script(function: str, *arguments: object) -> bytes:
    # In ASCII, so that it does not matter which charset a host declares.
    # A browser parses a string of JSON faster than it does a literal.
    return f"{function}(...JSON.parse({json.dumps(json.dumps(arguments, separators=(',', ':')))}));".encode()
