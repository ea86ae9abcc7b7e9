"""What retires a record besides its status: a notice, a mark in its title, its folder, a replacement."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memfs.sources.readers.names import RECORD_WORD, Name
from memfs.sources.readers.outline import Line
from memfs.sources.readers.references import opens_with_a_record
from memfs.sources.readers.statuses import (
    LEAD_IN,
    RETIRED,
    SUPERSEDED_BY,
    SUPERSEDES,
    UNSTATED,
    Standing,
    declared,
    most_retired,
    replacing,
    status_at,
    status_named,
    unwrapped,
)

_RETIRED = (
    r"super[sc]ee?ded|replaced(?= (?:by|with))|withdrawn|rejected|deprecated|obsoleted?|abandoned|retired"
    r"|archived|outdated|revoked|moved(?= to)|no longer (?:valid|current|in force|applicable|relevant)"
)
_NOUN = (
    rf"{RECORD_WORD}|(?-i:[A-Z]{{1,3}}[EI]P)|(?:architect\w+ )?decision(?: record)?|record|proposal|document"
)
_SENTENCE = re.compile(
    # In "the core of this proposal was rejected", something else is the subject.
    r"(?:parts? of |(?<!of )(?<!to )(?<!in )(?<!by )(?<!for )(?<!from )(?<!if )(?<!when )(?<!once ))"
    rf"\bthis (?:{_NOUN}|note|page|spec(?:ification)?) (?:was|is|has)"
    rf"(?: _*(?:been|now|since|\w+ly|in part|considered)|[^.]{{0,60}} later)* _*({_RETIRED})",
    re.IGNORECASE,
)
_THIS_RECORD = (
    r"\b(?:ce|cet|cette|diese[rs]?|est[ea]|ess[ea]|quest[oa]|dit|deze|это|этот|данное|данный) "
    rf"(?:{RECORD_WORD}|d[eé]cisi[oó]ne?|decisão|do[ck]ument[o]?|entscheidung|besluit|решение|документ) "
)
# The same sentence in other languages, up to its status word.
_OTHER_SENTENCE = re.compile(
    rf"{_THIS_RECORD}(?:(?:est|a|été|désormais|ist|wurde|ha|sido|fue|está|foi|è|stat[oa]|is|было?) )*",
    re.IGNORECASE,
)
# What opens an admonition: `> [!WARNING]`, `:::caution`, `!!! danger`, `NOTE:`.
_LEAD = r"[\W_]*+(?:(?:note|warning|update|caution|danger|important|attention|info|admonition)[\W_]++)?"
_BANNER_LEAD = re.compile(rf"{_LEAD}(?=[^\W\d_])", re.IGNORECASE)
# A line that is the bare word, or goes on to name the replacement.
_BANNER = re.compile(
    rf"{_LEAD}(?:(?:partly|partially) )?"
    r"(super[sc]ee?ded(?= by)|(?:super[sc]ee?ded|withdrawn|deprecated|obsolete)(?=[\W_]*$| in favou?r))",
    re.IGNORECASE,
)
_BANNER_END = re.compile(
    r"[\W_]*$|_* ?[:.!,(—–]|_* ?-(?!\w)| (?:by|par|durch|por|pel[oa]|da|door)\b"
    # "Retired on 3 May" is a banner, and "Stale on every deploy" is not.
    r"| (?:on|since|as of) (?:\S+ ){0,2}\S*\d"
)
_TITLE_MARK = re.compile(
    r"^[\[(]([^\[\]()]{3,20})[\])]|^([A-Z]{5,12}) ?[:–—-]|[\[(]([^\[\]()]{3,60})[\])]$| [–—-] ([A-Z]{5,12})$"
    r"|^[\w -]{0,9}\d[.:]? \[([^\[\]]{3,20})\]"
)
# As a folder's name, these say what it holds and not how far that has come.
_NO_STAGE = re.compile(r"rfc|proposal|review|discussion|ideas?|moved|stale|reverted|deleted", re.IGNORECASE)
_REPLACEMENT = re.compile(
    rf"(?:^[\W_]*+|(?P<subject>\bthis (?:{_NOUN})|{_THIS_RECORD.rstrip()}) "
    r"(?:(?:is|was|has|been|now|also|hereby|therefore|thus|fully|\w+ely) )*_*)"
    rf"(?:(?P<by>{SUPERSEDED_BY})|{SUPERSEDES})\b{LEAD_IN}",
    re.IGNORECASE,
)
# Each word for a replacement holds one of these. Plain searches are many times faster than a pattern.
_REPLACING_STEMS = (
    "superse",
    "superce",
    "plac",
    "plaz",
    "obsolet",
    "deprecate",
    "ersetzt",
    "stitu",
    "verv",
    "замен",
)
_LINK_SECTION = re.compile(
    r"[\d. ]*(?:links?|liens|enlaces|related|relations|references?|see also|more information|notes)\b", re.I
)
_SCANNED_CHARS = 300
_LEADING_CHARS = 80


def notice_in(line: Line) -> Standing | None:
    """Read a sentence that retires the text it stands in: "This RFC was later withdrawn"."""
    text = line.text[:_SCANNED_CHARS]
    if line.kind in ("code", "head", "row"):
        return None
    found = "this " in text.lower() and _SENTENCE.search(text)
    # A bare word in a list is one of several choices, and as a heading it may open a section.
    if not found and (found := _BANNER.match(text)) and line.kind != "text":
        found = found if text[found.end() :].lower().startswith((" by", " in favo")) else None
    return declared(status_named(found[1]) or "superseded", line, found.end()) if found else None


def banner_in(line: Line) -> Standing | None:
    """Read a line that retires a decision record, though in a note it could mean something else."""
    text = line.text[:_SCANNED_CHARS]
    if line.kind not in ("text", "heading"):
        return None
    sentence = _OTHER_SENTENCE.search(text, 0, _LEADING_CHARS)
    lead = sentence or _BANNER_LEAD.match(text)
    status, end = status_at(text, lead.end()) if lead else ("", 0)
    return (
        declared(status, line, end)
        if status in RETIRED and (sentence or _BANNER_END.match(text, end))
        else None
    )


def notice_in_title(title: str) -> Standing:
    """`[Deprecated] Use polling`, or `Use polling (superseded by ADR-7)`."""
    mark = _TITLE_MARK.search(title)
    if not mark:
        return UNSTATED
    text = next(filter(None, mark.groups()))
    status = "" if _NO_STAGE.fullmatch(text) else status_named(text)
    return Standing(status) if status else notice_in(Line(text)) or UNSTATED


def notice_in_folders(name: Name, place: str) -> Standing:
    """A record may be filed under its status. Folders above the project, or a file's own, say nothing."""
    return _filed_as(*(place.split("/")[-4:-1] if place else [name.folder]))


