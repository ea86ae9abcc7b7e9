"""A memory's summary: one or two sentences that say what it says. Exported bytes depend on it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal

from memfs.model.content import MAX_SUMMARY_CHARS, Content, own_summary
from memfs.model.text import preview
from memfs.text.markdown import split_fences

_Role = Literal["decision", "overview", "aside", "other"]

_CHARS = 240
_WINDOW = 20_000
# What is read of one paragraph. The rest could not be shown.
_PARAGRAPH_CHARS = 1000
# A line this long may go on in the next.
_WRAPPED_CHARS = 60
# A sentence as short as "Yes." says too little to stand alone.
_LEAST_CHARS = 40

# Patterns are compiled when they are first needed, since most texts need few of them.
_DECISION = (
    r"(?:the |final )?(?:d[eé]cisi[oó]ne?(?: outcome| made)?|decisão|entscheidung|besluit|beslissing|решение"
    r"|決定|决策|결정|chosen(?: option| solution| approach)?)"
)
_OVERVIEW = r"tl;?dr|summary|abstract|what|proposal|outcome|resolution"
# Sections that tell of what was not chosen, or of the record itself.
_ASIDE = (
    r"(?:considered |other |rejected |possible )?(?:options?|alternatives?)\b.*|rejected\b.*"
    r"|pros?\b.*|cons\b.*|status|statut|estado|date|authors?|deciders|metadata"
    r"|(?:table of )?contents|changelog|links|references"
)
_HEADER_KEY = (
    r"status|statut|estado|(?:\w+ )?(?:date|updated|modified)|created|authors?|deciders?|consulted|informed"
    r"|owners?|reviewers?|tags|type|version|id|title|feature name|technical story|supersede[sd](?: by)?"
    r"|related(?: \w+)?|(?:\w+ )?(?:pr|issue|ticket)|applies to|source"
)
# These start with a line feed, which is searched for far faster than the start of a line is.
_HEADING = r"\n[ \t>]*(#+(?![^ \t\n]).*)"
_UNDERLINED = r"\n\n[ \t]*([^\s#].*)\n(?:(={3,})|-{3,})[ \t]*(?=\n|$)"
_UP_TO_A_COLON = r"\n([^\n:]{1,60}:[*_]{0,2})(?!\S)"
_BULLET = r"(?:[-*+]|\d{1,3}[.)]) +(?:\[[ xX]\] +)?"
_LABELLED = r"[*_]{0,2}([^\W\d_][\w ;#-]{0,30}?)[*_]{0,2} ?:[*_]{0,2}(?: +(.*)|$)"
_PROSE_AFTER_A_BOLD_FIELD = r"\*\*\w+: [^*]+\.\*\* +(.+)"
_EMPHASISED = r"[*_]{1,2}[^*_]{1,40}(?<![.!])[*_]{1,2}"
# Tables, HTML, images, link definitions, rules, directives, imports and lines that are only a link.
_NO_PROSE = (
    r"\||<\S.*>$|<\w+(?: \w+=.*)?$|\[?!\[|\[[^\]]*\]:|\[!\w+\]|[-=*_~]{3}[-=*_~ ]*$|\.\. |@\S+$"
    r"|\[[^\]]*\]\(\S*\)$"
)
_MARKS = (
    r"(`+[^`]+`+)|!?\[([^\[\]]*)\]\([^()\s]*\)|\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|\\([^\w\s])|<br ?/?>"
    r"|(?<![\w*/])(\*{1,3})(?![\s/.*])([^*]+?)(?<![\s/])\5(?![\w*/])"
)
# The mark comes before the tests for an abbreviation, so that those do not run at every character.
_LAST_SENTENCE_END = (
    r"(?s).*[.!?。！？](?:(?<=[。！？])|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bcf.)(?<!\betc.)[\"')]?(?= ))"
)


def summary_of(content: Content, type_: str) -> str:
    """Give a memory's own summary, else a decision's outcome, else its first prose. "" if it has none."""
    if own := own_summary(content):
        return _sentences(own, MAX_SUMMARY_CHARS)
    return _sentences(_gist(content.body[:_WINDOW], type_), _CHARS)


def headline(title: str, summary: str) -> str:
    """Join a title and a summary, without saying twice what one of them repeats."""
    if repeats(title, summary):
        return summary
    return f"{title}{' ' if title.endswith((*'.:!?',)) else ': '}{summary}" if summary else title


def repeats(title: str, summary: str) -> bool:
    """Whether a summary starts with the title, as it does if the title was made from it."""
    start = title.rstrip("….").casefold()
    return (
        bool(start and summary)
        and summary.casefold().startswith(start)
        and (title.endswith("…") or not summary[len(start) : len(start) + 1].isalnum())
    )


def _gist(text: str, type_: str) -> str:
    if "<!--" in text:
        text = re.sub(r"(?s)(`[^`\n]*`)|<!--.*?(?:-->|\Z)", r"\1", text)
    parts = split_fences(text)
    decisions, overviews, meant = _sections("\n\n".join(parts[::2]))
    if type_ == "decision" and (prose := _first_prose(_stated_outcome(meant))):
        return prose
    for sections in (decisions, overviews, meant):
        if sections and (prose := _first_prose(_paragraphs(sections))):
            return prose
    # A memory may be no more than a command, or a few settings.
    lines = [line for block in parts[1::2] for line in block.split("\n")[1:-1]]
    settings = (line for each in _paragraphs(meant) for line in each if not _is_header(line, known=True))
    return " ".join(lines or settings)


def _sections(text: str) -> tuple[list[str], list[str], list[str]]:
    """Split a text at its headings. Returns the decisions, the overviews, and all sections but the asides."""
    text = f"\n\n{text}"
    if "\n---" in text or "\n===" in text:
        text = re.sub(_UNDERLINED, lambda found: f"\n\n{'#' if found[2] else '##'} {found[1]}\n", text)
    parts = re.split(_HEADING, text) if "#" in text else [text]
    decisions, overviews, meant = [], [], parts[:1]
    headings: tuple[str, ...] = ()
    for at in range(1, len(parts), 2):
        headings, role = _under(headings, parts[at])
        if role != "aside":
            meant.append(parts[at + 1])
        if role == "decision":
            decisions.append(parts[at + 1])
        elif role == "overview":
            overviews.append(parts[at + 1])
    return decisions, overviews, meant


# A project's records share their headings.
@lru_cache(maxsize=1024)
def _under(earlier: tuple[str, ...], heading: str) -> tuple[tuple[str, ...], _Role]:
    """Give the headings that a section stands under, outermost first, and what they make of it."""
    headings = (*(each for each in earlier if _level(each) < _level(heading)), heading[:_PARAGRAPH_CHARS])
    names = [each.lower().strip(" \t*_:#.0123456789") for each in headings]
    if any(re.fullmatch(_ASIDE, name) for name in names[-2:]):
        return headings, "aside"
    if any(re.fullmatch(rf"\W*(?:{_DECISION})\W*", name) for name in names):
        return headings, "decision"
    is_overview = any(re.fullmatch(rf"\W*(?:{_OVERVIEW})\W*", name) for name in names)
    return headings, "overview" if is_overview else "other"


def _level(heading: str) -> int:
    return len(heading) - len(heading.lstrip("#"))


def _paragraphs(sections: Iterable[str]) -> Iterator[list[str]]:
    """Yield the lines of prose in each paragraph. Most texts are read no further than their first."""
    for section in sections:
        lines: list[str] = []
        for line in section.split("\n"):
            if line := line[:_PARAGRAPH_CHARS].strip().lstrip("> "):
                if line[0].isalpha() or not re.match(_NO_PROSE, line):
                    lines.append(line)
            elif lines:
                yield lines
                lines = []
        if lines:
            yield lines


def _label(line: str) -> re.Match[str] | None:
    """Match a line such as "Status: accepted", giving its key and its value."""
    return re.match(f"(?:{_BULLET})?{_LABELLED}", line) if ":" in line else None


def _stated_outcome(sections: list[str]) -> Iterable[list[str]]:
    """Find a line such as "Decision: …", and give the paragraphs from there on."""
    for number, section in enumerate(sections):
        for opening in re.finditer(_UP_TO_A_COLON, section) if ":" in section else ():
            labelled = _label(opening[1].strip().lstrip("> "))
            if labelled and re.fullmatch(_DECISION, labelled[1].lower()):
                return _paragraphs([section[opening.start() :], *sections[number + 1 :]])
    return ()


def _first_prose(paragraphs: Iterable[list[str]]) -> str:
    """Join the first paragraph that is no header. One that ends in a colon goes on in the next."""
    text = ""
    for lines in paragraphs:
        for line in lines if text else _past_headers(lines):
            if not line[0].isalpha() and (bullet := re.match(_BULLET, line)):
                line = line[bullet.end() :]
                text += ";" if text[-1:] not in ("", *".:;,!?") else ""
            text = f"{text} {line}".lstrip()
            if len(text) > _PARAGRAPH_CHARS:
                return _without_marks(text)
        if text and not text.rstrip("*_").endswith(":"):
            break
    return _without_marks(text)


def _past_headers(lines: list[str]) -> list[str]:
    """Drop the fields that open a paragraph, and the lines that a long one was wrapped onto."""
    may_wrap = False
    for at, line in enumerate(lines):
        if _is_header(line):
            if found := re.match(_PROSE_AFTER_A_BOLD_FIELD, line):
                return [found[1], *lines[at + 1 :]]
        elif not may_wrap or line[0].isupper() or re.match(_BULLET, line):
            return lines[at:]
        may_wrap = len(line) >= _WRAPPED_CHARS
    return []


def _is_header(line: str, *, known: bool = False) -> bool:
    """Whether a line is a field such as "Status: accepted" or, unless it must be `known`, looks like one."""
    labelled = _label(line)
    if not labelled:
        return not known and line[0] in "*_" and bool(re.fullmatch(_EMPHASISED, line))
    key, value = labelled[1].lower(), labelled[2] or ""
    if re.fullmatch(_HEADER_KEY, key):
        return True
    is_field = 0 < len(value.split()) <= 3 and key.count(" ") < 2 and not value.endswith((".", "!"))
    return not known and is_field and not re.fullmatch(_DECISION, key)


def _without_marks(text: str) -> str:
    """Take out emphasis, links' addresses and escapes. Code keeps its backticks."""
    if not ("*" in text or "[" in text or "\\" in text or "<" in text):
        return text
    return re.sub(_MARKS, lambda found: found[1] or found[2] or found[3] or found[4] or found[6] or " ", text)


def _sentences(text: str, chars: int) -> str:
    """Cut a text after the last sentence that fits or, if that leaves too little, after a word."""
    short = preview(text, chars + 2)
    if len(short) <= chars:
        return short
    found = re.match(_LAST_SENTENCE_END, short[: chars + 1])
    if found and found.end() >= _LEAST_CHARS:
        return found[0]
    end = short.rfind(" ", _LEAST_CHARS, chars)
    return short[: end if end > 0 else chars - 1].rstrip(",;:") + "…"