@lru_cache(maxsize=256)
def _filed_as(*folders: str) -> Standing:
    # `99-archive` and `_drafts` are stages. `0012-deprecated` is a record's own folder.
    words = (re.sub(r"^[_.]*(?:\d\d?[-_. ]+)?", "", folder) for folder in folders)
    stages = [word for word in words if word[:1].isalpha() and not _NO_STAGE.fullmatch(word)]
    return most_retired([Standing(status_named(stage)) for stage in stages])._replace(remarks=())


def replacements_in(lines: list[Line]) -> Iterator[Standing]:
    """Find "This ADR supersedes ADR-3" anywhere, and a bare "Supersedes ADR-3" at the top or among links."""
    if not _may_replace("\n".join(line.text for line in lines)):
        return
    among_links = True
    for position, line in enumerate(unwrapped(lines)):
        if line.level:
            among_links = position == 0 or line.level == 1 or _LINK_SECTION.match(line.text) is not None
        is_prose = line.kind in ("text", "item")
        found = is_prose and _may_replace(line.text) and _REPLACEMENT.search(line.text, 0, 2000)
        if found and (found["subject"] or among_links) and opens_with_a_record(rest := line.cut(found.end())):
            by = found["by"] and found.start("by") + len(found["by"].split()[0])
            yield declared("superseded", line, by) if by else replacing(rest)


def _may_replace(text: str) -> bool:
    return any(map(text.lower().__contains__, _REPLACING_STEMS))
